// Package dates reads and prints the dates of Kairos' tools.
package dates

import (
	"strconv"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

// Moment is a day or a time, as someone typed it.
type Moment struct {
	// Time is in the zone that was asked for. For a day it is that day's first moment.
	Time    time.Time
	HasTime bool
}

const spellings = "Write it as 2027-03-09, 2027-03-09 18:00, 2027-03-09T18:00+01:00, today or tomorrow 09:00."

var spelling = lazy.Regexp(`^(?:(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? )?` +
	`(?:(\d{4})[-/](\d\d?)[-/](\d\d?)|(today|tomorrow|yesterday))` +
	`(?:(?:t|,? (?:at )?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(am|pm)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?)?$`)

var twoWays = lazy.Regexp(`^\d\d?[./-]\d\d?([./-]|$| )`)

// Parse reads the argument called name, in the zone of now. It serves reading: a time that
// a clock change repeats is the earlier one.
func Parse(name, text string, now time.Time) (Moment, error) { return parse(name, text, now, false) }

// ParseExact is Parse for writing: it refuses a time that a clock change skips or repeats.
func ParseExact(name, text string, now time.Time) (Moment, error) {
	return parse(name, text, now, true)
}

func parse(name, text string, now time.Time, exact bool) (Moment, error) {
	refuse := func(why string) (Moment, error) {
		return Moment{}, fault.New(fault.InvalidInput, name+": %s "+why+".", safetext.Quote(text)).WithFix(spellings)
	}
	tidy := strings.ToLower(safetext.Line(text, 100))
	parts := spelling().FindStringSubmatch(tidy)
	if parts == nil && twoWays().MatchString(tidy) {
		return refuse("could mean two days, so the year must come first")
	}
	if parts == nil {
		return refuse("is not a date that Kairos reads")
	}
	weekday := parts[1]
	relative := parts[5]
	hour := parts[6]
	minute := parts[7]
	half := parts[9]
	offset := parts[10]
	day := time.Date(number(parts[2]), time.Month(number(parts[3])), number(parts[4]), 0, 0, 0, 0, time.UTC)
	if relative != "" {
		day = civil(now).AddDate(0, 0, map[string]int{"yesterday": -1, "tomorrow": 1}[relative])
	} else if day.Day() != number(parts[4]) || int(day.Month()) != number(parts[3]) || day.Year() < 1 {
		return refuse("is not a day of the calendar")
	}
	if weekday != "" && !strings.EqualFold(weekday, day.Format("Mon")) {
		return refuse("has the wrong weekday, as that date is a " + day.Weekday().String())
	}
	if hour == "" {
		return Moment{Time: firstMoment(day, now.Location())}, nil
	}
	sinceMidnight, ok := timeOfDay(number(hour), number(minute), number(parts[8]), half)
	bareHour := minute == "" && half == ""
	if !ok || bareHour {
		return refuse("does not hold a time of day")
	}
	wall := day.Add(sinceMidnight)
	if offset != "" {
		east, ok := offsetEast(offset)
		if !ok {
			return refuse("has an offset that no zone has")
		}
		if instant := wall.Add(-east).In(now.Location()); instant.Year() >= 1 && instant.Year() <= 9999 {
			return Moment{instant, true}, nil
		}
		return refuse("lies outside the years 1 to 9999")
	}
	instant, err := resolve(name, wall, now.Location(), exact)
	return Moment{instant, true}, err
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func timeOfDay(hour, minute, second int, half string) (time.Duration, bool) {
	valid := hour < 24 && minute < 60 && second < 60
	if half != "" {
		valid = valid && hour >= 1 && hour <= 12
		hour %= 12
		if half == "pm" {
			hour += 12
		}
	}
	return time.Duration(hour*3600+minute*60+second) * time.Second, valid
}

func offsetEast(offset string) (time.Duration, bool) {
	if offset == "z" || offset == "utc" {
		return 0, true
	}
	hours := number(offset[1:3])
	minutes := number(strings.TrimPrefix(offset[3:], ":"))
	east := time.Duration(hours*60+minutes) * time.Minute
	if offset[0] == '-' {
		east = -east
	}
	return east, hours <= 14 && minutes < 60
}
