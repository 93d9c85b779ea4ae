package eventkit

import (
	"slices"

	"kairos/shared/list"
)

// Item holds the writable fields that events and reminders share, as the scripts exchange them.
type Item struct {
	CalendarID string  `json:"calendar_id"`
	Title      string  `json:"title"`
	Notes      string  `json:"notes,omitempty"`
	URL        string  `json:"url,omitempty"`
	Alarms     []Alarm `json:"alarms,omitempty"`
	Rules      Rules   `json:"rules,omitempty"`
}

// ItemFields are the names that Item.Differences can give.
var ItemFields = []string{"calendar", "title", "notes", "url", "alarms", "rules"}

// Differences names the fields in which want differs. Rules count from start.
func (i Item) Differences(want Item, start LocalTime) []string {
	return NamesWhere(ItemFields, i.CalendarID != want.CalendarID, i.Title != want.Title, i.Notes != want.Notes, i.URL != want.URL && StoredURL(i.URL) != StoredURL(want.URL),
		!sameAlarms(i.Alarms, want.Alarms), !i.Rules.Same(want.Rules, start))
}

// NamesWhere picks the names whose condition holds.
func NamesWhere(names []string, holds ...bool) (picked []string) {
	for i, name := range names {
		if holds[i] {
			picked = append(picked, name)
		}
	}
	return picked
}

// Restorable is the item as far as an undo can write it over present, which is empty for a new one,
// with a sentence for each thing that is lost.
func (i Item) Restorable(present Item, start LocalTime) (_ Item, lost []string) {
	i.Alarms = list.Drop(i.Alarms, func(a Alarm) bool {
		gone := (a.OpensURL || a.Place.LacksCoordinates()) && !slices.ContainsFunc(present.Alarms, a.same)
		if gone {
			lost = append(lost, "Undo cannot bring back an alert that opens a file, or one whose place cannot be read.")
		}
		return gone
	})
	if written := i.Rules.written(); !i.Rules.Same(present.Rules, start) && !i.Rules.Same(written, start) {
		i.Rules = written
		lost = append(lost, "EventKit cannot write this repeat rule as it is, so after an undo its dates differ.")
	}
	return i, slices.Compact(lost)
}
