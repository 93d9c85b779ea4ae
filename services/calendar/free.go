package calendar

import (
	"context"
	"slices"
	"sort"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type freeArgs struct {
	Date          string   `json:"date" help:"A day or period"`
	Since         string   `json:"since" help:"Default: now"`
	Until         string   `json:"until" help:"Inclusive. Default: a week on"`
	Minutes       int      `json:"minutes" default:"30" min:"1" is:"minutes" help:"Shortest gap"`
	Hours         string   `json:"hours" default:"09:00-18:00"`
	Weekends      bool     `json:"weekends" default:"false"`
	BufferMinutes int      `json:"buffer_minutes" max:"1440" is:"minutes" help:"Kept clear around events"`
	Calendars     []string `json:"calendars" help:"Default: all"`
	TimeZone      string   `json:"time_zone" help:"IANA name"`
}

func (s service) freeTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "calendar_free", Title: "Find free time", Example: `{"since":"tomorrow","minutes":60}`,
		Description: "Free gaps within daily hours, and busy times. Declined, cancelled and free events do not block.",
	}, s.free)
}

// blocks reports whether the event takes the user's time. Where a calendar has no
// availability, as with birthdays and holidays, all-day events are taken as free.
func (e event) blocks() bool {
	if e.isOthers || !e.happens() || wordAt(availabilities, e.Availability) == "free" {
		return false
	}
	if e.When.AllDay {
		return e.Availability >= 0
	}
	return e.When.End > e.When.Start
}

func (s service) free(ctx context.Context, call worker.Call, args freeArgs) (none result.FreeTime, err error) {
	zones, err := newCallZones(call.Now, args.TimeZone)
	if err != nil {
		return none, err
	}
	span, err := zones.parseDays(args.Date, args.Since, args.Until, 5)
	if err != nil {
		return none, err
	}
	if args.Date+args.Since == "" {
		span.Since = zones.now.Truncate(time.Minute)
	}
	open, notSearched, err := args.open(span)
	if err != nil {
		return none, err
	}
	v, asOf, err := s.fetchRange(ctx, call, zones, withMargin(span))
	if err == nil && len(args.Calendars) > 0 {
		err = v.keepOnly(args.Calendars...)
		// Whoever names another's calendar asks for that person's free time.
		for i := range v.events {
			v.events[i].isOthers = false
		}
	}
	if err != nil {
		return none, err
	}
	buffer := time.Duration(args.BufferMinutes) * time.Minute
	return result.FreeTime{
		Clock: zones.clock(), Range: span.Shown(), NotSearched: notSearched, AsOf: asOf, Incomplete: v.gaps(v.events),
		Free: periods(without(open, v.busy(span, buffer)), args.Minutes),
		Busy: v.busyPeriods(span),
	}, span.Check()
}

// busy lists the times within span that events block, each with a buffer on both sides.
func (v visibleData) busy(span dates.Range, buffer time.Duration) []dates.Range {
	var busy []dates.Range
	for _, e := range v.events {
		if e.blocks() {
			taken := v.span(e.When)
			busy = append(busy, within(dates.Range{Since: taken.Since.Add(-buffer), Until: taken.Until.Add(buffer)}, span))
		}
	}
	return merged(busy)
}

// busyPeriods names the events behind each stretch of busy time.
func (v visibleData) busyPeriods(span dates.Range) []result.Period {
	const mostEvents = 5
	stretches := v.busy(span, 0)
	shown := periods(stretches, 0)
	v.sort(v.events)
	for _, e := range v.events {
		taken := within(v.span(e.When), span)
		if !e.blocks() || !taken.Until.After(taken.Since) {
			continue
		}
		at := sort.Search(len(stretches), func(i int) bool { return stretches[i].Until.After(taken.Since) })
		if period := &shown[at]; len(period.Events) == mostEvents {
			period.MoreEvents++
		} else {
			blocking := v.resultOf(e)
			period.Events = append(period.Events, result.BlockingEvent{ID: blocking.ID, Title: blocking.Title, Origin: tool.Others(blocking.FromOthers, "title")})
		}
	}
	return shown
}

// within cuts r to the bounds. It ends up inverted if it lies outside them.
func within(r, bounds dates.Range) dates.Range {
	if r.Since.Before(bounds.Since) {
		r.Since = bounds.Since
	}
	if r.Until.After(bounds.Until) {
		r.Until = bounds.Until
	}
	return r
}

// merged sorts ranges, joins those that touch, and drops empty ones.
func merged(ranges []dates.Range) (joined []dates.Range) {
	slices.SortFunc(ranges, func(a, b dates.Range) int { return a.Since.Compare(b.Since) })
	for _, r := range ranges {
		switch last := len(joined) - 1; {
		case !r.Until.After(r.Since):
		case last < 0 || r.Since.After(joined[last].Until):
			joined = append(joined, r)
		case r.Until.After(joined[last].Until):
			joined[last].Until = r.Until
		}
	}
	return joined
}

// without takes merged ranges out of merged ranges.
func without(open, taken []dates.Range) (left []dates.Range) {
	for _, r := range open {
		for _, t := range taken {
			if t.Until.After(r.Since) && t.Since.Before(r.Until) {
				left = append(left, dates.Range{Since: r.Since, Until: t.Since})
				r.Since = t.Until
			}
		}
		left = append(left, r)
	}
	return merged(left)
}

func periods(ranges []dates.Range, leastMinutes int) []result.Period {
	shown := []result.Period{}
	for _, r := range ranges {
		if minutes := int(r.Until.Sub(r.Since).Minutes()); minutes >= leastMinutes {
			shown = append(shown, result.Period{Start: dates.Time(r.Since), End: dates.Time(r.Until), Minutes: minutes})
		}
	}
	return shown
}
