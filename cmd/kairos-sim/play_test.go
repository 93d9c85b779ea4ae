package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/simtest"
)

func TestPlay(t *testing.T) {
	simulator := filepath.Join(simtest.Plain.Build(t), "kairos-sim")

	t.Run("serves the demo world, and cleans up", func(t *testing.T) {
		dir := "/tmp/kplay" + strconv.Itoa(os.Getpid())
		transport := &mcp.CommandTransport{Command: exec.Command(simulator, "play", "--dir", dir)}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
		if err != nil {
			t.Fatal(err)
		}
		claude := (&simtest.Client{Session: session}).For(t)
		claude.Do("reminders_create", simtest.Args{"title": "Try Kairos"})
		claude.Call("reminders_read", simtest.Args{"search": "Try Kairos"}).Want("reminders.#", 1)
		if err := session.Close(); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(dir); !os.IsNotExist(err) {
			t.Errorf("%s is left: %v", dir, err)
		}
	})

	t.Run("leaves a folder alone that exists", func(t *testing.T) {
		dir := t.TempDir()
		out, _ := exec.Command(simulator, "play", "--dir", dir).CombinedOutput()
		if _, err := os.Stat(dir); err != nil || !strings.Contains(string(out), "exists") {
			t.Errorf("the folder: %v; the output: %s", err, out)
		}
	})
}
