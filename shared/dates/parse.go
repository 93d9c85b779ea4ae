// Package dates reads and prints the dates of Kairos' tools.
package dates

import (
	"cmp"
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

const spellings = "Write it as 2027-03-09, 9 March 2027 18:00, 2027-03-09T18:00+01:00, tomorrow 09:00, Friday, now or in 2 hours."

// timeSpelling splits a time of day from the day before it.
var timeSpelling = lazy.Regexp(`^(?:(.*\d)t|(.*?),? (?:at )?|(?:at )?)` +
	`(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(am|pm)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?$`)

// timeFirst matches "9am tomorrow".
var timeFirst = lazy.Regexp(`^(?:at )?(\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)),? (?:on )?((?:[a-z]{3}[a-z]|\d).*)$`)

// Parse reads the argument called name, in the zone of now. It serves reading: a time that
// a clock change repeats is the earlier one.
// A weekday, or a date without its year, is the last one up to today.
func Parse(name, text string, now time.Time) (Moment, error) {
	return parse(name, text, now, back, false)
}

// ParseAhead is Parse for what is planned: a weekday is the next one from today on.
func ParseAhead(name, text string, now time.Time) (Moment, error) {
	return parse(name, text, now, ahead, false)
}

// ParseExact is ParseAhead for writing: it refuses a time that a clock change skips or repeats.
func ParseExact(name, text string, now time.Time) (Moment, error) {
	return parse(name, text, now, ahead, true)
}

func tidied(text string) string {
	tidy := strings.NewReplacer("a.m.", "am", "p.m.", "pm").Replace(strings.ToLower(safetext.Line(text, 100)))
	if before, isNoon := strings.CutSuffix(" "+tidy, " noon"); isNoon {
		return strings.TrimSpace(before + " 12:00")
	}
	return timeFirst().ReplaceAllString(tidy, "$2 $1")
}

func refusal(name, text, why string) *fault.Error {
	return fault.New(fault.InvalidInput, "%s: %s %s.", fault.Term(name), safetext.Quote(text), why).WithFix(spellings)
}

// parse takes a week or a month as its first day when reading, and refuses it when writing.
func parse(name, text string, now time.Time, lean leaning, exact bool) (Moment, error) {
	refuse := func(why string) (Moment, error) { return Moment{}, refusal(name, text, why) }
	tidy := tidied(text)
	if at, ok := fromNow(tidy, now); ok {
		return Moment{at, true}, nil
	}
	reader := dayReader{name: name, text: text, today: civil(now), lean: lean}
	if first, _, isPeriod := reader.period(tidy); isPeriod && !exact {
		return Moment{Time: firstMoment(first, now.Location())}, nil
	} else if isPeriod {
		return refuse("is more than one day")
	}
	day, err := reader.day(tidy)
	parts := timeSpelling().FindStringSubmatch(tidy)
	if err == nil {
		return Moment{Time: firstMoment(day, now.Location())}, nil
	}
	if parts == nil || reader.knows(tidy) {
		return Moment{}, err
	}
	// Moving an event to 10:00 could mean today, or its own day.
	if exact && parts[1]+parts[2] == "" {
		return refuse("lacks its day")
	}
	if day, err = reader.day(cmp.Or(parts[1], parts[2], "today")); err != nil {
		return Moment{}, err
	}
	hour, minute, second, half, offset := parts[3], parts[4], parts[5], parts[6], parts[7]
	sinceMidnight, ok := timeOfDay(number(hour), number(minute), number(second), half)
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
