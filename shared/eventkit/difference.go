package eventkit

import (
	"context"
	"reflect"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/dates"
	"kairos/shared/macos/clock"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
)

// Side is an item before or after a change, with the calendar that it was in then.
type Side[T Watched] struct {
	Item T
	In   Calendar
}

// Difference is one item's change. Before is nil for one that was added, and After for one that
// was removed. Where only the item's own dates tell of the change, Before is the same as After.
type Difference[T Watched] struct {
	Before, After *Side[T]
	// Happened is zero if only the noticing has a time.
	Happened time.Time
	Noticed  time.Time
}

// At is the best time that is known for it.
func (d Difference[T]) At() time.Time {
	if d.Happened.IsZero() {
		return d.Noticed
	}
	return d.Happened
}

// Latest is the side that a row shows.
func (d Difference[T]) Latest() *Side[T] {
	if d.After == nil {
		return d.Before
	}
	return d.After
}

// Side puts an item together with its calendar.
func (r Reading[T]) Side(item T) *Side[T] {
	in, _ := Calendars{All: r.Calendars}.WithID(item.Calendar())
	in.Path = in.Collection().Path
	return &Side[T]{item, in}
}

// HappenedAt is an item's own time of change, but not before the reading that lacked the change:
// what syncs in late has an old date.
func (r Reading[T]) HappenedAt(item T) time.Time {
	own := time.Unix(item.ModifiedAt(), 0)
	if own.Before(r.ReadAt.Truncate(time.Second)) || own.After(clock.Now()) {
		return time.Time{}
	}
	return own
}

func (r Reading[T]) byKey() (items map[string]T, allRead bool) {
	items = make(map[string]T, len(r.Items))
	allRead = true
	for _, held := range r.Items {
		if held.Item.UnreadableParts().IsWholeItem() {
			allRead = false
			continue
		}
		items[held.Item.Key(r.zone)] = held.Item
	}
	return items, allRead
}

// differences takes no item for added or removed that may only have been unreadable.
func differences[T Watched](before, after Reading[T]) (found []Difference[T]) {
	old, allReadBefore := before.byKey()
	current, allReadAfter := after.byKey()
	for key, item := range current {
		was, existed := old[key]
		switch {
		case !existed && allReadBefore:
			found = append(found, Difference[T]{After: after.Side(item), Happened: before.HappenedAt(item)})
		case existed && !reflect.DeepEqual(was, item):
			found = append(found, Difference[T]{Before: before.Side(was), After: after.Side(item), Happened: before.HappenedAt(item)})
		}
	}
	for key, was := range old {
		if _, exists := current[key]; !exists && allReadAfter {
			found = append(found, Difference[T]{Before: before.Side(was)})
		}
	}
	return found
}

// mostDifferences bounds the log's memory. A daily series makes 740 when it changes.
const mostDifferences = 5000

// differenceLog holds every difference that was noticed after since, oldest first.
type differenceLog[T Watched] struct {
	since   time.Time
	entries []Difference[T]
}

func (l *differenceLog[T]) add(found []Difference[T], readAt time.Time) {
	if l.since.IsZero() {
		l.since = readAt
	}
	now := clock.Now()
	for _, d := range found {
		d.Noticed = now
		l.entries = append(l.entries, d)
	}
	if len(l.entries) > mostDifferences {
		l.since = l.entries[len(l.entries)-mostDifferences-1].Noticed
		l.entries = slices.DeleteFunc(l.entries, func(d Difference[T]) bool { return !d.Noticed.After(l.since) })
	}
}

// Changes gives the differences that the question includes, as the rights see them, and an
// answer that lacks only its rows. unknown names what cannot be told from the items' own dates.
func (w *Watch[T]) Changes(ctx context.Context, rights access.Rights, question across.ChangesQuestion, unknown string) ([]Difference[T], across.ChangesAnswer, error) {
	_, gaps, err := w.Current(ctx)
	if err != nil {
		return nil, across.ChangesAnswer{}, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	answer := across.ChangesAnswer{ReadUntil: w.reading.ReadAt, NoticedUntil: clock.Now()}
	var found []Difference[T]
	for _, d := range w.log.entries {
		if question.Includes(d.Happened, d.Noticed) {
			found = append(found, d)
		}
	}
	if question.Since.Before(w.log.since) && question.Told.Before(w.log.since) {
		found = append(found, w.byOwnDates(question, found)...)
		gaps = append(gaps, tool.Gap{What: unknown + " before " + dates.Time(w.log.since), Why: "Kairos was not watching then, and the app keeps no record."})
	}
	unreadable := UnreadableCounts{}
	visible := w.store.Visible(w.reading.Calendars, rights)
	for _, held := range w.reading.Items {
		_, isVisible := visible.WithID(held.Item.Calendar())
		if held.Item.UnreadableParts().IsWholeItem() && (isVisible || held.Item.Calendar() == "") {
			unreadable.Add(held.Item.UnreadableParts())
		}
	}
	answer.Coverage = across.Coverage{AsOf: dates.Time(w.reading.ReadAt), Incomplete: append(gaps, unreadable.Gaps(w.noun)...)}
	return withinRights(w.store, rights, found), answer, nil
}

// byOwnDates finds what changed before the log begins, but for the items that it has anyway.
func (w *Watch[T]) byOwnDates(question across.ChangesQuestion, logged []Difference[T]) (found []Difference[T]) {
	told := map[string]bool{}
	for _, d := range logged {
		told[d.Latest().Item.Key(w.reading.zone)] = true
	}
	for _, held := range w.reading.Items {
		modified := time.Unix(held.Item.ModifiedAt(), 0)
		if !question.Includes(modified, time.Time{}) || told[held.Item.Key(w.reading.zone)] {
			continue
		}
		d := Difference[T]{After: w.reading.Side(held.Item), Happened: modified}
		if !question.Includes(time.Unix(held.Created, 0), time.Time{}) {
			d.Before = d.After
		}
		found = append(found, d)
	}
	return found
}

// withinRights drops the sides that lie in hidden calendars, so that an item which crossed the
// border of the rights is added or removed.
func withinRights[T Watched](store Store, rights access.Rights, found []Difference[T]) (seen []Difference[T]) {
	isHidden := func(side *Side[T]) bool {
		return side == nil || len(store.Visible([]Calendar{side.In}, rights).All) == 0
	}
	for _, d := range found {
		if isHidden(d.Before) {
			d.Before = nil
		}
		if isHidden(d.After) {
			d.After = nil
		}
		if d.Latest() != nil {
			seen = append(seen, d)
		}
	}
	return seen
}
