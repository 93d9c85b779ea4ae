// Package eventkit is the simulated EventKit: the Mac's calendar database, and the classes
// through which scripts reach it.
package eventkit

import (
	"fmt"
	"slices"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
)

// The entity types.
const (
	events = iota
	reminders
)

var apps = [...]string{"calendar", "reminders"}

// Database is what all event stores see.
type Database struct {
	mac       *mac.Mac
	sources   []*sourceRecord
	calendars []*calendarRecord
	events    []*eventRecord
	reminders []*reminderRecord
	settings  [2]settings
	serial    int
}

// sourceRecord takes one entity type, so an account with both has two sources of one title.
type sourceRecord struct {
	id, title string
	entity    int
}

type calendarRecord struct {
	ID      string `json:"id"`
	Account string `json:"account"`
	Title   string `json:"title"`
	traits
	source *sourceRecord
}

// itemRecord is what events and reminders have in common.
type itemRecord struct {
	ID         string      `json:"id"`
	UID        string      `json:"uid"`
	CalendarID string      `json:"calendar_id"`
	Title      string      `json:"title"`
	Notes      string      `json:"notes,omitempty"`
	URL        string      `json:"url,omitempty"`
	Alarms     []alarmData `json:"alarms,omitempty"`
	Rules      []ruleData  `json:"rules,omitempty"`
	Attendees  []person    `json:"attendees,omitempty"`
	Created    time.Time   `json:"created"`
	Modified   time.Time   `json:"modified"`
}

// Install adds EventKit to the host.
func Install(m *mac.Mac, host *jxa.Host) *Database {
	db := &Database{mac: m, events: []*eventRecord{}, reminders: []*reminderRecord{}}
	// One switch for each behaviour on which the sources are silent or disagree.
	m.DefineDoubt("eventkit.coordinates", "work", "crash")
	m.DefineDoubt("eventkit.boundary", "open", "closed")
	m.DefineDoubt("eventkit.exceptions", "kept", "dropped")
	m.DefineDoubt("eventkit.split_count", "divided", "kept")
	m.DefineDoubt("eventkit.first_changed", "original", "visible", "nil")
	m.DefineDoubt("eventkit.detached_id", "suffixed", "same")
	m.DefineDoubt("eventkit.rules", "as-given", "rewritten")
	m.DefineDoubt("eventkit.undated", "omitted", "included")
	m.DefineDoubt("eventkit.completed_instance", "copy", "original")
	m.DefineDoubt("eventkit.status", "live", "stale")
	m.DefineDoubt("eventkit.booleans", "boolean", "number")
	m.DefineDoubt("eventkit.original_start", "readable", "missing")
	m.DefineDoubt("reminderkit", "present", "missing", "crash")
	// Faults: a selector that throws, and an account that rewrites what it is given.
	m.Define("eventkit.throws", "none", "attendees", "alarms", "startDate", "priority", "isAllDay", "setRecurrenceRules")
	m.Define("eventkit.account", "faithful", "respelling", "lossy")
	host.Frameworks["EventKit"] = func(*jxa.Script) map[string]any { return db.symbols() }
	host.PrivateFrameworks = map[string]jxa.PrivateFramework{reminderKitPath: db.reminderKit}
	return db
}

func (db *Database) choice(name string) string { return db.mac.Switch("eventkit." + name) }

// Dump implements mac.App.
func (db *Database) Dump() map[string]any {
	return map[string]any{
		"calendar":  map[string]any{"calendars": db.calendarsOf(events), "events": db.events},
		"reminders": map[string]any{"lists": db.calendarsOf(reminders), "reminders": db.reminders},
	}
}

func (db *Database) newID() string {
	db.serial++
	return fmt.Sprintf("%08X-51AA-4C0D-9E7B-%012X", uint32(db.serial*2654435761), db.serial)
}

func (db *Database) granted(entity int) bool {
	return db.mac.Switch("permission."+apps[entity]) == "granted"
}

func (db *Database) calendarsOf(entity int) []*calendarRecord {
	return where(db.calendars, func(c *calendarRecord) bool { return c.source.entity == entity })
}

func (db *Database) calendar(id string) *calendarRecord {
	return first(db.calendars, func(c *calendarRecord) bool { return c.ID == id })
}

func first[T any](items []*T, match func(*T) bool) *T {
	if at := slices.IndexFunc(items, match); at >= 0 {
		return items[at]
	}
	return nil
}

func where[T any](items []T, match func(T) bool) []T {
	found := []T{}
	for _, item := range items {
		if match(item) {
			found = append(found, item)
		}
	}
	return found
}

// each gives nil for no items, as EventKit does.
func each[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func orNil(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// wall is what the clocks of t's zone show, written as UTC.
func wall(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, time.UTC)
}

// inZone is the moment at which a zone's clocks show a wall time, or have just skipped it.
func inZone(shown time.Time, zone *time.Location) time.Time {
	t := time.Date(shown.Year(), shown.Month(), shown.Day(), shown.Hour(), shown.Minute(), shown.Second(), 0, zone)
	return t.Add(max(0, shown.Sub(wall(t))))
}
