// Command demo installs Kairos into a throw-away simulated Mac and shows a short exchange
// over MCP. `make demo` builds it beside the programs that it runs.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/api/result"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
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
	talk := &exchange{session: session}
	talk.show()
	if talk.err == nil {
		fmt.Println("\nThe event is as it was. The simulated Mac is now shut down and deleted.")
	}
	return talk.err
}

type arguments struct {
	ID           string `json:"id,omitempty"`
	Title        string `json:"title,omitempty"`
	Start        string `json:"start,omitempty"`
	Since        string `json:"since,omitempty"`
	Limit        int    `json:"limit,omitempty"`
	Confirmation string `json:"confirmation,omitempty"`
}

// answer is a tool's answer, read in each of the ways that the demo needs.
type answer struct {
	write   result.EventWrite
	receipt result.Receipt
	preview result.Preview
}

// exchange stops at its first error.
type exchange struct {
	session *mcp.ClientSession
	err     error
}

func (e *exchange) show() {
	e.call("What is coming up?", "calendar_read", arguments{Limit: 2})
	created := e.call("Put the dentist in for tomorrow at nine.", "calendar_create", arguments{Title: "Dentist", Start: "tomorrow 09:00"}).write.Created
	if e.err != nil {
		return
	}
	move := arguments{ID: created.ID, Start: "tomorrow 16:30"}
	move.Confirmation = e.call("Move it to half past four.", "calendar_update", move).preview.Confirmation
	undo := arguments{ID: e.call("Yes, do that.", "calendar_update", move).receipt.ActivityID}
	undo.Confirmation = e.call("No, put it back.", "kairos_undo", undo).preview.Confirmation
	e.call("Yes.", "kairos_undo", undo)
}

func (e *exchange) call(said, tool string, args arguments) (got answer) {
	if e.err != nil {
		return got
	}
	fmt.Printf("\nYou: %s\n  → %s %s\n", said, tool, rawjson.Of(args))
	reply, err := e.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		e.err = err
		return got
	}
	text := reply.Content[0].(*mcp.TextContent).Text
	fmt.Printf("  ← %s\n", safetext.Shorten(text, 700))
	e.err = errors.Join(json.Unmarshal([]byte(text), &got.write), json.Unmarshal([]byte(text), &got.receipt), json.Unmarshal([]byte(text), &got.preview))
	if reply.IsError {
		e.err = errors.New(tool + " failed")
	}
	return got
}
