package daemon

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
	"kairos/cmd/kairos-sim/internal/relay"
)

// Serve boots a machine and runs it until it is shut down.
func Serve(o Options) error {
	// Scripts make much garbage beside a large world, and collecting it would show in benchmarks.
	debug.SetGCPercent(400)
	m, err := Assemble(o)
	if err != nil {
		return err
	}
	if err := m.layOut(o.StandIn); err != nil {
		return err
	}
	listener, err := net.Listen("unix", relay.Socket(o.Dir))
	if err != nil {
		return err
	}
	defer listener.Close()
	sleepers, err := net.Listen("unix", alarmSocket(o.Dir))
	if err != nil {
		return err
	}
	defer sleepers.Close()
	go m.alarms.serve(sleepers)
	defer m.launchd.Shutdown()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	defer stop()
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go m.handle(conn, stop)
		}
	}()
	fmt.Println("ready")
	for o.Owner != 0 && ctx.Err() == nil {
		if syscall.Kill(o.Owner, 0) != nil {
			return nil
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
	<-ctx.Done()
	return nil
}

func (m *Machine) handle(conn net.Conn, stop func()) {
	defer conn.Close()
	ask, err := relay.ReadRequest(conn)
	if err != nil {
		return
	}
	// A stand-in that is gone is noticed by the reading.
	send := func(frames ...[]byte) { _, _ = (*net.Buffers)(&frames).WriteTo(conn) }
	if ask.Program == "shutdown" {
		m.launchd.Shutdown()
		_ = os.Remove(relay.Socket(m.Mac.Dir))
		_ = os.Remove(alarmSocket(m.Mac.Dir))
		send(relay.Frame(relay.Exit, []byte{0}))
		stop()
		return
	}
	killed, kill := context.WithCancel(context.Background())
	stdin := make(chan []byte, 1)
	go func() {
		defer kill()
		defer close(stdin)
		for {
			_, data, err := relay.ReadFrame(conn)
			if err != nil {
				return
			}
			stdin <- data
		}
	}()
	p := &mac.Process{Mac: m.Mac, Args: ask.Args, Dir: ask.Dir, Killed: killed, Limit: ask.Limit}
	p.Stdin = lazyInput(sync.OnceValue(func() *bytes.Reader {
		send(relay.Frame(relay.WantsStdin, nil))
		return bytes.NewReader(<-stdin)
	}))
	p.NextInput = func() <-chan []byte {
		send(relay.Frame(relay.WantsPiece, nil))
		return stdin
	}
	p.Flush = func() {
		send(relay.Frame(relay.Stdout, p.Stdout.Bytes()))
		p.Stdout.Reset()
	}
	p.Bundle, p.Opened = m.launchd.Responsible(ask.Group)
	status := m.Run(ask.Program, p)
	send(relay.Frame(relay.Stdout, p.Stdout.Bytes()), relay.Frame(relay.Stderr, p.Stderr.Bytes()), relay.Frame(relay.Exit, []byte{byte(status)})) //nolint:gosec // A status is a byte.
}

// lazyInput fetches standard input only for a program that reads it.
type lazyInput func() *bytes.Reader

func (l lazyInput) Read(into []byte) (int, error) { return l().Read(into) }

// Run runs a simulated program or one of kairos-sim's commands.
func (m *Machine) Run(name string, p *mac.Process) (status int) {
	program := m.Programs[name]
	if program == nil {
		if err := m.control(name, p); err != nil {
			return p.Fail(1, "kairos-sim: %v", err)
		}
		return 0
	}
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "panic: %v\n%s", cause, debug.Stack())
			status = p.Fail(70, "the simulator has a bug, see sim.log: %v", cause)
		}
		m.Mac.Lock()
		defer m.Mac.Unlock()
		if err := m.Mac.PublishClock(); err != nil {
			status = p.Fail(70, "%v", err)
		}
	}()
	m.Mac.Lock()
	p.Begin()
	if name == "osascript" || name == "shortcuts" {
		m.Mac.Stats.Processes++
	}
	if name == "osascript" && p.Bundle != "" {
		m.signer.Judge(m.Mac, p.Bundle)
	}
	m.Mac.Unlock()
	return program(p)
}
