package eventkit

import (
	"context"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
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
	// Noticed is zero if only its date tells of it.
	Noticed time.Time
	across.Trace
}

// At is the best time that is known for it.
func (d Difference[T]) At() time.Time {
	if d.Happened.IsZero() {
		return d.Noticed
	}
	return d.Happened
}

// Change puts a row together with what the front needs of the difference. item is as in an intent.
func (d Difference[T]) Change(item string, row result.Change) across.Change {
	return across.Change{Row: row, At: d.At(), Item: item, ByDate: d.Noticed.IsZero(), Trace: d.Trace}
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

// mostDifferences bounds the log's memory. A daily series makes 740 when it changes.
const mostDifferences = 5000

// differenceLog holds every difference that was noticed after since, oldest first.
type differenceLog[T Watched] struct {
	since   time.Time
	entries []Difference[T]
	// start is the first reading or, once old entries have been cut off, the reading of that time.
	start Reading[T]
	isCut bool
}

func (l *differenceLog[T]) add(found []Difference[T], after Reading[T]) {
	if l.since.IsZero() {
		l.since = after.ReadAt
		l.start = after
	}
	now := clock.Now()
	for _, d := range found {
		d.Noticed = now
		l.entries = append(l.entries, d)
	}
	if len(l.entries) > mostDifferences {
		l.since = l.entries[len(l.entries)-mostDifferences-1].Noticed
		l.start = after
		l.isCut = true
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
	answer := across.ChangesAnswer{KnowsWritesSince: w.knowsWritesSince}
	answer.Next.Bookmark = across.Bookmark{Since: w.reading.ReadAt, Told: clock.Now()}
	var found []Difference[T]
	for _, d := range w.log.entries {
		if question.Includes(d.Happened, d.Noticed) {
			found = append(found, d)
		}
	}
	if question.Since.Before(w.log.since) && question.Precedes(w.log.since) {
		found = append(found, w.byOwnDates(question.Bookmark)...)
		gaps = append(gaps, tool.Gap{What: unknown + " before " + dates.Time(w.log.since), Why: "Kairos was not watching then, and the app keeps no record."})
		gaps = append(gaps, question.LateGap("changes", w.log.since)...)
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

// byOwnDates finds what changed before the log begins, in the items as they were then.
func (w *Watch[T]) byOwnDates(mark across.Bookmark) (found []Difference[T]) {
	start := w.log.start
	versions := slices.Clone(w.overwritten)
	// Of the versions of a new item, the first is the one that was added.
	isNew := map[string]bool{}
	for _, held := range start.Items {
		versions = append(versions, held.Item)
		isNew[held.Item.Key(start.zone)] = mark.IncludesDate(time.Unix(held.Created, 0))
	}
	for _, item := range versions {
		modified := time.Unix(item.ModifiedAt(), 0)
		if !mark.IncludesDate(modified) || (w.log.isCut && modified.After(w.log.since)) {
			continue
		}
		d := Difference[T]{After: start.Side(item), Happened: modified}
		if !isNew[item.Key(start.zone)] {
			d.Before = d.After
		}
		delete(isNew, item.Key(start.zone))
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
