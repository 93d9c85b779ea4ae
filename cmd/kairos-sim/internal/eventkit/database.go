// Package eventkit is the simulated EventKit: the Mac's calendar database, and the classes
// through which scripts reach it.
package eventkit

import (
	"fmt"
	"slices"
	"time"

	"github.com/teambition/rrule-go"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
)

// Database is what all event stores see.
type Database struct {
	mac       *mac.Mac
	calendars []*calendarRecord
	events    []*eventRecord
	serial    int
}

type calendarRecord struct {
	ID       string `json:"id"`
	Account  string `json:"account"`
	Title    string `json:"title"`
	ReadOnly bool   `json:"read_only,omitempty"`
}

// eventRecord is a single event, a series, or an occurrence that was changed alone.
type eventRecord struct {
	ID         string `json:"id"`
	UID        string `json:"uid"`
	CalendarID string `json:"calendar_id"`
	Title      string `json:"title"`
	Location   string `json:"location,omitempty"`
	Notes      string `json:"notes,omitempty"`
	URL        string `json:"url,omitempty"`
	AllDay     bool   `json:"all_day,omitempty"`
	// Zone is empty for a floating event, whose times are wall times written as UTC.
	Zone      string      `json:"zone,omitempty"`
	Start     time.Time   `json:"start"`
	End       time.Time   `json:"end"`
	Rule      string      `json:"rule,omitempty"`
	Excluded  []time.Time `json:"excluded,omitempty"`
	Replaces  time.Time   `json:"replaces,omitzero"`
	Attendees []string    `json:"attendees,omitempty"`
}

// Install adds EventKit to the host.
func Install(m *mac.Mac, host *jxa.Host) *Database {
	db := &Database{mac: m}
	host.Frameworks["EventKit"] = func(*jxa.Script) map[string]any {
		return map[string]any{"EKEventStore": storeClass{db}, "EKEvent": eventClass{}, "EKEntityTypeEvent": 0.0, "EKEntityTypeReminder": 1.0}
	}
	return db
}

// Dump implements mac.App.
func (db *Database) Dump() map[string]any {
	return map[string]any{"calendar": map[string]any{"calendars": db.calendars, "events": db.events}}
}

func (db *Database) newID() string {
	db.serial++
	return fmt.Sprintf("%08X-51AA-4C0D-9E7B-%012X", uint32(db.serial*2654435761), db.serial)
}

func (db *Database) calendar(id string) *calendarRecord {
	if at := slices.IndexFunc(db.calendars, func(c *calendarRecord) bool { return c.ID == id }); at >= 0 {
		return db.calendars[at]
	}
	return nil
}

func (db *Database) indexOf(id string) int {
	return slices.IndexFunc(db.events, func(e *eventRecord) bool { return e.ID == id })
}

// sameWall reads the wall time of t in another zone.
func sameWall(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

// instant is the moment of one of the record's times on this Mac.
func (db *Database) instant(record *eventRecord, t time.Time) time.Time {
	if record.Zone == "" {
		return sameWall(t, db.mac.Zone())
	}
	return t
}

// occurrences lists the starts of a record up to a moment.
func (db *Database) occurrences(record *eventRecord, from, to time.Time) []time.Time {
	if record.Rule == "" {
		return []time.Time{record.Start}
	}
	options, err := rrule.StrToROptionInLocation(record.Rule, record.Start.Location())
	if err != nil {
		return nil
	}
	options.Dtstart = record.Start
	rule, err := rrule.NewRRule(*options)
	if err != nil {
		return nil
	}
	const margin = 24 * time.Hour
	starts := rule.Between(from.Add(-margin-record.End.Sub(record.Start)), to.Add(margin), true)
	return slices.DeleteFunc(starts, func(start time.Time) bool {
		return slices.ContainsFunc(record.Excluded, start.Equal) ||
			slices.ContainsFunc(db.events, func(e *eventRecord) bool {
				return e.UID == record.UID && e.CalendarID == record.CalendarID && e.Replaces.Equal(start)
			})
	})
}
