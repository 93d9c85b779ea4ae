package calendar

import (
	"context"
	"slices"
	"time"

	"kairos/shared/access"
	"kairos/shared/change"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/plain"
	"kairos/shared/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type fieldArgs struct {
	End      string  `json:"end" help:"For all-day, the last day"`
	Calendar string  `json:"calendar" help:"Name, path or id"`
	Location *string `json:"location" is:"text"`
	Notes    *string `json:"notes" is:"text"`
}

type createArgs struct {
	Title string `json:"title" is:"required"`
	Start string `json:"start" is:"required" help:"Without a time it is all-day"`
	fieldArgs
}

type updateArgs struct {
	ID    string `json:"id" is:"required"`
	Title string `json:"title"`
	Start string `json:"start" help:"Keeps the length"`
	fieldArgs
	Clear []string `json:"clear" enum:"location,notes"`
}

type deleteArgs struct {
	ID string `json:"id" is:"required"`
}

func (s service) createTool() worker.Tool {
	return worker.Write(tool.Def{
		Name: "calendar_create", Title: "Create an event", Effect: tool.Adds, Actions: []access.Action{access.Create},
		Description: "Create an event, at once. It lasts an hour, or that day, unless end is given.", Example: `{"title":"Dentist","start":"tomorrow 09:00"}`,
	}, func(ctx context.Context, call worker.Call, args createArgs) (change.Plan, error) {
		return s.planEdit(ctx, call, updateArgs{Title: args.Title, Start: args.Start, fieldArgs: args.fieldArgs})
	})
}

func (s service) updateTool() worker.Tool {
	return worker.Write(tool.Def{
		Name: "calendar_update", Title: "Change an event", Effect: tool.Changes, Actions: []access.Action{access.Edit}, Previews: true,
		Description: "Change the given fields of an event. Previews first.", Example: `{"id":"ID","start":"tomorrow 10:00"}`,
	}, s.planEdit)
}

func (s service) deleteTool() worker.Tool {
	return worker.Write(tool.Def{
		Name: "calendar_delete", Title: "Delete an event", Effect: tool.Removes, Actions: []access.Action{access.Delete}, Previews: true,
		Description: "Delete an event. Previews first.", Example: `{"id":"ID"}`,
	}, func(ctx context.Context, call worker.Call, args deleteArgs) (change.Plan, error) {
		v, before, err := s.fetchOne(ctx, call, args.ID)
		if err != nil {
			return change.Plan{}, err
		}
		return s.plan(v, &before, nil)
	})
}

// planEdit plans a creation when there is no id.
func (s service) planEdit(ctx context.Context, call worker.Call, args updateArgs) (change.Plan, error) {
	v, err := s.fetch(ctx, call, query{ID: args.ID})
	if err != nil {
		return change.Plan{}, err
	}
	var before *event
	var want fields
	if args.ID != "" {
		if len(v.events) == 0 {
			return change.Plan{}, errNoEvent
		}
		before, want = &v.events[0], v.events[0].fields
	}
	if args.Calendar != "" || before == nil {
		in, err := v.Named(args.Calendar)
		if err != nil {
			return change.Plan{}, err
		}
		want.CalendarID = in.ID
	}
	if args.Title != "" {
		want.Title = args.Title
	}
	for name, field := range map[string][2]*string{"location": {&want.Location, args.Location}, "notes": {&want.Notes, args.Notes}} {
		if slices.Contains(args.Clear, name) {
			*field[0] = ""
		} else if field[1] != nil {
			*field[0] = *field[1]
		}
	}
	if want.When, err = want.When.moved(args.Start, args.End, call.Now); err != nil {
		return change.Plan{}, err
	}
	return s.plan(v, before, &want)
}

func (w when) moved(newStart, newEnd string, now time.Time) (when, error) {
	start, end := w.bounds(now)
	zone := w.Zone
	if newStart != "" {
		to, err := dates.ParseExact("start", newStart, now)
		switch {
		case err != nil:
			return w, err
		case w == when{} || to.HasTime != start.HasTime:
			if end, zone = to, now.Location().String(); to.HasTime {
				end.Time = to.Time.Add(time.Hour)
			}
		case to.HasTime:
			end.Time = to.Time.Add(end.Time.Sub(start.Time))
		default:
			end.Time = dates.DayStart(to.Time, dates.DaysBetween(start.Time, end.Time))
		}
		start = to
	}
	if newEnd != "" {
		var err error
		if end, err = dates.ParseExact("end", newEnd, now); err != nil {
			return w, err
		}
	}
	if end.HasTime != start.HasTime || end.Time.Before(start.Time) {
		return w, fault.New(fault.InvalidInput, "The end (%s) does not fit the start (%s).", end, start).WithFix("Give both as days or both as times, with the end last.")
	}
	if !start.HasTime {
		return when{FirstDay: start.Time.Format(time.DateOnly), LastDay: end.Time.Format(time.DateOnly)}, nil
	}
	return when{Start: start.Time.Unix(), End: end.Time.Unix(), Zone: zone}, nil
}

// plan describes the step from before to want, either of which is nil where there is no event.
func (s service) plan(v view, before *event, want *fields) (change.Plan, error) {
	plan, right, verb := change.Plan{State: rawjson.Hash(before)}, access.Edit, "Change"
	plan.Action = "update"
	data := eventChange{Before: before, Want: want}
	var sides [2]shownEvent
	switch {
	case before == nil:
		plan.Action, right, verb = "create", access.Create, "Create"
	case before.HasAttendees:
		return plan, fault.New(fault.NotAllowed, "This event has attendees, and a change could notify them.").WithFix("Change it in Calendar.")
	case before.Occurrence != 0:
		return plan, fault.New(fault.Unsupported, "This event repeats.")
	case want == nil:
		plan.Action, right, verb, plan.Removes = "delete", access.Delete, "Delete", 1
	}
	for i, side := range []*event{before, data.intended()} {
		if side == nil {
			continue
		}
		in, visible := v.WithID(side.CalendarID)
		if !visible || !in.Writable {
			return plan, fault.New(fault.NotAllowed, "The calendar is read-only, or gone.").WithFix("calendar_calendars shows which can be written.")
		}
		sides[i], data.Calendars[i] = show(*side, in, v.now), in
		plan.Needs = append(plan.Needs, access.Need{Action: right, Collection: in.Collection()})
		if plan.Summary == "" {
			plan.Summary = verb + " the event " + plain.Quote(side.Title) + " on " + sides[i].Start + " in " + plain.Line(in.Path, 80)
		}
	}
	if before != nil {
		plan.Items = []string{before.ID}
	}
	from, to := sides[0], sides[1]
	plan.Changes = slices.DeleteFunc([]change.Field{
		{Field: "title", From: from.Title, To: to.Title}, {Field: "calendar", From: from.Calendar, To: to.Calendar},
		{Field: "start", From: from.Start, To: to.Start}, {Field: "end", From: from.End, To: to.End},
		{Field: "location", From: from.Location, To: to.Location}, {Field: "notes", From: from.Notes, To: to.Notes},
	}, func(f change.Field) bool { return f.From == f.To })
	if before != nil && want != nil && before.fields == *want {
		plan.Unchanged = rawjson.Of(data.outcome(before, v.now).Result)
	}
	return s.writeEvent().Plan(plan, data), nil
}
