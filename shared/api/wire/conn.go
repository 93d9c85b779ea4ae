package wire

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"kairos/shared/fault"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/keys"
)

// Conn is one process's link to the bus. It reconnects for as long as it lives.
type Conn struct {
	// Caller is the name under which this process asks.
	Caller string
	// Revive, if set, is called when an agent is not running. It reports whether that is about to run.
	Revive func(ctx context.Context, agent string) bool

	nats    *nats.Conn
	replies string
	serial  atomic.Uint64
	waiting sync.Map // reply subject -> *pending
	// rooms holds a semaphore for each agent, which counts the bytes of the large requests to it.
	rooms sync.Map
}

type socketDialer string

func (path socketDialer) Dial(_, _ string) (net.Conn, error) {
	return net.DialTimeout("unix", string(path), time.Second)
}

// Dial links to the bus as owner. It succeeds while the bus is down.
func Dial(home paths.Home, owner keys.Owner) (*Conn, error) {
	pair, public, err := owner.Load(home)
	if err != nil {
		return nil, fault.New(fault.NotAllowed, "The key of %s cannot be read: %v.", owner.Name, err).WithFix("Run `kairos install`.")
	}
	c := &Conn{Caller: owner.Name}
	if owner.Kind == keys.Connection {
		c.Caller = public
	}
	c.replies = inboxPrefix(c.Caller) + rand.Text()[:12] + "."
	c.nats, err = nats.Connect("nats://kairos",
		nats.SetCustomDialer(socketDialer(home.Socket())), nats.SkipHostLookup(), nats.Nkey(public, pair.Sign),
		// With a buffer, a write that had already failed would be sent after the reconnect.
		nats.ReconnectBufSize(-1),
		nats.MaxReconnects(-1), nats.RetryOnFailedConnect(true), nats.IgnoreAuthErrorAbort(),
		nats.CustomReconnectDelay(func(attempt int) time.Duration {
			return min(time.Duration(attempt)*20*time.Millisecond, 500*time.Millisecond)
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			slog.Warn("bus error", "denied", errors.Is(err, nats.ErrPermissionViolation), "slow", errors.Is(err, nats.ErrSlowConsumer))
		}),
	)
	if err != nil {
		return nil, err
	}
	if _, err := c.nats.Subscribe(c.replies+"*", c.deliver); err != nil {
		c.nats.Close()
		return nil, err
	}
	return c, nil
}

// Connected reports whether the bus is there at this moment.
func (c *Conn) Connected() bool { return c.nats.IsConnected() }

// Close sends what is still buffered and ends the link.
func (c *Conn) Close() { c.nats.Close() }
