package reminders

import (
	"slices"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/tool"
)

// reminder is a reminder as the scripts return it.
type reminder struct {
	ID string `json:"id"`
	// UID is the external identifier, by which ReminderKit knows it.
	UID string `json:"uid,omitempty"`
	// Extras is nil unless they were read.
	Extras     *extras             `json:"extras,omitempty"`
	Modified   int64               `json:"modified,omitempty"`
	Unreadable eventkit.Unreadable `json:"unread,omitempty"`
	fields     `json:"fields"`
}

// fields are what can be written.
type fields struct {
	eventkit.Item
	Due         date  `json:"due,omitzero"`
	Start       date  `json:"start,omitzero"`
	Priority    int   `json:"priority,omitempty"`
	Completed   bool  `json:"completed,omitempty"`
	CompletedAt int64 `json:"completed_at,omitempty"`
}

// date is a day, or a time that floats if it has no zone. The zero date is none.
type date struct {
	Local   eventkit.LocalTime `json:"wall"`
	HasTime bool               `json:"has_time,omitempty"`
	Zone    string             `json:"zone,omitempty"`
}

func (d date) isSet() bool { return d != date{} }

var reminderFields = []string{"due", "start", "priority", "completed"}

// differences names the fields in which want differs, as write.js knows them. A wanted
// completion without a time takes any.
func (f fields) differences(want fields) []string {
	completedAtOtherTime := want.CompletedAt != 0 && f.CompletedAt != want.CompletedAt
	completion := f.Completed != want.Completed || completedAtOtherTime
	return append(f.Differences(want.Item, want.Due.Local), eventkit.NamesWhere(reminderFields, !f.Due.same(want.Due), !f.Start.same(want.Start), f.Priority != want.Priority, completion)...)
}

func (f fields) same(want fields) bool { return f.differences(want) == nil }

func (f *fields) places() []*eventkit.Place { return f.Places(&eventkit.Place{}) }

// place is that of the first alert for arriving or leaving.
func (f fields) place() eventkit.Place {
	if at := slices.IndexFunc(f.Alarms, func(a eventkit.Alarm) bool { return a.Proximity != 0 }); at >= 0 {
		return f.Alarms[at].Place
	}
	return eventkit.Place{}
}

// priority is the word for EventKit's number.
func (f fields) priority() string {
	switch {
	case f.Priority <= 0:
		return ""
	case f.Priority < 5:
		return "high"
	case f.Priority == 5:
		return "medium"
	}
	return "low"
}

// callZones holds the two time zones of a call.
type callZones struct {
	// mac is the Mac's zone, which times without a zone of their own follow.
	mac *time.Location
	// now is the present, in the zone of the call's arguments and results.
	now time.Time
}

// macZones is for a call that names no zone. now is in the Mac's.
func macZones(now time.Time) callZones { return callZones{now.Location(), now} }

func newCallZones(now time.Time, zone string) (callZones, error) {
	there, err := dates.InZone(now, zone)
	return callZones{now.Location(), there}, err
}

func (zones callZones) zone(d date) *time.Location { return eventkit.Zone(d.Zone, zones.mac) }

func (zones callZones) momentInCallZone(d date) dates.Moment {
	if !d.HasTime {
		return dates.Moment{Time: d.Local.In(zones.now.Location())}
	}
	return dates.Moment{Time: d.Local.In(zones.zone(d)).In(zones.now.Location()), HasTime: true}
}

func (zones callZones) text(d date) string {
	if !d.isSet() {
		return ""
	}
	return zones.momentInCallZone(d).String()
}

// overdue holds for a day only once that day is over.
func (zones callZones) overdue(f fields) bool {
	if f.Completed || !f.Due.isSet() {
		return false
	}
	if f.Due.HasTime {
		return zones.momentInCallZone(f.Due).Time.Before(zones.now)
	}
	return f.Due.Local < eventkit.LocalTimeOf(zones.now).Midnight()
}

// resultIn gives a reminder in a list as tools return it.
func (zones callZones) resultIn(r reminder, in eventkit.Calendar) result.Reminder {
	shown := result.Reminder{
		ID: r.ID, Title: r.Title, List: in.Path, Due: zones.text(r.Due), Start: zones.text(r.Start), TimeZone: r.Due.Zone, Overdue: zones.overdue(r.fields),
		Completed: r.Completed, Priority: r.priority(), Notes: r.Notes, URL: r.URL,
		Repeat: r.Rules.Shown(r.Due.Local), Alerts: eventkit.Alerts(r.Alarms, zones.now.Location()), Location: r.place().Title, Geo: r.place().Geo(),
		Origin: tool.Others(!in.Writable, "title", "notes", "url", "location", "snippet", "tags", "parent_title"),
	}
	r.Extras.orNone().showIn(&shown)
	if r.Due.isSet() {
		shown.AllDay = new(!r.Due.HasTime)
	}
	if shown.Overdue {
		shown.DaysOverdue = dates.DaysBetween(zones.momentInCallZone(r.Due).Time, zones.now)
	}
	if r.CompletedAt != 0 {
		shown.CompletedAt = dates.Time(time.Unix(r.CompletedAt, 0).In(zones.now.Location()))
	}
	if len(r.Rules) > 0 {
		next := r.Rules.Dates(r.Due.Local, r.Due.Local+eventkit.Horizon/2)[1:]
		for _, local := range next[:min(3, len(next))] {
			shown.NextDates = append(shown.NextDates, zones.text(date{local, r.Due.HasTime, r.Due.Zone}))
		}
	}
	return shown
}
