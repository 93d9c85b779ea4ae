package calendar

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/eventkit"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

var writeScript = osa.Write[batch, look]("write", eventkit.Library, osa.From(&scripts, "event", "write"))

// batch is carried out in order, and answered with a look at the last step's event.
type batch struct {
	Steps []step `json:"steps"`
	Near  int64  `json:"near,omitempty"`
}

// step saves the fields named in Set, or removes the target if Want is nil. Without a target it creates.
type step struct {
	Target target   `json:"target"`
	Expect *fields  `json:"expect,omitempty"`
	Want   *fields  `json:"want,omitempty"`
	Set    []string `json:"set"`
	// Onward takes in the later occurrences.
	Onward bool `json:"onward,omitempty"`
}

func saving(at target, present, want fields, mac *time.Location) step {
	return step{Target: at, Want: &want, Set: append([]string{}, present.differences(want, mac)...)}
}

// aftermath is what a change left: the item, and with spanFuture the earlier part of the series.
type aftermath struct {
	Item *state `json:"item,omitempty"`
	Rest *state `json:"rest,omitempty"`
}

type outcome = worker.Outcome[aftermath]

func (s service) writeEvent() worker.Operation[eventChange, aftermath] {
	return worker.Operation[eventChange, aftermath]{Name: "event", Apply: s.apply, Settle: s.settle, Undo: s.undo}
}

func (c eventChange) step(mac *time.Location) step {
	main := step{Target: c.Anchor, Expect: c.Expect, Onward: c.Span != spanThis}
	switch {
	case c.Want == nil:
		return main
	case c.Before == nil:
		main.Set = slices.Concat(eventkit.ItemFields, ownFields)
	case c.Span == spanThis:
		main.Set = c.Before.differences(c.Want.fields, mac)
	default:
		main.Set = c.Expect.differences(c.Want.fields, mac)
		// A rule's end is a moment, so it is written again when the clocks that it is read on change.
		if len(c.Want.Rules) > 0 && c.Want.Rules[0].Until != 0 && c.Want.When.Zone != c.Before.When.Zone {
			main.Set = append(main.Set, "rules")
		}
	}
	want := c.Want.fields
	// EventKit may divide a count that a split leaves as it is, so the same dates are written with an end.
	if c.Span == spanFuture && len(want.Rules) > 0 && want.Rules[0].Count > 0 && !slices.Contains(main.Set, "rules") {
		want.Rules, main.Set = want.Rules.Dated(want.When.wall(mac)), append(main.Set, "rules")
	}
	main.Want, main.Set = &want, append([]string{}, main.Set...)
	return main
}

// near is a moment of the series, for finding it without its first occurrence.
func (c eventChange) near() int64 {
	if c.Span == spanThis || c.Span == spanFuture && c.Want == nil {
		return c.Anchor.Occurrence
	}
	return cmp.Or(c.Want, c.Before).near()
}

func (st *state) near() int64 {
	if len(st.Rules) == 0 {
		return 0
	}
	return st.When.Start
}

func (s service) write(ctx context.Context, near int64, mac *time.Location, steps ...step) (*look, error) {
	for i, one := range steps {
		if one.Want != nil {
			steps[i].Want = new(*one.Want)
			steps[i].Want.URL = eventkit.StoredURL(one.Want.URL)
		}
	}
	written, err := writeScript.Run(ctx, s.store.App, batch{steps, near})
	return s.located(ctx, written, mac), err
}

// item picks from a look what the change was about.
func (c eventChange) item(l *look) *state {
	if c.Span != spanThis && (c.Span != spanFuture || c.Want != nil) {
		return l.whole()
	}
	if e, there := c.occurrence(l); there {
		return l.alone(e)
	}
	return nil
}

// occurrence finds the one that was named. Where macOS knows a moved one only by its start, that is its new name.
func (c eventChange) occurrence(l *look) (event, bool) {
	days := l.byDay()
	if c.Span == spanThis && l != nil {
		all := l.occurrences()
		if at := slices.IndexFunc(all, func(e event) bool { return e.Occurrence == c.Anchor.Occurrence }); at >= 0 {
			return all[at], true
		}
		if at := slices.IndexFunc(all, func(e event) bool {
			return c.Want != nil && e.goesByItsStart(l.mac) && e.When.holds(c.Want.When, false, l.mac)
		}); at >= 0 {
			return all[at], true
		}
	}
	e, there := days[c.Day]
	// Any other that goes by its start only happens to lie on that day.
	return e, there && (c.Span != spanThis || !e.goesByItsStart(l.mac) || e.When.Zone == "")
}

func (c eventChange) judge(l *look, mac *time.Location) change.Verdict {
	now := c.item(l)
	switch {
	case c.Want == nil && c.partlyDeleted(l):
		return change.Unclear
	case c.Want == nil && now == nil, c.Want != nil && now != nil && len(c.missing(now.fields, mac)) == 0:
		return change.Landed
	case c.Before == nil && now == nil, c.Want == nil, c.Before != nil && now != nil && now.alike(c.Before.fields, mac):
		return change.NotLanded
	}
	return change.Unclear
}

// partlyDeleted reports that the occurrence that was named is gone, while others of its span remain.
func (c eventChange) partlyDeleted(l *look) bool {
	days := l.byDay()
	_, named := days[c.Day]
	own, differed := c.Before.Exceptions[c.Day]
	return c.Span != spanThis && c.Was.Recurring && !named && (!differed || own != nil) &&
		slices.ContainsFunc(slices.Collect(maps.Keys(days)), func(day eventkit.Wall) bool { return c.Span == spanAll || day > c.Day })
}

func (s service) apply(ctx context.Context, run worker.Run[eventChange]) (outcome, error) {
	c, mac := run.Data, run.Now.Location()
	l, err := s.write(ctx, c.near(), mac, c.step(mac))
	if err == nil && l == nil && c.Before != nil && c.Want != nil {
		l, err = s.lookAt(ctx, lookQuery{c.Anchor.ID, c.Before.near()}, mac)
	}
	if err != nil {
		return outcome{}, err
	}
	verdict := c.judge(l, mac)
	if verdict == change.Unclear {
		return outcome{}, s.rollBack(ctx, c, l, mac)
	}
	if verdict != change.Landed {
		return outcome{}, s.store.Failure(verdict)
	}
	done, err := s.finish(ctx, c, l, run.Now)
	return done, eventkit.Unfinished(err)
}

// rollBack takes back a write that read back wrong, where one step can do that.
func (s service) rollBack(ctx context.Context, c eventChange, l *look, mac *time.Location) error {
	now := c.item(l)
	if now == nil || c.Want == nil || c.Span == spanFuture || c.Before != nil && len(c.Before.Exceptions) > 0 {
		return s.store.Failure(change.Unclear)
	}
	back := step{Target: l.targetOf(l.head())}
	if c.Span == spanThis {
		back.Target = c.Anchor
	}
	if c.Before != nil {
		back = saving(back.Target, now.fields, c.Before.fields, mac)
	}
	back.Onward = c.Span == spanAll
	l, err := s.write(ctx, c.near(), mac, back)
	if left := c.item(l); err != nil || (left == nil) != (c.Before == nil) || left != nil && len(left.missing(c.Before.fields, &now.fields, mac)) > 0 {
		return s.store.Failure(change.Unclear)
	}
	return eventkit.RolledBack(c.missing(now.fields, mac))
}

// finish does what follows a change's main step, as far as it is still to do, and reports the change.
func (s service) finish(ctx context.Context, c eventChange, l *look, now time.Time) (outcome, error) {
	mac, missing := now.Location(), 0
	var rest *look
	var err error
	if c.Rejoins != nil {
		if err := s.removeSeries(ctx, *c.Rejoins, mac); err != nil {
			return outcome{}, err
		}
	}
	if c.Want != nil && c.Span != spanThis {
		var steps []step
		same := func(has, want fields) bool { return has.same(want, mac) }
		holds := func(has, want fields) bool { return len(has.lacks(want, mac)) == 0 }
		if steps, missing = c.repairs(l, same); steps != nil {
			if l, err = s.write(ctx, c.near(), mac, steps...); err != nil || l == nil {
				return outcome{}, cmp.Or(err, s.store.Failure(change.Unclear))
			}
			steps, missing = c.repairs(l, holds)
			missing += len(steps)
		}
	}
	if c.Span == spanFuture {
		rest, err = s.lookAt(ctx, lookQuery{c.Anchor.ID, c.Anchor.Occurrence}, mac)
	}
	return c.outcome(l, rest, missing, now), err
}

func (s service) removeSeries(ctx context.Context, series lookQuery, mac *time.Location) error {
	l, err := s.lookAt(ctx, series, mac)
	if l != nil {
		if l, err = s.write(ctx, series.Near, mac, step{Target: l.targetOf(l.head()), Onward: true}); l != nil {
			return s.store.Failure(change.NotLanded)
		}
	}
	return err
}
