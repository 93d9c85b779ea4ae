package eventkit

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/emersion/go-ical"

	"kairos/cmd/kairos-sim/internal/mac"
)

// settings is the calendar or reminders section of world.json. Calendars are named Account/Name.
type settings struct {
	Default        string         `json:"default"`
	ReadOnly       []string       `json:"read_only"`
	Subscribed     []string       `json:"subscribed"`
	Birthdays      []string       `json:"birthdays"`
	Shared         []string       `json:"shared"`
	NoAvailability []string       `json:"no_availability"`
	MostAlarms     map[string]int `json:"most_alarms"`
	DefaultAlarms  []float64      `json:"default_alarms"`
	FixedAccounts  []string       `json:"fixed_accounts"`
	Me             []string       `json:"me"`
}

type traits struct {
	ReadOnly       bool `json:"read_only,omitempty"`
	Immutable      bool `json:"immutable,omitempty"`
	Subscribed     bool `json:"subscribed,omitempty"`
	Birthdays      bool `json:"birthdays,omitempty"`
	Shared         bool `json:"shared,omitempty"`
	NoAvailability bool `json:"no_availability,omitempty"`
	MostAlarms     int  `json:"most_alarms,omitempty"`
}

func (s settings) traitsOf(name string) traits {
	t := traits{
		Subscribed: slices.Contains(s.Subscribed, name), Birthdays: slices.Contains(s.Birthdays, name) || name == "Other/Birthdays",
		Shared: slices.Contains(s.Shared, name), NoAvailability: slices.Contains(s.NoAvailability, name), MostAlarms: s.MostAlarms[name],
	}
	t.ReadOnly = t.Subscribed || t.Birthdays || slices.Contains(s.ReadOnly, name)
	t.Immutable = t.Birthdays
	return t
}

// Load implements mac.App.
func (db *Database) Load(world mac.World) error {
	for entity, folder := range []string{"calendars", "reminders"} {
		if err := world.Section(apps[entity], &db.settings[entity]); err != nil {
			return err
		}
		err := world.Files(folder, ".ics", func(file string, data []byte) error {
			return db.loadFile(db.calendarAt(entity, strings.TrimSuffix(file, ".ics")), data)
		})
		if err != nil {
			return err
		}
		for _, c := range db.calendarsOf(entity) {
			c.traits = db.settings[entity].traitsOf(c.Account + "/" + c.Title)
		}
	}
	return nil
}

func (db *Database) calendarAt(entity int, name string) *calendarRecord {
	account, title := path.Dir(name), path.Base(name)
	if known := first(db.calendarsOf(entity), func(c *calendarRecord) bool { return c.Account == account && c.Title == title }); known != nil {
		return known
	}
	in := first(db.sources, func(s *sourceRecord) bool { return s.title == account && s.entity == entity })
	if in == nil {
		in = &sourceRecord{db.newID(), account, entity}
		db.sources = append(db.sources, in)
	}
	created := &calendarRecord{ID: db.newID(), Account: account, Title: title, source: in}
	db.calendars = append(db.calendars, created)
	return created
}

func (db *Database) loadFile(in *calendarRecord, data []byte) error {
	data = bytes.TrimSpace(data)
	if len(data) == 0 {
		return nil
	}
	parsed, err := ical.NewDecoder(bytes.NewReader(append(data, '\n'))).Decode()
	if err != nil {
		return err
	}
	reader := &icsReader{db: db, in: in}
	if in.source.entity == events {
		db.mergeEvents(in, reader.events(children(parsed.Component, ical.CompEvent)))
	} else {
		db.mergeReminders(in, each(children(parsed.Component, ical.CompToDo), reader.reminder))
	}
	return reader.err
}

func (db *Database) mergeEvents(in *calendarRecord, records []*eventRecord) {
	seriesIDs, known := map[string]string{}, map[string]*eventRecord{}
	for _, stored := range db.events {
		known[stored.ID] = stored
		if stored.CalendarID == in.ID && stored.Series == "" {
			seriesIDs[stored.UID] = stored.ID
		}
	}
	for _, record := range records {
		record.ID = seriesIDs[record.UID]
		if record.ID == "" {
			record.ID = in.ID + ":" + record.UID
		}
		if !record.Replaces.IsZero() {
			record.Series = record.ID
			record.ID = detachedID(record.Series, record.Replaces)
			record.Rules = nil
		}
		if stored := known[record.ID]; stored != nil {
			*stored = *record
		} else {
			known[record.ID] = record
			db.events = append(db.events, record)
		}
	}
}

func (db *Database) mergeReminders(in *calendarRecord, records []*reminderRecord) {
	known := map[string]*reminderRecord{}
	for _, stored := range db.reminders {
		if stored.CalendarID == in.ID {
			known[stored.UID] = stored
		}
	}
	for _, record := range records {
		if stored := known[record.UID]; stored != nil {
			record.ID = stored.ID
			*stored = *record
		} else {
			record.ID = db.newID()
			known[record.UID] = record
			db.reminders = append(db.reminders, record)
		}
	}
}
