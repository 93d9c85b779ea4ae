package front

import (
	"context"
	"encoding/json"
	"slices"

	"kairos/shared/change"
	"kairos/shared/fault"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
	"kairos/shared/tool"
	"kairos/shared/wire"
	"kairos/shared/worker"
)

type undoArgs struct {
	ID string `json:"id" is:"required" help:"The activity_id of a change or a plan"`
}

type undoResult struct {
	Undone string          `json:"undone"`
	Result json.RawMessage `json:"result"`
	receipt
}

func undoTool() ownTool {
	return writing(tool.Def{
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
		return nil, fault.New(fault.NotFound, "There is no change %s in the last 90 days.", plain.Quote(args.ID)).
			WithFix("kairos_activity lists the changes with their ids.")
	}
	inverse, err := c.planUndo(ctx, entries[0])
	if err != nil {
		return nil, err
	}
	p.id, p.steps = inverse.ID, []step{inverse}
	if preview, err := c.begin(ctx, p); preview != nil || err != nil {
		return preview, err
	}
	result, err := c.apply(ctx, inverse)
	if err != nil {
		return nil, err
	}
	return rawjson.Of(undoResult{args.ID, result, receipt{Changed: true, ActivityID: inverse.ID}}), nil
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
	plan.Action, plan.Summary = "undo", "Undo "+entry.ID+": "+plan.Summary
	plan.FromOthers = plan.FromOthers || entry.Outline.FromOthers
	inverse := step{Step: change.Step{ID: newID("c"), App: entry.App, Agent: entry.Agent, Tool: "kairos_undo", Undoes: entry.ID, Plan: plan}, needs: plan.Needs}
	// Who may create may take its own creation back, without the right to delete.
	if entry.Connection == c.Name && plan.Removes == 0 {
		inverse.needs = entry.Outline.Needs
	}
	return inverse, nil
}
