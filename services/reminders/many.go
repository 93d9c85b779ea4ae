package reminders

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// targetArgs name the reminders of a write: one id, or ids, or the selection that the front resolves.
type targetArgs struct {
	ID  string   `json:"id"`
	IDs []string `json:"ids" max:"2000"`
}

// planEach plans a write for the one reminder or the many that a call names.
func (s service) planEach(ctx context.Context, call worker.Call, target targetArgs, planOne func(context.Context, string) (change.Intent, error)) (change.Intent, error) {
	ids := slices.Concat(target.IDs, call.Selected)
	switch {
	case target.ID != "" && len(ids) == 0:
		return planOne(ctx, target.ID)
	case target.ID != "" || len(ids) == 0 || (len(target.IDs) > 0 && call.Selected != nil):
		return change.Intent{}, fault.New(fault.InvalidInput, "Give one of id, ids and selection.").WithFix("reminders_read gives the ids, and a selection of all that it matched.")
	}
	distinct := list.AddNew(nil, ids...)
	ctx = worker.LookingAt(ctx, distinct)
	return s.planMany(call, distinct, func(i int) (change.Intent, error) { return planOne(ctx, distinct[i]) })
}

// oneOfMany is a change with what its own intent had.
type oneOfMany struct {
	Change reminderChange `json:"change"`
	// ID is that of its reminder, and Items has those of the subtasks too.
	ID      string   `json:"id"`
	Items   []string `json:"items,omitempty"`
	Removes int      `json:"removes,omitempty"`
}

// manyChanges is the journal's record of a write to several reminders.
type manyChanges struct {
	// Changes has one for each unit of the intent.
	Changes []oneOfMany `json:"changes"`
	// Planned is what planning has settled: the reminders that were as asked, and those that are left out.
	Planned      result.Tally `json:"planned"`
	FirstChecked time.Time    `json:"first_look,omitzero"`
}

// planMany joins the intents for single reminders. It goes on without those that it can do nothing with, unless that is all.
func (s service) planMany(call worker.Call, ids []string, planAt func(int) (change.Intent, error)) (change.Intent, error) {
	var whole change.Intent
	var data manyChanges
	var shown []shownChange
	var failures []result.MessageFailure
	var first error
	for i, id := range ids {
		one, err := planAt(i)
		var c reminderChange
		if err == nil {
			err = json.Unmarshal(one.Data, &c)
		}
		if err != nil && !concernsOneReminder(err) {
			return whole, err
		}
		if err != nil {
			first = cmp.Or(first, err)
			failures = append(failures, result.MessageFailure{ID: id, Reason: tool.GapOf(id, err).Why})
			continue
		}
		whole.Needs = access.WithNeeds(whole.Needs, one.Needs...)
		if one.Unchanged != nil {
			data.Planned.Succeeded++
			continue
		}
		shown = append(shown, shownChange{c, id, one})
	}
	shown = withoutSubtasksOfOthers(shown)
	for _, c := range shown {
		data.Changes = append(data.Changes, oneOfMany{c.reminderChange, c.id, c.alone.Items, c.alone.Removes})
		whole.Action, whole.NoUndo = c.alone.Action, cmp.Or(whole.NoUndo, c.alone.NoUndo)
		whole.State = rawjson.Hash(whole.State, c.alone.State)
	}
	if len(failures) == len(ids) {
		return whole, first
	}
	data.Planned.Fail(failures...)
	if shown == nil {
		whole.Unchanged = rawjson.Of(result.Tallied{Clock: tool.ClockAt(call.Now), Tally: data.Planned})
		return whole, nil
	}
	_, verb, _ := shown[0].kind()
	whole.Summary = verb + " " + list.Count(len(shown), "reminder")
	whole.Changes = changesByList(shown)
	whole.Warnings = append(warningsOnce(shown), data.Planned.LeftOut()...)
	return s.intentOfMany(whole, data), nil
}

// withoutSubtasksOfOthers leaves out the deletion of a subtask that goes with its parent anyway.
func withoutSubtasksOfOthers(all []shownChange) []shownChange {
	goesAnyway := map[string]bool{}
	for _, c := range all {
		for _, subtask := range c.Subtasks {
			goesAnyway[subtask.ID] = c.Want == nil
		}
	}
	return slices.DeleteFunc(all, func(c shownChange) bool { return goesAnyway[c.id] })
}

// intentOfMany completes an intent with what the changes touch and remove.
func (s service) intentOfMany(intent change.Intent, data manyChanges) change.Intent {
	intent.Units, intent.Items, intent.Removes = nil, nil, 0
	for _, one := range data.Changes {
		intent.Units = append(intent.Units, one.ID)
		intent.Items = append(intent.Items, one.Items...)
		intent.Removes += one.Removes
	}
	return s.writeMany().Plan(intent, data)
}

func concernsOneReminder(err error) bool {
	return fault.Is(err, fault.NotFound, fault.InvalidInput, fault.NotAllowed, fault.Unsupported, fault.Conflict)
}

// manyOutcome has, for each change, the state after it, or nil if it was not made.
type manyOutcome = worker.Outcome[[]*stateAfter]

func (s service) writeMany() worker.Operation[manyChanges, []*stateAfter] {
	writes := func(data manyChanges, after []*stateAfter) (all []eventkit.Write[reminder]) {
		for i, one := range after {
			if one != nil {
				all = append(all, writesOf(data.Changes[i].Change, *one)...)
			}
		}
		return all
	}
	return worker.Operation[manyChanges, []*stateAfter]{
		Name: "reminders", Apply: eventkit.Watching(s.watch, s.applyMany, writes), Settle: s.settleMany, Undo: s.undoMany, Slice: s.sliceMany,
	}
}

// sliceMany gives the first part also what planning has settled.
func (s service) sliceMany(intent change.Intent, whole manyChanges, from, to int) change.Intent {
	part := manyChanges{Changes: whole.Changes[from:to]}
	if from == 0 {
		part.Planned = whole.Planned
	}
	intent.Summary += fmt.Sprintf(" (%d to %d)", from+1, to)
	return s.intentOfMany(intent, part)
}

// manyEnds gathers how the changes ended.
type manyEnds struct {
	data    manyChanges
	outcome manyOutcome
	tally   result.Tallied
	made    int
}

func newManyEnds(run worker.Run[manyChanges]) *manyEnds {
	return &manyEnds{data: run.Data, outcome: manyOutcome{Renamed: map[string]string{}}, tally: result.Tallied{Clock: tool.ClockAt(run.Now), Tally: run.Data.Planned}}
}

func (e *manyEnds) addMade(done outcome) {
	e.made++
	e.tally.Succeeded++
	e.outcome.After = append(e.outcome.After, &done.After)
	e.outcome.Created = append(e.outcome.Created, done.Created...)
	e.outcome.NoUndo = cmp.Or(e.outcome.NoUndo, done.NoUndo)
	maps.Copy(e.outcome.Renamed, done.Renamed)
	written, _ := done.Result.(result.ReminderWrite)
	e.tally.Adjusted = list.AddNew(e.tally.Adjusted, written.Adjusted...)
}

func (e *manyEnds) addFailed(why string) {
	at := len(e.outcome.After)
	e.tally.Fail(result.MessageFailure{ID: e.data.Changes[at].ID, Reason: why})
	e.outcome.After = append(e.outcome.After, nil)
	e.outcome.NotRemoved += e.data.Changes[at].Removes
}

func (e *manyEnds) done() manyOutcome {
	e.outcome.Result = e.tally
	return e.outcome
}

// runOf is one of many changes, as if it were made alone. What the others have created is not its result.
func (e *manyEnds) runOf(run worker.Run[manyChanges], at int) worker.Run[reminderChange] {
	return worker.Run[reminderChange]{Call: run.Call, Data: run.Data.Changes[at].Change, CreatedByOtherChanges: slices.Concat(run.CreatedByOtherChanges, e.outcome.Created)}
}

// applyMany writes all in one script, but for new subtasks, which take their own.
func (s service) applyMany(ctx context.Context, run worker.Run[manyChanges]) (manyOutcome, error) {
	writes := []itemWrite{}
	var changes []reminderChange
	for _, one := range run.Data.Changes {
		if !one.Change.makesSubtask() {
			writes = append(writes, writeOf(one.Change.Before, one.Change.Want))
			changes = append(changes, one.Change)
		}
	}
	before, err := s.neighboursOf(ctx, changes...)
	if err != nil {
		return manyOutcome{}, err
	}
	answers, err := writeScript.Run(ctx, s.store.App, writes)
	if err != nil {
		return manyOutcome{}, err
	}
	deletedIDs := s.deletedAmong(ctx, changes, answers)
	ends := newManyEnds(run)
	for i, one := range run.Data.Changes {
		var done outcome
		if one.Change.makesSubtask() {
			done, err = s.apply(ctx, ends.runOf(run, i))
		} else if answer := answers[0]; answer.Refused != nil {
			answers, err = answers[1:], fault.New(fault.NotApplied, "%s", answer.Refused.Message)
		} else {
			answers = answers[1:]
			alone := ends.runOf(run, i)
			if answer.Stored == nil {
				alone.Data.TakenAlong = s.takenAlong(ctx, one.Change, before, deletedIDs...)
			}
			done, err = s.conclude(ctx, alone, s.withCoordinates(ctx, answer.Stored))
		}
		switch {
		case err == nil:
			ends.addMade(done)
		case fault.Is(err, fault.NotApplied):
			ends.addFailed(fault.From(err).Message)
		default:
			return manyOutcome{}, err
		}
	}
	if ends.made == 0 {
		return manyOutcome{}, s.store.ErrorFor(change.NotLanded)
	}
	return ends.done(), nil
}

func (s service) settleMany(ctx context.Context, run worker.Run[manyChanges]) (change.Verdict, manyOutcome, error) {
	ends := newManyEnds(run)
	overall := change.NotLanded
	for i := range run.Data.Changes {
		verdict, done, err := s.settle(ctx, ends.runOf(run, i))
		switch {
		case err != nil:
			return "", manyOutcome{}, err
		case verdict == change.Landed:
			ends.addMade(done)
		case verdict == change.Unclear:
			overall = change.Unclear
			ends.addFailed("The write was interrupted, and the reminder is neither as it was nor as asked.")
		default:
			ends.addFailed("The write was interrupted before it came to this reminder.")
		}
	}
	if ends.made == 0 {
		return overall, manyOutcome{}, nil
	}
	var err error
	if data := run.Data; ends.made < len(data.Changes) {
		err = worker.AwaitLateWrite(&data.FirstChecked, run.Now, func() error { return run.Checkpoint(ctx, data) })
	}
	return change.Landed, ends.done(), err
}

// undoMany leaves out the reminders that changed since.
func (s service) undoMany(ctx context.Context, call worker.Call, done worker.Done[manyChanges, []*stateAfter]) (change.Intent, error) {
	var made []finishedChange
	for i, after := range done.After {
		if after != nil {
			made = append(made, withTakenAlong(finishedChange{Data: done.Data.Changes[i].Change, After: *after, Renames: done.Renames})...)
		}
	}
	return s.undoEach(ctx, call, made)
}

func (s service) undoEach(ctx context.Context, call worker.Call, made []finishedChange) (change.Intent, error) {
	var ids []string
	for _, one := range made {
		ids = append(ids, one.Renames.Current(cmp.Or(one.After.Item, one.Data.Before).ID))
	}
	ctx = worker.LookingAt(ctx, ids)
	return s.planMany(call, ids, func(i int) (change.Intent, error) { return s.undo(ctx, call, made[i]) })
}
