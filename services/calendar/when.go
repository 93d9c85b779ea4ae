package calendar

import (
	"time"

	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
)

// when holds epoch seconds if it has a zone, and otherwise local times, which float with the
// Mac. An all-day event holds the midnights of its first and last day.
type when struct {
	AllDay bool   `json:"all_day,omitempty"`
	Start  int64  `json:"start"`
	End    int64  `json:"end"`
	Zone   string `json:"zone,omitempty"`
}

func (w when) zone(mac *time.Location) *time.Location { return eventkit.Zone(w.Zone, mac) }

// localStart is the start on the event's own clocks.
func (w when) localStart(mac *time.Location) eventkit.LocalTime {
	if w.Zone == "" {
		return eventkit.LocalTime(w.Start)
	}
	return eventkit.LocalTimeOf(time.Unix(w.Start, 0).In(w.zone(mac)))
}

// shifted moves the start by local time, and keeps the length.
func (w when) shifted(by eventkit.LocalTime, mac *time.Location) when {
	seconds := int64(by)
	if w.Zone != "" && by != 0 {
		seconds = (w.localStart(mac) + by).In(w.zone(mac)).Unix() - w.Start
	}
	w.Start = w.Start + seconds
	w.End = w.End + seconds
	return w
}

// callZones holds the two time zones of a call.
type callZones struct {
	// mac is the Mac's zone, which times without a zone of their own follow.
	mac *time.Location
	// now is the present, in the zone of the call's arguments and results.
	now time.Time
}

// macZones is for a call that names no zone. now is in the Mac's.
func macZones(now time.Time) callZones { return callZones{now.Location(), now} }

func newCallZones(now time.Time, zone string) (callZones, error) {
	there, err := dates.InZone(now, zone)
	return callZones{now.Location(), there}, err
}

// bounds are the start and the end as results show them: an all-day end is its last day.
func (zones callZones) bounds(w when) (start, end dates.Moment) {
	moment := func(seconds int64) dates.Moment {
		switch {
		case w.AllDay:
			return dates.Moment{Time: eventkit.LocalTime(seconds).In(zones.now.Location())}
		case w.Zone == "":
			return dates.Moment{Time: eventkit.LocalTime(seconds).In(zones.mac).In(zones.now.Location()), HasTime: true}
		}
		return dates.Moment{Time: time.Unix(seconds, 0).In(zones.now.Location()), HasTime: true}
	}
	return moment(w.Start), moment(w.End)
}

// span is the time that the event takes up.
func (zones callZones) span(w when) dates.Range {
	start, end := zones.bounds(w)
	if w.AllDay {
		end.Time = dates.DayStart(end.Time, 1)
	}
	return dates.Range{Since: start.Time, Until: end.Time}
}

// overlaps counts an event without length if it starts in the range.
func (zones callZones) overlaps(w when, span dates.Range) bool {
	taken := zones.span(w)
	runsIntoIt := taken.Since.Before(span.Since) && taken.Until.After(span.Since)
	return span.Contains(taken.Since) || runsIntoIt
}

// withTimes applies the arguments start, end, duration and time_zone. The zero when is a new event's.
func (zones callZones) withTimes(w when, args updateArgs) (when, error) {
	if start, end, hasBoth := dates.CutTimes(args.Start); hasBoth && args.End == "" {
		args.Start, args.End = start, end
	}
	if first, last, hasBoth := dates.CutDays(args.Start, zones.now); hasBoth && args.End == "" {
		args.Start, args.End = first, last
	}
	floats := args.clears("time_zone")
	if args.Start+args.End+args.Duration+args.TimeZone == "" && !floats {
		return w, nil
	}
	start, end := zones.bounds(w)
	zone := w.Zone
	if args.Start != "" {
		to, err := zones.newStart(w, args)
		switch {
		case err != nil:
			return w, err
		case w == when{} || to.HasTime != start.HasTime:
			end = to
			zone = zones.mac.String()
			if to.HasTime {
				end.Time = to.Time.Add(time.Hour)
			}
		case to.HasTime:
			end.Time = to.Time.Add(time.Duration(w.End-w.Start) * time.Second)
		default:
			end.Time = dates.DayStart(to.Time, dates.DaysBetween(start.Time, end.Time))
		}
		start = to
	}
	end, err := zones.newEnd(start, end, args)
	if err != nil {
		return w, err
	}
	if start.Zone != nil {
		zone = start.Zone.String()
	} else if args.TimeZone != "" {
		zone = zones.now.Location().String()
	}
	switch {
	case end.HasTime != start.HasTime:
		return w, fault.New(fault.InvalidInput, "Of the start (%s) and the end (%s), only one has a time.", start, end).WithFix("Give both as days, for an all-day event, or both with times.")
	case end.Time.Before(start.Time):
		return w, fault.New(fault.InvalidInput, "The end (%s) lies before the start (%s).", end, start).WithFix("Give an end after the start, or leave it out.")
	case !start.HasTime:
		return when{AllDay: true, Start: int64(eventkit.LocalTimeOf(start.Time).Midnight()), End: int64(eventkit.LocalTimeOf(end.Time).Midnight())}, nil
	case floats || zone == "":
		return zones.floating(start.Time, end.Time), nil
	}
	return when{Start: start.Time.Unix(), End: end.Time.Unix(), Zone: zone}, nil
}

// newStart takes a bare time as on the event's own day. That of a new event is today, unless its end names a day.
func (zones callZones) newStart(w when, args updateArgs) (dates.Moment, error) {
	if w == (when{}) && (args.End == "" || dates.IsBareTime(args.End)) {
		return dates.ParseExactFirst("start", args.Start, zones.now)
	}
	if w == (when{}) {
		return dates.ParseExact("start", args.Start, zones.now)
	}
	present, _ := zones.bounds(w)
	start, err := dates.ParseExactOn("start", args.Start, zones.now, present.Time)
	if err == nil && args.KeepTime && present.HasTime && !start.HasTime {
		return dates.ParseExactOn("start", present.Time.Format(time.TimeOnly), zones.now, start.Time)
	}
	return start, err
}

// newEnd takes a bare time as on the day of the start or, for an evening, in the night after it.
func (zones callZones) newEnd(start, present dates.Moment, args updateArgs) (dates.Moment, error) {
	switch {
	case args.End != "" && args.Duration != "":
		return present, fault.New(fault.InvalidInput, "end and duration are both given.").WithFix("Leave one of the two out.")
	case args.Duration != "":
		return endAfter(start, args.Duration)
	case args.End == "":
		return present, nil
	}
	// After a start at 3pm EST, an end at 4pm is on the same clocks.
	if start.Zone != nil {
		zones.now = zones.now.In(start.Zone)
	}
	end, err := dates.ParseExactOn("end", args.End, zones.now, start.Time)
	if err != nil || !end.Time.Before(start.Time) {
		return end, err
	}
	const longestNight = 12 * time.Hour
	nextDay, err := dates.ParseExactOn("end", args.End, zones.now, dates.DayStart(start.Time.In(zones.now.Location()), 1))
	if err == nil && nextDay.Time.Sub(start.Time) < longestNight {
		return nextDay, nil
	}
	return end, nil
}

func endAfter(start dates.Moment, duration string) (dates.Moment, error) {
	length, err := dates.ParseDuration("duration", duration)
	switch {
	case err != nil:
		return start, err
	case start.HasTime:
		return dates.Moment{Time: start.Time.AddDate(0, 0, length.Days).Add(time.Duration(length.Minutes) * time.Minute), HasTime: true}, nil
	case length.Minutes > 0:
		return start, fault.New(fault.InvalidInput, "The start (%s) has no time, so the duration must be whole days.", start).WithFix("Give a start with its time.")
	}
	return dates.Moment{Time: dates.DayStart(start.Time, length.Days-1)}, nil
}

func (zones callZones) floating(start, end time.Time) when {
	from := int64(eventkit.LocalTimeOf(start.In(zones.mac)))
	to := int64(eventkit.LocalTimeOf(end.In(zones.mac)))
	return when{Start: from, End: max(from, to)}
}
