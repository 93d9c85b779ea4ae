// Package bustest runs the real bus and agents inside a test's own process.
package bustest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"kairos/services/bus"
	"kairos/shared/api/wire"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/keys"
)

// Bus is a running bus in a home folder of its own.
type Bus struct {
	t    *testing.T
	Home paths.Home
	// Front asks as the front, which may ask every agent.
	Front *wire.Conn
}

// Start runs a bus until the test ends.
func Start(t *testing.T) *Bus {
	dir, err := os.MkdirTemp("/tmp", "k") // not TempDir: the socket's path must stay short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	b := &Bus{t: t, Home: paths.Home(filepath.Join(dir, "home"))}
	b.Front = b.Dial(wire.Front)
	b.Run(wire.Bus, bus.Serve)
	return b
}

// Dial links to the bus as an agent.
func (b *Bus) Dial(agent string) *wire.Conn {
	conn, err := wire.Dial(b.Home, b.owner(agent))
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(conn.Close)
	return conn
}

func (b *Bus) owner(agent string) keys.Owner {
	owner := keys.Owner{Kind: keys.Agent, Name: agent}
	if _, err := owner.Ensure(b.Home); err != nil {
		b.t.Fatal(err)
	}
	return owner
}

// Run starts an agent, and waits until it answers. It runs until stop, or the end of the test.
func (b *Bus) Run(agent string, serve func(context.Context, paths.Home) error) (stop func()) {
	b.owner(agent)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := serve(ctx, b.Home); err != nil {
			b.t.Errorf("%s: %v", agent, err)
		}
	})
	stop = func() { cancel(); running.Wait() }
	b.t.Cleanup(stop)
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(5 * time.Millisecond) {
		if _, err := wire.Ping.Ask(ctx, b.Front, agent, wire.Nothing{}); err == nil {
			return stop
		}
	}
	b.t.Fatalf("%s does not answer", agent)
	return nil
}
