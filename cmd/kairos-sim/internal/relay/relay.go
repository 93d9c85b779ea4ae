// Package relay passes a program's arguments and streams to the daemon, which does the work.
package relay

import (
	"encoding/gob"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// Programs are the macOS programs that the simulator stands in for.
var Programs = []string{"osascript", "shortcuts", "launchctl", "codesign", "open", "tccutil", "sw_vers"}

// Request asks for a run of a program or a command.
type Request struct {
	Program string
	Args    []string
	Dir     string
	// Group is the process group, by which a launchd job's children are recognised.
	Group int
	Limit time.Duration
}

// Response asks for all of standard input or for its next piece, passes output on, or ends the run.
type Response struct {
	WantsStdin, WantsPiece, GoesOn bool
	Stdout, Stderr                 []byte
	Status                         int
}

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
	conn, err := net.Dial("unix", Socket(dir))
	if err != nil {
		return 1, fmt.Errorf("no simulated Mac runs in %s; start one with `kairos-sim boot`", dir)
	}
	defer conn.Close()
	ask := Request{Program: program, Args: args, Group: syscall.Getpgrp(), Limit: 2 * time.Minute}
	ask.Dir, _ = os.Getwd()
	if millis, err := strconv.Atoi(os.Getenv("SIM_TIME_LIMIT_MS")); err == nil {
		ask.Limit = time.Duration(millis) * time.Millisecond
	}
	out, in := gob.NewEncoder(conn), gob.NewDecoder(conn)
	err = out.Encode(ask)
	for err == nil {
		var answer Response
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
