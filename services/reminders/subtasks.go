package reminders

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

var subtaskScript = osa.Write[newSubtask, *reminder]("add subtask", eventkit.Library, osa.From(&scripts, "reminder", "reminderkit", "subtask"))

type newSubtask struct {
	ParentUID  string `json:"parent_uid"`
	CalendarID string `json:"calendar_id"`
	Title      string `json:"title"`
}

func (r reminder) asParent() parent { return parent{r.ID, r.UID, r.Title} }

// planSubtask plans a creation in the list of its parent.
func (s service) planSubtask(ctx context.Context, call worker.Call, args updateArgs, parentID string) (change.Intent, error) {
	v, err := s.fetch(ctx, call, args.TimeZone, query{ID: parentID})
	if err == nil {
		err = s.checkExtras(ctx, v.byID)
	}
	if err != nil {
		return change.Intent{}, err
	}
	if above := v.byID.Extras.Parent; above.ID != "" {
		return change.Intent{}, fault.New(fault.InvalidInput, "The parent is a subtask itself, and Reminders has only one level.").WithFix("Give its parent instead: %s", above.ID)
	}
	args.List = cmp.Or(args.List, v.byID.CalendarID)
	if in, err := v.Named(args.List); err == nil && in.ID != v.byID.CalendarID {
		return change.Intent{}, fault.New(fault.InvalidInput, "A subtask lies in the list of its parent.").WithFix("Leave out list.")
	}
	under := v.byID.asParent()
	v.byID = nil
	return s.planEdited(ctx, v, args, under)
}

func (c reminderChange) makesSubtask() bool {
	return c.Before == nil && c.WantExtras.orNone().Parent.ID != ""
}

// createSubtask makes the reminder through ReminderKit, and gives it its fields through EventKit.
func (s service) createSubtask(ctx context.Context, under parent, want fields) (*reminder, error) {
	bare, err := subtaskScript.Run(ctx, s.store.App, newSubtask{under.UID, want.CalendarID, want.Title})
	if err != nil {
		return nil, err
	}
	if bare == nil {
		return nil, s.store.ErrorFor(change.Unclear)
	}
	filled, err := s.fill(ctx, bare, want)
	return filled, eventkit.Unfinished(err)
}

// fill writes the fields that a subtask still lacks. If EventKit refuses them, the subtask stays as it is.
func (s service) fill(ctx context.Context, subtask *reminder, want fields) (*reminder, error) {
	if subtask.same(want) {
		return subtask, nil
	}
	filled, err := s.write(ctx, subtask, &want)
	if fault.Is(err, fault.NotApplied) {
		return subtask, nil
	}
	return filled, err
}

// finishSubtask completes the subtask that an interrupted creation left with only its title.
func (s service) finishSubtask(ctx context.Context, c reminderChange, found *reminder) (*reminder, error) {
	isBare := found.same(fields{Item: eventkit.Item{CalendarID: found.CalendarID, Title: found.Title}})
	if !isBare {
		return found, nil
	}
	return s.fill(ctx, found, *c.Want)
}

// subtasksOf gives a reminder's subtasks, completed ones included.
func (s service) subtasksOf(ctx context.Context, r *reminder) ([]reminder, error) {
	list, err := s.fetchWithExtras(ctx, query{List: r.CalendarID})
	if err != nil {
		return nil, err
	}
	var subtasks []reminder
	for _, other := range list.Reminders {
		if other.Extras == nil {
			return nil, errExtrasUnknown
		}
		if other.Extras.Parent.ID == r.ID {
			subtasks = append(subtasks, *s.withCoordinates(ctx, &other))
		}
	}
	slices.SortFunc(subtasks, func(a, b reminder) int { return cmp.Or(cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID)) })
	return subtasks, nil
}

// addSubtasks notes the subtasks that a deletion takes along. If they cannot be read, the
// deletion is planned as without extras, and warns of them.
func (s service) addSubtasks(ctx context.Context, c *reminderChange) error {
	if c.Want != nil || c.Before.Extras == nil || c.Before.Extras.Parent.ID != "" {
		return nil
	}
	var err error
	if c.Subtasks, err = s.subtasksOf(ctx, c.Before); err != nil {
		c.SubtasksUnknown = true
	}
	for _, subtask := range c.Subtasks {
		if err := subtask.Unreadable.Refusal(); err != nil {
			return err
		}
	}
	return nil
}

// describeSubtasks names and counts the subtasks that the change deletes or brings back.
func (c reminderChange) describeSubtasks(intent *change.Intent, zones callZones) {
	if c.Subtasks == nil {
		return
	}
	intent.Summary += fmt.Sprintf(", with its subtasks (%d)", len(c.Subtasks))
	for _, subtask := range c.Subtasks {
		line := change.Field{Field: "subtask", To: subtask.Title}
		if subtask.Completed {
			line.To += " (completed)"
		} else if subtask.Due.isSet() {
			line.To += ", due " + zones.text(subtask.Due)
		}
		if c.Want == nil {
			line.From, line.To = line.To, ""
			intent.Items = append(intent.Items, subtask.ID)
			intent.Removes++
		}
		intent.Changes = append(intent.Changes, line)
	}
}

// restoreSubtasks makes the deleted subtasks again, in their order, and skips what an earlier try has done.
func (s service) restoreSubtasks(ctx context.Context, under *reminder, deleted []reminder) (restored []reminder, err error) {
	if deleted == nil {
		return nil, nil
	}
	present, err := s.subtasksOf(ctx, under)
	if err != nil {
		return nil, err
	}
	for _, old := range deleted {
		want := old.fields
		want.CalendarID = under.CalendarID
		want.Item, _ = want.Restorable(eventkit.Item{}, want.Due.Local)
		var made *reminder
		if at := slices.IndexFunc(present, func(r reminder) bool { return r.Title == old.Title }); at >= 0 {
			made, err = s.fill(ctx, new(present[at]), want)
			present = slices.Delete(present, at, at+1)
		} else {
			made, err = s.createSubtask(ctx, under.asParent(), want)
		}
		if err == nil && made == nil {
			err = s.store.ErrorFor(change.Unclear)
		}
		if err == nil {
			err = s.writeMarks(ctx, made, extras{}, *old.Extras)
		}
		if err != nil {
			return nil, err
		}
		restored = append(restored, *made)
	}
	return restored, nil
}

// reportSubtasks adds the subtasks that went, or came back under new ids, to a change's outcome.
func (c reminderChange) reportSubtasks(done *outcome, written *result.ReminderWrite, zones callZones) {
	for i, old := range c.Subtasks {
		if c.Want == nil {
			written.Subtasks = append(written.Subtasks, zones.resultIn(old, c.listBefore()))
			continue
		}
		made := done.After.Subtasks[i]
		written.Subtasks = append(written.Subtasks, zones.resultIn(made, c.listAfter()))
		done.Created = append(done.Created, made.ID)
		done.Renamed[old.ID] = made.ID
	}
}
