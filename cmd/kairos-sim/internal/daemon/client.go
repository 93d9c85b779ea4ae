// Package daemon is the process that holds a simulated Mac, and the thin programs that talk to it.
package daemon

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// Programs are the macOS programs that the simulator stands in for.
var Programs = []string{"osascript", "shortcuts", "launchctl", "codesign", "open", "tccutil", "sw_vers"}

type request struct {
	Program string
	Args    []string
	Dir     string
	// Group is the process group, by which a launchd job's children are recognised.
	Group int
	Limit time.Duration
}

// response asks for all of standard input or for its next piece, passes output on, or ends the run.
type response struct {
	WantsStdin, WantsPiece, GoesOn bool
	Stdout, Stderr                 []byte
	Status                         int
}

func socket(dir string) string { return filepath.Join(dir, "sim.sock") }

// StandIn runs this process as the macOS program that it is linked as, in DIR/bin.
func StandIn(name string) (int, error) {
	link, err := exec.LookPath(os.Args[0])
	if err != nil {
		return 1, err
	}
	status, err := Ask(filepath.Join(filepath.Dir(link), ".."), name, os.Args[1:])
	if status > 128 && name == "osascript" {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL) // Go would catch SIGSEGV; callers see a signal either way
	}
	return status, err
}

// Ask runs a program or a command in the machine, with this process's streams.
func Ask(dir, program string, args []string) (int, error) {
	conn, err := net.Dial("unix", socket(dir))
	if err != nil {
		return 1, fmt.Errorf("no simulated Mac runs in %s; start one with `kairos-sim boot`", dir)
	}
	defer conn.Close()
	ask := request{Program: program, Args: args, Group: syscall.Getpgrp(), Limit: 2 * time.Minute}
	ask.Dir, _ = os.Getwd()
	if millis, err := strconv.Atoi(os.Getenv("SIM_TIME_LIMIT_MS")); err == nil {
		ask.Limit = time.Duration(millis) * time.Millisecond
	}
	out, in := gob.NewEncoder(conn), gob.NewDecoder(conn)
	err = out.Encode(ask)
	for err == nil {
		var answer response
		if err = in.Decode(&answer); err != nil {
			break
		}
		_, _ = os.Stdout.Write(answer.Stdout)
		_, _ = os.Stderr.Write(answer.Stderr)
		switch {
		case answer.WantsStdin:
			stdin, _ := io.ReadAll(os.Stdin)
			err = out.Encode(stdin)
		case answer.WantsPiece:
			go sendPiece(out)
		case !answer.GoesOn:
			return answer.Status, nil
		}
	}
	return 1, err
}

// sendPiece cuts the input without regard for lines or characters, as a pipe may.
func sendPiece(out *gob.Encoder) {
	piece := make([]byte, 512)
	length, _ := os.Stdin.Read(piece)
	_ = out.Encode(piece[:length])
}

// Exec replaces this process with a command that runs as the machine's user.
func Exec(dir string, command []string) error {
	home, err := os.ReadFile(filepath.Join(dir, "home-path"))
	if err != nil {
		return fmt.Errorf("no simulated Mac was booted in %s", dir)
	}
	zone, _ := os.ReadFile(filepath.Join(dir, "zone"))
	search := filepath.Join(dir, "bin") + ":" + os.Getenv("PATH")
	if err := errors.Join(os.Setenv("HOME", string(home)), os.Setenv("PATH", search), os.Setenv("TZ", string(zone))); err != nil {
		return err
	}
	program, err := exec.LookPath(command[0])
	if errors.Is(err, exec.ErrNotFound) {
		program, err = exec.LookPath(filepath.Join(string(home), ".local/bin", command[0]))
	}
	if err != nil {
		return fmt.Errorf("%s: command not found", command[0])
	}
	return syscall.Exec(program, command, os.Environ())
}

// Spawn starts the daemon with these arguments, and waits until it answers.
func Spawn(dir string, args []string) error {
	if conn, err := net.Dial("unix", socket(dir)); err == nil {
		return errors.Join(fmt.Errorf("a simulated Mac runs in %s already", dir), conn.Close())
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, "sim.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, args...)
	cmd.Stderr, cmd.SysProcAttr = log, &syscall.SysProcAttr{Setsid: true}
	ready, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		_ = cmd.Wait()
		why, _ := os.ReadFile(log.Name())
		return fmt.Errorf("the machine did not boot: %s", why)
	}
	return nil
}
