package caller

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// RefusedIn is a refusal that knows the collection it was about.
type RefusedIn struct {
	Err  error
	Path string
}

func (r RefusedIn) Error() string { return r.Err.Error() }
func (r RefusedIn) Unwrap() error { return r.Err }

// RecordRefusal notes a write that never reached the journal, and a read that was not allowed
// or was cancelled.
func (c *Caller) RecordRefusal(ctx context.Context, def tool.Def, args tool.Arguments, err error) {
	refusal := fault.From(err)
	ordinaryRead := def.Effect == tool.Reads && refusal.Code != fault.NotAllowed && refusal.Code != fault.Cancelled
	if def.Name == "" || refusal.ActivityID != "" || ordinaryRead {
		return
	}
	var target struct {
		ID string `json:"id"`
	}
	// Only an id that led to an item is known not to be content.
	if refusal.Code != fault.NotFound && refusal.Code != fault.InvalidInput {
		_ = json.Unmarshal(args.JSON, &target)
	}
	if in, ok := errors.AsType[RefusedIn](err); ok {
		target.ID = in.Path
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), AnswerTime/3)
	defer cancel()
	record := change.Refusal{Connection: c.Name, App: def.App, Tool: def.Name, Item: safetext.Line(target.ID, 200), Code: refusal.Code, Reason: refusal.Reason, Remote: c.Env.Remote, Client: c.Env.Client}
	if _, err := change.RecordRefusal.Ask(ctx, c.Conn, wire.Journal, record); err != nil {
		slog.Warn("a refusal is not in the journal", "tool", def.Name, "code", refusal.Code)
	}
}

// NotOffered says why the connection may not use a tool, and what the user can do.
func (c *Caller) NotOffered(def tool.Def) error {
	app := fault.Term(access.Title(def.App))
	switch {
	case c.RemoteReadOnly && def.Writes():
		return fault.New(fault.NotAllowed, "This connection is read only from afar.").
			WithFix("The user can change that on the Mac with `kairos remote allow-writes %s`.", c.Name)
	case def.App == tool.Own:
		return fault.New(fault.NotAllowed, "This connection may not change anything.").
			WithFix("The user can allow writing with `kairos install --write APP`.")
	case !slices.Contains(c.Rights.Apps, def.App):
		return fault.New(fault.NotAllowed, "%s is switched off.", app).
			WithFix("The user can switch it on with `kairos install --apps LIST`. KAIROS_APPS in the client's entry must not leave it out.")
	case def.Writes() && !slices.Contains(c.Rights.Write, def.App):
		return fault.New(fault.NotAllowed, "Writing to %s is switched off.", app).
			WithFix("The user can add %s to the list in `kairos install --write LIST`. KAIROS_WRITE in the client's entry must not leave it out.", def.App)
	}
	return fault.New(fault.NotAllowed, "This connection has no grant for %s.", fault.Term(def.Name)).
		WithFix("The user can grant it with `kairos connection grant %s %s COLLECTION ACTIONS`.", c.Name, def.App)
}
