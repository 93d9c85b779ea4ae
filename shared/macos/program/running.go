package program

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
)

// Running is a program that is talked to while it runs. Whoever starts one must Wait for it.
type Running struct {
	Input  io.Writer
	Output io.Reader
	cmd    *exec.Cmd
}

// Start starts the program, and kills it when ctx ends. stderr may be nil.
func (p Program) Start(ctx context.Context, stderr io.Writer, args ...string) (*Running, error) {
	cmd := p.Command(ctx, args...)
	cmd.Stderr = stderr
	input, noInput := cmd.StdinPipe()
	output, noOutput := cmd.StdoutPipe()
	if err := errors.Join(noInput, noOutput); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Running{Input: input, Output: output, cmd: cmd}, nil
}

// Kill ends the program, unless it has ended.
func (r *Running) Kill() { _ = r.cmd.Process.Kill() }

// Wait says how the program ended, once it has.
func (r *Running) Wait() *os.ProcessState {
	_ = r.cmd.Wait() // its state says the same
	return r.cmd.ProcessState
}
