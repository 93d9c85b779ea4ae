package calendar

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"kairos/shared/dates"
	"kairos/shared/eventkit"
	"kairos/shared/fault"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

var partsOfDay = map[string]string{
	"morning": "08:00-12:00", "afternoon": "12:00-18:00", "evening": "18:00-22:00",
	"all day": "00:00-24:00", "business hour": workingHours, "working hour": workingHours,
}

const hourSpelling = `(\d\d?)(?::([0-5]\d))? ?([ap]m)?`

var hoursSpelling = lazy.Regexp(`^` + hourSpelling + ` ?(?:-|–|to) ?` + hourSpelling + `$`)

// open lists the parts of the range in which time can be free, and names what they leave out.
// Whoever asks about a Saturday, or about one evening, does not mean the working week.
func (args freeArgs) open(span dates.Range) (open []dates.Range, notSearched []string, err error) {
	if args.Hours == workingHours {
		args.Hours = cmp.Or(dates.PartOfDay(args.Date), args.Hours)
	}
	bounds, err := parseHours(args.Hours)
	if err != nil {
		return nil, nil, err
	}
	withWeekends := openHours(span, bounds, true)
	if args.Hours == workingHours && len(withWeekends) == 0 {
		return []dates.Range{span}, nil, nil
	}
	if open = openHours(span, bounds, args.Weekends); len(open) == 0 {
		open = withWeekends
	}
	if args.Hours == workingHours {
		notSearched = append(notSearched, "outside "+workingHours+": give hours")
	}
	if !slices.Equal(open, withWeekends) {
		notSearched = append(notSearched, "weekends: give weekends")
	}
	return open, notSearched, nil
}

// withBothEnds words "mornings" and "after 2pm" as two times.
func withBothEnds(hours string) string {
	typed := strings.ToLower(strings.TrimSpace(hours))
	if known, isPart := partsOfDay[strings.TrimSuffix(typed, "s")]; isPart {
		return known
	}
	typed = strings.NewReplacer("noon", "12pm", "midnight", "24:00").Replace(typed)
	// A lone hour, as in "after 3", could be either of two.
	if !strings.ContainsAny(typed, ":m") {
		return typed
	}
	if start, isOpen := strings.CutPrefix(typed, "after "); isOpen {
		return start + "-24:00"
	}
	if end, isOpen := strings.CutPrefix(typed, "before "); isOpen {
		return "12am-" + end
	}
	return typed
}

// parseHours gives the times of day at which the hours begin and end. They may pass midnight.
func parseHours(hours string) (bounds [2]eventkit.LocalTime, err error) {
	parts := hoursSpelling().FindStringSubmatch(withBothEnds(hours))
	for i := 0; parts != nil && i < 2; i++ {
		hour, _ := strconv.Atoi(parts[1+3*i])
		minute, _ := strconv.Atoi(parts[2+3*i])
		if half := parts[3+3*i]; half != "" {
			hour = hour%12 + map[string]int{"pm": 12}[half]
		}
		bounds[i] = eventkit.LocalTime(hour*3600 + minute*60)
	}
	// In 1-5pm the start is in the afternoon too, and in 9-5 the end.
	const halfDay = eventkit.Day / 2
	switch {
	case parts == nil || parts[3] != "":
	case parts[6] == "pm" && bounds[0]+halfDay < bounds[1]:
		bounds[0] += halfDay
	case parts[6] == "" && len(parts[4]) == 1 && bounds[0] <= halfDay && bounds[1] < bounds[0]:
		bounds[1] += halfDay
	}
	if bounds[0] == bounds[1] || bounds[0] >= eventkit.Day || bounds[1] > eventkit.Day {
		return bounds, fault.New(fault.InvalidInput, "hours: %s is not a part of the day.", safetext.Quote(hours)).WithFix("Write it as 09:00-18:00, or 00:00-24:00 for all of it.")
	}
	if bounds[1] < bounds[0] {
		bounds[1] += eventkit.Day
	}
	return bounds, nil
}

func openHours(span dates.Range, bounds [2]eventkit.LocalTime, weekends bool) []dates.Range {
	var open []dates.Range
	zone := span.Since.Location()
	for day := eventkit.LocalTimeOf(span.Since).Midnight() - eventkit.Day; day <= eventkit.LocalTimeOf(span.Until); day += eventkit.Day {
		weekday := day.UTC().Weekday()
		isWeekend := weekday == time.Saturday || weekday == time.Sunday
		if weekends || !isWeekend {
			open = append(open, within(dates.Range{Since: (day + bounds[0]).In(zone), Until: (day + bounds[1]).In(zone)}, span))
		}
	}
	return merged(open)
}
