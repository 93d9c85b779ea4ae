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
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// carryOut runs the steps in order, until one fails or the rights run out. It returns true if
// it stopped only for time.
func (c *caller) carryOut(ctx context.Context, j *job, timeLeft *budget) (more bool) {
	for _, t := range j.Tasks {
		if t.isPending() && t.Step.ReadyResult != nil {
			t.Status = stepDone
			t.Result = t.Step.ReadyResult
		}
	}
	for i, t := range j.Tasks {
		for t.isPending() {
			wire.ProgressAt(ctx, i+1, len(j.Tasks))
			if !c.advanceTask(ctx, j, t, timeLeft) {
				return true
			}
		}
		if !t.Skipped && t.Status != stepDone {
			return false
		}
	}
	return false
}

// advanceTask does the next thing that a step needs. It returns false if there is no time for it.
func (c *caller) advanceTask(ctx context.Context, j *job, t *task, timeLeft *budget) bool {
	if t.Running != nil {
		return c.awaitRunningPart(ctx, t, timeLeft)
	}
	if !timeLeft.waitUntil(t.Step.Plan.NotBefore) {
		return false
	}
	units, fits := c.costs.partThatFits(t.Step, len(t.Step.Plan.Units)-t.UnitsDone, timeLeft)
	if !fits {
		return false
	}
	timeLeft.madeProgress.Store(true)
	if err := c.stillAllowed(t.Step); err != nil {
		t.end(stepNotStarted, err)
		return true
	}
	if t.PlanAgain {
		return c.planAgain(ctx, t)
	}
	s, err := c.beginPart(ctx, j, t, units)
	status := stepNotStarted
	var answer json.RawMessage
	if err == nil {
		status = stepFailed
		answer, err = c.apply(ctx, s)
	}
	// The worker outlasts the call, and the next one finds in the journal how it ended.
	if err != nil && ctx.Err() != nil && !wire.Cancelled(ctx) {
		return false
	}
	if err != nil && status == stepNotStarted {
		c.recordRefusal(ctx, tool.Def{Name: t.Tool, App: t.Step.App, Effect: tool.Changes}, tool.Arguments{}, err)
	}
	t.endPart(answer, status, err)
	return true
}

// planAgain plans a step now that the ones before it are done. It must be what was agreed to.
func (c *caller) planAgain(ctx context.Context, t *task) bool {
	fresh := task{StepJSON: t.StepJSON, Undoes: t.Undoes}
	err := c.check(ctx, &fresh, nil)
	shown := func(p change.Plan) string { return rawjson.Hash(p.Summary, p.Changes, p.Removes) }
	lostUndo := fresh.Step.Plan.NoUndo != "" && t.Step.Plan.NoUndo == ""
	switch {
	case err != nil && ctx.Err() != nil:
		return false
	case err != nil && t.Undoes != nil:
		t.Error = fault.From(err)
		t.Skipped = true
	case err != nil:
		t.end(stepFailed, err)
	case fresh.Step.ReadyResult != nil:
		t.Result = fresh.Step.ReadyResult
		t.Status = stepDone
	case t.Undoes == nil && (lostUndo || shown(fresh.Step.Plan) != shown(t.Step.Plan)):
		t.end(stepFailed, fault.New(fault.Conflict, "After the steps before it, this step would not do what was previewed. It changed nothing."))
	default:
		t.Step = fresh.Step
		t.PlanAgain = false
	}
	return true
}

// beginPart records the next units of a step in the journal.
func (c *caller) beginPart(ctx context.Context, j *job, t *task, units int) (s step, err error) {
	s = t.Step
	s.ID = newID("c")
	s.Plan.Remote = c.env.Remote
	t.Running = &part{ID: s.ID, Units: units}
	if units < len(s.Plan.Units) {
		s.Plan, err = worker.OpSlice.Ask(ctx, c.conn, s.Agent, worker.SliceRequest{Plan: s.Plan, From: t.UnitsDone, To: t.UnitsDone + units})
	}
	if err == nil && j.Shelved {
		err = c.shelve(j)
	}
	if err != nil {
		return s, err
	}
	return s, c.begin(ctx, change.Batch{ID: j.ID, Connection: c.Name, Steps: []change.Step{s.Step}})
}

// awaitRunningPart waits for the end of the write during which the call before ended.
func (c *caller) awaitRunningPart(ctx context.Context, t *task, timeLeft *budget) bool {
	id := t.Running.ID
	for ; timeLeft.covers(0); time.Sleep(pollInterval) {
		entries, err := change.Abandon.Ask(ctx, c.conn, wire.Journal, []string{id})
		if err != nil {
			t.endPart(nil, stepUnknown, unknownOutcome(id, "The journal does not say how this step ended. "+fault.From(err).Reason))
			return true
		}
		if len(entries) == 0 || entries[0].Reason == change.NeverStarted {
			t.Running = nil
			return true
		}
		entry := entries[0]
		switch {
		case entry.Running:
			timeLeft.madeProgress.Store(true)
			continue
		case entry.Status == change.StatusDone:
			t.endPart(rawjson.Merge(entry.Result, result.Receipt{Changed: true, ActivityID: id}), stepDone, nil)
		case entry.Status == change.StatusFailed:
			failure := fault.New(fault.NotApplied, "%s", fault.Term(entry.Reason))
			failure.ActivityID = id
			t.endPart(nil, stepFailed, failure)
		default:
			t.endPart(nil, stepUnknown, unknownOutcome(id, "The step was interrupted. "+entry.Reason))
		}
		return true
	}
	return false
}

// endPart takes in how the running part ended. status is what the step gets if err ends it.
func (t *task) endPart(answer json.RawMessage, status string, err error) {
	all := t.Step.Plan.Units
	units := all[t.UnitsDone : t.UnitsDone+t.Running.Units]
	t.Running = nil
	// Items that the app ignores do not stop the others, however the step is divided.
	ignored := fault.Is(err, fault.NotApplied) && len(units) < len(all)
	isLast := t.UnitsDone+len(units) == len(all)
	switch {
	case err == nil:
		t.Changed = true
		t.Result = joinResults(t.Result, answer)
	case ignored && (t.Changed || !isLast):
		t.failUnits(units, "The app accepted the command, but did not change it.")
	default:
		t.end(status, err)
		return
	}
	t.UnitsDone += len(units)
	if isLast {
		t.Status = stepDone
	}
}

// end stops the step, and with it the job. Of a step that is partly made, it names the rest.
func (t *task) end(status string, err error) {
	t.Error = fault.From(err)
	t.Status = status
	if t.Error.Code == fault.OutcomeUnknown || t.Running != nil {
		t.Status = stepUnknown
	}
	if t.UnitsDone == 0 {
		return
	}
	if t.Status == stepNotStarted {
		t.Status = stepFailed
	}
	t.failUnits(t.Step.Plan.Units[t.UnitsDone:], "The step stopped before this was known to be done; see its error.")
}

func (t *task) failUnits(units []string, why string) {
	var tally result.Tally
	for _, id := range units {
		tally.Fail(result.MessageFailure{ID: id, Reason: why})
	}
	t.Result = joinResults(t.Result, rawjson.Of(tally))
}

// joinResults makes one result of those of two parts: lists are joined, and counts added.
func joinResults(first, second json.RawMessage) json.RawMessage {
	if first == nil {
		return second
	}
	joined, _ := rawjson.ParseObject(first)
	more, _ := rawjson.ParseObject(second)
	for _, field := range more {
		before := joined.Get(field.Name)
		var a, b int
		if items, isList := rawjson.Items(field.Value); isList {
			earlier, _ := rawjson.Items(before)
			field.Value = rawjson.Of(slices.Concat(earlier, items))
		} else if json.Unmarshal(before, &a) == nil && json.Unmarshal(field.Value, &b) == nil {
			field.Value = rawjson.Of(a + b)
		}
		joined = joined.With(field.Name, field.Value)
	}
	// No one entry stands for all the parts: they are undone with the plan.
	return joined.Without("activity_id").JSON()
}
