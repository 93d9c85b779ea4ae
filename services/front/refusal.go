package front

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// refusedIn is a refusal that knows the collection it was about.
type refusedIn struct {
	error
	path string
}

func (r refusedIn) Unwrap() error { return r.error }

// recordRefusal notes a write that never reached the journal, and a read that was not allowed
// or was cancelled.
func (c *caller) recordRefusal(ctx context.Context, def tool.Def, args tool.Arguments, err error) {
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
	if in, ok := errors.AsType[refusedIn](err); ok {
		target.ID = in.path
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerTime/3)
	defer cancel()
	record := change.Refusal{Connection: c.Name, App: def.App, Tool: def.Name, Item: safetext.Line(target.ID, 200), Code: refusal.Code, Reason: refusal.Reason, Remote: c.env.Remote}
	if _, err := change.RecordRefusal.Ask(ctx, c.conn, wire.Journal, record); err != nil {
		slog.Warn("a refusal is not in the journal", "tool", def.Name, "code", refusal.Code)
	}
}

// cleanError bounds an error, which can quote titles and names that are other people's.
func cleanError(err error) error {
	const longest = 2000
	clean := *fault.From(err)
	clean.Message = safetext.Shorten(safetext.Visible(clean.Message), longest)
	clean.Fix = safetext.Shorten(safetext.Visible(clean.Fix), longest)
	clean.Reason = safetext.Visible(clean.Reason)
	clean.Candidates = slices.Clone(clean.Candidates)
	for i, candidate := range clean.Candidates {
		clean.Candidates[i] = safetext.Visible(candidate)
	}
	clean.Steps = slices.Clone(clean.Steps)
	for i, at := range clean.Steps {
		clean.Steps[i].Message = safetext.Line(at.Message, max(200, 2*longest/len(clean.Steps)))
		clean.Steps[i].Fix = safetext.Line(at.Fix, max(100, longest/len(clean.Steps)))
	}
	return &clean
}
