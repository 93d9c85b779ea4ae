package eventkit

import (
	"slices"

	"kairos/cmd/kairos-sim/internal/jxa"
)

type source struct {
	store  *store
	record *sourceRecord
}

func (*source) Kinds() []string            { return []string{"EKSource"} }
func (s *source) SourceIdentifier() string { return s.record.id }
func (s *source) Title() string            { return s.record.title }
func (*source) IsDelegate() bool           { return false }

func (s *source) SourceType() int {
	if kind, ok := map[string]int{"On My Mac": 0, "Exchange": 1, "Subscribed Calendars": 4, "Other": 5}[s.record.title]; ok {
		return kind
	}
	return 2
}

func (s *source) CalendarsForEntityType(entity int) (set jxa.Set) {
	for _, c := range s.store.CalendarsForEntityType(entity) {
		if c.record.source == s.record {
			set.Items = append(set.Items, c)
		}
	}
	return set
}

// Sources holds those of both entity types, whichever was granted.
func (s *store) Sources() []*source {
	if !s.db.granted(events) && !s.db.granted(reminders) {
		return []*source{}
	}
	return each(s.db.sources, func(record *sourceRecord) *source { return &source{s, record} })
}

func (s *store) SourceWithIdentifier(id string) *source {
	return first(s.Sources(), func(one *source) bool { return one.record.id == id })
}

type calendarClass struct{}

func (calendarClass) Kinds() []string { return []string{"+EKCalendar"} }
func (calendarClass) CalendarForEntityTypeEventStore(entity int, s *store) *calendar {
	return &calendar{s, calendarRecord{ID: s.db.newID()}, entity & 1}
}

type calendar struct {
	store  *store
	record calendarRecord
	entity int
}

func (*calendar) Kinds() []string                    { return []string{"EKCalendar"} }
func (c *calendar) CalendarIdentifier() string       { return c.record.ID }
func (c *calendar) Title() string                    { return c.record.Title }
func (c *calendar) SetTitle(title string)            { c.record.Title = title }
func (c *calendar) AllowsContentModifications() bool { return !c.record.ReadOnly }
func (c *calendar) IsImmutable() bool                { return c.record.Immutable }
func (c *calendar) Immutable() bool                  { return c.IsImmutable() }
func (c *calendar) IsSubscribed() bool               { return c.record.Subscribed }
func (c *calendar) Subscribed() bool                 { return c.IsSubscribed() }
func (c *calendar) AllowedEntityTypes() uint         { return 1 << c.entity }
func (c *calendar) SetSource(s *source) {
	c.record.source = s.record
	c.record.Account = s.record.title
}

func (c *calendar) Source() *source {
	if c.record.source == nil {
		return nil
	}
	return &source{c.store, c.record.source}
}

// Type is numbered differently from a source's.
func (c *calendar) Type() int {
	if c.record.Birthdays {
		return 4
	}
	return map[string]int{"On My Mac": -1, "Exchange": 1, "Subscribed Calendars": 2}[c.record.Account] + 1
}

func (c *calendar) SupportedEventAvailabilities() uint {
	switch {
	case c.entity == reminders || c.record.Birthdays || c.record.NoAvailability:
		return 0
	case c.record.Account == "Exchange":
		return 15
	}
	return 3
}

func (s *store) CalendarsForEntityType(entity int) []*calendar {
	all := []*calendar{}
	if entity == events && s.db.mac.Switch("permission.calendar") == "writeonly" {
		return append(all, &calendar{store: s, record: calendarRecord{ID: "VIRTUAL_APP_CALENDAR_UUID", Title: "Calendar"}})
	}
	for _, record := range s.db.calendarsOf(entity) {
		if s.db.granted(entity) {
			all = append(all, &calendar{s, *record, entity})
		}
	}
	return all
}

func (s *store) Calendars() []*calendar { return s.CalendarsForEntityType(events) }

func (s *store) CalendarWithIdentifier(id string) *calendar {
	if record := s.db.calendar(id); record != nil && s.db.granted(record.source.entity) {
		return &calendar{s, *record, record.source.entity}
	}
	return nil
}

func (s *store) DefaultCalendarForNewEvents() *calendar    { return s.usual(events) }
func (s *store) DefaultCalendarForNewReminders() *calendar { return s.usual(reminders) }

func (s *store) usual(entity int) *calendar {
	wanted := s.db.settings[entity].Default
	return first(s.CalendarsForEntityType(entity), func(c *calendar) bool {
		return !c.record.ReadOnly && (wanted == "" || wanted == c.record.Account+"/"+c.record.Title)
	})
}

func (s *store) calendarRefusal(c *calendar, addsOrRemoves bool) int {
	switch stored := s.db.calendar(c.record.ID); {
	case !s.db.granted(c.entity):
		return errNotAuthorized
	case c.record.source == nil:
		return errNoSource
	case c.record.source.entity != c.entity:
		return errWrongSource
	case c.record.Immutable:
		return errImmutable
	case stored != nil && stored.source != c.record.source:
		return errSourceFixed
	case addsOrRemoves && slices.Contains(s.db.settings[c.entity].FixedAccounts, c.record.Account):
		return errSourceForbids
	}
	return 0
}

func (s *store) SaveCalendarCommitError(script *jxa.Script, c *calendar, commit bool, out *jxa.ErrorOut) bool {
	record := c.record
	stored := s.db.calendar(record.ID)
	if code := s.calendarRefusal(c, stored == nil); code != 0 {
		return fail(out, code)
	}
	return s.write(script, c.entity, commit, func() {
		if stored == nil {
			s.db.calendars = append(s.db.calendars, &record)
		} else {
			*stored = record
		}
	})
}

// RemoveCalendarCommitError destroys whatever the calendar holds.
func (s *store) RemoveCalendarCommitError(script *jxa.Script, c *calendar, commit bool, out *jxa.ErrorOut) bool {
	if code := s.calendarRefusal(c, true); code != 0 {
		return fail(out, code)
	}
	db, id := s.db, c.record.ID
	return s.write(script, c.entity, commit, func() {
		held := len(db.events) + len(db.reminders)
		db.calendars = slices.DeleteFunc(db.calendars, func(r *calendarRecord) bool { return r.ID == id })
		db.events = slices.DeleteFunc(db.events, func(r *eventRecord) bool { return r.CalendarID == id })
		db.reminders = slices.DeleteFunc(db.reminders, func(r *reminderRecord) bool { return r.CalendarID == id })
		db.mac.Stats.Destroyed += held - len(db.events) - len(db.reminders)
	})
}
