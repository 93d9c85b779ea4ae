//go:build !darwin || sim

package clock

import (
	"fmt"
	"net"
	"time"

	"kairos/shared/macos/paths"
)

// simulatorLink tells the simulated Mac when an alarm is due, so that `kairos-sim wait` can
// skip the time in which nothing happens. docs/simulator.md describes the lines.
type simulatorLink struct {
	conn net.Conn
	rung chan struct{}
}

func (l *simulatorLink) resting(until time.Time) <-chan struct{} {
	if l.conn == nil && !l.connect() {
		return nil
	}
	if until.IsZero() {
		_, _ = fmt.Fprintln(l.conn, "idle")
	} else {
		_, _ = fmt.Fprintln(l.conn, "until", until.Format(time.RFC3339Nano))
	}
	return l.rung
}

func (l *simulatorLink) working() {
	if l.conn != nil {
		_, _ = fmt.Fprintln(l.conn, "working")
	}
}

func (l *simulatorLink) connect() bool {
	conn, err := net.Dial("unix", paths.Current().Join("..", "alarms.sock"))
	if err != nil {
		return false
	}
	l.conn = conn
	l.rung = make(chan struct{}, 1)
	go func() {
		for {
			if _, err := conn.Read(make([]byte, 1)); err != nil {
				return
			}
			select {
			case l.rung <- struct{}{}:
			default:
			}
		}
	}()
	return true
}
