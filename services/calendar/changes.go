package calendar

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

var watchScript = osa.Read[eventkit.WatchQuery, eventkit.Listing[event]]("watch", eventkit.Library, eventkit.WatchLibrary, osa.From(&scripts, "event", "watch"))

type (
	reading    = eventkit.Reading[event]
	difference = eventkit.Difference[event]
)

// Key implements eventkit.Watched, as do the three that follow.
func (e event) Key(mac *time.Location) string        { return e.publicID(mac) }
func (e event) Calendar() string                     { return e.CalendarID }
func (e event) ModifiedAt() int64                    { return e.Modified }
func (e event) UnreadableParts() eventkit.Unreadable { return e.Unreadable }

// Series implements eventkit.Watched too.
func (e event) Series() string {
	if e.isRecurring() {
		return e.ID
	}
	return ""
}

// writesOf gives the event that a finished change wrote. A change does not record the people in
// it, which it cannot alter, so they are taken as they were last read.
func (s service) writesOf(c eventChange, after stateAfter) []eventkit.Write[event] {
	var write eventkit.Write[event]
	var e event
	if c.Before != nil {
		e = s.watch.Known(c.Anchor.ID)
		if e.ID == "" && c.NamedOccurrence != nil && c.NamedOccurrence.FromOthers {
			e.Organizer = &person{}
		}
		e.ID = c.Anchor.ID
		e.Occurrence = c.Anchor.Occurrence
		e.Modified = c.Before.Modified
		e.fields = *cmp.Or(c.Expect, &c.Before.fields)
		write.Found = new(e)
	}
	if after.Item != nil {
		e.ID = after.Item.ID
		e.Modified = after.Item.Modified
		e.fields = after.Item.fields
		write.Left = &e
	}
	return []eventkit.Write[event]{write}
}

// refineDifferences tells real changes from the window's moving on, and finds the events that left it.
func refineDifferences(ctx context.Context, app *osa.App, before, after reading, found []difference) ([]difference, error) {
	zones := macZones(clock.Now())
	inBoth := dates.Range{Since: dates.DayStart(after.Window.Since, 2), Until: dates.DayStart(before.Window.Until, -2)}
	// A series that stayed in place gains occurrences at the edge, however lately it was changed.
	stayed := map[string]bool{}
	for _, held := range before.Items {
		stayed[held.Item.ID] = held.Item.isRecurring()
	}
	for _, d := range found {
		if d.After == nil && zones.overlaps(d.Before.Item.When, inBoth) {
			stayed[d.Before.Item.ID] = false
		}
	}
	found = slices.DeleteFunc(found, func(d difference) bool {
		latest := d.Latest().Item
		cameOrWent := d.Before == nil || d.After == nil
		return cameOrWent && (d.Happened.IsZero() || stayed[latest.ID]) && !zones.overlaps(latest.When, inBoth)
	})
	// An occurrence that goes changes its series, whose date then tells when.
	seriesChanged := map[string]time.Time{}
	for _, held := range after.Items {
		if at := before.HappenedAt(held.Item); at.After(seriesChanged[held.Item.ID]) && !held.Item.Detached {
			seriesChanged[held.Item.ID] = at
		}
	}
	goneAt := map[string]int{}
	var query eventkit.WatchQuery
	for i, d := range found {
		switch {
		case d.After != nil:
		case d.Before.Item.isRecurring():
			found[i].Happened = seriesChanged[d.Before.Item.ID]
		default:
			goneAt[d.Before.Item.ID] = i
			query.IDs = append(query.IDs, d.Before.Item.ID)
		}
	}
	if len(query.IDs) == 0 {
		return found, nil
	}
	elsewhere, err := watchScript.Run(ctx, app, query)
	for _, held := range elsewhere.Described {
		if i, wasGone := goneAt[held.Item.ID]; wasGone && !held.Item.isRecurring() {
			found[i].After = after.Side(held.Item)
			found[i].Happened = before.HappenedAt(held.Item)
		}
	}
	return found, err
}

// kindOf is empty for a difference that nobody would call a change, such as a new date of modification.
func kindOf(d difference) string {
	switch {
	case d.Before == nil:
		return result.Added
	case d.After == nil:
		return result.Removed
	case d.Before == d.After:
		return result.Changed
	}
	was := d.Before.Item
	is := d.After.Item
	if !was.When.same(is.When) {
		return result.Moved
	}
	sameText := was.Title == is.Title && was.Place.Title == is.Place.Title && was.Notes == is.Notes && was.URL == is.URL
	if sameText && was.CalendarID == is.CalendarID && was.happens() == is.happens() {
		return ""
	}
	return result.Changed
}

// seriesChange collects what happened to one event, or to the occurrences of one series, at one time.
type seriesChange struct {
	id      string
	noticed time.Time
	// happened and version keep apart what two people did between two readings.
	happened time.Time
	version  int
}

func (s service) changes(ctx context.Context, call worker.Call, question across.ChangesQuestion) (across.ChangesAnswer, error) {
	found, answer, err := s.watch.Changes(ctx, call.Rights, question, "events that were removed, and the old times of those that moved,")
	zones := macZones(call.Now)
	bySeries := map[seriesChange]map[string][]difference{}
	for i, d := range found {
		key := seriesChange{id: d.Latest().Item.ID, noticed: d.Noticed}
		if d.Author != nil {
			key.version = i + 1
		}
		if d.Before != nil && d.After != nil {
			key.happened = d.Happened
		}
		if kind := kindOf(d); kind != "" {
			if bySeries[key] == nil {
				bySeries[key] = map[string][]difference{}
			}
			bySeries[key][kind] = append(bySeries[key][kind], d)
		}
	}
	for _, byKind := range bySeries {
		answer.Changes = append(answer.Changes, zones.rowsOf(byKind)...)
	}
	return answer, err
}

// fewOccurrences get a row each. More of one series share the row of the next one.
const fewOccurrences = 3

func (zones callZones) rowsOf(byKind map[string][]difference) (rows []across.Change) {
	added := byKind[result.Added]
	removed := byKind[result.Removed]
	// Occurrences go by their start, so those of a series that moved are all new.
	if len(added) > 0 && len(removed) > 0 {
		moved := zones.nextOf(added)
		moved.Before = zones.nextOf(removed).Before
		rows = append(rows, zones.row(result.Moved, moved, len(added)))
		delete(byKind, result.Added)
		delete(byKind, result.Removed)
	}
	for kind, differences := range byKind {
		if len(differences) > fewOccurrences {
			rows = append(rows, zones.row(kind, zones.nextOf(differences), len(differences)))
			continue
		}
		for _, d := range differences {
			rows = append(rows, zones.row(kind, d, 1))
		}
	}
	return rows
}

// nextOf gives the first occurrence that is still to come, or else the last.
func (zones callZones) nextOf(differences []difference) difference {
	slices.SortFunc(differences, func(a, b difference) int { return cmp.Compare(a.Latest().Item.When.Start, b.Latest().Item.When.Start) })
	for _, d := range differences {
		if !zones.hasStarted(d.Latest().Item) {
			return d
		}
	}
	return differences[len(differences)-1]
}

func (zones callZones) row(kind string, d difference, occurrences int) across.Change {
	latest := d.Latest()
	shown := zones.resultIn(latest.Item, latest.In)
	row := result.Change{Kind: kind, ID: shown.ID, Title: shown.Title, Start: shown.Start, Origin: tool.Others(shown.FromOthers, "title", "from")}
	if shown.Organizer != nil && latest.Item.organizedByOther() {
		row.From = cmp.Or(shown.Organizer.Name, shown.Organizer.Address)
	}
	if kind == result.Moved {
		row.OldStart = zones.resultIn(d.Before.Item, d.Before.In).Start
	}
	if kind == result.Changed && !latest.Item.happens() {
		row.Status = "declined"
		if shown.Status == "cancelled" {
			row.Status = shown.Status
		}
	}
	if occurrences > 1 {
		row.Occurrences = occurrences
	}
	return d.Change(latest.Item.ID, row)
}
