package calendar

import (
	"fmt"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/eventkit"
	"kairos/shared/tool"
)

func (p viewpoint) clock() tool.Clock { return tool.ClockAt(p.now) }

func (c eventChange) outcome(l, rest *look, missing int, now time.Time) outcome {
	p, _ := viewFrom(now, c.Zone)
	done, answer := outcome{After: aftermath{Rest: rest.whole()}}, result.EventWrite{Clock: p.clock(), Neighbours: c.Neighbours}
	if c.Was != nil && c.Was.Recurring {
		answer.Span = c.Span
	}
	if missing > 0 {
		answer.Incomplete = []tool.Gap{{What: fmt.Sprintf("%d occurrences", missing), Why: "Calendar keeps them deleted or changed, against the rule. Look at the series there."}}
	}
	if c.Want != nil {
		done.After.Item = c.item(l)
	}
	if item := done.After.Item; item != nil {
		answer.Adjusted = c.adjusted(item.fields, p)
	}
	switch item := done.After.Item; {
	case item == nil:
		answer.Deleted = c.Was
	case c.Before == nil:
		answer.Created, done.Created, done.Renamed = c.named(l, p), []string{item.ID}, eventkit.Renamed(c.Revives, item.ID)
	case c.Span == spanFuture:
		answer.Updated, answer.Before, done.Created = c.named(l, p), c.Was, []string{item.ID}
	default:
		answer.Updated, answer.Before, done.Renamed = c.named(l, p), c.Was, eventkit.Renamed(c.Anchor.ID, l.head().ID)
	}
	done.Result = answer
	return done
}

// named shows the occurrence that the call named, wherever the change has put it, or else the first.
func (c eventChange) named(l *look, p viewpoint) *result.Event {
	day := c.Day
	if c.Before != nil && c.Span != spanThis {
		day += c.Want.When.wall(p.mac).Midnight() - c.changed(p.mac).When.wall(p.mac).Midnight()
	}
	e, there := l.byDay()[day]
	if c.Span == spanThis {
		e, there = c.occurrence(l)
	}
	if !there {
		e = append(l.occurrences(), *l.head())[0]
	}
	return new(p.showInSeries(e, l, c.In))
}
