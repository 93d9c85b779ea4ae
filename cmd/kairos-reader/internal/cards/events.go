// Package cards reads iCalendar and vCard files.
package cards

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emersion/go-ical"

	"kairos/shared/api/result"
	"kairos/shared/reader"
)

// mostAsFields bounds the events or cards that are given as fields. The text has them all.
const mostAsFields = 20

// Invitation shows the events of an invitation, or nothing if it cannot be read.
func Invitation(source string) string {
	reading, _ := Calendar(source)
	return reading.Text
}

func decode(source string) (calendars []*ical.Calendar, err error) {
	// The library panics at some broken lines, which must not cost a message its text.
	defer func() {
		if recover() != nil {
			err = errors.New("a broken line")
		}
	}()
	decoder := ical.NewDecoder(strings.NewReader(strings.TrimSpace(source) + "\n"))
	for {
		calendar, err := decoder.Decode()
		if errors.Is(err, io.EOF) && calendars != nil {
			return calendars, nil
		}
		if err != nil {
			return nil, err
		}
		calendars = append(calendars, calendar)
	}
}

// Calendar reads an .ics file.
func Calendar(source string) (reading reader.Reading, err error) {
	// Mail programs and web servers put lines around it.
	const ending = "END:VCALENDAR"
	if first, last := strings.Index(source, "BEGIN:VCALENDAR"), strings.LastIndex(source, ending); first >= 0 && last > first {
		source = source[first : last+len(ending)]
	}
	calendars, err := decode(source)
	if err != nil {
		calendars, err = decode(mended(source))
	}
	if err != nil {
		return reading, reader.Damaged("a calendar")
	}
	var texts []string
	for _, calendar := range calendars {
		z := zonesOf(calendar)
		for _, item := range calendar.Children {
			if item.Name == ical.CompTimezone {
				continue
			}
			fields := z.fields(item)
			label := heading(calendar, item)
			texts = append(texts, "["+label+"]\n"+z.describe(item, fields))
			isToCreate := item.Name == ical.CompEvent && (label == "Event" || label == "Invitation")
			if isToCreate && fields.Start != "" {
				reading.Events = append(reading.Events, fields)
			}
			if item.Props.Get(ical.PropExceptionDates) != nil || item.Props.Get(ical.PropRecurrenceDates) != nil || item.Props.Get(ical.PropRecurrenceID) != nil {
				addNote(&reading, "A series has exceptions, which only the text shows.")
			}
			if start, _ := z.startOf(item); start.converted != "" && fields.TimeZone == "UTC" && fields.Repeat != "" {
				addNote(&reading, "A series is in a zone that only the file describes. In UTC its days and summer times can be off, so create it in the organizer's zone.")
			}
		}
	}
	if len(reading.Events) > mostAsFields {
		reading.Notes = append(reading.Notes, fmt.Sprintf("events has the first %d of %d; the text has all.", mostAsFields, len(reading.Events)))
		reading.Events = reading.Events[:mostAsFields]
	}
	reading.Text = reader.Tidy(strings.Join(texts, "\n"))
	return reading, nil
}

func addNote(reading *reader.Reading, note string) {
	if !slices.Contains(reading.Notes, note) {
		reading.Notes = append(reading.Notes, note)
	}
}

var escapes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";", `\:`, ":", `\"`, `"`)
})

// text does without the library, which cuts at a bare comma and refuses a needless escape.
func text(component *ical.Component, name string) string {
	prop := component.Props.Get(name)
	if prop == nil {
		return ""
	}
	return strings.TrimSpace(escapes().Replace(prop.Value))
}

// parameterOf keeps the commas of a name that its sender did not put in quotation marks.
func parameterOf(prop *ical.Prop, name string) string {
	return strings.Join(prop.Params.Values(name), ",")
}

func heading(calendar *ical.Calendar, item *ical.Component) string {
	method := strings.ToUpper(text(calendar.Component, ical.PropMethod))
	switch {
	case item.Name == ical.CompToDo:
		return "Task"
	case method == "CANCEL" || strings.EqualFold(text(item, ical.PropStatus), "CANCELLED"):
		return "Cancelled event"
	case method == "REQUEST":
		return "Invitation"
	case method == "REPLY":
		return "Answer to an invitation"
	case method == "COUNTER":
		return "Proposal of another time"
	}
	return "Event"
}

func (z zones) fields(event *ical.Component) result.AttachedEvent {
	fields := result.AttachedEvent{
		Title: cmp.Or(strings.Join(strings.Fields(text(event, ical.PropSummary)), " "), "Untitled"), Location: text(event, ical.PropLocation), Notes: notesOf(event),
		URL: linkOf(event), Repeat: ruleOf(event), Alerts: alerts(event),
	}
	start, found := z.startOf(event)
	if !found {
		return fields
	}
	if isMarkedAllDay(event) {
		start = start.asDay(text(event, ical.PropDateTimeStart))
	}
	fields.Start = start.String()
	// calendar_create refuses an unknown zone, which is better than a wrong time.
	fields.TimeZone = cmp.Or(start.zone, start.unknownZone)
	end, found := z.momentOf(event, ical.PropDateTimeEnd)
	if length := event.Props.Get(ical.PropDuration); !found && length != nil {
		span, err := length.Duration()
		end.at = start.at.Add(span)
		found = err == nil
	}
	if start.allDay && found {
		end = end.asDay(text(event, ical.PropDateTimeEnd))
	}
	if !found || end.at.Before(start.at) {
		return fields
	}
	last := moment{at: end.at.In(start.at.Location()), allDay: start.allDay}
	if start.allDay && last.at.After(start.at) {
		last.at = last.at.AddDate(0, 0, -1) // the file names the day after
	}
	fields.End = last.String()
	return fields
}

func alerts(event *ical.Component) (before []string) {
	for _, alarm := range event.Children {
		trigger := alarm.Props.Get(ical.PropTrigger)
		if trigger == nil || trigger.Params.Get(ical.ParamRelated) == "END" {
			continue
		}
		if span, err := trigger.Duration(); err == nil && span <= 0 {
			before = append(before, fmt.Sprintf("%dm", -span/time.Minute))
		}
	}
	return before
}

func (z zones) describe(event *ical.Component, fields result.AttachedEvent) string {
	when := cmp.Or(fields.Start, text(event, ical.PropDateTimeStart))
	if fields.End != "" && fields.End != fields.Start {
		when += " to " + fields.End
	}
	if fields.TimeZone != "" {
		when += " (" + fields.TimeZone + ")"
	}
	return labelled(
		line{"Title", fields.Title},
		line{"When", when},
		line{"Due", z.times(event, ical.PropDue)},
		line{"In place of", z.times(event, ical.PropRecurrenceID)},
		line{"Repeats", fields.Repeat},
		line{"Also on", z.times(event, ical.PropRecurrenceDates)},
		line{"Except", z.times(event, ical.PropExceptionDates)},
		line{"Where", fields.Location},
		line{"Organizer", people(event, ical.PropOrganizer)},
		line{"Attendees", people(event, ical.PropAttendee)},
		line{"Link", fields.URL},
		line{"Comment", text(event, ical.PropComment)},
		line{"Notes", fields.Notes},
	)
}

func (z zones) times(event *ical.Component, name string) string {
	var all []string
	for _, prop := range event.Props.Values(name) {
		for value := range strings.SplitSeq(prop.Value, ",") {
			if at, found := z.moment(value, parameterOf(&prop, ical.ParamTimezoneID)); found {
				value = strings.TrimSpace(at.String() + " " + at.zone + at.unknownZone)
			}
			all = append(all, value)
		}
	}
	return strings.Join(all, ", ")
}

func people(event *ical.Component, role string) string {
	var all []string
	for _, prop := range event.Props.Values(role) {
		person := strings.TrimPrefix(strings.TrimPrefix(prop.Value, "mailto:"), "MAILTO:")
		if name := parameterOf(&prop, ical.ParamCommonName); name != "" && name != person {
			person = name + " <" + person + ">"
		}
		if answer := strings.ToLower(prop.Params.Get(ical.ParamParticipationStatus)); answer != "" && answer != "needs-action" {
			person += " (" + answer + ")"
		}
		all = append(all, person)
	}
	return strings.Join(all, ", ")
}

type line struct{ label, value string }

func labelled(lines ...line) string {
	var out strings.Builder
	for _, l := range lines {
		if l.value != "" {
			out.WriteString(l.label + ": " + l.value + "\n")
		}
	}
	return out.String()
}
