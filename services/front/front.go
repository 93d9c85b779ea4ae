// Package front is the agent through which every call passes. It owns the policy: rights,
// previews, the marking of other people's text, and paging.
package front

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/front"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/policy/connections"
	"kairos/shared/policy/keys"
	"kairos/shared/refresh"
	"kairos/shared/tool"
	"kairos/shared/tool/catalog"
	"kairos/shared/worker"
)

type service struct {
	home     paths.Home
	conn     *wire.Conn
	dialogs  *dialogs
	own      []ownTool
	presence presence
	costs    costs
	shelf    shelf
	// changesAnswers holds a *keptAnswer by the connection's public key.
	changesAnswers sync.Map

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
	f := &service{home: home, conn: conn, dialogs: newDialogs(), own: ownTools(), inFlight: map[string]int{}}

	f.shelf.dir = home.Data("plans") // users call a job a plan
	f.shelf.tidy()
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
	f.handleCommands(server)
	f.handleRemote(server)
	return server.Serve(ctx)
}

// caller is one connection's view of Kairos during one call.
type caller struct {
	*service
	connections.Policy
	env connections.Environment
	// allowedOnce holds the rights that the user gave in a dialog for this call alone.
	allowedOnce []missingRight
	// fresh is the call's argument of that name.
	fresh bool
	// despitePause is set for the user's own `kairos undo`.
	despitePause bool

	// askedAt is the moment from which a write's relative dates count: that of its preview, if it had one.
	askedAt time.Time
	// fingerprint is that of the write's arguments, and activityID the id that its preview has set aside.
	fingerprint, activityID string
	// renewing says that what the user agreed to has expired, so the write must be previewed anew.
	renewing bool
	// wroteOne says that the call made a single write.
	wroteOne bool
}

// identify reads afresh the rights of the connection that sent the request.
func (f *service) identify(ctx context.Context, env connections.Environment) (*caller, error) {
	var publicKey string
	publicKey, env.Remote = actingKey(ctx)
	policy, err := connections.PolicyOf(f.home, publicKey, env)
	return &caller{service: f, Policy: policy, env: env}, err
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

// answerTime is kept back from the client's deadline, to learn and tell how a write stands.
const answerTime = 1500 * time.Millisecond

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
	ctx, cancel := context.WithTimeout(ctx, min(time.Until(deadline), front.CallTime)-answerTime)
	defer cancel()

	c, err := f.identify(ctx, request.Environment)
	if err != nil {
		def, _ := catalog.Find(request.Tool)
		c.Name = "unknown" // it was removed, or the files that would name it are invalid
		c.recordRefusal(ctx, def, tool.Arguments{}, err)
		return nil, err
	}
	c.despitePause = request.ByUser && request.Tool == undoName && c.Name == connections.Terminal && !c.env.Remote
	def, args, err := c.prepare(request.Tool, request.Arguments)
	var result json.RawMessage
	if err == nil {
		c.fresh = args.Fresh
		result, err = c.run(ctx, def, args)
		c.notePresence(noProcess, clock.Now())
	}
	c.leaveSigns(err)
	if err != nil {
		// A write that reached the journal is told there, with its real outcome.
		if wire.Cancelled(ctx) && fault.From(err).ActivityID == "" {
			err = wire.ErrCancelled
		}
		c.recordRefusal(ctx, def, args, err)
		return nil, cleanError(err)
	}
	result = cleanResult(result)
	if def.Effect != tool.Reads {
		return shortenToFit(result, c.MaxResultChars), nil
	}
	return withPicture(withSearchHint(result, def, args), request.TakesPictures, func(rest json.RawMessage) (json.RawMessage, error) {
		return pageOf(rest, def.Name, args, c.MaxResultChars)
	})
}

// prepare checks that the connection may use the tool now, and normalises the arguments.
func (c *caller) prepare(name string, raw json.RawMessage) (tool.Def, tool.Arguments, error) {
	def, err := catalog.Find(name)
	if err != nil {
		return def, tool.Arguments{}, err
	}
	if c.Paused != nil && !c.despitePause {
		return def, tool.Arguments{}, c.Paused
	}
	if !def.OfferedTo(c.Rights, c.AskForRights) {
		return def, tool.Arguments{}, c.notOffered(def)
	}
	args, err := def.Normalise(raw)
	return def, args, err
}

func (c *caller) run(ctx context.Context, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
	switch {
	case def.Effect != tool.Reads:
		return c.write(ctx, def, args)
	case def.App == tool.Own:
		return c.runOwn(ctx, def, args)
	}
	return worker.OpRead.Ask(ctx, c.conn, def.Agent, c.request(def, args))
}

func (c *caller) workerCall() worker.Call {
	return worker.Call{Connection: c.Name, Rights: c.Rights, Files: c.Files, Demands: refresh.Demands{Fresh: c.fresh, Background: c.Background}}
}

func (c *caller) request(def tool.Def, args tool.Arguments) worker.Request {
	return worker.Request{Call: c.workerCall(), Tool: def.Name, Arguments: args.JSON}
}
