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
	Title  string `json:"title" is:"required"`
	Due    string `json:"due" help:"A day, or a time, which also alerts"`
	Parent string `json:"parent" help:"Id; makes a subtask"`
	fieldArgs
}

type completeArgs struct {
	targetArgs
	Completed bool `json:"completed" default:"true"`
}

func (s service) createTool() worker.Tool {
	return worker.Write[result.ReminderWrite](tool.Def{
		Name: "reminders_create", Title: "Create a reminder", Effect: tool.Adds, Actions: []access.Action{access.Create},
		Description: "Create a reminder at once. Reports a possible duplicate.", Example: `{"title":"Call Ines","due":"tomorrow 09:00"}`,
	}, func(ctx context.Context, call worker.Call, args createArgs) (change.Intent, error) {
		asEdit := updateArgs{Title: args.Title, Due: args.Due, fieldArgs: args.fieldArgs}
		if args.Parent != "" {
			return s.planSubtask(ctx, call, asEdit, args.Parent)
		}
		return s.planEdit(ctx, call, asEdit)
	})
}

func (s service) updateTool() worker.Tool {
	return worker.Write[result.ReminderWrites](tool.Def{
		Name: "reminders_update", Title: "Change a reminder", Effect: tool.Changes, Actions: []access.Action{access.Edit}, Previews: true, Keyed: true, TakesSelection: true,
		Description: "Change the given fields. Previews first.", Example: `{"id":"ID","due":"tomorrow"}`,
	}, func(ctx context.Context, call worker.Call, args updateArgs) (change.Intent, error) {
		return s.planEach(ctx, call, args.targetArgs, func(ctx context.Context, id string) (change.Intent, error) {
			args.ID = id
			return s.planEdit(ctx, call, args)
		})
	})
}

func (s service) completeTool() worker.Tool {
	return worker.Write[result.ReminderWrites](tool.Def{
		Name: "reminders_complete", Title: "Complete a reminder", Effect: tool.Changes, Actions: []access.Action{access.Complete}, Previews: true, Keyed: true, TakesSelection: true,
		Description: "Complete or reopen. A repeating one moves on to next_due, so call once. Previews first.", Example: `{"id":"ID"}`,
	}, func(ctx context.Context, call worker.Call, args completeArgs) (change.Intent, error) {
		return s.planEach(ctx, call, args.targetArgs, func(ctx context.Context, id string) (change.Intent, error) {
			v, err := s.fetch(ctx, call, "", query{ID: id})
			if err != nil {
				return change.Intent{}, err
			}
			want := v.byID.fields
			want.Completed = args.Completed
			want.CompletedAt = 0
			return s.plan(ctx, v, reminderChange{Before: v.byID, Want: &want, SetsCompletion: true})
		})
	})
}

func (s service) deleteTool() worker.Tool {
	return worker.Write[result.ReminderWrites](tool.Def{
		Name: "reminders_delete", Title: "Delete a reminder", Effect: tool.Removes, Actions: []access.Action{access.Delete}, Previews: true, TakesSelection: true,
		Description: "Delete a reminder, with all its repeats. Previews first.", Example: `{"id":"ID"}`,
	}, func(ctx context.Context, call worker.Call, args targetArgs) (change.Intent, error) {
		return s.planEach(ctx, call, args, func(ctx context.Context, id string) (change.Intent, error) {
			v, err := s.fetch(ctx, call, "", query{ID: id})
			if err != nil {
				return change.Intent{}, err
			}
			return s.plan(ctx, v, reminderChange{Before: v.byID, MayTakeSubtasks: true})
		})
	})
}

// planEdit plans a creation when there is no id.
func (s service) planEdit(ctx context.Context, call worker.Call, args updateArgs) (change.Intent, error) {
	v, err := s.fetch(ctx, call, args.TimeZone, query{ID: args.ID})
	if err = cmp.Or(eventkit.CheckClear(args, args.Clear), err); err != nil {
		return change.Intent{}, err
	}
	return s.planEdited(ctx, v, args, parent{})
}

// planEdited plans the arguments for v.byID, or for a new reminder, which may go under a parent.
func (s service) planEdited(ctx context.Context, v visibleData, args updateArgs, under parent) (change.Intent, error) {
	want, err := v.edited(cmp.Or(v.byID, &reminder{}).fields, args)
	if err != nil {
		return change.Intent{}, err
	}
	wantExtras, err := s.wantedExtras(ctx, v.byID, args, under)
	if err != nil {
		return change.Intent{}, err
	}
	return s.plan(ctx, v, reminderChange{Before: v.byID, Want: &want, WantExtras: wantExtras, Zone: args.TimeZone})
}

// reminderChange creates, changes or deletes one reminder. The journal stores it, so the JSON
// names stay as they were released.
type reminderChange struct {
	// Before is nil for a creation, and Want for a deletion.
	Before *reminder `json:"before,omitempty"`
	Want   *fields   `json:"want,omitempty"`
	// WantExtras is nil unless the change sets the flag, the tags or the parent.
	WantExtras *extras `json:"want_extras,omitempty"`
	// Subtasks go with a deletion, and come back with its undo.
	Subtasks        []reminder `json:"subtasks,omitempty"`
	SubtasksUnknown bool       `json:"-"`
	// MayTakeSubtasks marks a deletion whose subtasks show only once they are gone, as TakenAlong.
	MayTakeSubtasks bool       `json:"may_take_subtasks,omitempty"`
	TakenAlong      []reminder `json:"-"`
	// SetsCompletion says that the change completes or reopens.
	SetsCompletion bool `json:"ticks,omitempty"`
	// ExtraInstance is the other instance that a completion made, which its undo deletes.
	ExtraInstance *reminder `json:"drops,omitempty"`
	// FormerID is the id that the reminder had, when its deletion is being undone.
	FormerID string `json:"revives,omitempty"`
	// Lookalikes are the ids of reminders like Want that were there before. They keep settle from taking
	// one of those for the result, when that may have a new id.
	Lookalikes []string `json:"twins,omitempty"`
	// AskedStart is the start as it was asked for, before storableStart adjusted it.
	AskedStart date `json:"asked_start,omitzero"`
	// PossibleDuplicate is an open reminder in the list with the title of a new one.
	PossibleDuplicate *result.Reminder `json:"twin,omitempty"`

	// Lists holds the list of Before and that of Want, and Zone the call's time_zone.
	Lists [2]eventkit.Calendar `json:"lists"`
	Zone  string               `json:"zone,omitempty"`
}

func (c reminderChange) listBefore() eventkit.Calendar { return c.Lists[0] }

func (c reminderChange) listAfter() eventkit.Calendar { return c.Lists[1] }

func (c reminderChange) writesDates() bool {
	if c.Want == nil {
		return false
	}
	return c.Before == nil || !c.Before.Due.same(c.Want.Due) || !c.Before.Start.same(c.Want.Start)
}

// completesRepeating reports whether the change completes a repeating reminder, which leaves a completed
// instance and an open one.
func (c reminderChange) completesRepeating() bool {
	return c.Before != nil && c.Want != nil && len(c.Want.Rules) > 0 && c.Want.Completed && !c.Before.Completed
}

func (c reminderChange) mayGetNewID() bool {
	return c.Want != nil && (c.Before == nil || c.Want.CalendarID != c.Before.CalendarID || c.completesRepeating())
}

var previewFields = []string{"title", "list", "due", "start", "time_zone", "completed", "priority", "notes", "url", "repeat", "repeat_text", "alerts", "location", "geo"}

func (c reminderChange) kind() (action, verb string, right access.Action) {
	switch {
	case c.Before == nil:
		return "create", "Create", access.Create
	case c.Want == nil:
		return "delete", "Delete", access.Delete
	case c.SetsCompletion && c.Want.Completed:
		return "complete", "Complete", access.Complete
	case c.SetsCompletion:
		return "reopen", "Reopen", access.Complete
	}
	return "update", "Change", access.Edit
}

// plan applies the guards to a change and describes it. Every write comes through here.
func (s service) plan(ctx context.Context, v visibleData, c reminderChange) (change.Intent, error) {
	action, verb, right := c.kind()
	if err := s.addSubtasks(ctx, &c); err != nil {
		return change.Intent{}, err
	}
	c.MayTakeSubtasks = c.MayTakeSubtasks && (c.Before.Extras == nil || c.SubtasksUnknown)
	intent := change.Intent{Outline: change.Outline{Action: action}, State: rawjson.Hash(c.Before, c.Subtasks)}
	sideExtras := [2]extras{c.extrasBefore(), c.extrasAfter().orNone()}
	sides := [2]*fields{1: c.Want}
	if c.Before != nil {
		if err := c.Before.Unreadable.Refusal(); err != nil {
			return intent, err
		}
		sides[0] = &c.Before.fields
		intent.Items = []string{c.Before.ID}
	}
	if c.writesDates() {
		c.AskedStart = c.Want.Start
		c.Want.Start = v.storableStart(*c.Want)
	}
	var shown [2]*result.Reminder
	for i, side := range sides {
		if side == nil {
			continue
		}
		in, err := v.Writable(side.CalendarID)
		if err != nil {
			return intent, err
		}
		shown[i] = new(v.previewOf(*side, in, i == 0))
		sideExtras[i].showIn(shown[i])
		c.Lists[i] = in
		// A list that is on both sides needs its right only once.
		if c.listBefore().ID != c.listAfter().ID {
			intent.Needs = append(intent.Needs, access.Need{Action: right, Collection: in.Collection()})
		}
	}
	named := cmp.Or(shown[0], shown[1])
	intent.Summary = fmt.Sprintf("%s the reminder %s in %s", verb, safetext.Quote(named.Title), safetext.Line(named.List, 80))
	if named.Due != "" {
		intent.Summary += ", due " + named.Due
	}
	intent.Changes = eventkit.Changes(shown[0], shown[1], slices.Concat(previewFields, extrasFields)...)
	intent.Warnings = c.warnings(named)
	switch from, want := sides[0], sides[1]; {
	case want == nil:
		intent.Removes = 1
	case from != nil && from.same(*want) && !c.changesMarks():
		intent.Unchanged = rawjson.Of(c.outcome(stateAfter{Item: c.Before}, v.now).Result)
	case from != nil && slices.Contains(from.differences(*want), "rules") && from.Rules.Shortens(from.Due.Local, want.Rules, want.Due.Local):
		intent.Removes = 1
		intent.Needs = append(intent.Needs, access.Need{Action: access.Delete, Collection: c.listBefore().Collection()})
	}
	c.describeSubtasks(&intent, v.callZones)
	if c.mayGetNewID() {
		lookalikes, err := s.lookalikesOf(ctx, *c.Want)
		if err != nil {
			return intent, err
		}
		for _, lookalike := range lookalikes {
			c.Lookalikes = append(c.Lookalikes, lookalike.ID)
			if c.Before == nil && c.PossibleDuplicate == nil && !lookalike.Completed && !lookalike.Unreadable.IsWholeItem() {
				duplicate := v.resultOf(lookalike)
				c.PossibleDuplicate = &result.Reminder{ID: duplicate.ID, Title: duplicate.Title, List: duplicate.List, Due: duplicate.Due}
				intent.Warnings = append(intent.Warnings, "The list has an open reminder with this title already.")
			}
		}
	}
	return s.writeReminder().Plan(intent, c), nil
}

// previewOf shows old times in the Mac's zone, as the user sees them in Reminders, and new ones
// in the call's time_zone, as they were asked for. If zones differ, each time names its own.
func (zones callZones) previewOf(f fields, in eventkit.Calendar, isBefore bool) result.Reminder {
	crossesZones := zones.now.Location().String() != zones.mac.String() || (f.Due.Zone != "" && f.Due.Zone != zones.mac.String())
	if isBefore {
		zones.now = zones.now.In(zones.mac)
	}
	shown := zones.resultIn(reminder{fields: f}, in)
	if crossesZones && f.Due.HasTime {
		shown.Due += " " + zones.now.Location().String()
	}
	if crossesZones && f.Start.HasTime {
		shown.Start += " " + zones.now.Location().String()
	}
	return shown
}

const hiddenByEventKit = "tags, subtasks, flags, images or its section"

func (c reminderChange) warnings(shown *result.Reminder) (warnings []string) {
	if c.Before == nil {
		return nil
	}
	_, warnings = c.Before.Restorable(cmp.Or(c.Want, &fields{}).Item, c.Before.Due.Local)
	add := func(applies bool, warning string) {
		if applies {
			warnings = append(warnings, warning)
		}
	}
	add(c.Want == nil && shown.Recurring, "This deletes all its future repeats too.")
	knowsExtras := c.Before.Extras != nil && !c.SubtasksUnknown
	add(c.MayTakeSubtasks, "If it has subtasks, they go too. Undo brings them back as ordinary reminders, but no tags, flags, images or sections, which EventKit hides from Kairos.")
	add(c.Want == nil && !knowsExtras && !c.MayTakeSubtasks, "Undo cannot bring back what EventKit hides from Kairos: "+hiddenByEventKit+".")
	add(c.Want == nil && knowsExtras, "Undo cannot bring back images or its section.")
	add(c.Want != nil && c.listBefore().AccountID != c.listAfter().AccountID, "A move to another account can lose "+hiddenByEventKit+", which undo cannot bring back.")
	if c.Want != nil && c.Want.Due.isSet() && !c.Want.Due.same(c.Before.Due) {
		add(c.Before.Due.HasTime && !c.Want.Due.HasTime, "Its time of day goes, and the alert at that time with it. keep_time: true moves it to that day with its time and alerts.")
		add(len(c.Before.Rules) > 0 && len(c.Want.Rules) > 0, "It repeats: this shifts the whole series, whose later dates and times follow from the new one.")
	}
	if c.completesRepeating() && len(shown.NextDates) > 0 {
		warnings = append(warnings, "It repeats: only this instance is completed, and the next is due "+shown.NextDates[0]+".")
	}
	return warnings
}
