package calendar

import (
	"cmp"
	"math"
	"slices"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/list"
)

// invitations lists the events that are not over and await the user's answer, a series once.
func (v visibleData) invitations() []event {
	return v.oncePerSeries(list.Keep(v.events, func(e event) bool {
		return !e.isOthers && e.myResponse() == "pending" && e.organizedByOther() && e.happens() && v.span(e.When).Until.After(v.now)
	}))
}

// hoursByCalendar adds up the timed events that take place, most first. Time in which two of one calendar overlap counts once.
func (v visibleData) hoursByCalendar(days dates.Range) (all []result.CalendarHours) {
	spans := map[string][]dates.Range{}
	for _, e := range v.events {
		if !e.When.AllDay && e.happens() {
			spans[e.CalendarID] = append(spans[e.CalendarID], within(v.span(e.When), days))
		}
	}
	for id, taken := range spans {
		var total time.Duration
		for _, stretch := range merged(taken) {
			total += stretch.Until.Sub(stretch.Since)
		}
		in, _ := v.WithID(id)
		all = append(all, result.CalendarHours{Calendar: in.Path, Hours: math.Round(total.Hours()*100) / 100, Events: len(taken)})
	}
	slices.SortFunc(all, func(a, b result.CalendarHours) int {
		return cmp.Or(cmp.Compare(b.Hours, a.Hours), cmp.Compare(a.Calendar, b.Calendar))
	})
	return all
}
