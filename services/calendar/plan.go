package calendar

import (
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
	Before *state `json:"before,omitempty"`
	// Want is nil for a deletion. With spanFuture it is the later part.
	Want *state `json:"want,omitempty"`
	// Day is the scheduled day of the occurrence that was named, and Was that occurrence.
	Day eventkit.Wall `json:"day,omitempty"`
	Was *result.Event `json:"was,omitempty"`
	// Anchor is the occurrence that the script writes through, which must still have the fields Expect.
	Anchor target  `json:"anchor,omitzero"`
	Expect *fields `json:"expect,omitempty"`
	// Rejoins is the later part of a split series, which goes once Want has its dates again.
	Rejoins *lookQuery `json:"rejoins,omitempty"`
	// Revives is the id that the event had, when its deletion is being undone.
	Revives string `json:"revives,omitempty"`
	// Twins are the events like Want that were there before, where the result gets a new id.
	Twins []string `json:"twins,omitempty"`
	// AsksAlerts and AsksAvailability say that the call named these, so the Mac's own choice will not do.
	AsksAlerts       bool `json:"asks_alerts,omitempty"`
	AsksAvailability bool `json:"asks_availability,omitempty"`

	// In is the calendar of Want, and Zone the call's time_zone.
	In         eventkit.Calendar `json:"in,omitzero"`
	Zone       string            `json:"zone,omitempty"`
	Neighbours result.Neighbours `json:"neighbours,omitzero"`
}

// changed gives the present fields of what the span covers.
func (c eventChange) changed(mac *time.Location) fields {
	if c.Span != spanFuture {
		return c.Before.fields
	}
	later := c.Before.on(c.Day, mac)
	later.Rules = c.Before.Rules.From(c.Before.When.wall(mac), later.When.wall(mac))
	return later
}

// keepsDates reports a change that touches neither dates nor rules, and so deletes no occurrence.
func (c eventChange) keepsDates(mac *time.Location) bool {
	return c.Before != nil && c.Want != nil && c.changed(mac).sameDates(c.Want.fields, mac)
}

func (c eventChange) mayGetNewID() bool {
	return c.Want != nil && (c.Before == nil || c.Span != spanThis && (len(c.Before.Rules) > 0 || c.Want.CalendarID != c.Before.CalendarID))
}

var previewed = []string{"title", "calendar", "start", "end", "time_zone", "location", "geo", "notes", "url", "availability", "alerts", "repeat", "repeat_text"}

// plan applies the guards to a change and describes it. Every write comes through here.
func (s service) plan(ctx context.Context, v view, c eventChange) (change.Plan, error) {
	plan, right := change.Plan{State: rawjson.Hash(c.Before)}, access.Edit
	var sides [2]*fields
	switch {
	case c.Before == nil:
		plan.Action, right, sides[1] = "create", access.Create, &c.Want.fields
	case c.Want == nil:
		plan.Action, right, plan.Removes, sides[0] = "delete", access.Delete, 1, new(c.changed(v.mac))
	default:
		plan.Action, sides = "update", [2]*fields{new(c.changed(v.mac)), &c.Want.fields}
	}
	var shown [2]*result.Event
	for i, side := range sides {
		if side == nil {
			continue
		}
		in, err := v.Writable(side.CalendarID)
		if err != nil {
			return plan, err
		}
		shown[i], c.In = new(v.show(event{fields: *side}, in)), in
		if i == 0 || c.Before == nil || side.CalendarID != sides[0].CalendarID {
			plan.Needs = append(plan.Needs, access.Need{Action: right, Collection: in.Collection()})
		}
	}
	if c.Before != nil {
		if err := c.guard(v.look); err != nil {
			return plan, err
		}
		plan.Items, plan.Warnings = []string{c.Anchor.ID}, c.warnings(v.look)
		if c.Span == spanThis {
			plan.Part = c.Day.UTC().Format(time.DateOnly)
		}
		if c.Span == spanFuture && v.look.head().Detached {
			plan.NoUndo = "The series' first occurrence was changed on its own, so its rule cannot be written back."
		}
	}
	if from, want := sides[0], sides[1]; from != nil && want != nil {
		if from.same(*want, v.mac) && c.Rejoins == nil {
			plan.Unchanged = rawjson.Of(result.EventWrite{Clock: v.clock(), Updated: c.Was})
		}
		if from.Rules.Shortens(from.When.wall(v.mac), want.Rules, want.When.wall(v.mac)) {
			plan.Removes, plan.Needs = 1, append(plan.Needs, access.Need{Action: access.Delete, Collection: plan.Needs[0].Collection})
		}
	}
	plan.Summary, plan.Changes = c.summary(shown), eventkit.Changes(shown[0], shown[1], previewed...)
	var err error
	if c.mayGetNewID() && c.Before != nil || c.Revives != "" {
		v.events, err = s.eventsNear(ctx, v.viewpoint, c.Want.When)
	}
	for _, twin := range v.events {
		if c.mayGetNewID() && c.resembles(twin) {
			c.Twins = append(c.Twins, twin.ID)
		}
	}
	return s.writeEvent().Plan(plan, c), err
}

var errSkipped = fault.New(fault.Unsupported, "The clocks skip the series' time on that day, so the other occurrences would take over a wrong one.").
	WithFix("Use the id of the next occurrence, and span this for that one.")

func (c eventChange) guard(l *look) error {
	if slices.ContainsFunc(l.described(), func(e *event) bool { return e.othersInvolved() }) {
		return fault.New(fault.NotAllowed, "This event has attendees, and a change could notify them.").WithFix("Change it in Calendar.")
	}
	for _, e := range l.described() {
		if err := e.Unread.Refusal(); err != nil {
			return err
		}
	}
	if c.Want != nil && c.Want.When.AllDay != c.Before.When.AllDay && slices.ContainsFunc(c.Want.Alarms, func(a eventkit.Alarm) bool { return a.OpensURL && a.IsRelative() }) {
		return fault.New(fault.Unsupported, "Switching between timed and all-day would lose an alert that opens a file.").WithFix("Make the change in Calendar.")
	}
	anchor := *l.head()
	if c.Span == spanFuture {
		if l.skips(c.Day) {
			return errSkipped
		}
		if l.hasUnplaced() {
			return fault.New(fault.Unsupported, "macOS does not tell which date a moved occurrence of this series had, so it could end up in either part.").
				WithFix("Use span this or all, or split the series in Calendar.")
		}
		anchor = l.byDay()[c.Day]
	}
	if c.Span != spanThis && c.Want != nil && anchor.Detached {
		return fault.New(fault.Unsupported, "The change would begin at an occurrence that was changed on its own, and what EventKit does then is unknown.").
			WithFix("Use span future from the next occurrence, and span this for that one.")
	}
	return nil
}

func (c eventChange) summary(shown [2]*result.Event) string {
	verb, e := "Change", shown[0]
	if c.Before == nil {
		verb, e = "Create", shown[1]
	} else if c.Want == nil {
		verb = "Delete"
	}
	title, in := safetext.Quote(e.Title), safetext.Line(e.Calendar, 80)
	switch {
	case c.Span == spanThis:
		return fmt.Sprintf("%s only the occurrence of %s on %s in %s", verb, title, e.Start, in)
	case c.Span == spanFuture:
		return fmt.Sprintf("%s the series %s from %s on in %s; earlier occurrences stay", verb, title, e.Start, in)
	case c.Rejoins != nil:
		return fmt.Sprintf("Continue the series %s in %s as it was, in place of its changed later part", title, in)
	case e.Recurring:
		return fmt.Sprintf("%s the whole series %s (%s), beginning %s, in %s", verb, title, e.Words, e.Start, in)
	}
	return fmt.Sprintf("%s the event %s on %s in %s", verb, title, e.Start, in)
}

// warnings say what an undo of the change could not bring back.
func (c eventChange) warnings(l *look) []string {
	var stays fields
	if c.Want != nil {
		stays = c.Want.fields
	}
	_, warnings := c.Before.rebuilt(stays, l.mac)
	add := func(applies bool, warning string) {
		if applies {
			warnings = append(warnings, warning)
		}
	}
	add(c.Want == nil && c.Span == spanThis, "Undo brings this occurrence back as a separate event, outside its series.")
	add(c.Want == nil && c.Span != spanFuture, "Undo cannot bring back what EventKit hides from Kairos: attachments, travel time and conference links.")
	add(c.Want != nil && c.Span == spanThis && !l.byDay()[c.Day].Detached, "Undo restores this occurrence's fields, but Calendar goes on treating it as changed on its own.")
	add(c.Want != nil && c.Span == spanThis && c.Anchor.Occurrence == l.occurrences()[0].Occurrence,
		"It is the series' first occurrence. With some accounts, Kairos can then neither change the whole series nor undo earlier changes to it.")
	add(c.Want != nil && c.Span == spanFuture, "The series is split in two, and the later part gets new ids.")
	add(c.Want != nil && c.Want.CalendarID != c.Before.CalendarID, "A move to another account can lose attachments and travel time, which undo cannot bring back.")
	if c.Span == spanThis {
		return warnings
	}
	covered := slices.DeleteFunc(c.Before.Exceptions.days(), func(day eventkit.Wall) bool { return c.Span == spanFuture && day < c.Day })
	add(len(covered) > 0, fmt.Sprintf("The series has exceptions: %d deleted or changed alone. Undo rebuilds those of the past and the next three years, without attachments.", len(covered)))
	if c.Want != nil {
		detached := exceptions{}
		for _, e := range l.Detached {
			detached[l.keyOf(e)] = nil
		}
		_, lost := detached.carried(c.changed(l.mac), c.Want.fields, l.mac)
		add(lost == 0 && len(l.strays()) > 0, "The series has dates that its rule does not give. Some accounts drop those when it is saved, and undo may not bring them back.")
		add(lost > 0, fmt.Sprintf("Occurrences that were changed alone and miss the new dates are deleted: %d. Undo may not bring them back.", lost))
	}
	return warnings
}

// rebuilt gives the fields as far as they can be written over present, and says what is lost.
func (f fields) rebuilt(present fields, mac *time.Location) (_ fields, lost []string) {
	f.Item, lost = f.Rebuilt(present.Item, f.When.wall(mac))
	if f.Place.Unread() && !f.Place.Same(present.Place) {
		f.Place, lost = eventkit.Place{Title: f.Place.Title}, append(lost, "Undo cannot bring back the map pin, since its coordinates cannot be read.")
	}
	return f, lost
}
