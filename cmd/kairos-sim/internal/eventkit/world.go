package eventkit

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
)

// Load implements mac.App.
func (db *Database) Load(world mac.World) error {
	var settings struct {
		ReadOnly []string `json:"read_only"`
	}
	if err := world.Section("calendar", &settings); err != nil {
		return err
	}
	return world.Files("calendars", ".ics", func(file string, data []byte) error {
		name := strings.TrimSuffix(file, ".ics")
		at := slices.IndexFunc(db.calendars, func(c *calendarRecord) bool { return c.Account+"/"+c.Title == name })
		if at < 0 {
			at, db.calendars = len(db.calendars), append(db.calendars, &calendarRecord{ID: db.newID(), Account: path.Dir(name), Title: path.Base(name)})
		}
		calendar := db.calendars[at]
		calendar.ReadOnly = calendar.ReadOnly || slices.Contains(settings.ReadOnly, name)
		parsed, err := ical.NewDecoder(bytes.NewReader(data)).Decode()
		if err != nil {
			return err
		}
		for _, event := range parsed.Events() {
			record, err := parseEvent(event.Props)
			if err != nil {
				return err
			}
			db.merge(calendar, record)
		}
		return nil
	})
}

func (db *Database) merge(calendar *calendarRecord, record *eventRecord) {
	record.CalendarID, record.ID = calendar.ID, calendar.ID+":"+record.UID
	if !record.Replaces.IsZero() {
		record.ID += fmt.Sprintf("/RID=%d", record.Replaces.Unix())
	}
	at := slices.IndexFunc(db.events, func(e *eventRecord) bool {
		return e.UID == record.UID && e.CalendarID == calendar.ID && e.Replaces.Equal(record.Replaces)
	})
	if at < 0 {
		db.events = append(db.events, record)
		return
	}
	record.ID, db.events[at] = db.events[at].ID, record
}

func text(props ical.Props, name string) string {
	if prop := props.Get(name); prop != nil {
		return strings.NewReplacer(`\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";", `\\`, `\`).Replace(prop.Value)
	}
	return ""
}

func parseTime(prop *ical.Prop, value string) (t time.Time, zone string, err error) {
	location := time.UTC
	if zone = prop.Params.Get("TZID"); strings.HasSuffix(value, "Z") {
		zone = "GMT"
	} else if zone != "" {
		if location = jxa.LoadZone(zone); location == nil {
			return t, "", fmt.Errorf("unknown zone %s", zone)
		}
	}
	value = strings.TrimSuffix(value, "Z")
	t, err = time.ParseInLocation("20060102T150405"[:min(15, len(value))], value, location)
	return t, zone, err
}

func parseEvent(props ical.Props) (*eventRecord, error) {
	record := &eventRecord{
		UID: text(props, "UID"), Title: text(props, "SUMMARY"), Location: text(props, "LOCATION"),
		Notes: text(props, "DESCRIPTION"), URL: text(props, "URL"), Rule: text(props, "RRULE"),
	}
	start := props.Get("DTSTART")
	if start == nil {
		return nil, fmt.Errorf("event %s has no DTSTART", record.UID)
	}
	var err error
	if record.Start, record.Zone, err = parseTime(start, start.Value); err != nil {
		return nil, err
	}
	record.AllDay, record.End = len(start.Value) == 8, record.Start
	if end := props.Get("DTEND"); end != nil {
		record.End, _, err = parseTime(end, end.Value)
	} else if duration := props.Get("DURATION"); duration != nil {
		var length time.Duration
		length, err = duration.Duration()
		record.End = record.Start.Add(length)
	}
	if record.AllDay {
		record.End = record.Start.Add(max(record.End.Sub(record.Start), 24*time.Hour) - time.Second)
	}
	if replaced := props.Get("RECURRENCE-ID"); replaced != nil && err == nil {
		record.Replaces, _, err = parseTime(replaced, replaced.Value)
	}
	for _, prop := range props.Values("EXDATE") {
		for value := range strings.SplitSeq(prop.Value, ",") {
			excluded, _, err := parseTime(&prop, value)
			if err != nil {
				return nil, err
			}
			record.Excluded = append(record.Excluded, excluded)
		}
	}
	for _, attendee := range props.Values("ATTENDEE") {
		record.Attendees = append(record.Attendees, attendee.Value)
	}
	return record, err
}

// Generate invents calendars.
func Generate(g mac.Generator) error {
	for _, name := range []string{"Home", "Work"} {
		var ics strings.Builder
		ics.WriteString("BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//Kairos//sim//EN\n")
		count := g.Count(20, 2500)
		for i := range count {
			start := g.Today.AddDate(0, 0, (i-count/2)*2/3).Add(time.Duration(g.IntN(9)-3) * time.Hour)
			fmt.Fprintf(&ics, "BEGIN:VEVENT\nUID:%s-%d\nSUMMARY:%s with %s\nDTSTART:%s\nDURATION:PT1H\nEND:VEVENT\n", name, i,
				g.Pick("Lunch", "Review", "Call", "Café"), mac.People[g.IntN(len(mac.People))].First, start.Format("20060102T150405Z"))
		}
		if err := g.Write("calendars/iCloud/"+name+".ics", ics.String()+"END:VCALENDAR\n"); err != nil {
			return err
		}
	}
	return nil
}
