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

func (st *eventState) follow(renames change.Renames) {
	if st == nil {
		return
	}
	st.ID = currentID(st.ID, renames)
	st.CalendarID = renames.Current(st.CalendarID)
	for _, own := range st.Exceptions {
		if own != nil {
			own.CalendarID = st.CalendarID
		}
	}
}

func (s service) undo(ctx context.Context, call worker.Call, done worker.Done[eventChange, stateAfter]) (none change.Intent, err error) {
	did := done.Data
	after := done.After
	zones := macZones(call.Now)
	for _, st := range []*eventState{did.Before, after.Item, after.EarlierPart} {
		st.follow(done.Renames)
	}
	// What is changed back: the earlier part of a series that was cut, or else the item.
	target, span := after.Item, did.Span
	if did.Span == spanFuture {
		target = after.EarlierPart
		span = spanAll
	}
	var v visibleData
	c := eventChange{Span: spanAll}
	if target == nil {
		v, err = s.fetch(ctx, call, zones, query{})
		c.FormerID = did.Before.ID
	} else {
		v, c, err = s.unchangedSince(ctx, call, zones, target, span)
	}
	if err != nil {
		return none, err
	}
	if did.Before != nil {
		c.Want = c.restoring(did.Before, target, zones.mac)
	}
	if did.Span == spanFuture && after.Item != nil {
		if _, _, err := s.unchangedSince(ctx, call, zones, after.Item, spanAll); err != nil {
			return none, err
		}
		c.LaterPart = &seriesQuery{after.Item.ID, after.Item.momentInSeries()}
	}
	intent, err := s.plan(ctx, v, c)
	if fault.Is(err, fault.Unsupported) {
		return none, fault.From(err).WithFix("Change the series back in Calendar. kairos_open shows it there.")
	}
	if c.Want != nil || did.FormerID == "" {
		// This undo removes at most what Kairos itself added, which counts as no removal.
		intent.Removes = 0
		intent.Warnings = nil
	}
	if c.Want == nil && c.Before.Modified != target.Modified {
		intent.Warnings = append(intent.Warnings, "The event was modified since it was created, though it reads the same. An attachment or travel time that was added goes with it.")
	}
	if c.LaterPart != nil {
		intent.Items = append(intent.Items, c.LaterPart.ID)
		intent.NoUndo = "It joins two series. Make the first change again instead."
	}
	return intent, err
}

// unchangedSince begins a change to what an earlier one left, and refuses if that differs now.
// Occurrences that were deleted since are no obstacle: they stay deleted.
func (s service) unchangedSince(ctx context.Context, call worker.Call, zones callZones, left *eventState, span string) (visibleData, eventChange, error) {
	var v visibleData
	var e event
	var err error
	if span == spanThis {
		v, e, err = s.fetchOne(ctx, call, zones, left.ID)
	} else {
		v, err = s.fetchSeries(ctx, call, zones, left.ID, seriesQuery{left.ID, left.momentInSeries()})
		if v.series != nil {
			e = *v.series.earliest()
		}
	}
	if err != nil && !fault.Is(err, fault.NotFound) {
		return v, eventChange{}, err
	}
	if e.ID == "" {
		return v, eventChange{}, s.store.ChangedSince("event")
	}
	c := v.changeOf(e, span)
	if c.Before.wasEditedSince(left, zones.mac) {
		return v, c, s.store.ChangedSince("event")
	}
	return v, c, nil
}

// wasEditedSince reports that the series, or one of its occurrences, has other fields than it had in earlier.
func (st *eventState) wasEditedSince(earlier *eventState, mac *time.Location) bool {
	if !st.sameInMeaning(earlier.fields, mac) {
		return true
	}
	for day, current := range st.Exceptions {
		if current == nil {
			continue // deleted, which is no edit
		}
		then := earlier.Exceptions[day]
		if then == nil || !current.sameInMeaning(*then, mac) {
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
func (c eventChange) restoring(earlier, left *eventState, mac *time.Location) *eventState {
	var present fields
	want := &eventState{Exceptions: exceptions{}}
	if c.Before != nil {
		present = c.Before.fields
	}
	want.fields, _ = earlier.restorable(present, mac)
	for day, own := range earlier.Exceptions {
		want.Exceptions[day] = nil
		if own != nil {
			rebuilt, _ := own.restorable(want.fields, mac)
			want.Exceptions[day] = &rebuilt
		}
	}
	if c.Before != nil {
		deleted := maps.Clone(c.Before.Exceptions)
		maps.DeleteFunc(deleted, func(day eventkit.LocalTime, current *fields) bool {
			return current != nil || left.Exceptions.isDeleted(day)
		})
		deleted, _ = deleted.carriedOver(present, want.fields, mac)
		maps.Copy(want.Exceptions, deleted)
	}
	return want
}
