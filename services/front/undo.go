package front

import (
	"cmp"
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

const undoName = "kairos_undo"

type undoArgs struct {
	ID  string   `json:"id" help:"The activity_id of a change or a plan"`
	IDs []string `json:"ids" max:"50" help:"Or several"`
	continueArg
}

func leftChange(e change.Entry, why string) result.LeftChange {
	return result.LeftChange{
		ID:      e.ID,
		Summary: e.Outline.Summary,
		Why:     safetext.Line(why, 300),
		Origin:  tool.Others(e.Outline.FromOthers, "summary", "why"),
	}
}

func undoTool() ownTool {
	return ownWriteTool[result.Undone](tool.Def{
		Name: undoName, Title: "Undo a change", Example: `{"id":"c-k3v9x2m4qa"}`,
		Description: "Take back a change or a whole plan made through Kairos. Refused if the item changed since. Previews first.",
	}, (*caller).undo)
}

func (args undoArgs) all() []string {
	if args.ID == "" {
		return args.IDs
	}
	return append([]string{args.ID}, args.IDs...)
}

func (c *caller) undo(ctx context.Context, p proposal, args undoArgs) (json.RawMessage, error) {
	ids := args.all()
	if len(ids) == 0 {
		return nil, errNoArguments(p, "id")
	}
	entries, err := c.fetchAll(ctx, ids)
	if err != nil {
		return nil, err
	}
	if len(ids) == 1 && entries[0].ID == ids[0] {
		return c.undoOne(ctx, p, entries[0])
	}
	j := c.newJob(p)
	j.Undoes = ids
	for _, entry := range entries {
		// Steps that failed or were undone are left out, unless the call names them by their own id.
		isInEffect := entry.Status != change.StatusFailed && entry.UndoneBy == ""
		if isInEffect || slices.Contains(ids, entry.ID) {
			entry.Done = nil
			j.Tasks = append(j.Tasks, &task{Tool: undoName, Agent: entry.Agent, Undoes: &entry})
		}
	}
	return c.startJob(ctx, j)
}

// fetchAll returns the changes, and the steps of the plans, newest first and each once.
func (c *caller) fetchAll(ctx context.Context, ids []string) (all []change.Entry, err error) {
	var missing []string
	for _, id := range ids {
		entries, err := change.Fetch.Ask(ctx, c.conn, wire.Journal, id)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e change.Entry) bool { return !c.Rights.SeesEach(e.App, e.Outline.Needs) })
		if len(entries) == 0 {
			missing = append(missing, safetext.Quote(id))
		}
		all = append(all, entries...)
	}
	if missing != nil {
		return nil, fault.New(fault.NotFound, "There is no change %s in the last 90 days.", strings.Join(missing, " or ")).
			WithFix("kairos_activity lists the changes with their ids.")
	}
	slices.SortFunc(all, func(a, b change.Entry) int { return cmp.Compare(b.Serial, a.Serial) })
	return slices.CompactFunc(all, func(a, b change.Entry) bool { return a.ID == b.ID }), nil
}

func (c *caller) undoOne(ctx context.Context, p proposal, entry change.Entry) (json.RawMessage, error) {
	inverse, err := c.planUndo(ctx, entry, false)
	if err != nil {
		return nil, err
	}
	inverse.ID = cmp.Or(c.activityID, inverse.ID)
	p.id = inverse.ID
	p.steps = []step{inverse}
	batch := c.batchOf(p)
	if preview, err := c.previewOrAsk(ctx, p, &batch); preview != nil || err != nil {
		return preview, err
	}
	if err := c.begin(ctx, batch); err != nil {
		return nil, err
	}
	c.wroteOne = true
	answer, err := c.apply(ctx, inverse)
	if err != nil {
		return nil, err
	}
	return rawjson.Of(result.Undone{Undone: entry.ID, Result: answer, Receipt: result.Receipt{Changed: true, ActivityID: inverse.ID}}), nil
}

// checkUndo plans one step of a batch's undo. Some cannot be planned until earlier steps are done,
// such as removing a list that they empty. Those are previewed as the reverse of what they did, and planned later.
func (c *caller) checkUndo(ctx context.Context, t *task, earlier []*task) error {
	entries, err := c.fetchAll(ctx, []string{t.Undoes.ID})
	if err != nil {
		return err
	}
	entry := entries[0]
	if t.Step, err = c.planUndo(ctx, entry, true); err == nil {
		return nil
	}
	if entry.Done == nil {
		return err
	}
	madeCollection := entry.Done.Plan.NewCollection != nil
	clearsTheWay := func(other *task) bool {
		return other.Error == nil && (madeCollection || other.Undoes.ID == entry.BlockedBy)
	}
	if !slices.ContainsFunc(earlier, clearsTheWay) {
		return err
	}
	plan := change.Plan{Outline: entry.Outline}
	plan.Summary = "Undo " + entry.ID + ", once the steps before have cleared the way. It was: " + plan.Summary
	plan.Removes = 0
	for _, made := range entry.Done.Plan.Changes {
		made.From, made.To = made.To, made.From
		plan.Changes = append(plan.Changes, made)
	}
	t.Step = step{Step: change.Step{App: entry.App, Agent: entry.Agent, Tool: undoName, Plan: plan}, Needs: plan.Needs, UndoesOwn: entry.Connection == c.Name}
	t.PlanAgain = true
	return nil
}

func (c *caller) planUndo(ctx context.Context, entry change.Entry, canWait bool) (step, error) {
	if entry.WhyNoUndo != "" {
		code := fault.Conflict
		if entry.WhyNoUndo == entry.Outline.NoUndo {
			code = fault.Unsupported
		}
		return step{}, fault.New(code, "The change %s cannot be undone. %s", fault.Term(entry.ID), fault.Term(entry.WhyNoUndo)).
			WithFix("kairos_activity shows which changes can be undone.")
	}
	call := c.workerCall()
	call.CanWait = canWait
	plan, err := worker.OpPlanUndo.Ask(ctx, c.conn, entry.Agent, worker.UndoRequest{Call: call, Done: *entry.Done})
	if err != nil {
		return step{}, err
	}
	plan.Action = "undo"
	plan.Changes = excerpts(plan.Changes)
	plan.Units = nil // the journal takes a change back whole
	plan.Summary = "Undo " + entry.ID + ": " + plan.Summary
	plan.FromOthers = plan.FromOthers || entry.Outline.FromOthers
	inverse := step{Step: change.Step{ID: newID("c"), App: entry.App, Agent: entry.Agent, Tool: undoName, Undoes: entry.ID, Plan: plan}, Needs: plan.Needs}
	inverse.UndoesOwn = entry.Connection == c.Name
	// A connection that may create may take its own creation back, without the right to delete.
	if inverse.UndoesOwn && plan.Removes == 0 {
		inverse.Needs = entry.Outline.Needs
	}
	return inverse, nil
}
