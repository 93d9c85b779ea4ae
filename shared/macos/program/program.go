// Package program starts the few macOS programs that Kairos needs, its own, and no others.
package program

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Program is one of the constants below.
type Program string

// Agents start only the first three, and open for a closed app or to show an item.
const (
	Osascript Program = "/usr/bin/osascript"
	Shortcuts Program = "/usr/bin/shortcuts"
	Launchctl Program = "/bin/launchctl"
	Codesign  Program = "/usr/bin/codesign"
	Open      Program = "/usr/bin/open"
	Tccutil   Program = "/usr/bin/tccutil"
	SwVers    Program = "/usr/bin/sw_vers"

	Lsregister Program = "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"
)

// Kairos' own programs lie beside the running one.
const (
	// Reader parses strangers' files.
	Reader Program = "kairos-reader"
	// Kairos is started only by the extension, to install in the background.
	Kairos Program = "kairos"
)

func (p Program) location() string {
	if filepath.IsAbs(string(p)) {
		return p.path()
	}
	self, _ := os.Executable()
	return filepath.Join("/", filepath.Dir(self), string(p))
}

// Command prepares a run with a nearly empty environment. It stays in our process group,
// so that launchd ends it with the agent.
func (p Program) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.location(), args...)
	cmd.Env = append([]string{"HOME=" + os.Getenv("HOME"), "PATH=/usr/bin:/bin"}, timeLimit(ctx)...)
	cmd.WaitDelay = time.Second
	return cmd
}

// Failure is a run that ended with a status other than 0; -1 stands for a signal.
type Failure struct {
	Program Program
	Status  int
	Stderr  string
	// Signal is what ended it, if Status is -1.
	Signal syscall.Signal
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%s ended with status %d: %s", f.Program, f.Status, f.Stderr)
}

// Output runs the program and returns its standard output. A bad status is a *Failure.
func (p Program) Output(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	cmd := p.Command(ctx, args...)
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return out, p.failure(exit, exit.Stderr)
	}
	return out, err
}

// Lines is Output for a program that is listened to while it runs. take must not keep the line.
func (p Program) Lines(ctx context.Context, stdin []byte, take func(line []byte), args ...string) error {
	ctx, kill := context.WithCancel(ctx)
	defer kill()
	cmd := p.Command(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// A child of the killed program could hold the pipe open.
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		take(lines.Bytes())
	}
	err = cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return p.failure(exit, stderr.Bytes())
	}
	return cmp.Or(err, lines.Err())
}

func (p Program) failure(exit *exec.ExitError, stderr []byte) *Failure {
	failure := &Failure{Program: p, Status: exit.ExitCode(), Stderr: strings.TrimSpace(string(stderr))}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		failure.Signal = status.Signal()
	}
	return failure
}

// Status is the exit status behind an error of Output, or 0 when there is none.
func Status(err error) int {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Status
	}
	return 0
}
