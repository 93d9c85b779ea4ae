package plan

import (
	"context"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
)

// checkInJournal has the journal check the steps together. needsClick says that they pass only
// with the user's click, since they remove more than a client may alone.
func (c *call) checkInJournal(ctx context.Context, entries []change.Step) (needsClick bool, err error) {
	_, err = change.Check.Ask(ctx, c.Conn, wire.Journal, entries)
	if !fault.Is(err, fault.LimitReached) {
		return false, err
	}
	refusal := *fault.From(err)
	isLost := func(entry change.Step) bool { return entry.Intent.Removes > 0 && entry.Intent.NoUndo != "" }
	switch {
	case slices.ContainsFunc(entries, isLost):
		refusal.Message += " Not all of these could come back, so the user cannot be asked to allow more."
	case c.dialogs.DeniedOverLimit():
		refusal.Message += " The user denied more within the last hour, and is not asked again yet."
	case !c.plan.AsksOverLimit:
		refusal.Fix = `Repeat the call with over_limit: "ask", and the user can allow this one list with a click on the Mac. ` + refusal.Fix
	default:
		return true, nil
	}
	return false, &refusal
}
