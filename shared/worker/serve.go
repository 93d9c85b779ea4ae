package worker

import (
	"context"
	"encoding/json"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/health"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/access"
	"kairos/shared/policy/keys"
	"kairos/shared/refresh"
	"kairos/shared/turn"
)

// What the front asks of a worker.
const (
	OpRead        wire.Op[Request, json.RawMessage]          = "read"
	OpPlan        wire.Op[Request, change.Intent]            = "plan"
	OpPlanUndo    wire.Op[UndoRequest, change.Intent]        = "plan-undo"
	OpSlice       wire.Op[SliceRequest, change.Intent]       = "slice"
	OpApply       wire.Op[ApplyRequest, json.RawMessage]     = "apply"
	OpCollections wire.Op[wire.Nothing, []access.Collection] = "collections"
	OpCheck       wire.Op[wire.Nothing, []health.Check]      = "check"
	OpPermit      wire.Op[wire.Nothing, wire.Nothing]        = "permit"
	OpTimings     wire.Op[wire.Nothing, []osa.Timing]        = "command-timings"
)

// Request is a call of one tool, with normalised arguments.
type Request struct {
	Call      Call            `json:"call"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	// Coming holds the NewCollection of each earlier step of a plan.
	Coming []json.RawMessage `json:"coming,omitempty"`
	// AskedAt is the Now of planning, so that "in 2 hours" means at the confirmation what it meant at the preview.
	AskedAt time.Time `json:"asked_at,omitzero"`
}

// SliceRequest asks for the part of an intent that holds Units[From:To].
type SliceRequest struct {
	Intent change.Intent `json:"plan"`
	From   int           `json:"from"`
	To     int           `json:"to"`
}

// UndoRequest asks for the inverse of a change.
type UndoRequest struct {
	Call Call        `json:"call"`
	Done change.Done `json:"done"`
}

// ApplyRequest carries out an intent that the journal has recorded under ID.
type ApplyRequest struct {
	Call   Call          `json:"call"`
	ID     string        `json:"id"`
	Intent change.Intent `json:"plan"`
}

// Serve runs the service as an agent until ctx ends.
func (s Service) Serve(ctx context.Context, home paths.Home) error {
	conn, err := wire.Dial(home, keys.Owner{Kind: keys.Agent, Name: s.Name})
	if err != nil {
		return err
	}
	defer conn.Close()
	server := wire.NewServer(conn)
	s.serveBackground(ctx, conn, server)
	writes := &writer{service: s, conn: conn, turn: turn.NewQueue(1)}
	var rounds looks

	handle(server, OpRead, func(ctx context.Context, r Request) (json.RawMessage, error) {
		if t := s.tool(r.Tool); t.read != nil {
			return t.read(refresh.With(context.WithValue(ctx, connKey{}, conn), r.Call.Demands), r.Call.withNow(), r.Arguments)
		}
		return nil, errUnknownTool
	})
	handle(server, OpPlan, func(ctx context.Context, r Request) (change.Intent, error) {
		if t := s.tool(r.Tool); t.plan != nil {
			r.Call.Now = r.AskedAt.In(clock.Now().Location())
			ctx = context.WithValue(ctx, connKey{}, conn)
			return t.plan(context.WithValue(rounds.join(ctx, r.Call.Look), comingKey{}, r.Coming), r.Call, r.Arguments)
		}
		return change.Intent{}, errUnknownTool
	})
	handle(server, OpPlanUndo, func(ctx context.Context, r UndoRequest) (change.Intent, error) {
		operation, err := s.operation(r.Done.Intent.Operation)
		if err != nil {
			return change.Intent{}, err
		}
		return operation.undo(rounds.join(ctx, r.Call.Look), r.Call.withNow(), r.Done)
	})
	OpSlice.Handle(server, func(_ context.Context, r SliceRequest) (change.Intent, error) {
		operation, err := s.operation(r.Intent.Operation)
		if err != nil {
			return change.Intent{}, err
		}
		return operation.slice(r)
	})
	for _, answerer := range s.Across.answerers() {
		answerer.serve(server, conn)
	}
	OpTimings.Handle(server, func(context.Context, wire.Nothing) ([]osa.Timing, error) { return osa.Timings(), nil })
	OpApply.Handle(server, writes.apply)
	change.Settle.Handle(server, writes.settle)
	handle(server, OpCheck, func(ctx context.Context, _ wire.Nothing) ([]health.Check, error) { return s.Check(ctx), nil })
	handle(server, OpCollections, func(ctx context.Context, _ wire.Nothing) ([]access.Collection, error) {
		if s.Collections == nil {
			return nil, nil
		}
		return s.Collections(ctx)
	})
	handle(server, OpPermit, func(ctx context.Context, none wire.Nothing) (wire.Nothing, error) {
		if s.Permit == nil {
			return none, nil
		}
		return none, s.Permit(ctx)
	})
	if s.Start != nil {
		if err := s.Start(ctx, Host{home, conn, server}); err != nil {
			return err
		}
	}
	return server.Serve(ctx)
}

var errUnknownTool = fault.New(fault.Unavailable, "This agent is of another version and lacks the tool.").WithFix("Run `kairos install`.")

// answerTime is kept back from a request's deadline, so that a partial result still arrives.
const answerTime = time.Second

func handle[In, Out any](server *wire.Server, op wire.Op[In, Out], handler func(context.Context, In) (Out, error)) {
	op.Handle(server, func(ctx context.Context, in In) (Out, error) {
		ctx, cancel := context.WithTimeout(osa.WithScriptTracking(ctx), osa.Remaining(ctx)-answerTime)
		defer cancel()
		return handler(ctx, in)
	})
}

// withNow sets Now, which does not cross the bus.
func (c Call) withNow() Call {
	c.Now = clock.Now()
	return c
}

func (s Service) tool(name string) Tool {
	for _, t := range s.Tools {
		if t.Def.Name == name {
			return t
		}
	}
	return Tool{}
}
