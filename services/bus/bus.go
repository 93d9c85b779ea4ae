// Package bus is the agent that embeds nats-server, with no listener of its own, behind a unix socket.
package bus

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"

	"kairos/shared/api/wire"
	"kairos/shared/macos/footprint"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/keys"
	"kairos/shared/storage/files"
)

// Serve runs the bus until ctx ends.
func Serve(ctx context.Context, home paths.Home) error {
	if err := os.MkdirAll(home.Data("run"), 0o700); err != nil {
		return err
	}
	lock := flock.New(home.Data("run", "bus.lock"))
	if mine, err := lock.TryLock(); err != nil || !mine {
		return errors.Join(errors.New("another Kairos bus is running; `kairos status` shows it"), err)
	}
	defer lock.Close()

	nats, err := server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, NoLog: true, NoSystemAccount: true,
		MaxPayload: wire.MaxPayload, MaxPending: 2 * wire.MaxPayload, WriteDeadline: 2 * time.Second,
		AuthTimeout: 10, AlwaysEnableNonce: true, CustomClientAuthentication: authenticator{home},
		// It would remember the last 10,000 clients, and every `kairos call` is one.
		MaxClosedClients: 1,
	})
	if err != nil {
		return err
	}
	nats.Start()
	defer nats.Shutdown()
	if !nats.ReadyForConnections(10 * time.Second) {
		return errors.New("nats-server did not start")
	}
	if err := paths.CheckSocket(home.Socket()); err != nil {
		return err
	}
	listener, err := files.Listen(home.Socket())
	if err != nil {
		return err
	}
	defer listener.Close()
	go accept(listener, nats)

	self, err := wire.Dial(home, keys.Owner{Kind: keys.Agent, Name: wire.Bus})
	if err != nil {
		return err
	}
	defer self.Close()
	return wire.NewServer(self).Serve(ctx)
}

func accept(listener net.Listener, nats *server.Server) {
	for {
		client, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(100 * time.Millisecond) // probably out of file descriptors, which passes
			continue
		}
		go bridge(client, nats)
	}
}

// bridge copies bytes both ways between a client of the socket and nats-server.
func bridge(client net.Conn, nats *server.Server) {
	defer client.Close()
	inner, err := nats.InProcessConn()
	if err != nil {
		return
	}
	defer inner.Close()
	go func() {
		pass(client, inner)
		_ = client.Close() // ends the other direction too
	}()
	pass(inner, client)
}

// pass copies until either side ends.
func pass(to io.Writer, from io.Reader) {
	_, _ = io.Copy(traffic{to}, from)
}

// traffic tells that the bus is not idle.
type traffic struct{ to io.Writer }

func (t traffic) Write(data []byte) (int, error) {
	footprint.ReleaseWhenIdle()
	return t.to.Write(data)
}
