package front

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type undoArgs struct {
	ID string `json:"id" is:"required" help:"The activity_id of a change or a plan"`
}

func leave(e change.Entry, why string) result.LeftChange {
	return result.LeftChange{
		ID:      e.ID,
		Summary: e.Outline.Summary,
		Why:     safetext.Line(why, 300),
		Origin:  tool.Others(e.Outline.FromOthers, "summary", "why"),
	}
}

func undoTool() ownTool {
	return writing[result.Undone](tool.Def{
		Name: "kairos_undo", Title: "Undo a change", Example: `{"id":"c-k3v9x2m4qa"}`,
		Description: "Take back a change or a whole plan made through Kairos. Refused if the item changed since. Previews first.",
	}, (*caller).undo)
}

func (c *caller) undo(ctx context.Context, p proposal, args undoArgs) (json.RawMessage, error) {
	entries, err := change.Fetch.Ask(ctx, c.conn, wire.Journal, args.ID)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e change.Entry) bool { return !c.Rights.SeesEach(e.App, e.Outline.Needs) })
	if len(entries) == 0 {
		return nil, fault.New(fault.NotFound, "There is no change %s in the last 90 days.", safetext.Quote(args.ID)).
			WithFix("kairos_activity lists the changes with their ids.")
	}
	if entries[0].ID != args.ID {
		return c.undoPlan(ctx, p, args.ID, entries)
	}
	inverse, err := c.planUndo(ctx, entries[0])
	if err != nil {
		return nil, err
	}
	p.id = inverse.ID
	p.steps = []step{inverse}
	if preview, err := c.begin(ctx, p); preview != nil || err != nil {
		return preview, err
	}
	answer, err := c.apply(ctx, inverse)
	if err != nil {
		return nil, err
	}
	return rawjson.Of(result.Undone{Undone: args.ID, Result: answer, Receipt: result.Receipt{Changed: true, ActivityID: inverse.ID}}), nil
}

// undoPlan takes back what it can of a plan's steps, which come newest first.
func (c *caller) undoPlan(ctx context.Context, p proposal, id string, entries []change.Entry) (json.RawMessage, error) {
	var undoable []change.Entry
	for _, entry := range entries {
		if entry.Status == change.StatusFailed || entry.UndoneBy != "" {
			continue
		}
		inverse, err := c.planUndo(ctx, entry)
		if err == nil {
			_, err = c.authorise([]step{inverse})
		}
		if err != nil {
			p.left = append(p.left, leave(entry, fault.From(err).Message))
		} else {
			p.steps = append(p.steps, inverse)
			undoable = append(undoable, entry)
		}
	}
	if p.steps == nil {
		why := "Its steps changed nothing, or were undone already."
		if p.left != nil {
			why = p.left[0].Why
		}
		return nil, fault.New(fault.Conflict, "Nothing of this plan can be undone. %s", why).WithFix("kairos_activity shows how each step stands.")
	}
	p.id = newID("p")
	if preview, err := c.begin(ctx, p); preview != nil || err != nil {
		return preview, err
	}
	var steps struct {
		Steps []result.StepOutcome `json:"steps"`
	}
	answer := result.Undone{Undone: id, Left: p.left, Receipt: result.Receipt{ActivityID: p.id}}
	steps.Steps, answer.Changed = c.applyAll(ctx, p)
	for i, outcome := range steps.Steps {
		if outcome.Status != stepDone {
			answer.Left = append(answer.Left, leave(undoable[i], "Its undo is "+strings.ReplaceAll(outcome.Status, "_", " ")+". Call kairos_undo again for the rest."))
		}
	}
	answer.Result = rawjson.Of(steps)
	return rawjson.Of(answer), nil
}

func (c *caller) planUndo(ctx context.Context, entry change.Entry) (step, error) {
	if entry.WhyNot != "" {
		code := fault.Conflict
		if entry.WhyNot == entry.Outline.NoUndo {
			code = fault.Unsupported
		}
		return step{}, fault.New(code, "The change %s cannot be undone. %s", fault.Term(entry.ID), fault.Term(entry.WhyNot)).
			WithFix("kairos_activity shows which changes can be undone.")
	}
	plan, err := worker.OpPlanUndo.Ask(ctx, c.conn, entry.Agent, worker.UndoRequest{Call: c.asCall(), Done: *entry.Done})
	if err != nil {
		return step{}, err
	}
	plan.Action = "undo"
	plan.Summary = "Undo " + entry.ID + ": " + plan.Summary
	plan.FromOthers = plan.FromOthers || entry.Outline.FromOthers
	inverse := step{Step: change.Step{ID: newID("c"), App: entry.App, Agent: entry.Agent, Tool: "kairos_undo", Undoes: entry.ID, Plan: plan}, needs: plan.Needs}
	// Who may create may take its own creation back, without the right to delete.
	if inverse.undoesOwn = entry.Connection == c.Name; inverse.undoesOwn && plan.Removes == 0 {
		inverse.needs = entry.Outline.Needs
	}
	return inverse, nil
}
