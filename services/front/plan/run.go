package plan

import (
	"context"
	"encoding/json"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/fault"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// run makes the steps in order, until one fails. It returns false if time ran out first.
func (c *call) run(ctx context.Context, timeLeft *budget) (isOver bool) {
	for i, s := range c.plan.Steps {
		for s.isPending() {
			wire.ProgressAt(ctx, i+1, len(c.plan.Steps))
			if !c.advanceStep(ctx, s, timeLeft) {
				return false
			}
		}
		if s.Status != done && s.Status != left {
			break
		}
	}
	return true
}

// advanceStep does the next thing that a step needs. It returns false if there is no time for it.
func (c *call) advanceStep(ctx context.Context, s *Step, timeLeft *budget) bool {
	if s.Running != nil {
		return c.awaitRunningPart(ctx, s, timeLeft)
	}
	if !timeLeft.waitUntil(s.Intent.NotBefore) {
		return false
	}
	units, fits := c.costs.partThatFits(s, timeLeft)
	if !fits {
		return false
	}
	timeLeft.madeProgress.Store(true)
	if err := c.stillAllowed(s); err != nil {
		s.stop(notStarted, err)
		return true
	}
	if s.Status == provisional {
		return c.checkAgain(ctx, s)
	}
	entry, err := c.beginPart(ctx, s, units)
	ending := notStarted
	var answer json.RawMessage
	if err == nil {
		ending = failed
		answer, err = c.apply(ctx, entry)
	}
	// The worker outlasts the call, and the next one finds in the journal how it ended.
	if err != nil && isOutOfTime(ctx) && !wire.Cancelled(ctx) {
		return false
	}
	if ending == notStarted {
		c.RecordRefusal(ctx, tool.Def{Name: s.Tool, App: s.App, Effect: tool.Changes}, tool.Arguments{}, err)
	}
	s.endPart(answer, ending, err)
	return true
}

// checkAgain checks a provisional step now that the ones before it are done. It must be what was agreed to.
func (c *call) checkAgain(ctx context.Context, s *Step) bool {
	fresh := *s
	err := c.check(ctx, &fresh, nil, worker.Look{})
	shown := func(p change.Intent) string { return rawjson.Hash(p.Summary, p.Changes, p.Removes) }
	differs := shown(fresh.Intent) != shown(s.Intent) || (fresh.Intent.NoUndo != "" && s.Intent.NoUndo == "")
	switch {
	case err != nil && isOutOfTime(ctx):
		return false
	case err != nil:
		s.refuse(failed, err)
	case fresh.Status == done:
		*s = fresh
	case differs && s.Original == nil:
		s.stop(failed, fault.New(fault.Conflict, "After the steps before it, this step would not do what was previewed. It changed nothing."))
	default:
		*s = fresh
		s.Status = checked
	}
	return true
}

// beginPart records the next units of a step in the journal.
func (c *call) beginPart(ctx context.Context, s *Step, units int) (entry change.Step, err error) {
	entry = s.Step
	entry.ID, entry.PlanID = newID("c"), c.plan.ID
	s.Running = &Part{ID: entry.ID, Units: units}
	if all := len(s.Intent.Units); units < all {
		from := all - len(s.unitsLeft())
		entry.Intent, err = worker.OpSlice.Ask(ctx, c.Conn, s.Agent, worker.SliceRequest{Intent: s.Intent, From: from, To: from + units})
	}
	// A plan that a later call may ask about must show this part, even if this call's answer is lost.
	if err == nil && (!c.plan.ShelvedAt.IsZero() || c.costs.ofPlan(c.plan) > longPlan) {
		err = c.shelf.put(c.plan)
	}
	if err != nil {
		return entry, err
	}
	return entry, c.begin(ctx, entry)
}

// awaitRunningPart waits for the end of the write during which the call before ended.
func (c *call) awaitRunningPart(ctx context.Context, s *Step, timeLeft *budget) bool {
	id := s.Running.ID
	for ; timeLeft.covers(0); time.Sleep(pollInterval) {
		entries, err := change.Abandon.Ask(ctx, c.Conn, wire.Journal, []string{id})
		switch {
		case err != nil:
			s.endPart(nil, unknown, errorOf(id, fault.OutcomeUnknown, "The journal does not say how this step ended. "+fault.From(err).Reason))
		case len(entries) == 0 || entries[0].Reason == change.NeverStarted:
			s.Running = nil
		case entries[0].Running:
			timeLeft.madeProgress.Store(true)
			continue
		case entries[0].Status == change.StatusDone:
			s.endPart(rawjson.Merge(entries[0].Result, result.Receipt{Changed: true, ActivityID: id}), done, nil)
		case entries[0].Status == change.StatusFailed:
			s.endPart(nil, failed, errorOf(id, fault.NotApplied, entries[0].Reason))
		default:
			s.endPart(nil, unknown, errorOf(id, fault.OutcomeUnknown, "The step was interrupted. "+entries[0].Reason))
		}
		return true
	}
	return false
}

// endPart takes in how the running part ended. ending is the step's status if err stops it.
func (s *Step) endPart(answer json.RawMessage, ending status, err error) {
	part, rest := *s.Running, s.unitsLeft()
	s.Running = nil
	isLast := part.Units == len(rest)
	// Items that the app ignores do not stop the others, however the step is divided.
	part.Ignored = fault.Is(err, fault.NotApplied) && (s.hasChanged() || !isLast)
	switch {
	case part.Ignored:
		s.addResult(failing(rest[:part.Units], "The app accepted the command, but did not change it."))
	case err != nil:
		s.stop(ending, err)
		return
	case s.Result == nil && isLast:
		s.Result = answer
	default:
		var tallied result.Tallied
		_ = json.Unmarshal(answer, &tallied) // the result of every write that has units is one
		s.addResult(tallied)
	}
	s.Made = append(s.Made, part)
	if isLast {
		s.Status = done
	}
}

// stop ends the step, and with it the plan. Of a step that is partly made, it names the rest.
func (s *Step) stop(as status, err error) {
	s.Status, s.Error = as, fault.From(err)
	if s.Made != nil {
		s.Status = failed
		s.addResult(failing(s.unitsLeft(), "The step stopped before this was known to be done; see its error."))
	}
	if s.Error.Code == fault.OutcomeUnknown || s.Running != nil {
		s.Status = unknown
	}
}

func failing(units []string, why string) (tallied result.Tallied) {
	for _, id := range units {
		tallied.Fail(result.MessageFailure{ID: id, Reason: why})
	}
	return tallied
}

// addResult joins the result of a part to those of the parts before.
func (s *Step) addResult(more result.Tallied) {
	var sum result.Tallied
	_ = json.Unmarshal(s.Result, &sum) // there is none before the first part
	s.Result = rawjson.Of(sum.Plus(more))
}
