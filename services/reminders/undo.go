package reminders

import (
	"cmp"
	"context"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/worker"
)

// undoOne is the undo of a change to one reminder, which may have taken others along.
func (s service) undoOne(ctx context.Context, call worker.Call, done finishedChange) (change.Intent, error) {
	if len(done.After.TakenAlong) > 0 {
		return s.undoEach(ctx, call, withTakenAlong(done))
	}
	return s.undo(ctx, call, done)
}

func (s service) undo(ctx context.Context, call worker.Call, done worker.Done[reminderChange, stateAfter]) (none change.Intent, err error) {
	did, after := done.Data, done.After
	for _, r := range []*reminder{did.Before, after.Item, after.NewInstance} {
		if r != nil {
			r.ID = done.Renames.Current(r.ID)
			r.CalendarID = done.Renames.Current(r.CalendarID)
		}
	}
	v, err := s.unchangedSince(ctx, call, after.Item)
	if err != nil {
		return none, err
	}
	c := reminderChange{Before: v.byID, SetsCompletion: did.SetsCompletion}
	if did.Before != nil {
		c.Want = new(did.Before.fields)
		c.Want.Item, _ = c.Want.Restorable(cmp.Or(v.byID, &reminder{}).Item, c.Want.Due.Local)
	}
	if after.Item == nil {
		c.FormerID = did.Before.ID
	}
	if after.NewInstance != nil {
		made, err := s.unchangedSince(ctx, call, after.NewInstance)
		if err != nil {
			return none, err
		}
		c.ExtraInstance = made.byID
	}
	if err := s.undoExtras(ctx, &c, did, after, done.Renames.Current); err != nil {
		return none, err
	}
	intent, err := s.plan(ctx, v, c)
	if c.Want != nil || did.FormerID == "" {
		// This undo removes at most what Kairos itself added, which counts as no removal.
		intent.Removes = max(0, intent.Removes-1) // subtasks that were added since
		intent.Warnings = nil
	}
	if c.Want == nil && v.byID.Extras == nil && v.byID.Modified != after.Item.Modified {
		intent.Warnings = append(intent.Warnings, "The reminder was modified since it was created, though it reads the same. Tags, subtasks or images that were added go with it.")
	}
	if c.ExtraInstance != nil {
		intent.Warnings = append(intent.Warnings, "The second instance that completing made, due "+v.text(c.ExtraInstance.Due)+", is removed.")
		intent.Items = append(intent.Items, c.ExtraInstance.ID)
		intent.NoUndo = "It joins two instances of a repeating reminder. Complete it again instead."
	}
	return intent, err
}

// unchangedSince finds what a change left, if anything, and refuses if that differs now.
func (s service) unchangedSince(ctx context.Context, call worker.Call, after *reminder) (visibleData, error) {
	v, err := s.fetch(ctx, call, "", query{ID: cmp.Or(after, &reminder{}).ID})
	wasEdited := v.byID != nil && !v.sameInMeaning(v.byID.fields, after.fields)
	if wasEdited || fault.Is(err, fault.NotFound) {
		return v, s.store.ChangedSince("reminder")
	}
	return v, err
}
