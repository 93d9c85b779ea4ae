package dates

import (
	"slices"
	"time"

	"kairos/shared/fault"
)

// readings lists the instants at which a zone's clocks show wall, which is given as if in
// UTC: none when a clock change skips it, two when one repeats it. near holds the instants
// that the offsets before and after would give.
func readings(wall time.Time, zone *time.Location) (exact, near []time.Time) {
	for _, side := range []time.Duration{-36 * time.Hour, 36 * time.Hour} {
		_, east := wall.Add(side).In(zone).Zone()
		instant := wall.Add(-time.Duration(east) * time.Second).In(zone)
		near = append(near, instant)
		if _, actual := instant.Zone(); actual == east && !slices.ContainsFunc(exact, instant.Equal) {
			exact = append(exact, instant)
		}
	}
	return exact, near
}

func resolve(name string, wall time.Time, zone *time.Location, strict bool) (time.Time, error) {
	const withOffset = "2006-01-02 15:04-07:00"
	exact, near := readings(wall, zone)
	switch {
	case strict && len(exact) == 0:
		return time.Time{}, fault.New(fault.InvalidInput, name+": %s does not exist in %s, because the clocks skip it.", wall.Format(timeLayout), zone).
			WithFix("Use %s or %s.", near[1].Format(withOffset), near[0].Format(withOffset))
	case strict && len(exact) == 2:
		return time.Time{}, fault.New(fault.InvalidInput, name+": %s happens twice in %s, because the clocks go back.", wall.Format(timeLayout), zone).
			WithFix("Use %s for the first or %s for the second.", exact[0].Format(withOffset), exact[1].Format(withOffset))
	case len(exact) == 0:
		return near[0], nil
	}
	return exact[0], nil
}

// civil is the calendar day of t, as midnight in UTC.
func civil(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// firstMoment is not always 00:00: some zones change their clocks at midnight.
func firstMoment(day time.Time, zone *time.Location) time.Time {
	start, _ := resolve("", day, zone, false)
	return start
}

// DayStart is the first moment of the day that lies so many days after the day of t.
func DayStart(t time.Time, days int) time.Time {
	return firstMoment(civil(t).AddDate(0, 0, days), t.Location())
}

// DaysBetween counts the calendar days from the day of one time to the day of another.
func DaysBetween(from, to time.Time) int {
	return int((civil(to).Unix() - civil(from).Unix()) / (24 * 60 * 60))
}
