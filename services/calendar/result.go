package calendar

import (
	"fmt"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/tool"
)

func (zones callZones) clock() tool.Clock { return tool.ClockAt(zones.now) }

// outcome reports a change that has happened. earlierPart is set for a series that was split,
// and notRestored counts the occurrences that could not be brought back.
func (c eventChange) outcome(snapshot, earlierPart *seriesSnapshot, notRestored int, now time.Time) outcome {
	zones, _ := newCallZones(now, c.Zone)
	written := result.EventWrite{Clock: zones.clock(), Neighbours: c.Neighbours}
	if c.NamedOccurrence != nil && c.NamedOccurrence.Recurring {
		written.Span = c.Span
	}
	if notRestored > 0 {
		written.Incomplete = []tool.Gap{{What: fmt.Sprintf("%d occurrences", notRestored), Why: "Calendar keeps them deleted or changed, against the rule. Look at the series there."}}
	}
	var item *eventState
	if c.Want != nil {
		item = c.stateIn(snapshot)
	}
	if item != nil {
		written.Adjusted = c.adjusted(item.fields, zones)
	}
	done := outcome{After: stateAfter{Item: item, EarlierPart: earlierPart.wholeState()}}
	switch {
	case item == nil:
		written.Deleted = c.NamedOccurrence
	case c.Before == nil:
		written.Created = c.namedResult(snapshot, zones)
		done.Created = []string{item.ID}
		done.Renamed = eventkit.Renamed(c.FormerID, item.ID)
	default:
		written.Updated = c.namedResult(snapshot, zones)
		written.Before = c.NamedOccurrence
		if c.Span == spanFuture {
			done.Created = []string{item.ID}
		} else {
			done.Renamed = eventkit.Renamed(c.Anchor.ID, snapshot.earliest().ID)
		}
	}
	done.Result = written
	return done
}

// namedResult shows the occurrence that the call named, wherever the change has put it, or else the first.
func (c eventChange) namedResult(snapshot *seriesSnapshot, zones callZones) *result.Event {
	day := c.Day
	if c.Before != nil && c.Span != spanThis {
		day += c.Want.When.localStart(zones.mac).Midnight() - c.presentFields(zones.mac).When.localStart(zones.mac).Midnight()
	}
	e, there := snapshot.byDay()[day]
	if c.Span == spanThis {
		e, there = c.occurrence(snapshot)
	}
	if !there {
		e = append(snapshot.occurrences(), *snapshot.earliest())[0]
	}
	return new(zones.resultInSeries(e, snapshot, c.Calendar))
}
