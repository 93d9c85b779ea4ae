package reminders

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

var writeScript = osa.Write[[]itemWrite, []itemWritten]("write", eventkit.Library, osa.From(&scripts, "reminder", "write"))

// itemWritten is the reminder as it reads back after an itemWrite, or why that was refused.
type itemWritten struct {
	Stored  *reminder    `json:"stored"`
	Refused *fault.Error `json:"refused"`
}

// itemWrite is one write of write.js. It saves the fields named in Set, or removes the reminder if Want
// is nil. Without an id it creates. It is refused unless the reminder still has the fields Expect.
type itemWrite struct {
	ID     string   `json:"id,omitempty"`
	Expect *fields  `json:"expect,omitempty"`
	Want   *fields  `json:"want,omitempty"`
	Set    []string `json:"set,omitempty"`
}

// stateAfter is what a change left. Completing a repeating reminder leaves a completed instance
// and the next one; accounts differ in which keeps the id and which is new.
type stateAfter struct {
	Item        *reminder `json:"item,omitempty"`
	NewInstance *reminder `json:"spawn,omitempty"`
	// Subtasks are those that came back with Item.
	Subtasks []reminder `json:"subtasks,omitempty"`
	// TakenAlong are those that went with a deletion, and that its plan did not know.
	TakenAlong []reminder `json:"taken_along,omitempty"`
}

type outcome = worker.Outcome[stateAfter]

func (s service) writeReminder() worker.Operation[reminderChange, stateAfter] {
	return worker.Operation[reminderChange, stateAfter]{Name: "reminder", Apply: eventkit.Watching(s.watch, s.apply, writesOf), Settle: s.settle, Undo: s.undoOne}
}

func (s service) write(ctx context.Context, before *reminder, want *fields) (*reminder, error) {
	written, err := writeScript.Run(ctx, s.store.App, []itemWrite{writeOf(before, want)})
	if err != nil {
		return nil, err
	}
	return s.withCoordinates(ctx, written[0].Stored), nil
}

func writeOf(before *reminder, want *fields) itemWrite {
	write := itemWrite{Set: slices.Concat(eventkit.ItemFields, reminderFields)}
	if want != nil {
		write.Want = new(*want)
		write.Want.URL = eventkit.StoredURL(want.URL)
	}
	if before != nil {
		write.ID = before.ID
		write.Expect = &before.fields
	}
	if before != nil && want != nil {
		write.Set = before.differences(*want)
		// A rule's end is a moment, so it is written again when the due date's zone changes.
		if len(want.Rules) > 0 && want.Rules[0].Until != 0 && want.Due.Zone != before.Due.Zone {
			write.Set = append(write.Set, "rules")
		}
	}
	return write
}

// judge says whether the change happened, from the reminder as it is now, which is nil if there is none.
func (c reminderChange) judge(current *reminder, zones callZones) change.Verdict {
	isDeletion := c.Want == nil
	isCreation := c.Before == nil
	switch {
	case isDeletion && current == nil:
		return change.Landed
	case isDeletion:
		return change.NotLanded
	case isCreation && current == nil:
		return change.NotLanded
	case current == nil:
		return change.Unclear
	case len(zones.failedFields(current.fields, *c.Want, c.Before)) == 0:
		return change.Landed
	case c.completesRepeating() && (current.Completed || current.Due.Local > c.Before.Due.Local):
		return change.Landed
	case !isCreation && zones.sameInMeaning(current.fields, c.Before.fields):
		return change.NotLanded
	}
	return change.Unclear
}

func (s service) apply(ctx context.Context, run worker.Run[reminderChange]) (outcome, error) {
	c := run.Data
	before, err := s.neighboursOf(ctx, c)
	if err != nil {
		return outcome{}, err
	}
	var current *reminder
	if c.makesSubtask() {
		current, err = s.createSubtask(ctx, c.WantExtras.Parent, *c.Want)
	} else {
		current, err = s.write(ctx, c.Before, c.Want)
	}
	if err != nil {
		return outcome{}, err
	}
	if c.Want == nil {
		run.Data.TakenAlong = s.takenAlong(ctx, c, before, c.Before.ID)
	}
	return s.conclude(ctx, run, current)
}

// conclude judges a change by the reminder as its write left it, and takes it back or finishes it.
func (s service) conclude(ctx context.Context, run worker.Run[reminderChange], current *reminder) (outcome, error) {
	c, zones := run.Data, macZones(run.Now)
	verdict := c.judge(current, zones)
	if verdict == change.Unclear && current != nil && !c.completesRepeating() {
		return outcome{}, s.rollBack(ctx, c, current, zones)
	}
	if verdict != change.Landed {
		return outcome{}, s.store.ErrorFor(verdict)
	}
	done, err := s.afterMainWrite(ctx, run, current)
	return done, eventkit.Unfinished(err)
}

// rollBack takes back a write that read back wrong.
func (s service) rollBack(ctx context.Context, c reminderChange, written *reminder, zones callZones) error {
	var earlier *fields
	if c.Before != nil {
		earlier = &c.Before.fields
	}
	left, err := s.write(ctx, written, earlier)
	if err != nil {
		return s.store.ErrorFor(change.Unclear)
	}
	isTakenBack := left == nil
	if earlier != nil {
		isTakenBack = left != nil && len(zones.failedFields(left.fields, *earlier, written)) == 0
	}
	if !isTakenBack {
		return s.store.ErrorFor(change.Unclear)
	}
	return eventkit.RolledBack(zones.failedFields(written.fields, *c.Want, c.Before))
}

// newLookalikes are the reminders like Want that were not there before, so that this change can have made them.
func (s service) newLookalikes(ctx context.Context, run worker.Run[reminderChange]) ([]reminder, error) {
	all, err := fetchScript.Run(ctx, s.store.App, query{Like: titleAndList(*run.Data.Want)})
	known := slices.Concat(run.Data.Lookalikes, run.CreatedByOtherChanges)
	return slices.DeleteFunc(all.Reminders, func(r reminder) bool { return slices.Contains(known, r.ID) }), err
}

func (s service) readByID(ctx context.Context, id string) (*reminder, error) {
	all, err := fetchScript.Run(ctx, s.store.App, query{ID: id})
	return s.withCoordinates(ctx, all.ByID), err
}

// afterMainWrite runs once the main write has happened: it finds the instance that a completion made, or
// removes it for an undo, and reports the change. It is safe to run twice.
func (s service) afterMainWrite(ctx context.Context, run worker.Run[reminderChange], current *reminder) (outcome, error) {
	c, after := run.Data, stateAfter{Item: current, TakenAlong: run.Data.TakenAlong}
	if c.completesRepeating() {
		made, err := s.newLookalikes(ctx, run)
		if err != nil {
			return outcome{}, err
		}
		if at := slices.IndexFunc(made, func(r reminder) bool { return r.Completed != current.Completed }); at >= 0 {
			after.NewInstance = &made[at]
		}
	}
	if c.ExtraInstance != nil {
		if err := s.remove(ctx, c.ExtraInstance); err != nil {
			return outcome{}, err
		}
	}
	if err := s.finishExtras(ctx, c, &after); err != nil {
		return outcome{}, err
	}
	return c.outcome(after, run.Now), nil
}

// remove deletes a reminder, unless it is gone already.
func (s service) remove(ctx context.Context, r *reminder) error {
	present, err := s.readByID(ctx, r.ID)
	if present == nil {
		return err
	}
	left, err := s.write(ctx, r, nil)
	if left != nil {
		return s.store.ErrorFor(change.NotLanded)
	}
	return err
}

// settle finds out whether a change with a lost answer happened. If its main write did, the
// remaining steps are carried out too, so that nothing is left half changed.
func (s service) settle(ctx context.Context, run worker.Run[reminderChange]) (change.Verdict, outcome, error) {
	c, zones := run.Data, macZones(run.Now)
	var current *reminder
	var err error
	if c.Before != nil {
		current, err = s.readByID(ctx, c.Before.ID)
	}
	if err == nil && current == nil && c.mayGetNewID() {
		var made []reminder
		made, err = s.newLookalikes(ctx, run)
		for _, r := range made {
			if current == nil || len(zones.incompleteFields(r.fields, *c.Want)) == 0 {
				current = s.withCoordinates(ctx, &r)
			}
		}
	}
	if err == nil && current != nil && c.makesSubtask() {
		current, err = s.finishSubtask(ctx, c, current)
	}
	verdict := c.judge(current, zones)
	if err != nil || verdict != change.Landed {
		return verdict, outcome{}, err
	}
	done, err := s.afterMainWrite(ctx, run, current)
	return verdict, done, err
}

func (c reminderChange) outcome(after stateAfter, now time.Time) outcome {
	zones, _ := newCallZones(now, c.Zone)
	done := outcome{After: after}
	written := result.ReminderWrite{Clock: tool.ClockAt(zones.now)}
	item := after.Item
	switch {
	case item == nil:
		written.Deleted = new(zones.resultIn(*c.Before, c.listBefore()))
	case c.Before == nil:
		written.Created = new(zones.resultIn(*item, c.listAfter()))
		written.PossibleDuplicate = c.PossibleDuplicate
		done.Created = []string{item.ID}
		done.Renamed = eventkit.Renamed(c.FormerID, item.ID)
	case c.SetsCompletion:
		changed, next := after.instances()
		written.Reminder = new(zones.resultIn(*changed, c.listAfter()))
		if c.completesRepeating() && next != nil {
			written.NextDue = zones.text(next.Due)
			written.NextID = next.ID
		}
	default:
		written.Updated = new(zones.resultIn(*item, c.listAfter()))
		written.Before = new(zones.resultIn(*c.Before, c.listBefore()))
		done.Renamed = eventkit.Renamed(c.Before.ID, item.ID)
	}
	if item != nil && !c.completesRepeating() {
		written.Adjusted = append(c.adjusted(item.fields, zones), c.adjustedExtras(item.Extras)...)
	}
	if after.NewInstance != nil {
		done.Created = []string{after.NewInstance.ID}
	}
	c.reportSubtasks(&done, &written, zones)
	c.reportTakenAlong(&written, zones)
	done.Result = written
	return done
}

// instances tells the one that was completed or reopened from the next one, whichever kept the id.
func (after stateAfter) instances() (changed, next *reminder) {
	if after.Item.Completed {
		return after.Item, after.NewInstance
	}
	return cmp.Or(after.NewInstance, after.Item), after.Item
}
