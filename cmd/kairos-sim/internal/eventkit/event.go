package eventkit

import (
	"math"
	"slices"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

const day = 24 * time.Hour

// eventRecord is a single event, a series, or an occurrence that was changed alone.
type eventRecord struct {
	itemRecord
	Place        placeData `json:"place,omitzero"`
	Availability int       `json:"availability,omitempty"`
	Status       int       `json:"status,omitempty"`
	Organizer    *person   `json:"organizer,omitempty"`
	AllDay       bool      `json:"all_day,omitempty"`
	// Zone is empty for a floating event, whose times are wall times written as UTC.
	Zone  string    `json:"zone,omitempty"`
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// Excluded and Replaces are scheduled starts, of the same kind as the series' Start.
	Excluded []time.Time `json:"excluded,omitempty"`
	Replaces time.Time   `json:"replaces,omitzero"`
	// Series is the id of the series of an occurrence that was changed alone.
	Series string `json:"series,omitempty"`
}

func (db *Database) event(id string) *eventRecord {
	return first(db.events, func(e *eventRecord) bool { return e.ID == id })
}

// zoneOf is the zone whose clocks the event follows on this Mac.
func (db *Database) zoneOf(record *eventRecord) *time.Location {
	if record.Zone == "" {
		return db.mac.Zone()
	}
	return record.Start.Location()
}

// instant is the moment of one of the record's times on this Mac.
func (db *Database) instant(record *eventRecord, t time.Time) time.Time {
	if record.Zone == "" {
		return inZone(t, db.mac.Zone())
	}
	return t
}

// scheduled lists the starts that the rules give around a range, exceptions included.
func (r *eventRecord) scheduled(from, to time.Time) []time.Time {
	starts := []time.Time{r.Start}
	for _, rule := range r.Rules {
		for _, start := range rule.between(wall(r.Start), wall(from).Add(-2*day-r.End.Sub(r.Start)), wall(to).Add(2*day)) {
			if !start.Equal(wall(r.Start)) {
				starts = append(starts, inZone(start, r.Start.Location()))
			}
		}
	}
	slices.SortFunc(starts, time.Time.Compare)
	return slices.CompactFunc(starts, time.Time.Equal)
}

// regular leaves out the occurrences that were deleted or changed alone.
func (db *Database) regular(record *eventRecord, from, to time.Time) []time.Time {
	if record.Rules == nil {
		return []time.Time{record.Start}
	}
	gone := slices.Concat(record.Excluded, each(db.detached(record), func(e *eventRecord) time.Time { return e.Replaces }))
	return slices.DeleteFunc(record.scheduled(from, to), func(start time.Time) bool { return slices.ContainsFunc(gone, start.Equal) })
}

func (db *Database) detached(series *eventRecord) []*eventRecord {
	return where(db.events, func(e *eventRecord) bool { return e.Series == series.ID })
}

// PredicateForEventsWithStartDateEndDateCalendars silently keeps only the first four years.
func (*store) PredicateForEventsWithStartDateEndDateCalendars(from, to time.Time, calendars []*calendar) *predicate {
	if limit := from.AddDate(4, 0, 0); to.After(limit) {
		to = limit
	}
	return &predicate{entity: events, from: from, to: to, calendars: calendars}
}

func (s *store) EventsMatchingPredicate(script *jxa.Script, p *predicate) (found []*event) {
	if p.entity != events || !s.db.granted(events) {
		return nil
	}
	from, to := p.from, p.to
	if s.db.choice("boundary") == "closed" {
		from = from.Add(-time.Second)
		to = to.Add(time.Second)
	}
	for _, record := range slices.Backward(s.db.events) {
		if !p.covers(record.CalendarID) {
			continue
		}
		for _, start := range s.db.regular(record, from, to) {
			if s.db.instant(record, start).Before(to) && s.db.instant(record, start.Add(record.End.Sub(record.Start))).After(from) {
				found = append(found, s.occurrence(script, record, start))
			}
		}
	}
	return found
}

// EventWithIdentifier gives the first occurrence.
func (s *store) EventWithIdentifier(script *jxa.Script, id string) *event {
	record := s.db.event(id)
	if record == nil || !s.db.granted(events) {
		return nil
	}
	if choice := s.db.choice("first_changed"); choice != "original" {
		starts := s.db.regular(record, record.Start, record.Start.AddDate(4, 0, 0))
		if len(starts) == 0 || choice == "nil" && !starts[0].Equal(record.Start) {
			return nil
		}
		if alone := first(s.db.detached(record), func(e *eventRecord) bool { return e.Replaces.Before(starts[0]) }); alone != nil {
			return s.occurrence(script, alone, alone.Start)
		}
		return s.occurrence(script, record, starts[0])
	}
	return s.occurrence(script, record, record.Start)
}

type eventClass struct{}

func (eventClass) Kinds() []string { return []string{"+EKEvent"} }
func (eventClass) EventWithEventStore(s *store) *event {
	e := &event{zone: s.db.mac.Zone()}
	e.record.Alarms = each(s.db.settings[events].DefaultAlarms, func(offset float64) alarmData { return alarmData{Offset: offset} })
	e.item = s.item(&e.record.itemRecord, e.zone)
	return e
}

// event is a script's copy of one occurrence.
type event struct {
	item
	record eventRecord
	// slot is its scheduled start as the database writes it, and scheduled that as a moment.
	start, end, slot, scheduled time.Time
	zone                        *time.Location
	place                       *structuredLocation
}

func (s *store) occurrence(script *jxa.Script, record *eventRecord, start time.Time) *event {
	script.Spend(fetchCost)
	script.Mac.CountBusy("calendar", fetchCost)
	db := s.db
	e := &event{record: *record, slot: start, place: newPlace(record.Place)}
	e.item = s.item(&e.record.itemRecord, db.zoneOf(record))
	e.start = db.instant(record, start)
	e.end = db.instant(record, start.Add(record.End.Sub(record.Start)))
	e.scheduled = e.start
	if record.Series != "" {
		series := db.event(record.Series)
		if series == nil {
			series = record
		}
		e.slot = record.Replaces
		e.scheduled = db.instant(series, record.Replaces)
	}
	if record.Zone != "" {
		e.zone = record.Start.Location()
	}
	return e
}

// stored counts an all-day end as a moment inside the last day.
func (e *event) stored() *eventRecord {
	zone := e.zone
	if zone == nil {
		zone = e.store.db.mac.Zone()
	}
	e.collect(e.start.In(zone))
	record := e.record
	record.Place = e.place.stored()
	record.Start = e.start.In(zone)
	record.End = e.end.In(zone)
	record.Zone = jxa.ZoneName(zone)
	if e.zone == nil {
		record.Start = wall(record.Start)
		record.End = wall(record.End)
		record.Zone = ""
	}
	if record.AllDay {
		record.Start = record.Start.Truncate(day)
		record.End = record.End.Truncate(day).Add(day - time.Second)
	}
	if record.Availability < 0 || e.Calendar().SupportedEventAvailabilities()&(1<<record.Availability) == 0 {
		record.Availability = 0
	}
	return &record
}

func (*event) Kinds() []string                               { return []string{"EKEvent", "EKCalendarItem"} }
func (e *event) IsAllDay() bool                              { return e.record.AllDay }
func (e *event) AllDay() bool                                { return e.record.AllDay }
func (e *event) StartDate() time.Time                        { return e.start }
func (e *event) SetStartDate(t time.Time)                    { e.start = t }
func (e *event) EndDate() time.Time                          { return e.end }
func (e *event) SetEndDate(t time.Time)                      { e.end = t }
func (e *event) IsDetached() bool                            { return e.record.Series != "" }
func (e *event) Status() int                                 { return e.record.Status }
func (e *event) SetAvailability(value int)                   { e.record.Availability = value }
func (e *event) Location() *string                           { return orNil(e.place.stored().Title) }
func (e *event) StructuredLocation() *structuredLocation     { return e.place }
func (e *event) SetStructuredLocation(p *structuredLocation) { e.place = p }
func (e *event) Refresh() bool                               { return e.store.db.event(e.record.ID) != nil }

// SetLocation discards the pin.
func (e *event) SetLocation(text string) { e.place = newPlace(placeData{Title: text}) }

func (e *event) CompareStartDateWithEvent(other *event) int { return e.start.Compare(other.start) }

func (e *event) EventIdentifier() *string {
	if e.IsDetached() && e.store.db.choice("detached_id") == "same" {
		return &e.record.Series
	}
	return orNil(e.record.ID)
}

func (e *event) Availability() int {
	if in := e.Calendar(); in == nil || in.SupportedEventAvailabilities() == 0 {
		return -1
	}
	return e.record.Availability
}

func (e *event) BirthdayContactIdentifier() *string {
	if in := e.Calendar(); in != nil && in.record.Birthdays {
		return &e.record.UID
	}
	return nil
}

func (e *event) Organizer() *participant {
	if e.record.Organizer == nil {
		return nil
	}
	return &participant{*e.record.Organizer}
}

// OccurrenceDate follows a moved occurrence before macOS 26.
func (e *event) OccurrenceDate() time.Time {
	if e.IsDetached() && e.store.db.mac.Version < 26 {
		return e.start
	}
	return e.scheduled
}

// OriginalStartDate is private, and known from the code of iOS only.
func (e *event) OriginalStartDate() time.Time {
	if e.store.db.choice("original_start") == "missing" {
		return time.Time{}
	}
	return e.scheduled
}

// switchAlarms rewrites the relative alarms of whole days to 09:00 on that day, or back, and removes the others.
func (e *event) switchAlarms(allDay bool) {
	shift := 9 * time.Hour.Seconds()
	e.alarms = where(e.alarms, func(a *alarm) bool {
		if !a.data.At.IsZero() || a.data.Proximity != 0 {
			return true
		}
		if allDay {
			a.data.Offset += shift
			return math.Mod(a.data.Offset-shift, day.Seconds()) == 0
		}
		a.data.Offset -= shift
		return math.Mod(a.data.Offset, day.Seconds()) == 0
	})
}

func (e *event) SetAllDay(allDay bool) {
	if allDay != e.record.AllDay {
		e.switchAlarms(allDay)
	}
	e.record.AllDay = allDay
	if allDay {
		e.zone = nil
	}
}

func (e *event) TimeZone() *jxa.TimeZone {
	if e.zone == nil {
		return nil
	}
	return &jxa.TimeZone{Location: e.zone}
}

// SetTimeZone makes an all-day event timed again.
func (e *event) SetTimeZone(zone *jxa.TimeZone) {
	e.zone = nil
	if zone != nil {
		e.SetAllDay(false)
		e.zone = zone.Location
	}
}
