package eventkit

import (
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

type eventClass struct{}

func (eventClass) Kinds() []string { return []string{"+EKEvent"} }
func (eventClass) EventWithEventStore(s *store) *event {
	return &event{db: s.db, record: eventRecord{Zone: s.db.mac.Zone().String()}}
}

// event is a script's copy of one occurrence.
type event struct {
	db                    *Database
	record                eventRecord
	start, end, scheduled time.Time
}

func (s *store) occurrence(record *eventRecord, start time.Time) *event {
	e := &event{db: s.db, record: *record, start: s.db.instant(record, start), end: s.db.instant(record, start.Add(record.End.Sub(record.Start)))}
	if e.scheduled = e.start; !record.Replaces.IsZero() {
		e.scheduled = s.db.instant(record, record.Replaces)
	}
	return e
}

// stored counts an all-day end as a moment inside the last day.
func (e *event) stored() *eventRecord {
	record := e.record
	if record.Zone != "" {
		record.Start, record.End = e.start.In(jxa.LoadZone(record.Zone)), e.end.In(jxa.LoadZone(record.Zone))
		return &record
	}
	record.Start, record.End = sameWall(e.start.In(e.db.mac.Zone()), time.UTC), sameWall(e.end.In(e.db.mac.Zone()), time.UTC)
	if record.AllDay {
		const day = 24 * time.Hour
		record.Start, record.End = record.Start.Truncate(day), record.End.Truncate(day).Add(day-time.Second)
	}
	return &record
}

func orNil(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (*event) Kinds() []string             { return []string{"EKEvent", "EKCalendarItem"} }
func (e *event) EventIdentifier() *string  { return orNil(e.record.ID) }
func (e *event) Calendar() *calendar       { return &calendar{e.db.calendar(e.record.CalendarID)} }
func (e *event) SetCalendar(c *calendar)   { e.record.CalendarID = c.record.ID }
func (e *event) Title() string             { return e.record.Title }
func (e *event) SetTitle(title string)     { e.record.Title = title }
func (e *event) Location() *string         { return orNil(e.record.Location) }
func (e *event) SetLocation(text string)   { e.record.Location = text }
func (e *event) Notes() *string            { return orNil(e.record.Notes) }
func (e *event) SetNotes(text string)      { e.record.Notes = text }
func (e *event) IsAllDay() bool            { return e.record.AllDay }
func (e *event) StartDate() time.Time      { return e.start }
func (e *event) SetStartDate(t time.Time)  { e.start = t }
func (e *event) EndDate() time.Time        { return e.end }
func (e *event) SetEndDate(t time.Time)    { e.end = t }
func (e *event) OccurrenceDate() time.Time { return e.scheduled }
func (e *event) HasRecurrenceRules() bool  { return e.record.Rule != "" }
func (e *event) IsDetached() bool          { return !e.record.Replaces.IsZero() }
func (e *event) HasAttendees() bool        { return len(e.record.Attendees) > 0 }

func (e *event) SetAllDay(allDay bool) {
	if e.record.AllDay = allDay; allDay {
		e.record.Zone = ""
	}
}

func (e *event) TimeZone() *jxa.TimeZone {
	if e.record.Zone == "" {
		return nil
	}
	return &jxa.TimeZone{Location: jxa.LoadZone(e.record.Zone)}
}

// SetTimeZone makes an all-day event timed again.
func (e *event) SetTimeZone(zone *jxa.TimeZone) {
	if e.record.Zone = ""; zone != nil {
		e.record.Zone, e.record.AllDay = zone.Name(), false
	}
}
