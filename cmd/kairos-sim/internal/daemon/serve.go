package daemon

import (
	"bytes"
	"context"
	"encoding/gob"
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
	in, out := gob.NewDecoder(conn), gob.NewEncoder(conn)
	var ask relay.Request
	if in.Decode(&ask) != nil {
		return
	}
	if ask.Program == "shutdown" {
		m.launchd.Shutdown()
		_ = os.Remove(relay.Socket(m.Mac.Dir))
		_ = os.Remove(alarmSocket(m.Mac.Dir))
		_ = out.Encode(relay.Response{})
		stop()
		return
	}
	killed, kill := context.WithCancel(context.Background())
	stdin := make(chan []byte, 1)
	go func() {
		defer kill()
		defer close(stdin)
		for {
			var data []byte
			if in.Decode(&data) != nil {
				return
			}
			stdin <- data
		}
	}()
	p := &mac.Process{Mac: m.Mac, Args: ask.Args, Dir: ask.Dir, Killed: killed, Limit: ask.Limit}
	p.Stdin = lazyInput(sync.OnceValue(func() *bytes.Reader {
		_ = out.Encode(relay.Response{WantsStdin: true})
		return bytes.NewReader(<-stdin)
	}))
	p.NextInput = func() <-chan []byte {
		_ = out.Encode(relay.Response{WantsPiece: true})
		return stdin
	}
	p.Flush = func() {
		_ = out.Encode(relay.Response{GoesOn: true, Stdout: p.Stdout.Bytes()})
		p.Stdout.Reset()
	}
	p.Bundle, p.Opened = m.launchd.Responsible(ask.Group)
	status := m.Run(ask.Program, p)
	_ = out.Encode(relay.Response{Stdout: p.Stdout.Bytes(), Stderr: p.Stderr.Bytes(), Status: status})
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
	p.Began = m.Mac.Now()
	if name == "osascript" || name == "shortcuts" {
		m.Mac.Stats.Processes++
	}
	if name == "osascript" && p.Bundle != "" {
		m.signer.Judge(m.Mac, p.Bundle)
	}
	m.Mac.Unlock()
	return program(p)
}
