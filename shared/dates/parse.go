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
	// Zone is set if the text named one, as in 3pm EST.
	Zone *time.Location
}

const spellings = "Write it as 2027-03-09, 9 March 2027 18:00, 2027-03-09T18:00+01:00, tomorrow 09:00, Friday, now or in 2 hours."

// timeSpelling splits a time of day from the day before it.
var timeSpelling = lazy.Regexp(`^(?:(.*\d)t|(.*?),? (?:at )?)?` +
	`(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(am|pm)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?$`)

// timeFirst matches "9am tomorrow".
var timeFirst = lazy.Regexp(`^(\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)),? (?:on )?((?:[a-z]{3}[a-z]|\d).*)$`)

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

// ParseExactOn is ParseExact where a bare time, such as 10:00, is on the day of a known moment.
func ParseExactOn(name, text string, now, day time.Time) (Moment, error) {
	if !IsBareTime(text) || day.IsZero() {
		return ParseExact(name, text, now)
	}
	day = day.In(now.Location())
	if strings.Contains(strings.ToLower(text), "midnight") {
		return ParseExact(name, "tonight "+text, day)
	}
	return ParseExact(name, day.Format(time.DateOnly)+" "+strings.TrimSpace(text), now)
}

// ParseExactFirst is ParseExact for an item that has no day yet: a bare time is today's, unless that has passed.
func ParseExactFirst(name, text string, now time.Time) (Moment, error) {
	at, err := ParseExactOn(name, text, now, now)
	if err != nil || !IsBareTime(text) || !at.Time.Before(now.Truncate(time.Minute)) {
		return at, err
	}
	tomorrow, err := ParseExactOn(name, text, now, DayStart(now, 1))
	if err != nil {
		return Moment{}, err
	}
	return Moment{}, dayReader{name: name, text: text}.either("lacks its day, and has passed today", tomorrow.String(), at.String())
}

// partOfDay matches "tonight at 9", "tomorrow morning 8:30" and "this evening".
var partOfDay = lazy.Regexp(`^(?:tonight|(.+) (morning|afternoon|evening|night))(?:,? (?:at )?(\d\d?)(:\d\d)? ?([ap]m)?)?$`)

// withoutPartOfDay says a time without such words. An evening without an hour begins at seven.
func withoutPartOfDay(text string) string {
	parts := partOfDay().FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	day := dayBeforePart(parts[1])
	part, hour := cmp.Or(parts[2], "evening"), number(parts[3])
	switch {
	case parts[3] == "" && (part == "evening" || part == "night"):
		return day + " 19:00"
	case parts[3] == "" || (part != "morning" && part != "afternoon" && (hour == 12 || hour < 5 || parts[5] == "am")):
		return text // it has no hour, or one after midnight, whose day is unclear
	case parts[5] != "" || hour > 12:
		return day + " " + parts[3] + parts[4] + parts[5]
	case part == "morning":
		return day + " " + parts[3] + parts[4] + "am"
	}
	return day + " " + parts[3] + parts[4] + "pm"
}

func dayBeforePart(word string) string {
	return cmp.Or(map[string]string{"": "today", "this": "today", "last": "yesterday"}[word], word)
}

// withoutBareHalfDay gives a morning or an afternoon an hour for writing. A read takes its whole day, so as to miss nothing.
func withoutBareHalfDay(text string, exact bool) string {
	parts := partOfDay().FindStringSubmatch(text)
	switch {
	case parts == nil || parts[3] != "":
		return text
	case !exact:
		return dayBeforePart(parts[1])
	case parts[2] == "morning":
		return dayBeforePart(parts[1]) + " 09:00"
	}
	return dayBeforePart(parts[1]) + " 15:00"
}

// dottedTime matches 9.30pm. Without am or pm that could be a date.
var dottedTime = lazy.Regexp(`(^| )(\d\d?)\.(\d\d ?[ap]m)\b`)

// endOfDay matches "Friday EOD" and "by the end of the day". Offices close at different hours, so it names only the day.
var endOfDay = lazy.Regexp(`^(?:(.+?),? )??(?:eod|(?:the )?end of (?:the )?day)(?:,? (.+))?$`)

func tidied(text string) string {
	tidy := strings.NewReplacer("a.m.", "am", "p.m.", "pm", " by ", " ").Replace(strings.ToLower(safetext.Line(text, 100)))
	tidy = strings.TrimPrefix(strings.TrimPrefix(tidy, "by "), "at ")
	tidy = dottedTime().ReplaceAllString(tidy, "$1$2:$3")
	if parts := endOfDay().FindStringSubmatch(tidy); parts != nil {
		return cmp.Or(strings.TrimSpace(parts[1]+" "+parts[2]), "today")
	}
	tidy = strings.TrimSpace(strings.Replace(" "+tidy+" ", " noon ", " 12:00 ", 1))
	return withoutPartOfDay(timeFirst().ReplaceAllString(tidy, "$2 $1"))
}

func refusal(name, text, why string) *fault.Error {
	return fault.New(fault.InvalidInput, "%s: %s %s.", fault.Term(name), safetext.Quote(text), why).WithFix(spellings)
}

// parse reads the clock in the zone that the text names, if any. Tomorrow is the user's all the same.
func parse(name, text string, now time.Time, lean leaning, exact bool) (Moment, error) {
	reader := dayReader{name: name, text: text, today: civil(now), lean: lean}
	rest, zone := cutZone(text)
	there, err := InZone(now, zone)
	if err != nil {
		return Moment{}, refusal(name, text, "names a zone that is unknown, or could be more than one").
			WithFix("Leave the zone out, and give time_zone as an IANA name, such as America/Chicago.")
	}
	at, err := reader.moment(rest, there, exact)
	if err == nil && zone != "" {
		at.Zone = there.Location()
		at.Time = at.Time.In(now.Location())
	}
	return at, err
}

// moment takes a week or a month as its first day when reading, and refuses it when writing.
func (r dayReader) moment(text string, now time.Time, exact bool) (Moment, error) {
	refuse := func(why string) (Moment, error) { return Moment{}, refusal(r.name, r.text, why) }
	if _, _, isSpan := CutTimes(text); isSpan {
		return Moment{}, refusal(r.name, r.text, "holds two times").WithFix("Give one time here.")
	}
	tidy := withoutBareHalfDay(tidied(text), exact)
	if !exact {
		tidy = withDirection(r.name, tidy, r.lean)
	}
	if at, ok := fromNow(tidy, now); ok {
		return Moment{Time: at, HasTime: true}, nil
	}
	if parts := midnight().FindStringSubmatch(tidy); parts != nil {
		return r.parseMidnight(strings.TrimSpace(parts[1]+" "+parts[2]), now, exact)
	}
	if first, after, isPeriod := r.period(tidy); isPeriod && !exact {
		return Moment{Time: firstMoment(first, now.Location())}, nil
	} else if isPeriod {
		return Moment{}, refusal(r.name, r.text, "is more than one day").
			WithFix("Ask the user, or give one day from %s to %s.", Day(first), Day(after.AddDate(0, 0, -1)))
	}
	day, err := r.day(tidy)
	parts := timeSpelling().FindStringSubmatch(tidy)
	if err == nil {
		return Moment{Time: firstMoment(day, now.Location())}, nil
	}
	if parts == nil || r.knows(tidy) {
		return Moment{}, err
	}
	// Moving an event to 10:00 could mean today, or its own day.
	if exact && parts[1]+parts[2] == "" {
		return refuse("lacks its day")
	}
	if day, err = r.day(cmp.Or(parts[1], parts[2], "today")); err != nil {
		return Moment{}, err
	}
	hour, minute, second, half, offset := parts[3], parts[4], parts[5], parts[6], parts[7]
	sinceMidnight, ok := timeOfDay(number(hour), number(minute), number(second), half)
	wall := day.Add(sinceMidnight)
	bareHour := minute == "" && half == ""
	// 3:00 can be either, while 03:00 is as Kairos prints the morning.
	mayBeAfternoon := ok && len(hour) == 1 && hour != "0" && half+offset == ""
	hasPassedToday := day.Equal(civil(now)) && wall.Format(time.TimeOnly) < now.Format(time.TimeOnly)
	if mayBeAfternoon && (bareHour || (exact && hasPassedToday)) {
		return Moment{}, r.either("could be either time of day", Time(wall), Time(wall.Add(12*time.Hour)))
	}
	if !ok || bareHour {
		return refuse("does not hold a time of day")
	}
	if offset != "" {
		east, ok := offsetEast(offset)
		if !ok {
			return refuse("has an offset that no zone has")
		}
		if instant := wall.Add(-east).In(now.Location()); instant.Year() >= 1 && instant.Year() <= 9999 {
			return Moment{Time: instant, HasTime: true}, nil
		}
		return refuse("lies outside the years 1 to 9999")
	}
	instant, err := resolve(r.name, wall, now.Location(), exact)
	return Moment{Time: instant, HasTime: true}, err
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
