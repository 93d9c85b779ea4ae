package remote

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"kairos/shared/tool"
)

// The limits that docs/remote.md states.
const (
	headerTime      = 5 * time.Second
	requestTime     = 20 * time.Second
	mostHeaderBytes = 16 << 10
	// mostCallBytes leaves room for the envelope around the largest arguments.
	mostCallBytes = tool.MaxRequest + 64<<10
	mostFormBytes = 16 << 10
	mostSockets   = 256
	mostCalls     = 16

	registrationsPerMinute = 30
	guessesPerMinute       = 30
)

func perMinute(count int) *rate.Limiter {
	return rate.NewLimiter(rate.Every(time.Minute/time.Duration(count)), count)
}

// small limits the body of a request that comes without a token.
func small(handle http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > mostFormBytes {
			refuse(w, http.StatusRequestEntityTooLarge, "The request is too large.")
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, mostFormBytes)
		handle(w, r)
	})
}

// refuse closes the socket, since Go would otherwise wait for the rest of the body before it answers.
func refuse(w http.ResponseWriter, status int, why string) {
	w.Header().Set("Connection", "close")
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "5")
	}
	http.Error(w, why, status)
}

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
