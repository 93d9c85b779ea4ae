package dates

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kairos/shared/fault"
)

const (
	dayLayout  = "Mon 2006-01-02"
	timeLayout = "Mon 2006-01-02 15:04"
)

// Day prints the day of t in t's zone.
func Day(t time.Time) string { return t.Format(dayLayout) }

// Time prints t in its zone. A time that the clocks show twice gets its offset, so that it
// is accepted back.
func Time(t time.Time) string {
	_, east := t.Zone()
	if exact, _ := readings(t.UTC().Add(time.Duration(east)*time.Second), t.Location()); len(exact) > 1 {
		return t.Format(timeLayout + "-07:00")
	}
	return t.Format(timeLayout)
}

func (m Moment) String() string {
	if m.HasTime {
		return Time(m.Time)
	}
	return Day(m.Time)
}

// Range is a span of time without its last moment. A zero end is open.
type Range struct{ Since, Until time.Time }

// ParseRange reads a since and an until argument, either of which may be empty and then
// stays zero. A bare until includes that day, or that week or month.
func ParseRange(since, until string, now time.Time) (Range, error) {
	return parseRange(since, until, now, back)
}

// ParseRangeAhead is ParseRange for what is planned: a weekday is the next one from today on.
func ParseRangeAhead(since, until string, now time.Time) (Range, error) {
	return parseRange(since, until, now, ahead)
}

func parseRange(since, until string, now time.Time, lean leaning) (Range, error) {
	var span Range
	if since != "" {
		start, err := parse("since", since, now, lean, false)
		if err != nil {
			return span, err
		}
		span.Since = start.Time
	}
	// The same length at both ends, as in 7d, is the time up to now.
	if until == "" || (until == since && bareDistance().MatchString(tidied(until))) {
		return span, nil
	}
	var err error
	if span.Until, err = parseEnd("until", until, now, lean); err != nil {
		return span, err
	}
	// From Friday until Monday, the Monday is the one after that Friday.
	if !span.Until.After(span.Since) && weekdayAlone().MatchString(tidied(until)) && !strings.Contains(until, " ") {
		span.Until, _ = parseEnd("until", until, span.Since, ahead)
	}
	return span, span.Check()
}

// EndOfPeriodOrToday closes a range whose since alone is given and names a period or a
// length. It runs to today, or to the end of the period if that is later. For any other since it is zero.
func EndOfPeriodOrToday(since string, now time.Time) time.Time {
	_, after, isPeriod := (dayReader{today: civil(now), lean: ahead}).period(tidied(since))
	if !isPeriod && !bareDistance().MatchString(tidied(since)) {
		return time.Time{}
	}
	return slices.MaxFunc([]time.Time{firstMoment(after, now.Location()), DayStart(now, 1)}, time.Time.Compare)
}

// parseEnd gives the moment after the day, week or month that is named, or the time. With
// "before" in front, it gives the moment at which that begins.
func parseEnd(name, text string, now time.Time, lean leaning) (time.Time, error) {
	if excluded, isBefore := strings.CutPrefix(strings.ToLower(text), "before "); isBefore {
		start, err := parse(name, excluded, now, lean, false)
		return start.Time, err
	}
	// A read takes the longer of the two weeks that are meant.
	if parts := endOfWeek().FindStringSubmatch(tidied(text)); parts != nil {
		text = cmp.Or(parts[1], "this") + " week"
	}
	if _, after, isPeriod := (dayReader{today: civil(now), lean: lean}).period(tidied(text)); isPeriod {
		return firstMoment(after, now.Location()), nil
	}
	end, err := parse(name, text, now, lean, false)
	if err != nil || end.HasTime {
		return end.Time, err
	}
	return DayStart(end.Time, 1), nil
}

// ParseDays reads the whole days from the argument date to until, or those of date alone: a day, a week or a month.
func ParseDays(date, until string, now time.Time) (Range, error) {
	start, err := ParseAhead("date", date, now)
	if err != nil {
		return Range{}, err
	}
	span, err := ParseRangeAhead(Day(start.Time), cmp.Or(until, date), now)
	span.Until = DayStart(span.Until.Add(-1), 1)
	if fault.Is(err, fault.InvalidInput) && until == "" {
		return Range{span.Since, DayStart(span.Since, 1)}, nil // date is a midnight
	}
	return span, err
}

// Check refuses a range that ends before it starts. Call it again after filling in defaults.
func (r Range) Check() error {
	if !r.Since.IsZero() && !r.Until.IsZero() && !r.Until.After(r.Since) {
		shown := r.Shown()
		return fault.New(fault.InvalidInput, "The range would end (%s) before it starts (%s).", shown.Until, shown.Since).
			WithFix("Give a since that lies before until.")
	}
	return nil
}

// Contains reports whether t lies in the range.
func (r Range) Contains(t time.Time) bool {
	return (r.Since.IsZero() || !t.Before(r.Since)) && (r.Until.IsZero() || t.Before(r.Until))
}

// In gives the same span in another zone. An open end stays zero.
func (r Range) In(zone *time.Location) Range {
	if !r.Since.IsZero() {
		r.Since = r.Since.In(zone)
	}
	if !r.Until.IsZero() {
		r.Until = r.Until.In(zone)
	}
	return r
}

// ShownRange is a range as results give it, and as ParseRange accepts it back.
type ShownRange struct {
	Since string `json:"since,omitempty"`
	Until string `json:"until,omitempty"`
}

// Shown prints whole days as days.
func (r Range) Shown() ShownRange {
	show := func(t time.Time, days int) string {
		switch {
		case t.IsZero():
			return ""
		case t.Equal(DayStart(t, 0)):
			return Day(DayStart(t, days))
		}
		return Time(t)
	}
	return ShownRange{show(r.Since, 0), show(r.Until, -1)}
}
