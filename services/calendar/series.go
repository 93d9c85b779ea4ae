package calendar

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"kairos/shared/eventkit"
)

// seriesSnapshot is an event, or a series with all its occurrences, as readSeries in event.js reads it.
// It is nil for one that does not exist.
type seriesSnapshot struct {
	// First is what the id gives: the first occurrence, though perhaps not once that was deleted or changed alone.
	First *event `json:"first"`
	// Sample is the first of the Regular occurrences, which are listed by their starts up to Until.
	Sample   *event  `json:"sample"`
	Regular  []int64 `json:"regular"`
	Detached []event `json:"detached"`
	Until    int64   `json:"until"`

	mac *time.Location
}

// described lists the occurrences that the script read in full. The regular ones are only start times.
func (snapshot *seriesSnapshot) described() []*event {
	all := []*event{snapshot.First, snapshot.Sample}
	for i := range snapshot.Detached {
		all = append(all, &snapshot.Detached[i])
	}
	return slices.DeleteFunc(all, func(e *event) bool { return e == nil })
}

// earliest is the earliest occurrence, through which the whole series is written.
func (snapshot *seriesSnapshot) earliest() *event {
	all := snapshot.described()
	if len(all) == 0 {
		return nil
	}
	return slices.MinFunc(all, func(a, b *event) int { return cmp.Compare(a.Occurrence, b.Occurrence) })
}

func (snapshot *seriesSnapshot) targetOf(e *event) target {
	if e == snapshot.First {
		return target{ID: e.ID}
	}
	return e.target()
}

// pattern is an occurrence that has the series' own fields, if one is left.
func (snapshot *seriesSnapshot) pattern() *event {
	if earliest := snapshot.earliest(); !earliest.Detached || snapshot.Sample == nil {
		return earliest
	}
	return snapshot.Sample
}

// dayOf is the day of an occurrence on the series' clocks. No rule repeats within a day.
func dayOf(occurrence int64, zone *time.Location) eventkit.LocalTime {
	return eventkit.LocalTimeOf(time.Unix(occurrence, 0).In(zone)).Midnight()
}

func (snapshot *seriesSnapshot) zone() *time.Location {
	return snapshot.pattern().When.zone(snapshot.mac)
}

// occurrences lists them all in their scheduled order, or the single event.
func (snapshot *seriesSnapshot) occurrences() []event {
	if snapshot == nil {
		return nil
	}
	if snapshot.earliest().Occurrence == 0 {
		return []event{*snapshot.earliest()}
	}
	all := slices.Clone(snapshot.Detached)
	for _, at := range snapshot.Regular {
		e, start := *snapshot.Sample, at
		if e.When.Zone == "" {
			start = int64(eventkit.LocalTimeOf(time.Unix(at, 0).In(snapshot.mac)))
		}
		if e.When.AllDay {
			start = int64(eventkit.LocalTime(start).Midnight())
		}
		length := e.When.End - e.When.Start
		e.Occurrence = at
		e.When.Start = start
		e.When.End = start + length
		all = append(all, e)
	}
	slices.SortFunc(all, func(a, b event) int { return cmp.Compare(a.Occurrence, b.Occurrence) })
	return all
}

// byDay maps the scheduled days to their occurrences. Where a detached one claims a day that
// another has, its key is some seconds after midnight, so that neither is overlooked.
func (snapshot *seriesSnapshot) byDay() map[eventkit.LocalTime]event {
	days := map[eventkit.LocalTime]event{}
	if snapshot == nil {
		return days
	}
	zone := snapshot.zone()
	all := snapshot.occurrences()
	for _, detached := range []bool{false, true} {
		for _, e := range all {
			if e.Detached != detached {
				continue
			}
			key := dayOf(cmp.Or(e.Occurrence, e.When.localStart(snapshot.mac).In(zone).Unix()), zone)
			for detached && days[key].ID != "" {
				key++
			}
			days[key] = e
		}
	}
	return days
}

// keyOf is an occurrence's key in byDay.
func (snapshot *seriesSnapshot) keyOf(e event) eventkit.LocalTime {
	if e.Detached {
		for key, other := range snapshot.byDay() {
			if other.Detached && other.Occurrence == e.Occurrence {
				return key
			}
		}
	}
	return dayOf(e.Occurrence, snapshot.zone())
}

// offRule are the detached occurrences that stand for none of the rule's dates: added dates, or
// moved ones whose first date macOS does not tell.
func (snapshot *seriesSnapshot) offRule() (offRule []event) {
	if len(snapshot.Detached) == 0 {
		return nil
	}
	scheduled := snapshot.scheduled(snapshot.wholeState().fields)
	for day, e := range snapshot.byDay() {
		if e.Detached && !scheduled[day] {
			offRule = append(offRule, e)
		}
	}
	return offRule
}

// hasUnknownScheduledDate reports a moved occurrence whose scheduled date is unknown.
func (snapshot *seriesSnapshot) hasUnknownScheduledDate() bool {
	return slices.ContainsFunc(snapshot.offRule(), func(e event) bool { return e.isKnownOnlyByStart(snapshot.mac) })
}

// isKnownOnlyByStart reports a changed occurrence for which macOS gives the present start as the scheduled one.
func (e event) isKnownOnlyByStart(mac *time.Location) bool {
	start, _ := e.When.instants(mac)
	return e.Detached && e.Occurrence == start.Unix()
}

// clocksSkipOn reports that the clocks skip the series' time on this day, so that its occurrence begins later.
func (snapshot *seriesSnapshot) clocksSkipOn(day eventkit.LocalTime) bool {
	usual := snapshot.pattern().When.localStart(snapshot.mac)
	scheduled := day + usual - usual.Midnight()
	return !snapshot.pattern().When.AllDay && eventkit.LocalTimeOf(scheduled.In(snapshot.zone())) != scheduled
}

// scheduled lists the days that a series' rules give, up to where the snapshot ends.
func (snapshot *seriesSnapshot) scheduled(series fields) map[eventkit.LocalTime]bool {
	days := map[eventkit.LocalTime]bool{}
	for _, start := range series.Rules.Dates(series.When.localStart(snapshot.mac), eventkit.LocalTime(snapshot.Until)+2*eventkit.Day) {
		days[start.Midnight()] = true
	}
	return days
}

// covers reports that the snapshot surely includes the day. Its last two days may be cut off, depending on the zone.
func (snapshot *seriesSnapshot) covers(day eventkit.LocalTime) bool {
	return day < eventkit.LocalTime(snapshot.Until)-2*eventkit.Day
}

// eventState is a single event, one occurrence or a whole series, as a change finds or leaves it.
type eventState struct {
	// ID is the public id of the occurrence, or else the id of the event or series.
	ID         string `json:"id,omitempty"`
	Modified   int64  `json:"modified,omitempty"`
	fields     `json:"fields"`
	Exceptions exceptions `json:"exceptions,omitempty"`
}

// exceptions holds, by scheduled day, the occurrences that differ from their series. Deleted ones are nil.
type exceptions map[eventkit.LocalTime]*fields

func (x exceptions) days() []eventkit.LocalTime { return slices.Sorted(maps.Keys(x)) }

func (x exceptions) isDeleted(day eventkit.LocalTime) bool {
	own, differs := x[day]
	return differs && own == nil
}

// occurrenceState is one occurrence, without its series' rules.
func (snapshot *seriesSnapshot) occurrenceState(e event) *eventState {
	e.Rules = nil
	return &eventState{ID: e.publicID(snapshot.mac), Modified: e.Modified, fields: e.fields}
}

// wholeState is the event, or the series with its exceptions.
func (snapshot *seriesSnapshot) wholeState() *eventState {
	if snapshot == nil {
		return nil
	}
	earliest := snapshot.earliest()
	pattern := snapshot.pattern()
	whole := &eventState{ID: earliest.ID, Modified: pattern.Modified, fields: pattern.fields, Exceptions: exceptions{}}
	if earliest.Occurrence == 0 {
		return whole
	}
	if pattern != earliest {
		whole.When = pattern.onDay(dayOf(earliest.Occurrence, snapshot.zone()), snapshot.mac).When
	}
	present := snapshot.byDay()
	scheduled := snapshot.scheduled(whole.fields)
	for day := range scheduled {
		_, there := present[day]
		if !there && snapshot.covers(day) {
			whole.Exceptions[day] = nil
		}
	}
	for day, e := range present {
		if !e.Detached {
			continue
		}
		e.Rules = nil
		if !scheduled[day] || !e.same(whole.onDay(day, snapshot.mac), snapshot.mac) {
			whole.Exceptions[day] = &e.fields
		}
	}
	return whole
}

// carriedOver gives the exceptions of the series from, once that has become want. They move by as many
// days as the series, and keep only the fields in which they differed from it. lost counts those
// that then fall on no date of the new rules.
func (x exceptions) carriedOver(from, want fields, mac *time.Location) (kept exceptions, lost int) {
	kept = exceptions{}
	if len(x) == 0 {
		return kept, 0
	}
	first := from.When.localStart(mac).Midnight()
	days := x.days()
	shift := want.When.localStart(mac).Midnight() - first
	scheduled := want.Rules.Dates(want.When.localStart(mac), days[len(days)-1]+shift+eventkit.Day)
	keepsDates := from.sameDates(want, mac)
	survives := func(day eventkit.LocalTime) bool {
		if len(want.Rules) == 0 {
			return false
		}
		return keepsDates || slices.ContainsFunc(scheduled, func(start eventkit.LocalTime) bool { return start.Midnight() == day+shift })
	}
	for _, day := range days {
		switch own := x[day]; {
		case day < first:
		case !survives(day):
			lost++
		case own == nil:
			kept[day+shift] = nil
		default:
			kept[day+shift] = new(want.onDay(day+shift, mac).overridden(*own, own.differences(from.onDay(day, mac), mac)))
		}
	}
	return kept, lost
}

func (f fields) sameDates(other fields, mac *time.Location) bool {
	return f.When.same(other.When) && f.Rules.Same(other.Rules, f.When.localStart(mac))
}

func (f fields) overridden(by fields, names []string) fields {
	for _, name := range names {
		switch name {
		case "title":
			f.Title = by.Title
		case "notes":
			f.Notes = by.Notes
		case "url":
			f.URL = by.URL
		case "alarms":
			f.Alarms = by.Alarms
		case "place":
			f.Place = by.Place
		case "when":
			f.When = by.When
		case "availability":
			if f.Availability >= 0 {
				f.Availability = max(0, by.Availability)
			}
		}
	}
	return f
}
