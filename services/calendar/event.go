package calendar

import (
	"slices"
	"time"

	"kairos/shared/eventkit"
	"kairos/shared/text/lazy"
)

// event is a single event or one occurrence, as the scripts return it.
type event struct {
	// ID is shared by a series.
	ID string `json:"id"`
	// Occurrence is its scheduled start in epoch seconds, or 0 for a single event.
	Occurrence int64 `json:"occurrence,omitempty"`
	// Detached marks an occurrence that was changed on its own.
	Detached   bool                `json:"detached,omitempty"`
	Modified   int64               `json:"modified,omitempty"`
	Status     int                 `json:"status,omitempty"`
	Organizer  *person             `json:"organizer,omitempty"`
	Attendees  []person            `json:"attendees,omitempty"`
	Unreadable eventkit.Unreadable `json:"unread,omitempty"`
	fields     `json:"fields"`
	// isOthers says that its calendar is among the setting others_calendars.
	isOthers bool
}

type person struct {
	Name   string `json:"name"`
	URL    string `json:"url"`
	Status int    `json:"status"`
	IsMe   bool   `json:"is_me"`
}

// fields are what can be written.
type fields struct {
	eventkit.Item
	Place eventkit.Place `json:"place,omitzero"`
	// Availability indexes availabilities, or is -1 where the calendar has none.
	Availability int  `json:"availability"`
	When         when `json:"when"`
}

var eventFields = []string{"place", "availability", "when"}

// differences names the fields in which want differs, as write.js knows them.
func (f fields) differences(want fields, mac *time.Location) []string {
	return append(f.Differences(want.Item, want.When.localStart(mac)),
		eventkit.NamesWhere(eventFields, !f.Place.Same(want.Place), f.Availability != want.Availability, !f.When.same(want.When))...)
}

func (f fields) same(other fields, mac *time.Location) bool { return f.differences(other, mac) == nil }

// onDay gives the fields of the occurrence that a series has on a day.
func (f fields) onDay(day eventkit.LocalTime, mac *time.Location) fields {
	f.When = f.When.shifted(day-f.When.localStart(mac).Midnight(), mac)
	f.Rules = nil
	return f
}

func (f *fields) places() []*eventkit.Place { return f.Places(&f.Place) }

func (e event) isRecurring() bool { return len(e.Rules) > 0 || e.Occurrence != 0 }

func (e event) organizedByOther() bool { return e.Organizer != nil && !e.Organizer.IsMe }

func (e event) othersInvolved() bool { return len(e.Attendees) > 0 || e.organizedByOther() }

// people are the attendees, and then the organizer.
func (e event) people() []person {
	if e.Organizer == nil {
		return e.Attendees
	}
	return append(slices.Clone(e.Attendees), *e.Organizer)
}

// happens reports that the event is neither cancelled nor declined.
func (e event) happens() bool {
	return wordAt(statuses, e.Status) != "cancelled" && e.myResponse() != "declined"
}

// publicID names a floating occurrence by its local time, which does not change when the Mac travels.
func (e event) publicID(mac *time.Location) string {
	switch at := time.Unix(e.Occurrence, 0); {
	case e.Occurrence == 0:
		return e.ID
	case e.When.Zone == "":
		return e.ID + "~" + at.In(mac).Format(keyLayout)
	default:
		return e.ID + "~" + at.UTC().Format(keyLayout) + "Z"
	}
}

const keyLayout = "20060102T150405"

// target is how scripts address an occurrence, a single event, or with only the id a series' first occurrence.
type target struct {
	ID         string `json:"id,omitempty"`
	Occurrence int64  `json:"occurrence,omitempty"`
}

func (e event) target() target { return target{e.ID, e.Occurrence} }

var occurrenceID = lazy.Regexp(`^(.+)~(\d{8}T\d{6})(Z?)$`)

func parseID(id string, mac *time.Location) target {
	parts := occurrenceID().FindStringSubmatch(id)
	if parts == nil {
		return target{ID: id}
	}
	at, err := time.Parse(keyLayout, parts[2])
	if err != nil {
		return target{ID: id}
	}
	if parts[3] == "" {
		at = eventkit.LocalTimeOf(at).In(mac)
	}
	return target{parts[1], at.Unix()}
}

// distinct drops the second copy of the events at the seams of a long range.
func distinct(events []event) []event {
	type identity struct {
		calendarID string
		target
		when
		detached bool
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(events, func(e event) bool {
		key := identity{e.CalendarID, e.target(), e.When, e.Detached}
		repeated := seen[key] && !e.Unreadable.IsWholeItem()
		seen[key] = true
		return repeated
	})
}
