// Command demo installs Kairos into a throw-away simulated Mac and holds a short conversation
// over MCP. `make demo` builds it beside the programs that it runs.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("/tmp", "kairos-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	bin := filepath.Dir(self)
	world := filepath.Join(dir, "world")
	sim := func(args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, "kairos-sim"), args...)
		cmd.Stderr = os.Stderr
		return cmd
	}
	fmt.Println("Booting a simulated Mac with invented data, and installing Kairos on it.")
	if err := sim("generate", world, "--size", "demo").Run(); err != nil {
		return err
	}
	if err := addOldMessage(world); err != nil {
		return err
	}
	if err := sim("boot", dir, "--world", world, "--zone", "Europe/Lisbon", "--owner", strconv.Itoa(os.Getpid())).Run(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sim("shutdown", dir).Run()) }()
	if err := sim("exec", dir, "--", filepath.Join(bin, "kairos"), "install", "--yes", "--write", "all").Run(); err != nil {
		return err
	}
	transport := &mcp.CommandTransport{Command: sim("exec", dir, "--", "kairos", "mcp")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "demo", Version: "1"}, nil).Connect(context.Background(), transport, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	talk := &conversation{session: session}
	talk.day()
	if err := sim("wait", dir, "20m").Run(); err != nil {
		return err
	}
	fmt.Println("\n(Twenty minutes pass, in which Kairos reads the text of the mail.)")
	talk.search()
	talk.moveAndUndo()
	if talk.err == nil {
		fmt.Println("\nThe simulated Mac is now shut down and deleted.")
	}
	return talk.err
}

// addOldMessage gives the search something to find that is half a year old and has no telling subject.
func addOldMessage(world string) error {
	inboxes, err := filepath.Glob(filepath.Join(world, "mail", "*", "INBOX"))
	if err != nil || inboxes == nil {
		return errors.Join(errors.New("the invented world has no inbox"), err)
	}
	message := "From: Ines Carvalho <ines@example.org>\nTo: me@example.com\nSubject: Your stay\nMessage-ID: <stay@example.org>\n" +
		"Date: " + time.Now().AddDate(0, -6, 0).Format(time.RFC1123Z) + "\n\nWelcome! The code for the front door is 4711.\n"
	return os.WriteFile(filepath.Join(inboxes[0], "stay.eml"), []byte(message), 0o600)
}
