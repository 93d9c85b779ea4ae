package front

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

// previewedCall is what a confirmation stands for. It lies on the shelf under that confirmation.
type previewedCall struct {
	Tool        string `json:"tool"`
	Fingerprint string `json:"fingerprint"`
	// Arguments are kept for the tools that can be confirmed without them.
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// ID is the activity id that the call will have. A renewed preview keeps it, so only one of the two can be made.
	ID          string    `json:"id"`
	AskedAt     time.Time `json:"asked_at"`
	PreviewedAt time.Time `json:"previewed_at"`
	// Result is that of a single write, once it is made.
	Result json.RawMessage `json:"result,omitempty"`
}

// hasExpired reports that a confirmation or a continue of that time no longer holds.
func hasExpired(issued time.Time) bool {
	age := clock.Now().Sub(issued)
	return age > change.ConfirmationLife || age < -time.Minute
}

// write serves a call of any tool that writes. Its confirmation may be current, used or expired.
func (c *caller) write(ctx context.Context, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
	var own continueArg
	if def.App == tool.Own && json.Unmarshal(args.JSON, &own) == nil && own.Continue != "" {
		return c.resume(ctx, own.Continue)
	}
	c.askedAt = clock.Now()
	c.fingerprint = c.fingerprintOf(def, args)
	var previewed previewedCall
	if args.Confirmation == "" || !c.shelf.get(c.PublicKey, args.Confirmation, &previewed) {
		return c.writeAnew(ctx, def, args)
	}
	if previewed.Tool != def.Name || (c.fingerprint != "" && c.fingerprint != previewed.Fingerprint) {
		return nil, fault.New(fault.InvalidInput, "This confirmation was issued for other arguments.").
			WithFix("Call again without confirmation, and show the user the new preview.")
	}
	release, err := c.shelf.reserve(ctx, c.PublicKey, previewed.ID)
	if err != nil {
		return nil, err
	}
	defer release()
	c.shelf.get(c.PublicKey, args.Confirmation, &previewed) // the call that this one waited for may have left its result
	c.activityID = previewed.ID
	c.fingerprint = previewed.Fingerprint
	if def.App == tool.Own {
		args.JSON = previewed.Arguments
	}
	c.renewing = hasExpired(previewed.PreviewedAt)
	if c.renewing {
		args.Confirmation = ""
	} else {
		c.askedAt = previewed.AskedAt
	}

	j := &job{}
	if c.shelf.get(c.PublicKey, previewed.ID, j) {
		if j.Agreed || j.Ended {
			return c.reportAgain(ctx, j)
		}
		c.checkAnew(j, args.Confirmation)
		return c.advance(ctx, j)
	}
	made, err := change.Fetch.Ask(ctx, c.conn, wire.Journal, previewed.ID)
	if err != nil {
		return nil, err
	}
	if len(made) > 0 {
		return c.answerAgain(def, previewed, made)
	}
	answer, err := c.writeAnew(ctx, def, args)
	if err == nil && c.wroteOne {
		previewed.Result = answer
		_ = c.shelf.put(c.PublicKey, args.Confirmation, previewed) // without it, a repeat still gets the receipt
	}
	return answer, err
}

func (c *caller) writeAnew(ctx context.Context, def tool.Def, args tool.Arguments) (json.RawMessage, error) {
	if def.App == tool.Own {
		return c.runOwn(ctx, def, args)
	}
	return c.writeOne(ctx, def, args)
}

// fingerprintOf is the same for every spelling of a call. It is empty for a call that holds only a confirmation.
func (c *caller) fingerprintOf(def tool.Def, args tool.Arguments) string {
	if def.App != tool.Own {
		return rawjson.Hash(args.JSON)
	}
	var apply applyArgs
	var undo undoArgs
	_ = json.Unmarshal(args.JSON, &apply) // the arguments are normalised, and so fit
	_ = json.Unmarshal(args.JSON, &undo)
	normal := undo.all()
	for _, given := range apply.Steps {
		def, args, _ := c.prepareStep(given.RawMessage)
		normal = append(normal, def.Name, args.Key, string(args.JSON))
	}
	if len(normal) == 0 {
		return ""
	}
	return rawjson.Hash(normal)
}

// errNoArguments is for a call without the argument needed, and without a confirmation that could stand for it.
func errNoArguments(p proposal, needed fault.Term) error {
	if p.args.Confirmation == "" {
		return fault.New(fault.InvalidInput, "%s needs the argument %s.", fault.Term(p.def.Name), needed).WithFix("For example: %s", p.def.Example)
	}
	return fault.New(fault.InvalidInput, "This confirmation is unknown, expired over a day ago, or is not from this connection's %s.", fault.Term(p.def.Name)).
		WithFix("If you sent it before, look at kairos_activity first, so that nothing is made twice. Otherwise call again with %s and without confirmation, and show the user the new preview.", needed)
}

// answerAgain tells what a used confirmation did, from its entries in the journal.
func (c *caller) answerAgain(def tool.Def, previewed previewedCall, made []change.Entry) (json.RawMessage, error) {
	receipt := result.Receipt{Changed: true, ActivityID: previewed.ID, Repeated: true, Note: alreadyDone(made)}
	entry := made[0]
	switch {
	case entry.ID != previewed.ID: // a plan, which its undo has taken off the shelf
		receipt.Changed = slices.ContainsFunc(made, func(e change.Entry) bool { return e.Status == change.StatusDone })
		return rawjson.Of(receipt), nil
	case !c.Rights.SeesEach(entry.App, entry.Outline.Needs):
		return nil, fault.New(fault.NotAllowed, "This confirmation was used already, for a change that this connection may no longer see.")
	case entry.Status == change.StatusFailed:
		failure := fault.New(fault.NotApplied, "This confirmation was used already, and that call changed nothing. %s", fault.Term(entry.Reason)).
			WithFix("Call again without confirmation, and show the user the new preview.")
		failure.ActivityID = entry.ID
		return nil, failure
	case entry.Status != change.StatusDone:
		return nil, unknownOutcome(entry.ID, "This confirmation was used already, and it is not known whether the change was made.")
	}
	return rawjson.Merge(c.stillVisible(def, entry.App, previewed.Result), receipt), nil
}

// reportAgain tells how a job stands, and writes nothing.
func (c *caller) reportAgain(ctx context.Context, j *job) (json.RawMessage, error) {
	made, err := change.Fetch.Ask(ctx, c.conn, wire.Journal, j.ID)
	if err != nil {
		return nil, err
	}
	return rawjson.Merge(c.report(j, !j.Ended), struct {
		Repeated bool   `json:"repeated"`
		Note     string `json:"note"`
	}{true, alreadyDone(made)}), nil
}

func alreadyDone(made []change.Entry) string {
	const note = "This was confirmed before. Nothing new was written; the result is that of the earlier call."
	if slices.ContainsFunc(made, func(e change.Entry) bool { return e.UndoneBy != "" }) {
		return note + " It has been undone since, in whole or in part; see kairos_activity."
	}
	return note
}
