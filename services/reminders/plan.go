package reminders

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/policy/access"
	"kairos/shared/text/rawjson"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type createArgs struct {
	Title string `json:"title" is:"required"`
	Due   string `json:"due" help:"A day, or a time, which also alerts"`
	fieldArgs
}

type completeArgs struct {
	ID        string `json:"id" is:"required"`
	Completed bool   `json:"completed" default:"true"`
}

type deleteArgs struct {
	ID string `json:"id" is:"required"`
}

func (s service) createTool() worker.Tool {
	return worker.Write[result.ReminderWrite](tool.Def{
		Name: "reminders_create", Title: "Create a reminder", Effect: tool.Adds, Actions: []access.Action{access.Create},
		Description: "Create a reminder at once.", Example: `{"title":"Call Ines","due":"tomorrow 09:00"}`,
	}, func(ctx context.Context, call worker.Call, args createArgs) (change.Plan, error) {
		return s.planEdit(ctx, call, updateArgs{Title: args.Title, Due: args.Due, fieldArgs: args.fieldArgs})
	})
}

func (s service) updateTool() worker.Tool {
	return worker.Write[result.ReminderWrite](tool.Def{
		Name: "reminders_update", Title: "Change a reminder", Effect: tool.Changes, Actions: []access.Action{access.Edit}, Previews: true,
		Description: "Change the given fields. Previews first.", Example: `{"id":"ID","due":"tomorrow"}`,
	}, s.planEdit)
}

func (s service) completeTool() worker.Tool {
	return worker.Write[result.ReminderWrite](tool.Def{
		Name: "reminders_complete", Title: "Complete a reminder", Effect: tool.Changes, Actions: []access.Action{access.Complete}, Previews: true, Keyed: true,
		Description: "Complete or reopen. A repeating one moves on to next_due, so call once. Previews first.", Example: `{"id":"ID"}`,
	}, func(ctx context.Context, call worker.Call, args completeArgs) (change.Plan, error) {
		v, err := s.fetch(ctx, call, "", query{ID: args.ID})
		if err != nil {
			return change.Plan{}, err
		}
		want := v.one.fields
		want.Completed, want.CompletedAt = args.Completed, 0
		return s.plan(ctx, v, reminderChange{Before: v.one, Want: &want, Ticks: true})
	})
}

func (s service) deleteTool() worker.Tool {
	return worker.Write[result.ReminderWrite](tool.Def{
		Name: "reminders_delete", Title: "Delete a reminder", Effect: tool.Removes, Actions: []access.Action{access.Delete}, Previews: true,
		Description: "Delete a reminder, with all its repeats. Previews first.", Example: `{"id":"ID"}`,
	}, func(ctx context.Context, call worker.Call, args deleteArgs) (change.Plan, error) {
		v, err := s.fetch(ctx, call, "", query{ID: args.ID})
		if err != nil {
			return change.Plan{}, err
		}
		return s.plan(ctx, v, reminderChange{Before: v.one})
	})
}

// planEdit plans a creation when there is no id.
func (s service) planEdit(ctx context.Context, call worker.Call, args updateArgs) (change.Plan, error) {
	v, err := s.fetch(ctx, call, args.TimeZone, query{ID: args.ID})
	if err = cmp.Or(eventkit.CheckClear(args, args.Clear), err); err != nil {
		return change.Plan{}, err
	}
	want, err := v.edited(cmp.Or(v.one, &reminder{}).fields, args)
	if err != nil {
		return change.Plan{}, err
	}
	return s.plan(ctx, v, reminderChange{Before: v.one, Want: &want, Zone: args.TimeZone})
}

// reminderChange creates, changes or deletes one reminder.
type reminderChange struct {
	// Before is nil for a creation, and Want for a deletion.
	Before *reminder `json:"before,omitempty"`
	Want   *fields   `json:"want,omitempty"`
	// Ticks says that the change completes or reopens.
	Ticks bool `json:"ticks,omitempty"`
	// Drops is the other instance that a completion made, which goes when that is undone.
	Drops *reminder `json:"drops,omitempty"`
	// Revives is the id that the reminder had, when its deletion is being undone.
	Revives string `json:"revives,omitempty"`
	// Twins are the reminders like Want that were there before, where the change makes a new id.
	Twins []string `json:"twins,omitempty"`
	// AskedStart is the start before Want gave it the form of the due date.
	AskedStart date `json:"asked_start,omitzero"`

	// Lists holds that of Before and that of Want, and Zone the call's time_zone.
	Lists [2]eventkit.Calendar `json:"lists"`
	Zone  string               `json:"zone,omitempty"`
}

// advances reports whether the change completes a repeating reminder, which parts it in two.
func (c reminderChange) advances() bool {
	return c.Before != nil && c.Want != nil && len(c.Want.Rules) > 0 && c.Want.Completed && !c.Before.Completed
}

func (c reminderChange) mayMakeID() bool {
	return c.Want != nil && (c.Before == nil || c.Want.CalendarID != c.Before.CalendarID || c.advances())
}

var previewed = []string{"title", "list", "due", "start", "time_zone", "completed", "priority", "notes", "url", "repeat", "repeat_text", "alerts", "location", "geo"}

func (c reminderChange) kind() (action, verb string, right access.Action) {
	switch {
	case c.Before == nil:
		return "create", "Create", access.Create
	case c.Want == nil:
		return "delete", "Delete", access.Delete
	case c.Ticks && c.Want.Completed:
		return "complete", "Complete", access.Complete
	case c.Ticks:
		return "reopen", "Reopen", access.Complete
	}
	return "update", "Change", access.Edit
}

// plan applies the guards to a change and describes it. Every write comes through here.
func (s service) plan(ctx context.Context, v view, c reminderChange) (change.Plan, error) {
	action, verb, right := c.kind()
	plan := change.Plan{Outline: change.Outline{Action: action}, State: rawjson.Hash(c.Before)}
	sides := [2]*fields{1: c.Want}
	if c.Before != nil {
		if err := c.Before.Unread.Refusal(); err != nil {
			return plan, err
		}
		sides[0], plan.Items = &c.Before.fields, []string{c.Before.ID}
	}
	if want := c.Want; want != nil && (c.Before == nil || !c.Before.Due.same(want.Due) || !c.Before.Start.same(want.Start)) {
		c.AskedStart, want.Start = want.Start, v.storableStart(*want)
	}
	var shown [2]*result.Reminder
	for i, side := range sides {
		if side == nil {
			continue
		}
		in, err := v.Writable(side.CalendarID)
		if err != nil {
			return plan, err
		}
		if shown[i], c.Lists[i] = new(v.show(reminder{fields: *side}, in)), in; c.Lists[0].ID != c.Lists[1].ID {
			plan.Needs = append(plan.Needs, access.Need{Action: right, Collection: in.Collection()})
		}
	}
	named := cmp.Or(shown[0], shown[1])
	plan.Summary = fmt.Sprintf("%s the reminder %s in %s", verb, safetext.Quote(named.Title), safetext.Line(named.List, 80))
	if named.Due != "" {
		plan.Summary += ", due " + named.Due
	}
	plan.Changes, plan.Warnings = eventkit.Changes(shown[0], shown[1], previewed...), c.warnings(named)
	switch from, want := sides[0], sides[1]; {
	case want == nil:
		plan.Removes = 1
	case from != nil && from.same(*want):
		plan.Unchanged = rawjson.Of(c.outcome(aftermath{Item: c.Before}, v.now).Result)
	case from != nil && slices.Contains(from.differences(*want), "rules") && from.Rules.Shortens(from.Due.Wall, want.Rules, want.Due.Wall):
		plan.Removes, plan.Needs = 1, append(plan.Needs, access.Need{Action: access.Delete, Collection: c.Lists[0].Collection()})
	}
	if c.mayMakeID() {
		twins, err := fetchScript.Run(ctx, s.store.App, query{Like: like(*c.Want)})
		if err != nil {
			return plan, err
		}
		for _, twin := range twins.Reminders {
			c.Twins = append(c.Twins, twin.ID)
		}
	}
	return s.writeReminder().Plan(plan, c), nil
}

const unseen = "tags, subtasks, flags, images or its section"

func (c reminderChange) warnings(shown *result.Reminder) (warnings []string) {
	if c.Before == nil {
		return nil
	}
	_, warnings = c.Before.Rebuilt(cmp.Or(c.Want, &fields{}).Item, c.Before.Due.Wall)
	add := func(applies bool, warning string) {
		if applies {
			warnings = append(warnings, warning)
		}
	}
	add(c.Want == nil && shown.Recurring, "This deletes all its future repeats too.")
	add(c.Want == nil, "Undo cannot bring back what EventKit hides from Kairos: "+unseen+".")
	add(c.Want != nil && c.Lists[0].AccountID != c.Lists[1].AccountID, "A move to another account can lose "+unseen+", which undo cannot bring back.")
	if c.advances() && len(shown.NextDates) > 0 {
		warnings = append(warnings, "It repeats: only this instance is completed, and the next is due "+shown.NextDates[0]+".")
	}
	return warnings
}
