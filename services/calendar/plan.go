package calendar

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
)

// The spans. A single event is changed as a whole, with spanAll.
const (
	spanThis   = "this"
	spanFuture = "future"
	spanAll    = "all"
)

// eventChange creates, changes or deletes an event, an occurrence, the later part of a series or all of it.
type eventChange struct {
	Span string `json:"span"`
	// Before is nil for a creation. With spanFuture it is the whole series.
	Before *eventState `json:"before,omitempty"`
	// Want is nil for a deletion. With spanFuture it is the later part.
	Want *eventState `json:"want,omitempty"`
	// Day is the scheduled day of the occurrence that was named, and NamedOccurrence that occurrence before the change.
	Day             eventkit.LocalTime `json:"day,omitempty"`
	NamedOccurrence *result.Event      `json:"was,omitempty"`
	// Anchor is the occurrence that the script writes through, which must still have the fields Expect.
	Anchor target  `json:"anchor,omitzero"`
	Expect *fields `json:"expect,omitempty"`
	// LaterPart is set when a split is being undone: it is deleted once Want covers its dates again.
	LaterPart *seriesQuery `json:"rejoins,omitempty"`
	// FormerID is the id that the event had, when its deletion is being undone.
	FormerID string `json:"revives,omitempty"`
	// Lookalikes are the ids of events like Want that were there before. They keep settle from taking
	// one of those for the result, when that may have a new id.
	Lookalikes []string `json:"twins,omitempty"`
	// AsksAlerts and AsksAvailability say that the call named these, so a default that the Mac puts in their place is a failure.
	AsksAlerts       bool `json:"asks_alerts,omitempty"`
	AsksAvailability bool `json:"asks_availability,omitempty"`

	// Calendar is the calendar of Want, and Zone the call's time_zone.
	Calendar   eventkit.Calendar `json:"in,omitzero"`
	Zone       string            `json:"zone,omitempty"`
	Neighbours result.Neighbours `json:"neighbours,omitzero"`
}

// presentFields gives the present fields of what the span covers.
func (c eventChange) presentFields(mac *time.Location) fields {
	if c.Span != spanFuture {
		return c.Before.fields
	}
	later := c.Before.onDay(c.Day, mac)
	later.Rules = c.Before.Rules.From(c.Before.When.localStart(mac), later.When.localStart(mac))
	return later
}

// keepsDates reports a change that touches neither dates nor rules, and so deletes no occurrence.
func (c eventChange) keepsDates(mac *time.Location) bool {
	return c.Before != nil && c.Want != nil && c.presentFields(mac).sameDates(c.Want.fields, mac)
}

func (c eventChange) deletesLaterPart() bool { return c.Span == spanFuture && c.Want == nil }

// mayGetNewID holds for a new event, a series that is saved, and a move to another calendar.
func (c eventChange) mayGetNewID() bool {
	switch {
	case c.Want == nil:
		return false
	case c.Before == nil:
		return true
	case c.Span == spanThis:
		return false
	}
	return len(c.Before.Rules) > 0 || c.Want.CalendarID != c.Before.CalendarID
}

func (c eventChange) kind() (action string, right access.Action) {
	switch {
	case c.Before == nil:
		return "create", access.Create
	case c.Want == nil:
		return "delete", access.Delete
	}
	return "update", access.Edit
}

var previewFields = []string{"title", "calendar", "start", "end", "time_zone", "location", "geo", "notes", "url", "availability", "alerts", "repeat", "repeat_text"}

// plan applies the guards to a change and describes it. Every write comes through here.
func (s service) plan(ctx context.Context, v visibleData, c eventChange) (change.Intent, error) {
	action, right := c.kind()
	intent := change.Intent{Outline: change.Outline{Action: action}, State: rawjson.Hash(c.Before)}
	var from fields
	var shownBefore, shownAfter *result.Event
	var err error
	if c.Before != nil {
		from = c.presentFields(v.mac)
		if c.Calendar, err = v.Writable(from.CalendarID); err != nil {
			return intent, err
		}
		shownBefore = new(c.previewOf(v.callZones, from, v.mac))
		intent.Needs = append(intent.Needs, access.Need{Action: right, Collection: c.Calendar.Collection()})
	}
	if c.Want == nil {
		intent.Removes = 1
	} else {
		if c.Calendar, err = v.Writable(c.Want.CalendarID); err != nil {
			return intent, err
		}
		shownAfter = new(c.previewOf(v.callZones, c.Want.fields, v.now.Location()))
		if c.Before == nil || c.Want.CalendarID != from.CalendarID {
			intent.Needs = append(intent.Needs, access.Need{Action: right, Collection: c.Calendar.Collection()})
		}
	}
	if c.Before != nil {
		if err := c.guard(v.series); err != nil {
			return intent, err
		}
		c.describeExisting(&intent, v, from)
	}
	conflicts := slices.Clone(c.Neighbours.Conflicts)
	for i := range conflicts {
		c.nameZone(&conflicts[i], v.callZones, v.now.Location())
	}
	warnOfConflicts(&intent, conflicts)
	intent.Summary = c.summary(cmp.Or(shownBefore, shownAfter))
	intent.Changes = eventkit.Changes(shownBefore, shownAfter, previewFields...)
	if c.Before == nil {
		intent.Changes = append(intent.Changes, c.exceptionsPreview(v.callZones, *shownAfter)...)
	}
	c.Lookalikes, err = s.findLookalikes(ctx, v, c)
	return s.writeEvent().Plan(intent, c), err
}

// previewOf shows one side of the change on the clocks of a zone: the Mac's before, and the call's after.
func (c eventChange) previewOf(zones callZones, f fields, zone *time.Location) result.Event {
	shown := callZones{zones.mac, zones.now.In(zone)}.resultIn(event{fields: f}, c.Calendar)
	c.nameZone(&shown, zones, zone)
	return shown
}

// exceptionsPreview shows the occurrences that differ from their series, for one that an undo brings back.
func (c eventChange) exceptionsPreview(zones callZones, series result.Event) (shown []change.Field) {
	for _, day := range c.Want.Exceptions.days() {
		occurrence := "occurrence of " + day.UTC().Format(time.DateOnly)
		own := c.Want.Exceptions[day]
		if own == nil {
			shown = append(shown, change.Field{Field: occurrence, To: "stays deleted"})
			continue
		}
		for _, field := range eventkit.Changes(series, c.previewOf(zones, *own, zones.now.Location()), previewFields...) {
			if field.To != "" {
				shown = append(shown, change.Field{Field: occurrence + ", " + field.Field, To: field.To})
			}
		}
	}
	return shown
}

// nameZone labels an event's times, if more than one zone is in play.
func (c eventChange) nameZone(shown *result.Event, zones callZones, zone *time.Location) {
	isForeign := func(name string) bool { return name != "" && name != zones.mac.String() }
	crossesZones := isForeign(zones.now.Location().String()) || (c.Before != nil && isForeign(c.Before.When.Zone))
	if crossesZones && !shown.AllDay {
		shown.Start += " " + zone.String()
		shown.End += " " + zone.String()
	}
}

// describeExisting adds to the intent what concerns the event that is changed or deleted, which has the fields from.
func (c eventChange) describeExisting(intent *change.Intent, v visibleData, from fields) {
	intent.Items = []string{c.Anchor.ID}
	intent.Warnings = c.warnings(v.series)
	if c.Span == spanThis {
		intent.Occurrence = c.Day.UTC().Format(time.DateOnly)
	}
	if c.Span == spanFuture && v.series.earliest().Detached {
		intent.NoUndo = "The series' first occurrence was changed on its own, so its rule cannot be written back."
	}
	if c.Want == nil {
		return
	}
	if from.same(c.Want.fields, v.mac) && c.LaterPart == nil {
		intent.Unchanged = rawjson.Of(result.EventWrite{Clock: v.clock(), Updated: c.NamedOccurrence})
	}
	// A shorter rule deletes occurrences, so it needs the right to delete.
	if from.Rules.Shortens(from.When.localStart(v.mac), c.Want.Rules, c.Want.When.localStart(v.mac)) {
		intent.Removes = 1
		intent.Needs = append(intent.Needs, access.Need{Action: access.Delete, Collection: intent.Needs[0].Collection})
	}
}

// findLookalikes lists the events that exist already and could be mistaken for the change's result.
func (s service) findLookalikes(ctx context.Context, v visibleData, c eventChange) (ids []string, err error) {
	if !c.mayGetNewID() {
		return nil, nil
	}
	// Only calendar_create has read the events around the wanted time already.
	nearby := v.events
	if c.Before != nil || c.FormerID != "" {
		nearby, err = s.eventsNear(ctx, v.callZones, c.Want.When)
	}
	for _, e := range nearby {
		if c.resembles(e) {
			ids = append(ids, e.ID)
		}
	}
	return ids, err
}

var errClocksSkip = fault.New(fault.Unsupported, "The clocks skip the series' time on that day, so the other occurrences would take over a wrong one.").
	WithFix("Use the id of the next occurrence, and span this for that one.")

func (c eventChange) guard(snapshot *seriesSnapshot) error {
	if slices.ContainsFunc(snapshot.described(), func(e *event) bool { return e.othersInvolved() }) {
		return fault.New(fault.NotAllowed, "This event has attendees, and a change could notify them.").
			WithFix("What works instead: reminders_create for that time, mail_create_draft to the organizer or the attendees, or kairos_open, to change it in Calendar.")
	}
	for _, e := range snapshot.described() {
		if err := e.Unreadable.Refusal(); err != nil {
			return err
		}
	}
	switchesAllDay := c.Want != nil && c.Want.When.AllDay != c.Before.When.AllDay
	if switchesAllDay && slices.ContainsFunc(c.Want.Alarms, func(a eventkit.Alarm) bool { return a.OpensURL && a.IsRelative() }) {
		return fault.New(fault.Unsupported, "Switching between timed and all-day would lose an alert that opens a file.").WithFix("Make the change in Calendar. kairos_open shows it there.")
	}
	anchor := *snapshot.earliest()
	if c.Span == spanFuture {
		if snapshot.clocksSkipOn(c.Day) {
			return errClocksSkip
		}
		if snapshot.hasUnknownScheduledDate() {
			return fault.New(fault.Unsupported, "macOS does not tell which date a moved occurrence of this series had, so it could end up in either part.").
				WithFix("Use span this or all, or split the series in Calendar. kairos_open shows it there.")
		}
		anchor = snapshot.byDay()[c.Day]
	}
	if c.Span != spanThis && c.Want != nil && anchor.Detached {
		return fault.New(fault.Unsupported, "The change would begin at an occurrence that was changed on its own, and what EventKit does then is unknown.").
			WithFix("Use span future from the next occurrence, and span this for that one.")
	}
	return nil
}

func (c eventChange) summary(e *result.Event) string {
	verb := "Change"
	if c.Before == nil {
		verb = "Create"
	} else if c.Want == nil {
		verb = "Delete"
	}
	title := safetext.Quote(e.Title)
	in := safetext.Line(e.Calendar, 80)
	switch {
	case c.Span == spanThis:
		return fmt.Sprintf("%s only the occurrence of %s on %s in %s", verb, title, e.Start, in)
	case c.Span == spanFuture:
		return fmt.Sprintf("%s the series %s from %s on in %s; earlier occurrences stay", verb, title, e.Start, in)
	case c.LaterPart != nil:
		return fmt.Sprintf("Continue the series %s in %s as it was, in place of its changed later part", title, in)
	case e.Recurring:
		return fmt.Sprintf("%s the whole series %s (%s), beginning %s, in %s", verb, title, e.Words, e.Start, in)
	}
	return fmt.Sprintf("%s the event %s on %s in %s", verb, title, e.Start, in)
}

// warnings say what an undo of the change could not bring back.
func (c eventChange) warnings(snapshot *seriesSnapshot) []string {
	var stays fields
	if c.Want != nil {
		stays = c.Want.fields
	}
	_, warnings := c.Before.restorable(stays, snapshot.mac)
	add := func(applies bool, warning string) {
		if applies {
			warnings = append(warnings, warning)
		}
	}
	add(c.Want == nil && c.Span == spanThis, "Undo brings this occurrence back as a separate event, outside its series.")
	add(c.Want == nil && c.Span != spanFuture, "Undo cannot bring back what EventKit hides from Kairos: attachments, travel time and conference links.")
	add(c.Want != nil && c.Span == spanThis && !snapshot.byDay()[c.Day].Detached, "Undo restores this occurrence's fields, but Calendar goes on treating it as changed on its own.")
	add(c.Want != nil && c.Span == spanThis && c.Anchor.Occurrence == snapshot.occurrences()[0].Occurrence,
		"It is the series' first occurrence. With some accounts, Kairos can then neither change the whole series nor undo earlier changes to it.")
	add(c.Want != nil && c.Span == spanFuture, "The series is split in two, and the later part gets new ids.")
	add(c.Want != nil && c.Want.CalendarID != c.Before.CalendarID, "A move to another account can lose attachments and travel time, which undo cannot bring back.")
	add(c.Want != nil && stays.When.AllDay && !c.Before.When.AllDay, "It becomes an all-day event, and loses its time. To move it to that day at the same time, add keep_time.")
	// All-day events start out free, which nobody may have chosen.
	becomesTimed := c.Want != nil && c.Before.When.AllDay && !stays.When.AllDay
	add(becomesTimed && wordAt(availabilities, stays.Availability) == "free", `It stays marked free, so it blocks no time. Give "availability": "busy" if it should.`)
	if c.Span == spanThis {
		return warnings
	}
	covered := slices.DeleteFunc(c.Before.Exceptions.days(), func(day eventkit.LocalTime) bool { return c.Span == spanFuture && day < c.Day })
	add(len(covered) > 0, fmt.Sprintf("The series has exceptions: %d deleted or changed alone. Undo rebuilds those of the past and the next three years, without attachments.", len(covered)))
	if c.Want != nil {
		detached := exceptions{}
		for _, e := range snapshot.Detached {
			detached[snapshot.keyOf(e)] = nil
		}
		_, lost := detached.carriedOver(c.presentFields(snapshot.mac), c.Want.fields, snapshot.mac)
		add(lost == 0 && len(snapshot.offRule()) > 0, "The series has dates that its rule does not give. Some accounts drop those when it is saved, and undo may not bring them back.")
		add(lost > 0, fmt.Sprintf("Occurrences that were changed alone and miss the new dates are deleted: %d. Undo may not bring them back.", lost))
	}
	return warnings
}

// restorable gives what an undo can restore of the fields, over present, and a warning for each loss.
func (f fields) restorable(present fields, mac *time.Location) (_ fields, lost []string) {
	f.Item, lost = f.Restorable(present.Item, f.When.localStart(mac))
	if f.Place.LacksCoordinates() && !f.Place.Same(present.Place) {
		f.Place = eventkit.Place{Title: f.Place.Title}
		lost = append(lost, "Undo cannot bring back the map pin, since its coordinates cannot be read.")
	}
	return f, lost
}
