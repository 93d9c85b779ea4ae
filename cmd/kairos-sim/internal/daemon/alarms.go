package daemon

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"kairos/cmd/kairos-sim/internal/mac"
)

// alarms knows when each program that sleeps on the Mac's clock wants to wake. A program says
// "until TIME" or "idle" when it goes to sleep, and "working" when it wakes. Any byte wakes it.
type alarms struct {
	mu  sync.Mutex
	all map[net.Conn]alarm
}

type alarm struct {
	working bool
	// until is zero for a program that waits for something other than a time.
	until time.Time
}

func alarmSocket(dir string) string { return filepath.Join(dir, "alarms.sock") }

func (a *alarms) serve(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go a.follow(conn)
	}
}

func (a *alarms) follow(conn net.Conn) {
	defer conn.Close()
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		word, when, _ := strings.Cut(lines.Text(), " ")
		until, _ := time.Parse(time.RFC3339Nano, when)
		a.mu.Lock()
		a.all[conn] = alarm{working: word == "working", until: until}
		a.mu.Unlock()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.all, conn)
}

// next gives the earliest alarm, which is zero for none, and whether any program is at work.
func (a *alarms) next() (earliest time.Time, working bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, one := range a.all {
		working = working || one.working
		if !one.until.IsZero() && (earliest.IsZero() || one.until.Before(earliest)) {
			earliest = one.until
		}
	}
	return earliest, working
}

func (a *alarms) ring(now time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for conn, one := range a.all {
		if !one.until.IsZero() && !one.until.After(now) {
			a.all[conn] = alarm{working: true}
			_, _ = conn.Write([]byte{'\n'})
		}
	}
}

// wait is `kairos-sim wait`: it moves the clock from alarm to alarm, and lets the programs
// finish their work at each.
func (m *Machine) wait(p *mac.Process) error {
	span, err := mac.ParseSpan(p.Args[0])
	if err != nil || span < 0 {
		return fmt.Errorf("wait takes a time such as 90s, 15m, 2h or 1d, not %q", p.Args[0])
	}
	m.Mac.Lock()
	end := m.Mac.Now().Add(span)
	m.Mac.Waits++
	m.Mac.Unlock()
	defer func() {
		m.Mac.Lock()
		defer m.Mac.Unlock()
		m.Mac.Waits--
	}()
	// A program that was just started, or just told of something, has not set its alarm yet.
	time.Sleep(300 * time.Millisecond)
	for p.Killed.Err() == nil {
		due, working := m.alarms.next()
		if working {
			time.Sleep(2 * time.Millisecond)
			continue
		}
		if due.IsZero() || due.After(end) {
			return m.advance(end)
		}
		if err := m.advance(due); err != nil {
			return err
		}
		m.alarms.ring(due)
	}
	return errors.New("interrupted")
}

func (m *Machine) advance(to time.Time) error {
	m.Mac.Lock()
	defer m.Mac.Unlock()
	return m.Mac.AdvanceTo(to)
}
