// Package relay passes a program's arguments and streams to the daemon, which does the work.
package relay

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// Programs are the macOS programs that the simulator stands in for.
var Programs = []string{"osascript", "shortcuts", "launchctl", "codesign", "open", "tccutil", "lsregister", "sw_vers"}

// Socket is where the machine in a folder listens.
func Socket(dir string) string { return filepath.Join(dir, "sim.sock") }

// StandIn runs this process as the macOS program that it is linked as, in DIR/bin, and ends it.
// Under any other name it returns.
func StandIn() {
	name := filepath.Base(os.Args[0])
	if !slices.Contains(Programs, name) {
		return
	}
	status := 1
	link, err := exec.LookPath(os.Args[0])
	if err == nil {
		status, err = Ask(filepath.Join(filepath.Dir(link), ".."), name, os.Args[1:])
	}
	if status > 128 && name == "osascript" {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL) // Go would catch SIGSEGV; callers see a signal either way
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, name+":", err)
	}
	os.Exit(status)
}

// Ask runs a program or a command in the machine, with this process's streams.
func Ask(dir, program string, args []string) (int, error) {
	conn, err := dial(Socket(dir))
	if err != nil {
		return 1, fmt.Errorf("no simulated Mac runs in %s; start one with `kairos-sim boot`", dir)
	}
	defer conn.Close()
	ask := Request{Program: program, Args: args, Group: syscall.Getpgrp(), Limit: 2 * time.Minute}
	ask.Dir, _ = os.Getwd()
	if millis, err := strconv.Atoi(os.Getenv("SIM_TIME_LIMIT_MS")); err == nil {
		ask.Limit = time.Duration(millis) * time.Millisecond
	}
	if _, err := conn.Write(ask.frame()); err != nil {
		return 1, err
	}
	for {
		kind, content, err := ReadFrame(conn)
		if err != nil {
			return 1, err
		}
		switch kind {
		case Stdout:
			_, _ = os.Stdout.Write(content)
		case Stderr:
			_, _ = os.Stderr.Write(content)
		case WantsStdin:
			stdin, _ := io.ReadAll(os.Stdin)
			_, _ = conn.Write(Frame(Input, stdin)) // the next read fails too
		case WantsPiece:
			go sendPiece(conn)
		case Exit:
			return int(content[0]), nil
		case Run, Input:
		}
	}
}

// dial does without the package net, which is slow to start.
func dial(path string) (*os.File, error) {
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.Connect(socket, &syscall.SockaddrUnix{Name: path}); err != nil {
		return nil, errors.Join(err, syscall.Close(socket))
	}
	return os.NewFile(uintptr(socket), path), nil
}

// sendPiece cuts the input without regard for lines or characters, as a pipe may.
func sendPiece(conn io.Writer) {
	piece := make([]byte, 512)
	length, _ := os.Stdin.Read(piece)
	_, _ = conn.Write(Frame(Input, piece[:length]))
}
