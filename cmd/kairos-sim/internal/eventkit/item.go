package eventkit

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"kairos/cmd/kairos-sim/internal/jxa"
)

// item is the EKCalendarItem part of a script's copy of an event or reminder.
type item struct {
	store  *store
	common *itemRecord
	alarms []*alarm
	rules  []*rule
}

func (s *store) item(record *itemRecord, zone *time.Location) item {
	return item{
		s, record, each(record.Alarms, newAlarm),
		each(record.Rules, func(data ruleData) *rule { return readRule(data, zone) }),
	}
}

// collect copies the alarms and rules into the record, as the account would store them.
func (i *item) collect(start time.Time) {
	in := i.store.db.calendar(i.common.CalendarID)
	i.common.Alarms = each(i.alarms, (*alarm).stored)
	if in.MostAlarms > 0 {
		i.common.Alarms = i.common.Alarms[:min(len(i.alarms), in.MostAlarms)]
	}
	i.common.Rules = each(i.rules, func(r *rule) ruleData { return r.stored(start, i.store.db.choice("rules") == "rewritten") })
	switch i.store.db.choice("account") {
	case "respelling":
		i.common.respell()
	case "lossy":
		i.common.Notes = ""
	}
}

// respell changes how an item is written and adds to it, but loses nothing.
func (r *itemRecord) respell() {
	r.Title = norm.NFD.String(r.Title)
	r.Notes = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(strings.TrimSpace(r.Notes))
	if strings.Count(r.URL, "/") == 2 {
		r.URL += "/"
	}
	if r.Alarms == nil {
		r.Alarms = []alarmData{{Offset: -600}}
	}
}

func (i *item) IsNew() bool                             { return i.common.ID == "" }
func (i *item) New() bool                               { return i.IsNew() }
func (i *item) CalendarItemIdentifier() *string         { return orNil(i.common.ID) }
func (i *item) CalendarItemExternalIdentifier() *string { return orNil(i.common.UID) }
func (i *item) Calendar() *calendar                     { return i.store.CalendarWithIdentifier(i.common.CalendarID) }
func (i *item) Title() string                           { return i.common.Title }
func (i *item) SetTitle(title string)                   { i.common.Title = title }
func (i *item) Notes() *string                          { return orNil(i.common.Notes) }
func (i *item) SetNotes(text string)                    { i.common.Notes = text }
func (i *item) HasNotes() bool                          { return i.common.Notes != "" }
func (i *item) CreationDate() time.Time                 { return i.common.Created }
func (i *item) LastModifiedDate() time.Time             { return i.common.Modified }
func (i *item) HasAttendees() bool                      { return len(i.common.Attendees) > 0 }
func (i *item) HasAlarms() bool                         { return len(i.alarms) > 0 }
func (i *item) Alarms() []*alarm                        { return i.alarms }
func (i *item) SetAlarms(alarms []*alarm)               { i.alarms = alarms }
func (i *item) AddAlarm(a *alarm)                       { i.alarms = append(i.alarms, a) }
func (i *item) HasRecurrenceRules() bool                { return len(i.rules) > 0 }
func (i *item) RecurrenceRules() []*rule                { return i.rules }
func (i *item) SetRecurrenceRules(rules []*rule)        { i.rules = rules }
func (i *item) AddRecurrenceRule(r *rule)               { i.rules = append(i.rules, r) }

func (i *item) RemoveAlarm(a *alarm) {
	i.alarms = slices.DeleteFunc(i.alarms, func(other *alarm) bool { return other == a })
}

func (i *item) RemoveRecurrenceRule(r *rule) {
	i.rules = slices.DeleteFunc(i.rules, func(other *rule) bool { return other == r })
}

func (i *item) SetCalendar(c *calendar) error {
	if c == nil {
		i.common.CalendarID = ""
		return nil
	}
	if c.store != i.store {
		return errOtherStore
	}
	i.common.CalendarID = c.record.ID
	return nil
}

func (i *item) URL() *jxa.URL {
	if i.common.URL == "" {
		return nil
	}
	return &jxa.URL{Text: i.common.URL}
}

func (i *item) SetURL(url *jxa.URL) {
	i.common.URL = ""
	if url != nil {
		i.common.URL = url.Text
	}
}

func (i *item) Attendees() []*participant {
	return each(i.common.Attendees, func(p person) *participant { return &participant{p} })
}

func same(a, b any) bool { return reflect.DeepEqual(a, b) }

type person struct {
	Name   string `json:"name,omitempty"`
	URL    string `json:"url"`
	Status int    `json:"status"`
	IsMe   bool   `json:"is_me,omitempty"`
}

type participant struct{ person person }

func (*participant) Kinds() []string          { return []string{"EKParticipant"} }
func (p *participant) Name() *string          { return orNil(p.person.Name) }
func (p *participant) URL() *jxa.URL          { return &jxa.URL{Text: p.person.URL} }
func (p *participant) ParticipantStatus() int { return p.person.Status }
func (*participant) ParticipantRole() int     { return 1 }
func (*participant) ParticipantType() int     { return 1 }
func (p *participant) IsCurrentUser() bool    { return p.person.IsMe }
func (p *participant) CurrentUser() bool      { return p.person.IsMe }
