package calendar

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"kairos/shared/change"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/osa"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

//go:embed scripts/write.js
var writeSource string

var writeScript = osa.Write[eventChange, *event]("write", eventkit.Library, eventSource, writeSource)

// eventChange creates, changes or deletes one event.
type eventChange struct {
	Before *event  `json:"before"`
	Want   *fields `json:"want"`
	// Calendars holds that of Before and that of Want.
	Calendars [2]eventkit.Calendar `json:"calendars"`
	// Twins are the events like Want that were there before a creation.
	Twins []string `json:"twins,omitempty"`
	// Revives is the id that the event had, when its deletion is being undone.
	Revives string `json:"revives,omitempty"`
}

func (c eventChange) intended() *event {
	if c.Want == nil {
		return nil
	}
	return &event{fields: *c.Want}
}

func (c eventChange) achieved(now *event) bool {
	return c.Want == nil && now == nil || c.Want != nil && now != nil && now.fields == *c.Want
}

type writeResult struct {
	tool.Clock
	Created *shownEvent `json:"created,omitempty"`
	Updated *shownEvent `json:"updated,omitempty"`
	Before  *shownEvent `json:"before,omitempty"`
	Deleted *shownEvent `json:"deleted,omitempty"`
}

func (c eventChange) outcome(after *event, now time.Time) worker.Outcome[*event] {
	outcome, result := worker.Outcome[*event]{After: after}, writeResult{Clock: tool.ClockAt(now)}
	formerID := c.Revives
	switch {
	case c.Before == nil:
		result.Created, outcome.Created = new(show(*after, c.Calendars[1], now)), []string{after.ID}
	case after == nil:
		result.Deleted = new(show(*c.Before, c.Calendars[0], now))
	default:
		result.Updated, result.Before, formerID = new(show(*after, c.Calendars[1], now)), new(show(*c.Before, c.Calendars[0], now)), c.Before.ID
	}
	if formerID != "" && formerID != after.ID {
		outcome.Renamed = map[string]string{formerID: after.ID}
	}
	outcome.Result = result
	return outcome
}

func (s service) writeEvent() worker.Operation[eventChange, *event] {
	return worker.Operation[eventChange, *event]{Name: "event", Apply: s.apply, Settle: s.settle, Undo: s.undo}
}

func (s service) twins(ctx context.Context, want fields, now time.Time) ([]event, error) {
	start, _ := want.When.bounds(now)
	all, err := fetchScript.Run(ctx, s.store.App, around(dates.Range{Since: start.Time, Until: start.Time}))
	return slices.DeleteFunc(all.Events, func(e event) bool { return e.fields != want }), err
}

func (s service) apply(ctx context.Context, run worker.Run[eventChange]) (none worker.Outcome[*event], err error) {
	c := run.Data
	if c.Before == nil {
		twins, err := s.twins(ctx, *c.Want, run.Now)
		for _, twin := range twins {
			c.Twins = append(c.Twins, twin.ID)
		}
		if err == nil && c.Twins != nil {
			err = run.Checkpoint(ctx, c)
		}
		if err != nil {
			return none, err
		}
	}
	after, err := writeScript.Run(ctx, s.store.App, c)
	switch {
	case err != nil:
		return none, err
	case c.achieved(after):
		return c.outcome(after, run.Now), nil
	case after == nil && c.Before == nil || after != nil && c.Before != nil && *after == *c.Before:
		return none, fault.New(fault.NotApplied, "Calendar accepted the change but did not keep it. Nothing is changed.")
	}
	return none, fault.New(fault.OutcomeUnknown, "Calendar stored something else than was asked.")
}

func (s service) settle(ctx context.Context, run worker.Run[eventChange]) (_ change.Verdict, none worker.Outcome[*event], _ error) {
	c := run.Data
	if c.Before == nil {
		twins, err := s.twins(ctx, *c.Want, run.Now)
		for _, twin := range twins {
			if !slices.Contains(c.Twins, twin.ID) && !slices.Contains(run.Taken, twin.ID) {
				return change.Landed, c.outcome(&twin, run.Now), nil
			}
		}
		return change.NotLanded, none, err
	}
	all, err := fetchScript.Run(ctx, s.store.App, query{ID: c.Before.ID})
	var now *event
	if len(all.Events) > 0 {
		now = &all.Events[0]
	}
	switch {
	case err != nil:
		return "", none, err
	case c.achieved(now):
		return change.Landed, c.outcome(now, run.Now), nil
	case now != nil && *now == *c.Before:
		return change.NotLanded, none, nil
	}
	return change.Unclear, none, nil
}

func (s service) undo(ctx context.Context, call worker.Call, done worker.Done[eventChange, *event]) (change.Plan, error) {
	var want *fields
	if done.Data.Before != nil {
		want = &done.Data.Before.fields
	}
	if done.After == nil {
		v, err := s.fetch(ctx, call, query{})
		if err != nil {
			return change.Plan{}, err
		}
		plan, err := s.plan(v, nil, want)
		in, _ := v.WithID(want.CalendarID)
		return s.writeEvent().Plan(plan, eventChange{Want: want, Calendars: [2]eventkit.Calendar{1: in}, Revives: done.Renames.Current(done.Data.Before.ID)}), err
	}
	v, now, err := s.fetchOne(ctx, call, done.Renames.Current(done.After.ID))
	if fault.Is(err, fault.NotFound) || err == nil && now.fields != done.After.fields {
		return change.Plan{}, fault.New(fault.Conflict, "The event was changed or deleted since, so an undo would lose that.").WithFix("Make the change that you want with calendar_update.")
	}
	if err != nil {
		return change.Plan{}, err
	}
	plan, err := s.plan(v, &now, want)
	plan.Removes = 0 // at most Kairos' own unchanged creation goes
	return plan, err
}
