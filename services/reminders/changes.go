package reminders

import (
	"context"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

var watchScript = osa.Read[eventkit.WatchQuery, eventkit.Listing[reminder]]("watch", eventkit.Library, eventkit.WatchLibrary, osa.From(&scripts, "reminder", "watch"))

// Key implements eventkit.Watched, as do the four that follow.
func (r reminder) Key(*time.Location) string            { return r.ID }
func (r reminder) Series() string                       { return "" }
func (r reminder) Calendar() string                     { return r.CalendarID }
func (r reminder) ModifiedAt() int64                    { return r.Modified }
func (r reminder) UnreadableParts() eventkit.Unreadable { return r.Unreadable }

// writesOf lists the reminders that a finished change wrote.
func writesOf(c reminderChange, after stateAfter) []eventkit.Write[reminder] {
	writes := []eventkit.Write[reminder]{{Found: c.Before, Left: after.Item}}
	if c.ExtraInstance != nil {
		writes = append(writes, eventkit.Write[reminder]{Found: c.ExtraInstance})
	}
	if c.Want == nil {
		for _, subtask := range pointersTo(slices.Concat(c.Subtasks, after.TakenAlong)) {
			writes = append(writes, eventkit.Write[reminder]{Found: subtask})
		}
	}
	for _, subtask := range pointersTo(after.Subtasks) {
		writes = append(writes, eventkit.Write[reminder]{Left: subtask})
	}
	if after.NewInstance != nil {
		writes = append(writes, eventkit.Write[reminder]{Left: after.NewInstance})
	}
	return writes
}

func (s service) changes(ctx context.Context, call worker.Call, question across.ChangesQuestion) (across.ChangesAnswer, error) {
	found, answer, err := s.watch.Changes(ctx, call.Rights, question, "reminders that were removed")
	zones := macZones(call.Now)
	for _, d := range found {
		kind := kindOf(d, question)
		if kind == "" {
			continue
		}
		latest := d.Latest()
		row := result.Change{Kind: kind, ID: latest.Item.ID, Title: latest.Item.Title, Due: zones.text(latest.Item.Due), Origin: tool.Others(!latest.In.Writable, "title")}
		answer.Changes = append(answer.Changes, d.Change(latest.Item.ID, row))
	}
	return answer, err
}

// kindOf is empty if nothing differs but the date of modification.
func kindOf(d eventkit.Difference[reminder], question across.ChangesQuestion) string {
	if d.After == nil {
		return result.Removed
	}
	is := d.After.Item
	onlyDatesTell := d.Before == d.After
	wasOpen := d.Before == nil || !d.Before.Item.Completed
	if onlyDatesTell {
		wasOpen = question.IncludesDate(time.Unix(is.CompletedAt, 0))
	}
	switch {
	case is.Completed && wasOpen:
		return result.Completed
	case d.Before == nil:
		return result.Added
	case onlyDatesTell || !d.Before.Item.same(is.fields):
		return result.Changed
	}
	return ""
}
