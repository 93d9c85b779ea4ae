package calendar

import (
	"context"
	"maps"
	"strings"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/worker"
)

// currentID follows an occurrence through new ids of its own and of its series.
func currentID(id string, renames change.Renames) string {
	for _, rename := range renames {
		if id == rename.Old {
			id = rename.New
		} else if key, ok := strings.CutPrefix(id, rename.Old+"~"); ok {
			id = rename.New + "~" + key
		}
	}
	return id
}

func (st *state) follow(renames change.Renames) {
	if st == nil {
		return
	}
	st.ID, st.CalendarID = currentID(st.ID, renames), renames.Current(st.CalendarID)
	for _, own := range st.Exceptions {
		if own != nil {
			own.CalendarID = st.CalendarID
		}
	}
}

func (s service) undo(ctx context.Context, call worker.Call, done worker.Done[eventChange, stateAfter]) (none change.Plan, err error) {
	did, left, p := done.Data, done.After, viewpoint{call.Now.Location(), call.Now}
	for _, st := range []*state{did.Before, left.Item, left.Rest} {
		st.follow(done.Renames)
	}
	// What is changed back: the earlier part of a series that was cut, or else the item.
	target, span := left.Item, did.Span
	if did.Span == spanFuture {
		target, span = left.Rest, spanAll
	}
	var v view
	c := eventChange{Span: spanAll}
	if target == nil {
		v, err = s.fetch(ctx, call, p, query{})
		c.FormerID = did.Before.ID
	} else {
		v, c, err = s.unchangedSince(ctx, call, p, target, span)
	}
	if err != nil {
		return none, err
	}
	if did.Before != nil {
		c.Want = c.restoring(did.Before, target, p.mac)
	}
	if did.Span == spanFuture && left.Item != nil {
		if _, _, err := s.unchangedSince(ctx, call, p, left.Item, spanAll); err != nil {
			return none, err
		}
		c.LaterPart = &seriesQuery{left.Item.ID, left.Item.near()}
	}
	plan, err := s.plan(ctx, v, c)
	if fault.Is(err, fault.Unsupported) {
		return none, fault.From(err).WithFix("Change the series back in Calendar. kairos_open shows it there.")
	}
	if c.Want != nil || did.FormerID == "" {
		// This undo removes at most what Kairos itself added, which counts as no removal.
		plan.Removes, plan.Warnings = 0, nil
	}
	if c.Want == nil && c.Before.Modified != target.Modified {
		plan.Warnings = append(plan.Warnings, "The event was modified since it was created, though it reads the same. An attachment or travel time that was added goes with it.")
	}
	if c.LaterPart != nil {
		plan.Items, plan.NoUndo = append(plan.Items, c.LaterPart.ID), "It joins two series. Make the first change again instead."
	}
	return plan, err
}

// unchangedSince begins a change to what an earlier one left, and refuses if that differs now.
// Occurrences that were deleted since are no obstacle: they stay deleted.
func (s service) unchangedSince(ctx context.Context, call worker.Call, p viewpoint, left *state, span string) (view, eventChange, error) {
	var v view
	var e event
	var err error
	if span == spanThis {
		v, e, err = s.fetchOne(ctx, call, p, left.ID)
	} else {
		v, err = s.fetch(ctx, call, p, query{Series: &seriesQuery{left.ID, left.near()}})
		if v.series != nil {
			e = *v.series.head()
		}
	}
	if err != nil && !fault.Is(err, fault.NotFound) {
		return v, eventChange{}, err
	}
	if e.ID == "" {
		return v, eventChange{}, s.store.ChangedSince("event")
	}
	c := v.changeOf(e, span)
	if c.Before.wasEditedSince(left, p.mac) {
		return v, c, s.store.ChangedSince("event")
	}
	return v, c, nil
}

// wasEditedSince reports that the series, or one of its occurrences, has other fields than it had in earlier.
func (st *state) wasEditedSince(earlier *state, mac *time.Location) bool {
	if !st.alike(earlier.fields, mac) {
		return true
	}
	for day, now := range st.Exceptions {
		if now == nil {
			continue // deleted, which is no edit
		}
		then := earlier.Exceptions[day]
		if then == nil || !now.alike(*then, mac) {
			return true
		}
	}
	for day, then := range earlier.Exceptions {
		_, stillDiffers := st.Exceptions[day]
		if then != nil && !stillDiffers {
			return true
		}
	}
	return false
}

// restoring gives the earlier state as far as it can be written, without the occurrences that were deleted since left.
func (c eventChange) restoring(earlier, left *state, mac *time.Location) *state {
	var present fields
	want := &state{Exceptions: exceptions{}}
	if c.Before != nil {
		present = c.Before.fields
	}
	want.fields, _ = earlier.rebuilt(present, mac)
	for day, own := range earlier.Exceptions {
		want.Exceptions[day] = nil
		if own != nil {
			rebuilt, _ := own.rebuilt(want.fields, mac)
			want.Exceptions[day] = &rebuilt
		}
	}
	if c.Before != nil {
		deleted := maps.Clone(c.Before.Exceptions)
		maps.DeleteFunc(deleted, func(day eventkit.LocalTime, now *fields) bool {
			return now != nil || left.Exceptions.isDeleted(day)
		})
		deleted, _ = deleted.carriedOver(present, want.fields, mac)
		maps.Copy(want.Exceptions, deleted)
	}
	return want
}
