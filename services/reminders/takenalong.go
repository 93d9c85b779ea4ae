package reminders

import (
	"context"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/list"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

// A deletion takes a reminder's subtasks along, and EventKit shows them as ordinary reminders.
// Where the extras do not tell them, the list is read before and after, so that undo has them.

// neighbours holds, by list, the reminders that a deletion may take along.
type neighbours map[string][]reminder

// neighboursOf reads the lists of those deletions whose subtasks are unknown.
func (s service) neighboursOf(ctx context.Context, changes ...reminderChange) (neighbours, error) {
	all := neighbours{}
	for _, c := range changes {
		if !c.MayTakeSubtasks || all[c.Before.CalendarID] != nil {
			continue
		}
		read, err := fetchScript.Run(ctx, s.store.App, query{List: c.Before.CalendarID})
		if err != nil {
			return nil, err
		}
		all[c.Before.CalendarID] = list.Drop(read.Reminders, func(r reminder) bool { return r.Unreadable.IsWholeItem() })
	}
	return all, nil
}

// takenAlong gives the neighbours that are gone, though they are not among the deleted.
// It gives those of a list only once, since nothing tells which deletion took them.
func (s service) takenAlong(ctx context.Context, c reminderChange, before neighbours, deletedIDs ...string) []reminder {
	if !c.MayTakeSubtasks {
		return nil
	}
	gone := list.Drop(before[c.Before.CalendarID], func(r reminder) bool { return slices.Contains(deletedIDs, r.ID) })
	delete(before, c.Before.CalendarID)
	// The list's ids are quick to read. One that they lack may only have moved, so it is asked for.
	gone = s.missingFrom(ctx, query{TitlesIn: c.Before.CalendarID}, gone)
	return s.missingFrom(ctx, query{IDs: idsOf(gone)}, gone)
}

// deletedAmong gives the ids of the reminders that changes have deleted. It corrects the answer
// for one that was refused only because it had gone with its parent just before.
func (s service) deletedAmong(ctx context.Context, changes []reminderChange, answers []itemWritten) (ids []string) {
	var refused []reminder
	for i, c := range changes {
		if c.MayTakeSubtasks && answers[i].Refused != nil {
			refused = append(refused, *c.Before)
		}
	}
	goneAnyway := idsOf(s.missingFrom(ctx, query{IDs: idsOf(refused)}, refused))
	for i, c := range changes {
		if c.Want == nil && (answers[i] == itemWritten{} || slices.Contains(goneAnyway, c.Before.ID)) {
			answers[i] = itemWritten{}
			ids = append(ids, c.Before.ID)
		}
	}
	return ids
}

// missingFrom keeps the reminders that a query does not find. If that fails, the deletion stands all the same.
func (s service) missingFrom(ctx context.Context, q query, reminders []reminder) []reminder {
	if len(reminders) == 0 {
		return nil
	}
	found, err := fetchScript.Run(ctx, s.store.App, q)
	if err != nil {
		return nil
	}
	present := idsOf(found.Reminders)
	for _, ids := range found.Titles {
		present = append(present, ids...)
	}
	slices.Sort(present)
	return list.Drop(reminders, func(r reminder) bool {
		_, isPresent := slices.BinarySearch(present, r.ID)
		return isPresent
	})
}

func idsOf(reminders []reminder) (ids []string) {
	for _, r := range reminders {
		ids = append(ids, r.ID)
	}
	return ids
}

// reportTakenAlong names them also in adjusted, which is all that a write of many reminders shows.
func (c reminderChange) reportTakenAlong(written *result.ReminderWrite, zones callZones) {
	var titles []string
	for _, r := range c.TakenAlong {
		written.Subtasks = append(written.Subtasks, zones.resultIn(r, c.listBefore()))
		titles = append(titles, safetext.Quote(r.Title))
	}
	if titles != nil {
		written.Adjusted = append(written.Adjusted, result.Adjustment{Field: "subtasks", Stored: "deleted too, and undo brings them back: " + strings.Join(titles, ", ")})
	}
}

type finishedChange = worker.Done[reminderChange, stateAfter]

// withTakenAlong gives a change, and a deletion of its own for each reminder that it took along.
func withTakenAlong(done finishedChange) []finishedChange {
	all := []finishedChange{done}
	for _, r := range pointersTo(done.After.TakenAlong) {
		all = append(all, finishedChange{Data: reminderChange{Before: r, Lists: done.Data.Lists}, Renames: done.Renames})
	}
	return all
}
