package eventkit

import (
	"slices"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

const (
	errorDomain = "EKErrorDomain"
	fetchCost   = 350 * time.Microsecond
)

type storeClass struct{ db *Database }

func (storeClass) Kinds() []string { return []string{"+EKEventStore"} }
func (c storeClass) Alloc() *store { return &store{c.db} }

func (c storeClass) AuthorizationStatusForEntityType(entity int) int {
	app := []string{"calendar", "reminders"}[entity]
	return slices.Index([]string{"unasked", "restricted", "denied", "granted", "writeonly"}, c.db.mac.Switch("permission."+app))
}

// store answers with nothing, and no error, while it lacks the permission.
type store struct{ db *Database }

func (*store) Kinds() []string { return []string{"EKEventStore"} }
func (s *store) Init() *store  { return s }
func (s *store) granted() bool { return s.db.mac.Switch("permission.calendar") == "granted" }

// RequestFullAccessToEventsWithCompletion never calls its block, as on a Mac.
func (s *store) RequestFullAccessToEventsWithCompletion(script *jxa.Script, _ jxa.Block) {
	script.Prompt("calendar", "NSCalendarsFullAccessUsageDescription")
}

func (s *store) CalendarsForEntityType(entity int) []*calendar {
	all := []*calendar{}
	for _, record := range s.db.calendars {
		if entity == 0 && s.granted() {
			all = append(all, &calendar{record})
		}
	}
	return all
}

func (s *store) CalendarWithIdentifier(id string) *calendar {
	if record := s.db.calendar(id); record != nil && s.granted() {
		return &calendar{record}
	}
	return nil
}

func (s *store) DefaultCalendarForNewEvents() *calendar {
	for _, c := range s.CalendarsForEntityType(0) {
		if !c.record.ReadOnly {
			return c
		}
	}
	return nil
}

type predicate struct {
	from, to  time.Time
	calendars []*calendar
}

func (*predicate) Kinds() []string { return []string{"NSPredicate"} }

// PredicateForEventsWithStartDateEndDateCalendars silently keeps only the first four years.
func (*store) PredicateForEventsWithStartDateEndDateCalendars(from, to time.Time, calendars []*calendar) *predicate {
	if limit := from.AddDate(4, 0, 0); to.After(limit) {
		to = limit
	}
	return &predicate{from, to, calendars}
}

func (s *store) EventsMatchingPredicate(script *jxa.Script, p *predicate) []*event {
	var found []*event
	for _, record := range slices.Backward(s.db.events) {
		if !s.granted() || len(p.calendars) > 0 && !slices.ContainsFunc(p.calendars, func(c *calendar) bool { return c.record.ID == record.CalendarID }) {
			continue
		}
		for _, start := range s.db.occurrences(record, p.from, p.to) {
			if e := s.occurrence(record, start); e.start.Before(p.to) && e.end.After(p.from) {
				script.Spend(fetchCost)
				found = append(found, e)
			}
		}
	}
	return found
}

func (s *store) EventWithIdentifier(script *jxa.Script, id string) *event {
	at := s.db.indexOf(id)
	if at < 0 || !s.granted() {
		return nil
	}
	script.Spend(fetchCost)
	return s.occurrence(s.db.events[at], s.db.events[at].Start)
}

func (s *store) refuses(e *event, out *jxa.ErrorOut) bool {
	switch calendar := s.db.calendar(e.record.CalendarID); {
	case !s.granted():
		return !out.Fail(errorDomain, 29, "Access denied")
	case calendar == nil:
		return !out.Fail(errorDomain, 1, "No calendar has been set.")
	case calendar.ReadOnly:
		return !out.Fail(errorDomain, 6, "The calendar is read only.")
	case e.end.Before(e.start):
		return !out.Fail(errorDomain, 4, "The start date must be before the end date.")
	}
	if len(e.record.Attendees) > 0 {
		s.db.mac.Stats.Invitations++
	}
	return false
}

func (s *store) SaveEventSpanCommitError(script *jxa.Script, e *event, _ int, _ bool, out *jxa.ErrorOut) bool {
	if s.refuses(e, out) {
		return false
	}
	if e.record.ID == "" {
		e.record.UID = s.db.newID()
		e.record.ID = e.record.CalendarID + ":" + e.record.UID
	}
	record := e.stored()
	return script.Write("calendar", func() error {
		if at := s.db.indexOf(record.ID); at >= 0 {
			s.db.events[at] = record
		} else {
			s.db.events = append(s.db.events, record)
		}
		return nil
	}) == nil
}

func (s *store) RemoveEventSpanCommitError(script *jxa.Script, e *event, _ int, _ bool, out *jxa.ErrorOut) bool {
	return !s.refuses(e, out) && script.Write("calendar", func() error {
		s.db.events = slices.DeleteFunc(s.db.events, func(r *eventRecord) bool { return r.ID == e.record.ID })
		return nil
	}) == nil
}

type calendar struct{ record *calendarRecord }

func (*calendar) Kinds() []string                    { return []string{"EKCalendar"} }
func (c *calendar) CalendarIdentifier() string       { return c.record.ID }
func (c *calendar) Title() string                    { return c.record.Title }
func (c *calendar) AllowsContentModifications() bool { return !c.record.ReadOnly }
func (c *calendar) Source() source                   { return source(c.record.Account) }

type source string

func (source) Kinds() []string { return []string{"EKSource"} }
func (s source) Title() string { return string(s) }
