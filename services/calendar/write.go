package calendar

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/eventkit"
	"kairos/shared/macos/osa"
	"kairos/shared/worker"
)

var writeScript = osa.Write[writeInput, seriesSnapshot]("write", eventkit.Library, osa.From(&scripts, "event", "write"))

// writeInput is carried out in order. The script answers with the last step's event or series, read again.
type writeInput struct {
	Steps []itemWrite `json:"steps"`
	Near  int64       `json:"near,omitempty"`
}

// itemWrite saves the fields named in Set, or removes the target if Want is nil. Without a target it creates.
type itemWrite struct {
	Target target   `json:"target"`
	Expect *fields  `json:"expect,omitempty"`
	Want   *fields  `json:"want,omitempty"`
	Set    []string `json:"set"`
	// AndLater applies it to the later occurrences too.
	AndLater bool `json:"onward,omitempty"`
}

func writeOfDifferences(at target, present, want fields, mac *time.Location) itemWrite {
	return itemWrite{Target: at, Want: &want, Set: append([]string{}, present.differences(want, mac)...)}
}

// stateAfter is what a change left: the item, and with spanFuture the earlier part of the series.
type stateAfter struct {
	Item        *eventState `json:"item,omitempty"`
	EarlierPart *eventState `json:"rest,omitempty"`
}

type outcome = worker.Outcome[stateAfter]

func (s service) writeEvent() worker.Operation[eventChange, stateAfter] {
	return worker.Operation[eventChange, stateAfter]{Name: "event", Apply: eventkit.Watching(s.watch, s.apply, s.writesOf), Settle: s.settle, Undo: s.undo}
}

func (c eventChange) mainWrite(mac *time.Location) itemWrite {
	main := itemWrite{Target: c.Anchor, Expect: c.Expect, AndLater: c.Span != spanThis}
	switch {
	case c.Want == nil:
		return main
	case c.Before == nil:
		main.Set = slices.Concat(eventkit.ItemFields, eventFields)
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
		want.Rules = want.Rules.WithEndDate(want.When.localStart(mac))
		main.Set = append(main.Set, "rules")
	}
	main.Want = &want
	main.Set = append([]string{}, main.Set...) // the script needs a list, even an empty one
	return main
}

// momentInSeries is a moment of the series, for finding it without its first occurrence.
func (c eventChange) momentInSeries() int64 {
	if c.Span == spanThis || c.deletesLaterPart() {
		return c.Anchor.Occurrence
	}
	return cmp.Or(c.Want, c.Before).momentInSeries()
}

func (st *eventState) momentInSeries() int64 {
	if len(st.Rules) == 0 {
		return 0
	}
	return st.When.Start
}

func (s service) write(ctx context.Context, near int64, mac *time.Location, steps ...itemWrite) (*seriesSnapshot, error) {
	for i, one := range steps {
		if one.Want != nil {
			steps[i].Want = new(*one.Want)
			steps[i].Want.URL = eventkit.StoredURL(one.Want.URL)
		}
	}
	written, err := writeScript.Run(ctx, s.store.App, writeInput{steps, near})
	return s.withCoordinates(ctx, written, mac), err
}

// stateIn picks what the change was about: the whole event or series, or the named occurrence. It is nil if that is gone.
func (c eventChange) stateIn(snapshot *seriesSnapshot) *eventState {
	if c.Span != spanThis && !c.deletesLaterPart() {
		return snapshot.wholeState()
	}
	if e, there := c.occurrence(snapshot); there {
		return snapshot.occurrenceState(e)
	}
	return nil
}

// occurrence finds the one that the call named. Some Macs forget the scheduled date of a moved
// occurrence, so it is also looked for at the start that the change gave it.
func (c eventChange) occurrence(snapshot *seriesSnapshot) (event, bool) {
	days := snapshot.byDay()
	if c.Span == spanThis && snapshot != nil {
		all := snapshot.occurrences()
		if at := slices.IndexFunc(all, func(e event) bool { return e.Occurrence == c.Anchor.Occurrence }); at >= 0 {
			return all[at], true
		}
		if at := slices.IndexFunc(all, func(e event) bool {
			return c.Want != nil && e.isKnownOnlyByStart(snapshot.mac) && e.When.holds(c.Want.When, false, snapshot.mac)
		}); at >= 0 {
			return all[at], true
		}
	}
	e, there := days[c.Day]
	if !there {
		return e, false
	}
	// Another occurrence that was moved to that day is not the one that was named.
	wasMovedThere := c.Span == spanThis && e.isKnownOnlyByStart(snapshot.mac) && e.When.Zone != ""
	return e, !wasMovedThere
}

// judge says whether the change happened, from the event or series as it is now.
func (c eventChange) judge(snapshot *seriesSnapshot, mac *time.Location) change.Verdict {
	current := c.stateIn(snapshot)
	if c.Want == nil {
		switch {
		case c.partlyDeleted(snapshot):
			return change.Unclear
		case current == nil:
			return change.Landed
		}
		return change.NotLanded
	}
	isCreation := c.Before == nil
	switch {
	case current == nil && isCreation:
		return change.NotLanded
	case current == nil:
		return change.Unclear
	case len(c.failedFields(current.fields, mac)) == 0:
		return change.Landed
	case !isCreation && current.sameInMeaning(c.Before.fields, mac):
		return change.NotLanded
	}
	return change.Unclear
}

// partlyDeleted reports that the occurrence that was named is gone, while others of its span remain.
func (c eventChange) partlyDeleted(snapshot *seriesSnapshot) bool {
	if c.Span == spanThis || !c.NamedOccurrence.Recurring {
		return false
	}
	days := snapshot.byDay()
	_, stillThere := days[c.Day]
	if stillThere || c.Before.Exceptions.isDeleted(c.Day) {
		return false
	}
	for day := range days {
		if c.Span == spanAll || day > c.Day {
			return true
		}
	}
	return false
}

func (s service) apply(ctx context.Context, run worker.Run[eventChange]) (outcome, error) {
	c := run.Data
	mac := run.Now.Location()
	snapshot, err := s.write(ctx, c.momentInSeries(), mac, c.mainWrite(mac))
	// After an update, the script can fail to find the series by the dates that it has now.
	isUpdate := c.Before != nil && c.Want != nil
	if err == nil && snapshot == nil && isUpdate {
		snapshot, err = s.readSeries(ctx, seriesQuery{c.Anchor.ID, c.Before.momentInSeries()}, mac)
	}
	if err != nil {
		return outcome{}, err
	}
	verdict := c.judge(snapshot, mac)
	if verdict == change.Unclear {
		return outcome{}, s.rollBack(ctx, c, snapshot, mac)
	}
	if verdict != change.Landed {
		return outcome{}, s.store.ErrorFor(verdict)
	}
	done, err := s.afterMainWrite(ctx, c, snapshot, run.Now)
	return done, eventkit.Unfinished(err)
}

// rollBack takes back a write that read back wrong, where one step can do that.
func (s service) rollBack(ctx context.Context, c eventChange, snapshot *seriesSnapshot, mac *time.Location) error {
	current := c.stateIn(snapshot)
	hadExceptions := c.Before != nil && len(c.Before.Exceptions) > 0
	if current == nil || c.Want == nil || c.Span == spanFuture || hadExceptions {
		return s.store.ErrorFor(change.Unclear)
	}
	back := itemWrite{Target: snapshot.targetOf(snapshot.earliest())}
	if c.Span == spanThis {
		back.Target = c.Anchor
	}
	if c.Before != nil {
		back = writeOfDifferences(back.Target, current.fields, c.Before.fields, mac)
	}
	back.AndLater = c.Span == spanAll
	snapshot, err := s.write(ctx, c.momentInSeries(), mac, back)
	if err != nil || !c.isTakenBack(c.stateIn(snapshot), current.fields, mac) {
		return s.store.ErrorFor(change.Unclear)
	}
	return eventkit.RolledBack(c.failedFields(current.fields, mac))
}

// isTakenBack reports that a roll-back of the fields written has left what was there before the change.
func (c eventChange) isTakenBack(left *eventState, written fields, mac *time.Location) bool {
	if c.Before == nil {
		return left == nil
	}
	return left != nil && len(left.failedFields(c.Before.fields, &written, mac)) == 0
}

// afterMainWrite runs once the main write has happened: it removes a later part that is no longer needed,
// restores the series' exceptions, and reports the change. It is safe to run twice.
func (s service) afterMainWrite(ctx context.Context, c eventChange, snapshot *seriesSnapshot, now time.Time) (outcome, error) {
	mac := now.Location()
	notRestored := 0
	var earlierPart *seriesSnapshot
	var err error
	if c.LaterPart != nil {
		if err := s.removeSeries(ctx, *c.LaterPart, mac); err != nil {
			return outcome{}, err
		}
	}
	if c.Want != nil && c.Span != spanThis {
		var steps []itemWrite
		same := func(has, want fields) bool { return has.same(want, mac) }
		holds := func(has, want fields) bool { return len(has.incompleteFields(want, mac)) == 0 }
		steps, notRestored = c.repairs(snapshot, same)
		if steps != nil {
			snapshot, err = s.write(ctx, c.momentInSeries(), mac, steps...)
			if err != nil {
				return outcome{}, err
			}
			if snapshot == nil {
				return outcome{}, s.store.ErrorFor(change.Unclear)
			}
			steps, notRestored = c.repairs(snapshot, holds)
			notRestored += len(steps)
		}
	}
	if c.Span == spanFuture {
		earlierPart, err = s.readSeries(ctx, seriesQuery{c.Anchor.ID, c.Anchor.Occurrence}, mac)
	}
	return c.outcome(snapshot, earlierPart, notRestored, now), err
}

func (s service) removeSeries(ctx context.Context, series seriesQuery, mac *time.Location) error {
	snapshot, err := s.readSeries(ctx, series, mac)
	if snapshot == nil {
		return err
	}
	left, err := s.write(ctx, series.Near, mac, itemWrite{Target: snapshot.targetOf(snapshot.earliest()), AndLater: true})
	if left != nil {
		return s.store.ErrorFor(change.NotLanded)
	}
	return err
}
