package eventkit

import (
	"errors"
	"slices"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

type reminderRecord struct {
	itemRecord
	extrasRecord
	Due         *dateData `json:"due,omitempty"`
	Start       *dateData `json:"start,omitempty"`
	Priority    int       `json:"priority,omitempty"`
	Completed   bool      `json:"completed"`
	CompletedAt time.Time `json:"completed_at,omitzero"`
}

// dateData is stored date components.
type dateData struct {
	Wall    time.Time `json:"wall"`
	HasTime bool      `json:"has_time"`
	Zone    string    `json:"zone,omitempty"`
	// Week is a week of the year that was stored along with the date, and may not fit it.
	Week int `json:"week,omitempty"`
}

func (db *Database) moment(d *dateData) time.Time {
	switch {
	case d == nil:
		return time.Time{}.In(db.mac.Zone())
	case d.Zone == "":
		return inZone(d.Wall, db.mac.Zone())
	}
	return inZone(d.Wall, jxa.LoadZone(d.Zone))
}

func (d *dateData) components() *jxa.DateComponents {
	if d == nil {
		return nil
	}
	c := jxa.ComponentsOf(d.Wall, 3)
	if d.HasTime {
		c = jxa.ComponentsOf(d.Wall, 6)
	}
	if d.Week != 0 {
		c.Week = [2]int{1, d.Week}
	}
	c.Zone = jxa.LoadZone(d.Zone)
	return c
}

// dateOf stores a day floating.
func dateOf(c *jxa.DateComponents) (*dateData, error) {
	if c == nil {
		return nil, nil
	}
	if !jxa.IsGregorian(c) {
		return nil, errors.New("the calendar of date components must be Gregorian")
	}
	d := &dateData{Wall: jxa.DateOf(&jxa.DateComponents{Parts: c.Parts}, time.UTC), HasTime: c.Hour() != jxa.Undefined}
	if d.HasTime && c.Zone != nil {
		d.Zone = jxa.ZoneName(c.Zone)
	}
	return d, nil
}

type reminderClass struct{}

func (reminderClass) Kinds() []string { return []string{"+EKReminder"} }
func (reminderClass) ReminderWithEventStore(s *store) *reminder {
	r := &reminder{}
	r.item = s.item(&r.record.itemRecord, nil)
	return r
}

type reminder struct {
	item
	record reminderRecord
}

func (s *store) reminder(script *jxa.Script, record *reminderRecord) *reminder {
	script.Spend(fetchCost)
	script.Mac.CountBusy("reminders", fetchCost)
	r, zone := &reminder{record: *record}, s.db.mac.Zone()
	if record.Rules != nil {
		zone = s.db.moment(record.Due).Location()
	}
	r.item = s.item(&r.record.itemRecord, zone)
	return r
}

func (*reminder) Kinds() []string                            { return []string{"EKReminder", "EKCalendarItem"} }
func (*reminder) Location() *string                          { return nil }
func (*reminder) SetLocation(string)                         {}
func (r *reminder) Priority() uint                           { return uint(r.record.Priority) }
func (r *reminder) SetPriority(priority int)                 { r.record.Priority = priority }
func (r *reminder) IsCompleted() bool                        { return r.record.Completed }
func (r *reminder) Completed() bool                          { return r.record.Completed }
func (r *reminder) CompletionDate() time.Time                { return r.record.CompletedAt }
func (r *reminder) DueDateComponents() *jxa.DateComponents   { return r.record.Due.components() }
func (r *reminder) StartDateComponents() *jxa.DateComponents { return r.record.Start.components() }

func (r *reminder) TimeZone() *jxa.TimeZone {
	if r.record.Due == nil {
		return nil
	}
	return r.record.Due.components().TimeZone()
}

func (r *reminder) SetCompletionDate(at time.Time) {
	r.record.Completed = !at.IsZero()
	r.record.CompletedAt = at.UTC()
}

func (r *reminder) SetCompleted(completed bool) {
	r.SetCompletionDate(time.Time{})
	if completed {
		r.SetCompletionDate(r.store.db.mac.Now().Truncate(time.Second))
	}
}

// SetDueDateComponents gives a reminder without a start that start. The two share one zone,
// which a start that is there already decides.
func (r *reminder) SetDueDateComponents(c *jxa.DateComponents) (err error) {
	db, record := r.store.db, &r.record
	record.Due, err = dateOf(c)
	switch {
	case record.Due == nil:
	case record.Start == nil:
		record.Start = &dateData{Wall: record.Due.Wall, HasTime: true, Zone: record.Due.Zone}
	case record.Due.HasTime:
		record.Due = db.expressedIn(record.Due, record.Start.Zone)
	default:
		record.Start = db.expressedIn(record.Start, "")
	}
	return err
}

// SetStartDateComponents turns a day into floating midnight, and strips the time from the due
// date then. A time moves the due date into its zone.
func (r *reminder) SetStartDateComponents(c *jxa.DateComponents) (err error) {
	db, record := r.store.db, &r.record
	record.Start, err = dateOf(c)
	if record.Start == nil {
		return err
	}
	switch {
	case record.Due == nil:
	case !record.Start.HasTime:
		record.Due = &dateData{Wall: record.Due.Wall.Truncate(day)}
	case record.Due.HasTime:
		record.Due = db.expressedIn(record.Due, record.Start.Zone)
	default:
		record.Start = db.expressedIn(record.Start, "")
	}
	record.Start.HasTime = true
	return nil
}

func (*store) PredicateForRemindersInCalendars(calendars []*calendar) *predicate {
	return &predicate{entity: reminders, calendars: calendars}
}

func (*store) PredicateForIncompleteRemindersWithDueDateStartingEndingCalendars(from, to time.Time, calendars []*calendar) *predicate {
	return &predicate{reminders, from, to, calendars, new(false)}
}

func (*store) PredicateForCompletedRemindersWithCompletionDateStartingEndingCalendars(from, to time.Time, calendars []*calendar) *predicate {
	return &predicate{reminders, from, to, calendars, new(true)}
}

func (db *Database) matches(p *predicate, r *reminderRecord) bool {
	if !p.covers(r.CalendarID) || p.completed != nil && *p.completed != r.Completed {
		return false
	}
	if p.from.IsZero() && p.to.IsZero() {
		return true
	}
	at := r.CompletedAt
	if !r.Completed {
		at = db.moment(r.Due)
	}
	if at.IsZero() {
		return db.choice("undated") == "included"
	}
	return !at.Before(p.from) && (p.to.IsZero() || !at.After(p.to))
}

// FetchRemindersMatchingPredicateCompletion calls its block only once the run loop turns.
func (s *store) FetchRemindersMatchingPredicateCompletion(script *jxa.Script, p *predicate, done jxa.Block) string {
	found := []*reminder{}
	for _, record := range slices.Backward(s.db.reminders) {
		if p.entity == reminders && s.db.granted(reminders) && s.db.matches(p, record) {
			found = append(found, s.reminder(script, record))
		}
	}
	done(found)
	return "fetch"
}

func (db *Database) reminder(id string) *reminderRecord {
	return first(db.reminders, func(r *reminderRecord) bool { return r.ID == id })
}

func (s *store) SaveReminderCommitError(script *jxa.Script, r *reminder, commit bool, out *jxa.ErrorOut) (bool, error) {
	if r.store != s {
		return false, errOtherStore
	}
	db := s.db
	stored := db.reminder(r.record.ID)
	from := r.record.CalendarID
	if stored != nil {
		from = stored.CalendarID
	}
	switch code := s.refusal(reminders, from, r.record.CalendarID); {
	case code != 0:
		return fail(out, code), nil
	case r.HasRecurrenceRules() && r.record.Due == nil:
		return fail(out, errRepeatsUndated), nil
	case r.record.Priority < 0 || r.record.Priority > 9:
		return fail(out, errInvalidPriority), nil
	case from != r.record.CalendarID && (db.calendar(from).Shared || db.calendar(r.record.CalendarID).Shared):
		return out.Fail("com.apple.reminderkit", -3002, "Moving between lists is unsupported."), nil
	}
	r.collect(db.moment(r.record.Due))
	r.record.Modified = db.mac.Now().UTC()
	if stored == nil || db.calendar(from).source != db.calendar(r.record.CalendarID).source {
		db.renew(&r.record)
		r.record.extrasRecord = extrasRecord{knownFrom: script.Now().Add(reminderKitLag)}
	}
	if from != r.record.CalendarID {
		r.record.ParentUID = ""
	}
	record := r.record
	return s.write(script, reminders, commit, func() {
		if stored == nil {
			db.reminders = append(db.reminders, &record)
			return
		}
		completes := record.Completed && !stored.Completed
		*stored = record
		if completes && record.Rules != nil {
			db.advance(stored)
		}
	}), nil
}

func (db *Database) renew(record *reminderRecord) {
	record.ID = db.newID()
	record.Created = record.Modified
	record.UID = record.ID
}

// advance parts a repeating reminder that was just completed into that instance and the next.
func (db *Database) advance(stored *reminderRecord) {
	rule, due := stored.Rules[0], stored.Due.Wall
	later := rule.between(due, due.Add(time.Second), due.AddDate(8*rule.Interval, 0, 0))
	if len(later) == 0 {
		return
	}
	done := *stored
	next := *stored
	step := later[0].Sub(due)
	moved := func(d *dateData) *dateData {
		if d == nil {
			return nil
		}
		return &dateData{Wall: d.Wall.Add(step), HasTime: d.HasTime, Zone: d.Zone}
	}
	rule.Count = max(0, rule.Count-1)
	done.Rules = nil
	next.Rules = []ruleData{rule}
	next.Completed = false
	next.CompletedAt = time.Time{}
	next.Due = moved(stored.Due)
	next.Start = moved(stored.Start)
	next.Alarms = each(next.Alarms, func(a alarmData) alarmData {
		if !a.At.IsZero() {
			a.At = a.At.Add(db.moment(next.Due).Sub(db.moment(done.Due)))
		}
		return a
	})
	if db.choice("completed_instance") == "original" {
		done, next = next, done
	}
	db.renew(&done)
	*stored = next
	db.reminders = append(db.reminders, &done)
}

func (s *store) RemoveReminderCommitError(script *jxa.Script, r *reminder, commit bool, out *jxa.ErrorOut) (bool, error) {
	if r.store != s {
		return false, errOtherStore
	}
	if code := s.refusal(reminders, r.record.CalendarID); code != 0 {
		return fail(out, code), nil
	}
	gone := r.record
	return s.write(script, reminders, commit, func() {
		// Its subtasks go with it.
		s.db.reminders = slices.DeleteFunc(s.db.reminders, func(stored *reminderRecord) bool { return stored.ID == gone.ID || stored.ParentUID == gone.UID })
	}), nil
}
