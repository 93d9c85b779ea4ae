package wire

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"kairos/shared/fault"
	"kairos/shared/macos/footprint"
	"kairos/shared/text/rawjson"
	"kairos/shared/version"
)

// Presence is an agent's answer to Ping.
type Presence struct {
	Version    string `json:"version"`
	PID        int    `json:"pid"`
	Goroutines int    `json:"goroutines"`
	HeapBytes  uint64 `json:"heap_bytes"`
}

// Ping is answered by every agent.
const Ping Op[Nothing, Presence] = "ping"

// Server answers the requests to one agent, each in a goroutine of its own.
type Server struct {
	conn       *Conn
	handlers   map[string]func(context.Context, []byte) ([]byte, error)
	inProgress sync.Map // reply subject -> context.CancelCauseFunc
	running    sync.RWMutex
	// begin is set by Around.
	begin func(operation string) (end func())
}

// NewServer prepares to serve the agent that conn belongs to.
func NewServer(conn *Conn) *Server {
	s := &Server{conn: conn, handlers: map[string]func(context.Context, []byte) ([]byte, error){}}
	footprint.ReleaseWhenIdle()
	Ping.Handle(s, func(context.Context, Nothing) (Presence, error) {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return Presence{version.Number, os.Getpid(), runtime.NumGoroutine(), memory.HeapAlloc}, nil
	})
	return s
}

// Handle sets the operation's handler. Its context ends at the request's deadline.
func (op Op[In, Out]) Handle(s *Server, handler func(context.Context, In) (Out, error)) {
	if s.handlers[string(op)] != nil {
		panic("two operations are called " + string(op))
	}
	s.handlers[string(op)] = func(ctx context.Context, body []byte) ([]byte, error) {
		var in In
		if err := json.Unmarshal(body, &in); err != nil {
			return nil, fault.New(fault.InvalidInput, "The request is malformed: %v.", err)
		}
		out, err := handler(ctx, in)
		if err != nil {
			return nil, err
		}
		return rawjson.Of(out), nil
	}
}

// Around has begin called before each request, and its result after.
func (s *Server) Around(begin func(operation string) (end func())) { s.begin = begin }

type callerKey struct{}

// Caller is who sent the request that is being handled, as the bus vouches for it.
func Caller(ctx context.Context) string {
	caller, _ := ctx.Value(callerKey{}).(string)
	return caller
}

// ErrCancelled is why a request's context ends when its caller takes it back.
var ErrCancelled = fault.New(fault.Cancelled, "The client cancelled the call.")

// Cancelled reports whether the caller took back the request that is being handled.
func Cancelled(ctx context.Context) bool { return errors.Is(context.Cause(ctx), ErrCancelled) }

// Serve answers requests until ctx ends, and then lets those in hand finish.
func (s *Server) Serve(ctx context.Context) error {
	subscription, err := s.conn.nats.Subscribe(Requests(Any, s.conn.Caller), s.receive)
	if err != nil {
		return err
	}
	<-ctx.Done()
	s.inProgress.Range(func(_, cancel any) bool {
		cancel.(context.CancelCauseFunc)(nil)
		return true
	})
	s.running.Lock() // never released: later requests are turned away
	_ = subscription.Unsubscribe()
	return nil
}

func (s *Server) receive(msg *nats.Msg) {
	caller, operation := parseSubject(msg.Subject)
	// The bus does not check reply subjects: a client could aim our answer at another agent.
	if !strings.HasPrefix(msg.Reply, inboxPrefix(caller)) {
		return
	}
	cancel, isInProgress := s.inProgress.Load(msg.Reply)
	switch {
	case operation == operationCancel && isInProgress:
		cancel.(context.CancelCauseFunc)(ErrCancelled)
	case operation == operationCancel || isInProgress:
	case operation == operationStillWorking || !s.running.TryRLock():
		_ = s.send(msg.Reply, kindLost, nil)
	default:
		deadline, _ := strconv.ParseInt(msg.Header.Get(headerDeadline), 10, 64)
		ctx, cancel := context.WithCancelCause(context.WithValue(context.Background(), callerKey{}, caller))
		ctx, release := context.WithDeadline(ctx, time.UnixMilli(deadline))
		s.inProgress.Store(msg.Reply, cancel)
		go func() {
			defer s.running.RUnlock()
			defer s.inProgress.Delete(msg.Reply)
			defer cancel(nil)
			defer release()
			defer footprint.ReleaseWhenIdle()
			s.answer(ctx, operation, msg)
		}()
	}
}

func (s *Server) answer(ctx context.Context, operation string, msg *nats.Msg) {
	ctx = OnProgress(ctx, func(report Report) { _ = s.send(msg.Reply, kindProgress, rawjson.Of(report)) })
	body, err := s.run(ctx, operation, msg)
	if err == nil {
		if err = s.send(msg.Reply, "", body); !errors.Is(err, nats.ErrMaxPayload) {
			return
		}
		err = fault.New(fault.LimitReached, "The result is too large.").WithFix("Ask for less, with limit or a shorter range.")
	}
	failure := fault.From(err)
	slog.Info("request failed", "operation", operation, "code", failure.Code, "reason", failure.Reason)
	_ = s.send(msg.Reply, kindFault, rawjson.Of(failure)) // the caller notices a lost answer by itself
}

func (s *Server) run(ctx context.Context, operation string, msg *nats.Msg) (body []byte, err error) {
	defer Recover(&err)
	handler, known := s.handlers[operation]
	// The code is not unavailable, which a client explains by its own files, and a model takes for passing.
	if !known || msg.Header.Get(headerProtocol) != protocol {
		return nil, fault.New(fault.Unsupported, "This client still runs another version of Kairos than the one that is installed. Nothing was done.").
			WithFix("Quit the client and reopen it. If that does not help, run `kairos install`.")
	}
	// A frozen agent finds old requests when it wakes.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if s.begin != nil {
		defer s.begin(operation)()
	}
	return handler(ctx, msg.Data)
}

func (s *Server) send(reply, kind string, body []byte) error {
	msg := &nats.Msg{Subject: reply, Data: body}
	if kind != "" {
		msg.Header = nats.Header{headerKind: {kind}}
	}
	return s.conn.nats.PublishMsg(msg)
}

// Recover, when deferred, turns a panic into an internal error, so that one call cannot end an agent.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("panic", "stack", string(debug.Stack()))
		*err = fault.New(fault.Internal, "Kairos hit a bug: %v.", cause)
	}
}
