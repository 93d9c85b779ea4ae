package calendar

import (
	"fmt"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/tool"
)

func (p viewpoint) clock() tool.Clock { return tool.ClockAt(p.now) }

// outcome reports a change that has happened. rest is the earlier part of a series that was
// split, and missing counts the occurrences that could not be restored.
func (c eventChange) outcome(snapshot, rest *seriesSnapshot, missing int, now time.Time) outcome {
	p, _ := viewFrom(now, c.Zone)
	written := result.EventWrite{Clock: p.clock(), Neighbours: c.Neighbours}
	if c.Was != nil && c.Was.Recurring {
		written.Span = c.Span
	}
	if missing > 0 {
		written.Incomplete = []tool.Gap{{What: fmt.Sprintf("%d occurrences", missing), Why: "Calendar keeps them deleted or changed, against the rule. Look at the series there."}}
	}
	var item *state
	if c.Want != nil {
		item = c.item(snapshot)
	}
	if item != nil {
		written.Adjusted = c.adjusted(item.fields, p)
	}
	done := outcome{After: stateAfter{Item: item, Rest: rest.whole()}}
	switch {
	case item == nil:
		written.Deleted = c.Was
	case c.Before == nil:
		written.Created = c.named(snapshot, p)
		done.Created = []string{item.ID}
		done.Renamed = eventkit.Renamed(c.FormerID, item.ID)
	default:
		written.Updated = c.named(snapshot, p)
		written.Before = c.Was
		if c.Span == spanFuture {
			done.Created = []string{item.ID}
		} else {
			done.Renamed = eventkit.Renamed(c.Anchor.ID, snapshot.head().ID)
		}
	}
	done.Result = written
	return done
}

// named shows the occurrence that the call named, wherever the change has put it, or else the first.
func (c eventChange) named(snapshot *seriesSnapshot, p viewpoint) *result.Event {
	day := c.Day
	if c.Before != nil && c.Span != spanThis {
		day += c.Want.When.localStart(p.mac).Midnight() - c.presentFields(p.mac).When.localStart(p.mac).Midnight()
	}
	e, there := snapshot.byDay()[day]
	if c.Span == spanThis {
		e, there = c.occurrence(snapshot)
	}
	if !there {
		e = append(snapshot.occurrences(), *snapshot.head())[0]
	}
	return new(p.showInSeries(e, snapshot, c.In))
}
