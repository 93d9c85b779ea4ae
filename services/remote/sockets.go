package remote

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
)

// sockets bounds how many are open. A new one pushes out the oldest that serves no token, so
// that strangers who hold sockets open cannot keep a client out.
type sockets struct {
	mu sync.Mutex
	// open has the oldest first.
	open    []net.Conn
	trusted map[net.Conn]bool
}

type socketKey struct{}

func newSockets() *sockets { return &sockets{trusted: map[net.Conn]bool{}} }

func (s *sockets) admit(ctx context.Context, socket net.Conn) context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open = append(s.open, socket)
	if len(s.open) > mostSockets {
		oldest := slices.IndexFunc(s.open, func(one net.Conn) bool { return !s.trusted[one] })
		_ = s.open[oldest].Close() // the new one is not trusted, so there is one
		s.open = slices.Delete(s.open, oldest, oldest+1)
	}
	return context.WithValue(ctx, socketKey{}, socket)
}

func (s *sockets) follow(socket net.Conn, state http.ConnState) {
	if state != http.StateIdle && state != http.StateClosed {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.trusted, socket)
	if state == http.StateClosed {
		s.open = slices.DeleteFunc(s.open, func(one net.Conn) bool { return one == socket })
	}
}

// trust keeps the request's socket until its answer is sent. A tunnel uses one socket for
// anyone's requests, so the trust ends there.
func (s *sockets) trust(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trusted[r.Context().Value(socketKey{}).(net.Conn)] = true
}
