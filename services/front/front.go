// Package front is the agent through which every call passes. It decides who may call, and hands
// a write to plan, a question about several apps to crossapp, and every result to shape.
package front

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"kairos/launchd"
	"kairos/services/front/caller"
	"kairos/services/front/crossapp"
	"kairos/services/front/dialog"
	"kairos/services/front/plan"
	"kairos/services/front/shape"
	"kairos/shared/api/across"
	"kairos/shared/api/change"
	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/keys"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

type service struct {
	home     paths.Home
	conn     *wire.Conn
	dialogs  *dialog.Dialogs
	planner  *plan.Planner
	own      []caller.Tool
	presence presence
	long     longAnswers

	mu       sync.Mutex
	inFlight map[string]int
}

// Serve runs the front until ctx ends.
func Serve(ctx context.Context, home paths.Home) error {
	conn, err := wire.Dial(home, keys.Owner{Kind: keys.Agent, Name: wire.Front})
	if err != nil {
		return err
	}
	defer conn.Close()
	conn.Revive = launchd.Reviver(home)
	f := &service{home: home, conn: conn, dialogs: dialog.New(home), inFlight: map[string]int{}}
	f.planner = plan.NewPlanner(home, f.dialogs)
	f.own = ownTools(f.planner)
	f.presence.visitors = map[string]visitor{}

	// An earlier front's unclaimed changes would block their items. If the journal is down
	// now, it gives them up by itself in time.
	starting, cancel := context.WithTimeout(ctx, time.Second)
	_, _ = change.Abandon.Ask(starting, conn, wire.Journal, nil)
	cancel()

	server := wire.NewServer(conn)
	front.Call.Handle(server, f.serveCall)
	front.Attend.Handle(server, f.attend)
	worker.OpWanted.Handle(server, f.wanted)
	worker.OpIdentify.Handle(server, func(ctx context.Context, question worker.Question[across.Party]) (across.IdentifyAnswer, error) {
		return crossapp.Identify(ctx, conn, question)
	})
	f.handleCommands(server)
	f.handleRemote(server)
	return server.Serve(ctx)
}

// identify reads afresh the rights of the connection that sent the request.
func (f *service) identify(ctx context.Context, env connections.Environment) (*caller.Caller, error) {
	var publicKey string
	publicKey, env.Remote = actingKey(ctx)
	policy, err := connections.PolicyOf(f.home, publicKey, env)
	return &caller.Caller{Policy: policy, Home: f.home, Conn: f.conn, Env: env}, err
}

// mostInFlight keeps one connection from filling the workers' queues.
const mostInFlight = 16

// countCall refuses a call beyond mostInFlight. done takes it off the count.
func (f *service) countCall(callerID string) (done func(), err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.inFlight[callerID] >= mostInFlight {
		return nil, fault.New(fault.LimitReached, "This connection already has %d calls running.", mostInFlight).
			WithFix("Wait for their answers before sending more.")
	}
	f.inFlight[callerID]++
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.inFlight[callerID]--
		if f.inFlight[callerID] == 0 {
			delete(f.inFlight, callerID)
		}
	}, nil
}

// serveCall answers one call of a tool.
func (f *service) serveCall(ctx context.Context, request front.Request) (json.RawMessage, error) {
	// Remote calls are counted apart, so that they cannot keep local ones out.
	publicKey, _ := actingKey(ctx)
	done, err := f.countCall(wire.Caller(ctx) + publicKey)
	if err != nil {
		return nil, err
	}
	defer done()
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithTimeout(ctx, min(time.Until(deadline), front.CallTime)-caller.AnswerTime)
	defer cancel()

	c, err := f.identify(ctx, request.Environment)
	if err != nil {
		def, _ := catalog.Find(request.Tool)
		c.Name = "unknown" // it was removed, or the files that would name it are invalid
		c.RecordRefusal(ctx, def, tool.Arguments{}, err)
		return nil, err
	}
	c.DespitePause = request.ByUser && request.Tool == plan.UndoTool && c.Name == connections.Terminal && !c.Env.Remote
	def, args, err := c.Prepare(request.Tool, request.Arguments)
	var result json.RawMessage
	if err == nil {
		c.Fresh = args.Fresh
		result, err = f.run(ctx, c, def, args, request.TakesPictures)
		f.notePresence(c, noProcess, clock.Now())
	}
	leaveSigns(c, err)
	if err != nil {
		// A write that reached the journal is told there, with its real outcome.
		if wire.Cancelled(ctx) && fault.From(err).ActivityID == "" {
			err = wire.ErrCancelled
		}
		c.RecordRefusal(ctx, def, args, err)
		return nil, shape.CleanError(err)
	}
	return result, nil
}

// run gives the result as the client gets it.
func (f *service) run(ctx context.Context, c *caller.Caller, def tool.Def, args tool.Arguments, takesPictures bool) (json.RawMessage, error) {
	if def.Effect != tool.Reads {
		written, err := f.planner.Write(ctx, c, def, args)
		if err != nil {
			return nil, err
		}
		return shape.Shorten(shape.Clean(written), c.MaxResultChars), nil
	}
	answer, err := f.long.answer(c, def, args, func() (json.RawMessage, error) { return f.read(ctx, c, def, args) })
	if err != nil {
		return nil, err
	}
	return answer.Part(args.Cursor, takesPictures)
}

func (f *service) read(ctx context.Context, c *caller.Caller, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
	if def.App != tool.Own {
		return worker.OpRead.Ask(ctx, c.Conn, def.Agent, worker.Request{Call: c.WorkerCall(), Tool: def.Name, Arguments: args.JSON})
	}
	for _, t := range f.own {
		if t.Def.Name == def.Name && t.Read != nil {
			return t.Read(ctx, c, args)
		}
	}
	return nil, fault.New(fault.Unsupported, "%s is answered by the client, not by the front.", fault.Term(def.Name))
}
