package eventkit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/teambition/rrule-go"

	"kairos/cmd/kairos-sim/internal/jxa"
)

// icsReader turns components into records, and keeps the first error.
type icsReader struct {
	db  *Database
	in  *calendarRecord
	err error
}

func (r *icsReader) check(err error) { r.err = cmp.Or(r.err, err) }

func children(parent *ical.Component, name string) []*ical.Component {
	return where(parent.Children, func(c *ical.Component) bool { return c.Name == name })
}

var unescape = strings.NewReplacer(`\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";", `\\`, `\`)

func text(c *ical.Component, name string) string {
	if prop := c.Props.Get(name); prop != nil {
		return unescape.Replace(prop.Value)
	}
	return ""
}

// timeOf gives a floating time as UTC, with no zone.
func (r *icsReader) timeOf(prop *ical.Prop, value string) (t time.Time, zone string) {
	t, err := time.Parse("20060102T150405"[:min(15, len(value))], strings.TrimSuffix(value, "Z"))
	r.check(err)
	zone = prop.Params.Get("TZID")
	if strings.HasSuffix(value, "Z") {
		zone = "GMT"
	}
	if zone == "" || len(value) == 8 {
		return t, ""
	}
	location := zoneOfFile(zone)
	if location == nil {
		r.check(fmt.Errorf("unknown zone %s", zone))
		return t, ""
	}
	return inZone(t, location), location.String()
}

func (r *icsReader) instant(c *ical.Component, name string) (t time.Time) {
	if prop := c.Props.Get(name); prop != nil {
		t, _ = r.timeOf(prop, prop.Value)
	}
	return t
}

func (r *icsReader) item(c *ical.Component, zone *time.Location) itemRecord {
	now := r.db.mac.Now().UTC()
	rules := where(c.Props.Values("RRULE"), func(prop ical.Prop) bool { return strings.TrimSpace(prop.Value) != "" })
	return itemRecord{
		UID: cmp.Or(text(c, "UID"), r.db.newID()), CalendarID: r.in.ID, Title: text(c, "SUMMARY"), Notes: text(c, "DESCRIPTION"), URL: text(c, "URL"),
		Created: cmp.Or(r.instant(c, "CREATED"), now), Modified: cmp.Or(r.instant(c, "LAST-MODIFIED"), now),
		Alarms: each(children(c, ical.CompAlarm), r.alarm), Attendees: each(c.Props.Values("ATTENDEE"), r.person),
		Rules: each(rules, func(prop ical.Prop) ruleData { return r.rule(prop.Value, zone) }),
	}
}

func (r *icsReader) event(c *ical.Component) *eventRecord {
	record := &eventRecord{Place: r.place(c, text(c, "LOCATION"))}
	start := c.Props.Get("DTSTART")
	if start == nil {
		r.check(fmt.Errorf("event %s has no DTSTART", text(c, "UID")))
		return record
	}
	record.Start, record.Zone = r.timeOf(start, start.Value)
	record.itemRecord = r.item(c, record.Start.Location())
	record.AllDay = len(start.Value) == 8
	record.End = cmp.Or(r.instant(c, "DTEND"), record.Start).In(record.Start.Location())
	if duration := c.Props.Get("DURATION"); duration != nil && c.Props.Get("DTEND") == nil {
		length, err := duration.Duration()
		r.check(err)
		record.End = record.Start.Add(length)
	}
	if record.AllDay {
		record.End = record.Start.Add(max(record.End.Sub(record.Start), day) - time.Second)
	}
	record.Replaces = r.instant(c, "RECURRENCE-ID")
	for _, prop := range c.Props.Values("EXDATE") {
		for value := range strings.SplitSeq(prop.Value, ",") {
			excluded, _ := r.timeOf(&prop, value)
			record.Excluded = append(record.Excluded, excluded)
		}
	}
	if organizer := c.Props.Get("ORGANIZER"); organizer != nil {
		record.Organizer = new(r.person(*organizer))
	}
	record.Status = slices.Index([]string{"CONFIRMED", "TENTATIVE", "CANCELLED"}, text(c, "STATUS")) + 1
	if text(c, "TRANSP") == "TRANSPARENT" {
		record.Availability = 1
	}
	return record
}

// events puts the dates of RDATE first, so that a RECURRENCE-ID for one of them replaces it.
func (r *icsReader) events(components []*ical.Component) []*eventRecord {
	var added, own []*eventRecord
	for _, c := range components {
		record := r.event(c)
		added = append(added, r.addedDates(c, record)...)
		own = append(own, record)
	}
	return append(added, own...)
}

// addedDates makes each date of RDATE an occurrence of its own, since EventKit's rules cannot hold it.
func (r *icsReader) addedDates(c *ical.Component, series *eventRecord) (added []*eventRecord) {
	for _, prop := range c.Props.Values("RDATE") {
		for value := range strings.SplitSeq(prop.Value, ",") {
			value, periodEnd, _ := strings.Cut(value, "/")
			start, _ := r.timeOf(&prop, value)
			start = start.In(series.Start.Location())
			if slices.ContainsFunc(slices.Concat(series.Excluded, series.scheduled(start, start)), start.Equal) {
				continue
			}
			one := *series
			one.Start = start
			one.End = start.Add(series.End.Sub(series.Start))
			one.Replaces = start
			one.Excluded = nil
			if length, err := (&ical.Prop{Name: ical.PropDuration, Value: periodEnd}).Duration(); err == nil {
				one.End = start.Add(length)
			} else if periodEnd != "" {
				one.End, _ = r.timeOf(&prop, periodEnd)
			}
			added = append(added, &one)
		}
	}
	if added != nil && series.Rules == nil {
		series.Rules = []ruleData{{Frequency: yearly, Interval: 1, Count: 1}}
	}
	return added
}

func (r *icsReader) reminder(c *ical.Component) *reminderRecord {
	record := &reminderRecord{Due: r.date(c, "DUE"), Start: r.date(c, "DTSTART"), CompletedAt: r.instant(c, "COMPLETED").UTC()}
	record.itemRecord = r.item(c, r.db.moment(record.Due).Location())
	record.Completed = text(c, "STATUS") == "COMPLETED" || !record.CompletedAt.IsZero()
	record.extrasRecord = extrasRecord{Flagged: text(c, "X-FLAGGED") == "1", ParentUID: text(c, "RELATED-TO")}
	if tags := text(c, "CATEGORIES"); tags != "" {
		record.Tags = slices.Sorted(strings.SplitSeq(tags, ","))
	}
	record.Priority, _ = strconv.Atoi(text(c, "PRIORITY"))
	if record.Start != nil {
		record.Start.HasTime = true
	}
	if record.Due != nil {
		record.Start = r.db.expressedIn(record.Start, record.Due.Zone)
	}
	if record.Rules != nil && record.Due == nil {
		r.check(fmt.Errorf("reminder %s repeats but has no DUE", record.UID))
	}
	return record
}

func (r *icsReader) date(c *ical.Component, name string) *dateData {
	prop := c.Props.Get(name)
	if prop == nil {
		return nil
	}
	t, zone := r.timeOf(prop, prop.Value)
	week, _ := strconv.Atoi(prop.Params.Get("X-WEEK"))
	return &dateData{Wall: wall(t), HasTime: len(prop.Value) > 8, Zone: zone, Week: week}
}

func (r *icsReader) person(prop ical.Prop) person {
	me := r.db.settings[events].Me
	if me == nil {
		me = []string{"me@example.com"}
	}
	return person{
		Name: prop.Params.Get("CN"), URL: prop.Value, IsMe: slices.Contains(me, strings.TrimPrefix(strings.ToLower(prop.Value), "mailto:")),
		Status: slices.Index([]string{"NEEDS-ACTION", "ACCEPTED", "DECLINED", "TENTATIVE", "DELEGATED"}, cmp.Or(prop.Params.Get("PARTSTAT"), "NEEDS-ACTION")) + 1,
	}
}

func (r *icsReader) place(c *ical.Component, title string) placeData {
	place := placeData{Title: title}
	geo := strings.Replace(text(c, "GEO"), ";", ",", 1)
	if prop := c.Props.Get("X-APPLE-STRUCTURED-LOCATION"); prop != nil {
		place.Title = cmp.Or(title, prop.Params.Get("X-TITLE"))
		geo = strings.TrimPrefix(prop.Value, "geo:")
		place.Radius, _ = strconv.ParseFloat(prop.Params.Get("X-APPLE-RADIUS"), 64)
	}
	var pin jxa.Location
	if _, err := fmt.Sscanf(geo, "%f,%f", &pin.Latitude, &pin.Longitude); err == nil {
		place.Pin = &pin
	}
	return place
}

func (r *icsReader) alarm(c *ical.Component) alarmData {
	data := alarmData{Place: r.place(c, ""), Proximity: slices.Index([]string{"ARRIVE", "DEPART"}, text(c, "X-APPLE-PROXIMITY")) + 1}
	switch text(c, "ACTION") {
	case "EMAIL":
		data.Email = strings.TrimPrefix(text(c, "ATTENDEE"), "mailto:")
	case "AUDIO":
		data.Sound = text(c, "ATTACH")
	case "PROCEDURE":
		data.OpensURL = true
	}
	switch trigger := c.Props.Get("TRIGGER"); {
	case trigger == nil || data.Proximity != 0:
	case strings.HasSuffix(trigger.Value, "Z"):
		data.At = r.instant(c, "TRIGGER").UTC()
	default:
		offset, err := trigger.Duration()
		r.check(err)
		data.Offset = offset.Seconds()
	}
	return data
}

func (r *icsReader) rule(value string, zone *time.Location) ruleData {
	options, err := rrule.StrToROptionInLocation(value, zone)
	if err != nil || options.Freq > rrule.DAILY {
		r.check(fmt.Errorf("EventKit has no rule %s", value))
		return ruleData{Interval: 1}
	}
	number := func(day rrule.Weekday) int { return (day.Day()+1)%7 + 1 }
	data := ruleData{
		Frequency: int(rrule.DAILY - options.Freq), Interval: max(1, options.Interval), Count: options.Count,
		MonthDays: options.Bymonthday, Months: options.Bymonth, Weeks: options.Byweekno, YearDays: options.Byyearday, Positions: options.Bysetpos,
		Weekdays: each(options.Byweekday, func(day rrule.Weekday) [2]int { return [2]int{number(day), day.N()} }),
	}
	if data.Frequency == weekly && data.Interval > 1 {
		data.WeekStart = number(options.Wkst)
	}
	if !options.Until.IsZero() {
		data.Until = wall(options.Until.In(zone))
	}
	return data
}
