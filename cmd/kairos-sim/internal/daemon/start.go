// Package daemon is the process that holds a simulated Mac.
package daemon

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"kairos/cmd/kairos-sim/internal/relay"
)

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
	if conn, err := net.Dial("unix", relay.Socket(dir)); err == nil {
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
	cmd.Stderr = log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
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
