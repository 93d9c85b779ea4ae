package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"kairos/cmd/kairos-sim/internal/daemon"
)

type playCmd struct {
	Dir  string `type:"path" help:"A new folder for the machine, so that other commands can reach it. It is deleted too."`
	Zone string `default:"Europe/Lisbon" help:"The Mac's time zone."`
}

// Run keeps standard output for MCP: whatever is said while booting goes to standard error.
func (c playCmd) Run() (err error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return err
	}
	kairos := filepath.Join(filepath.Dir(self), "kairos")
	if _, err := os.Stat(kairos); err != nil {
		return fmt.Errorf("kairos must lie beside kairos-sim; run `make play`: %w", err)
	}
	// A client that is gone closes the pipes, which must not end this before it has cleaned up.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	dir, err := c.newFolder()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	world := filepath.Join(dir, "world")
	if err := daemon.Generate(daemon.Invention{World: world, Apps: "all", Scale: 1}); err != nil {
		return err
	}
	boot := []string{"boot", dir, "--world", world, "--zone", c.Zone, "--owner", strconv.Itoa(os.Getpid()), "--foreground"}
	if err := daemon.Spawn(dir, boot); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, control(dir, "shutdown")) }()

	install := exec.CommandContext(ctx, self, "exec", dir, "--", kairos, "install", "--yes", "--write", "all")
	if out, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("installing Kairos: %w\n%s", err, out)
	}
	fmt.Fprintln(os.Stderr, "Kairos serves a simulated Mac with invented data, in", dir)
	serve := exec.CommandContext(ctx, self, "exec", dir, "--", kairos, "mcp")
	serve.Stdin = os.Stdin
	serve.Stdout = os.Stdout
	serve.Stderr = os.Stderr
	if err := serve.Run(); ctx.Err() == nil {
		return err
	}
	return nil
}

// newFolder never takes one that exists, since it is deleted at the end.
func (c playCmd) newFolder() (string, error) {
	if c.Dir == "" {
		// Not the system's own choice: on a Mac that is too long for a socket's path.
		return os.MkdirTemp("/tmp", "kairos-play")
	}
	return c.Dir, os.Mkdir(c.Dir, 0o700)
}
