package reminders

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

var writeScript = osa.Write[step, *reminder]("write", eventkit.Library, osa.From(&scripts, "reminder", "write"))

// step saves the fields named in Set, or removes the reminder if Want is nil. Without an id it creates.
type step struct {
	ID     string   `json:"id,omitempty"`
	Expect *fields  `json:"expect,omitempty"`
	Want   *fields  `json:"want,omitempty"`
	Set    []string `json:"set,omitempty"`
}

// aftermath is what a change left. Completing a repeating reminder leaves a completed instance
// and the next one; accounts differ in which keeps the id and which is the Spawn.
type aftermath struct {
	Item  *reminder `json:"item,omitempty"`
	Spawn *reminder `json:"spawn,omitempty"`
}

type outcome = worker.Outcome[aftermath]

func (s service) writeReminder() worker.Operation[reminderChange, aftermath] {
	return worker.Operation[reminderChange, aftermath]{Name: "reminder", Apply: s.apply, Settle: s.settle, Undo: s.undo}
}

func (s service) write(ctx context.Context, before *reminder, want *fields) (*reminder, error) {
	write := step{Set: slices.Concat(eventkit.ItemFields, ownFields)}
	if want != nil {
		write.Want = new(*want)
		write.Want.URL = eventkit.StoredURL(want.URL)
	}
	if before != nil {
		write.ID, write.Expect = before.ID, &before.fields
	}
	if before != nil && want != nil {
		write.Set = before.differences(*want)
		// A rule's end is a moment, so it is written again when the clocks that it is read on change.
		if len(want.Rules) > 0 && want.Rules[0].Until != 0 && want.Due.Zone != before.Due.Zone {
			write.Set = append(write.Set, "rules")
		}
	}
	now, err := writeScript.Run(ctx, s.store.App, write)
	return s.located(ctx, now), err
}

func (c reminderChange) judge(now *reminder, p viewpoint) change.Verdict {
	switch {
	case c.Want == nil && now == nil, c.Want != nil && now != nil && len(p.missing(now.fields, *c.Want, c.Before)) == 0:
		return change.Landed
	case c.advances() && now != nil && (now.Completed || now.Due.Wall > c.Before.Due.Wall):
		return change.Landed
	case c.Before == nil && now == nil, c.Want == nil, c.Before != nil && now != nil && p.alike(now.fields, c.Before.fields):
		return change.NotLanded
	}
	return change.Unclear
}

func (s service) apply(ctx context.Context, run worker.Run[reminderChange]) (outcome, error) {
	c, p := run.Data, viewpoint{run.Now.Location(), run.Now}
	now, err := s.write(ctx, c.Before, c.Want)
	if err != nil {
		return outcome{}, err
	}
	verdict := c.judge(now, p)
	if verdict == change.Unclear && now != nil && !c.advances() {
		var earlier *fields
		if c.Before != nil {
			earlier = &c.Before.fields
		}
		back, err := s.write(ctx, now, earlier)
		if err == nil && (back == nil) == (earlier == nil) && (back == nil || len(p.missing(back.fields, *earlier, now)) == 0) {
			return outcome{}, eventkit.RolledBack(p.missing(now.fields, *c.Want, c.Before))
		}
	}
	if verdict != change.Landed {
		return outcome{}, s.store.Failure(verdict)
	}
	done, err := s.finish(ctx, run, now)
	return done, eventkit.Unfinished(err)
}

// newcomers are the reminders like Want that this change can have made.
func (s service) newcomers(ctx context.Context, run worker.Run[reminderChange]) ([]reminder, error) {
	all, err := fetchScript.Run(ctx, s.store.App, query{Like: like(*run.Data.Want)})
	known := slices.Concat(run.Data.Twins, run.Taken)
	return slices.DeleteFunc(all.Reminders, func(r reminder) bool { return slices.Contains(known, r.ID) }), err
}

func (s service) current(ctx context.Context, id string) (*reminder, error) {
	all, err := fetchScript.Run(ctx, s.store.App, query{ID: id})
	return s.located(ctx, all.One), err
}

// finish does what follows a change's main step, as far as it is still to do, and reports the change.
func (s service) finish(ctx context.Context, run worker.Run[reminderChange], now *reminder) (outcome, error) {
	c, left := run.Data, aftermath{Item: now}
	if c.advances() {
		made, err := s.newcomers(ctx, run)
		if err != nil {
			return outcome{}, err
		}
		if at := slices.IndexFunc(made, func(r reminder) bool { return r.Completed != now.Completed }); at >= 0 {
			left.Spawn = &made[at]
		}
	}
	if c.Drops != nil {
		extra, err := s.current(ctx, c.Drops.ID)
		if extra != nil {
			if extra, err = s.write(ctx, c.Drops, nil); extra != nil {
				err = s.store.Failure(change.NotLanded)
			}
		}
		if err != nil {
			return outcome{}, err
		}
	}
	return c.outcome(left, run.Now), nil
}

// settle also finishes a change whose main step landed, since half of it would be worse than either end.
func (s service) settle(ctx context.Context, run worker.Run[reminderChange]) (change.Verdict, outcome, error) {
	c, p := run.Data, viewpoint{run.Now.Location(), run.Now}
	var now *reminder
	var err error
	if c.Before != nil {
		now, err = s.current(ctx, c.Before.ID)
	}
	if err == nil && now == nil && c.mayMakeID() {
		var made []reminder
		made, err = s.newcomers(ctx, run)
		for _, r := range made {
			if now == nil || len(p.lacks(r.fields, *c.Want)) == 0 {
				now = s.located(ctx, &r)
			}
		}
	}
	verdict := c.judge(now, p)
	if err != nil || verdict != change.Landed {
		return verdict, outcome{}, err
	}
	done, err := s.finish(ctx, run, now)
	return verdict, done, err
}

func (c reminderChange) outcome(left aftermath, now time.Time) outcome {
	p, _ := viewFrom(now, c.Zone)
	done, answer, item := outcome{After: left}, result.ReminderWrite{Clock: tool.ClockAt(p.now)}, left.Item
	switch {
	case item == nil:
		answer.Deleted = new(p.show(*c.Before, c.Lists[0]))
	case c.Before == nil:
		answer.Created, done.Created, done.Renamed = new(p.show(*item, c.Lists[1])), []string{item.ID}, eventkit.Renamed(c.Revives, item.ID)
	case c.Ticks:
		ticked, next := cmp.Or(left.Spawn, item), item
		if item.Completed {
			ticked, next = item, left.Spawn
		}
		if answer.Reminder = new(p.show(*ticked, c.Lists[1])); c.advances() && next != nil {
			answer.NextDue, answer.NextID = p.text(next.Due), next.ID
		}
	default:
		answer.Updated, answer.Before = new(p.show(*item, c.Lists[1])), new(p.show(*c.Before, c.Lists[0]))
		done.Renamed = eventkit.Renamed(c.Before.ID, item.ID)
	}
	if item != nil && !c.advances() {
		answer.Adjusted = c.adjusted(item.fields, p)
	}
	if done.Result = answer; left.Spawn != nil {
		done.Created = []string{left.Spawn.ID}
	}
	return done
}
