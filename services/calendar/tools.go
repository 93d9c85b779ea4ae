package calendar

import (
	"cmp"
	"context"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type createArgs struct {
	Title  string `json:"title" is:"required"`
	Start  string `json:"start" is:"required" help:"Without a time it is all-day"`
	AllDay *bool  `json:"all_day" help:"Optional; start decides"`
	fieldArgs
}

type deleteArgs struct {
	ID   string `json:"id" is:"required"`
	Span string `json:"span" enum:"this,future,all" default:"this"`
}

func (s service) createTool() worker.Tool {
	return worker.Write[result.EventWrite](tool.Def{
		Name: "calendar_create", Title: "Create an event", Effect: tool.Adds, Actions: []access.Action{access.Create},
		Description: "Create an event at once. It lasts an hour, or that day (as free time), unless end is given. Reports conflicts and a possible duplicate. Invites nobody.",
		Example:     `{"title":"Dentist","start":"tomorrow 09:00","alerts":["1h"]}`,
	}, s.planCreate)
}

func (s service) updateTool() worker.Tool {
	return worker.Write[result.EventWrite](tool.Def{
		Name: "calendar_update", Title: "Change an event", Effect: tool.Changes, Actions: []access.Action{access.Edit}, Previews: true, Keyed: true,
		Description: "Change the given fields of an event without attendees. In a series, span picks this occurrence, it and later ones, or all. Previews first.",
		Example:     `{"id":"ID","start":"tomorrow 10:00"}`,
	}, s.planUpdate)
}

func (s service) deleteTool() worker.Tool {
	return worker.Write[result.EventWrite](tool.Def{
		Name: "calendar_delete", Title: "Delete an event", Effect: tool.Removes, Actions: []access.Action{access.Delete}, Previews: true,
		Description: "Delete an event without attendees. In a series, span picks this occurrence, it and later ones, or all. Previews first.",
		Example:     `{"id":"ID","span":"future"}`,
	}, func(ctx context.Context, call worker.Call, args deleteArgs) (change.Intent, error) {
		v, e, err := s.fetchOne(ctx, call, macZones(call.Now), args.ID)
		if err != nil {
			return change.Intent{}, err
		}
		return s.plan(ctx, v, v.changeOf(e, args.Span))
	})
}

func (s service) planCreate(ctx context.Context, call worker.Call, given createArgs) (none change.Intent, err error) {
	args := updateArgs{Title: given.Title, Start: given.Start, fieldArgs: given.fieldArgs}
	zones, err := newCallZones(call.Now, args.TimeZone)
	if err != nil {
		return none, err
	}
	var want fields
	if want.When, err = zones.withTimes(when{}, args); err != nil {
		return none, err
	}
	if given.AllDay != nil && *given.AllDay != want.When.AllDay {
		return none, fault.New(fault.InvalidInput, "all_day and start do not agree.").
			WithFix("For an all-day event, give start and end as its first and last day, without times. For any other, give start with its time.")
	}
	// A day that is only marked leaves its time free.
	if want.When.AllDay {
		want.Availability = slices.Index(availabilities, "free")
	}
	v, err := s.fetch(ctx, call, zones, withMargin(zones.span(want.When)))
	if err != nil {
		return none, err
	}
	if want, err = v.edited(want, args); err != nil {
		return none, err
	}
	if want.Rules, err = v.rules(want, want, args); err != nil {
		return none, err
	}
	neighbours := v.neighbours(want)
	later, err := s.conflictsOfLaterDates(ctx, call, zones, want)
	if err != nil {
		return none, err
	}
	neighbours.Conflicts = append(neighbours.Conflicts, later...)
	return s.plan(ctx, v, eventChange{Span: spanAll, Want: &eventState{fields: want}, Zone: args.TimeZone, Neighbours: neighbours, AsksAvailability: args.Availability != ""})
}

// changeOf gives the deletion of an occurrence or its span. Setting Want turns that into an update.
func (v visibleData) changeOf(e event, span string) eventChange {
	snapshot := v.series
	coversAll := span == spanFuture && e.Occurrence == snapshot.occurrences()[0].Occurrence
	if e.Occurrence == 0 || coversAll {
		span = spanAll
	}
	in, _ := v.WithID(e.CalendarID)
	c := eventChange{Span: span, Before: snapshot.wholeState(), Day: snapshot.keyOf(e), NamedOccurrence: new(v.resultInSeries(e, snapshot, in))}
	c.Anchor = e.target()
	c.Expect = &e.fields
	switch span {
	case spanThis:
		c.Before = snapshot.occurrenceState(e)
	case spanAll:
		c.Anchor = snapshot.targetOf(snapshot.earliest())
		c.Expect = &snapshot.earliest().fields
	}
	return c
}

func (s service) planUpdate(ctx context.Context, call worker.Call, args updateArgs) (none change.Intent, err error) {
	zones, err := newCallZones(call.Now, args.TimeZone)
	if err = cmp.Or(err, eventkit.CheckClear(args, args.Clear)); err != nil {
		return none, err
	}
	v, e, err := s.fetchOne(ctx, call, zones, args.ID)
	if err != nil {
		return none, err
	}
	c := v.changeOf(e, args.Span)
	c.Zone = args.TimeZone
	c.AsksAlerts = args.Alerts != nil
	c.AsksAvailability = args.Availability != ""
	from := c.presentFields(zones.mac)
	want, err := v.edited(from, args)
	if err != nil {
		return none, err
	}
	// The times that were given are this occurrence's. A series moves by as much on its own clocks.
	own := from.When
	if c.Span != spanThis && e.Occurrence != 0 {
		own = from.onDay(c.Day.Midnight(), zones.mac).When
	}
	if want.When, err = zones.withTimes(own, args); err != nil {
		return none, err
	}
	if want.When != own {
		if c.Neighbours.Conflicts, err = s.conflictsOfMove(ctx, call, zones, e, c.Span, want); err != nil {
			return none, err
		}
	}
	switch {
	case want.When == own:
		want.When = from.When
	case c.Span != spanThis && e.Occurrence != 0 && args.Start == "" && v.series.clocksSkipOn(c.Day):
		return none, errClocksSkip
	default:
		want.When = want.When.shifted(from.When.localStart(zones.mac).Midnight()-own.localStart(zones.mac).Midnight(), zones.mac)
	}
	if err := c.checkSpan(from, want, args); err != nil {
		return none, err
	}
	if want.Rules, err = v.rules(from, want, args); err != nil {
		return none, err
	}
	c.Want = &eventState{fields: want}
	c.Want.Exceptions, _ = c.Before.Exceptions.carriedOver(from, want, zones.mac)
	if slices.Contains(c.Expect.differences(want, zones.mac), "rules") && c.Span != spanThis {
		if err := want.Rules.CheckWritable(want.When.localStart(zones.mac)); err != nil {
			return none, err
		}
	}
	return s.plan(ctx, v, c)
}

func (c eventChange) checkSpan(from, want fields, args updateArgs) error {
	const furthestMove = 1000 * int64(eventkit.Day)
	switch distance := want.When.Start - c.Anchor.Occurrence; {
	case c.Span == spanThis && (args.Repeat != "" || args.clears("repeat")):
		return fault.New(fault.InvalidInput, "One occurrence has no repeat rule of its own.").WithFix("Use span future or all.")
	case c.Span != spanAll && want.CalendarID != from.CalendarID:
		return fault.New(fault.InvalidInput, "A series moves to another calendar only as a whole.").WithFix("Use span all.")
	case c.Span == spanThis && max(distance, -distance) > furthestMove:
		return fault.New(fault.InvalidInput, "One occurrence moves at most 1,000 days from its date.").WithFix("Delete it and create an event.")
	}
	return nil
}
