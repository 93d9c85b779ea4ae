package calendar

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kairos/shared/api/change"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

// neighbours looks at the first occurrence. A duplicate has the same title and overlaps it, or starts on its day.
func (v visibleData) neighbours(want fields) (found result.Neighbours) {
	const mostConflicts = 20
	taken := v.span(want.When)
	day := func(w when) eventkit.LocalTime { return eventkit.LocalTimeOf(v.span(w).Since).Midnight() }
	v.sort(v.events)
	for _, e := range v.events {
		overlaps := v.overlaps(e.When, taken)
		if overlaps && e.blocks() && (event{fields: want, isOthers: v.others[want.CalendarID]}).blocks() && len(found.Conflicts) < mostConflicts {
			found.Conflicts = append(found.Conflicts, mention(v.resultOf(e)))
		}
		if (overlaps || day(e.When) == day(want.When)) && fold.Name(e.Title) == fold.Name(want.Title) {
			found.PossibleDuplicate = cmp.Or(found.PossibleDuplicate, new(mention(v.resultOf(e))))
		}
	}
	return found
}

// conflictsOfLaterDates lists what a new series clashes with on the ten dates after its first.
func (s service) conflictsOfLaterDates(ctx context.Context, call worker.Call, zones callZones, want fields) (conflicts []result.Event, err error) {
	const laterDates, mostEach, shortSeries = 10, 3, 100 * eventkit.Day
	if len(want.Rules) == 0 || !(event{fields: want}).blocks() {
		return nil, nil
	}
	first := want.When.localStart(zones.mac)
	starts := want.Rules.Dates(first, first+shortSeries)
	if len(starts) <= laterDates {
		starts = want.Rules.Dates(first, first+(laterDates+1)*366*eventkit.Day)
	}
	starts = starts[1:min(len(starts), 1+laterDates)]
	spanOn := func(start eventkit.LocalTime) dates.Range {
		return zones.span(want.onDay(start.Midnight(), zones.mac).When)
	}
	var v visibleData
	var read dates.Range
	for i, start := range starts {
		// Dates that lie close together are read at once.
		if spanOn(start).Until.After(read.Until) {
			read = spanOn(start)
			if last := starts[len(starts)-1]; last-starts[i] <= shortSeries {
				read.Until = spanOn(last).Until
			}
			if v, err = s.fetch(ctx, call, zones, withMargin(read)); err != nil {
				return nil, err
			}
		}
		found := v.neighbours(want.onDay(start.Midnight(), zones.mac)).Conflicts
		conflicts = append(conflicts, found[:min(len(found), mostEach)]...)
	}
	return conflicts, nil
}

// conflictsOfMove lists what the occurrence e would clash with, once it has the fields moved.
func (s service) conflictsOfMove(ctx context.Context, call worker.Call, zones callZones, e event, span string, moved fields) ([]result.Event, error) {
	v, err := s.fetch(ctx, call, zones, withMargin(zones.span(moved.When)))
	v.events = slices.DeleteFunc(v.events, func(other event) bool {
		staysBehind := (span == spanThis && other.Occurrence != e.Occurrence) || (span == spanFuture && other.Occurrence < e.Occurrence)
		return other.ID == e.ID && !staysBehind
	})
	return v.neighbours(moved).Conflicts, err
}

func warnOfConflicts(intent *change.Intent, conflicts []result.Event) {
	const mostNamed = 5
	for _, e := range conflicts[:min(len(conflicts), mostNamed)] {
		intent.Warnings = append(intent.Warnings, fmt.Sprintf("It clashes with %s in %s, from %s to %s.", safetext.Quote(e.Title), safetext.Line(e.Calendar, 80), e.Start, e.End))
		intent.FromOthers = intent.FromOthers || e.FromOthers
	}
	if len(conflicts) > mostNamed {
		intent.Warnings = append(intent.Warnings, "It clashes with more events than these.")
	}
}
