package dates

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

var (
	distance     = lazy.Regexp(`^(?:in (.+)|(.+) from now|(.+) (ago))$`)
	fromDay      = lazy.Regexp(`^(\S+ ?(?:day|week|month|year)s?) (?:from|after) (.+)$`)
	dayOfMonth   = lazy.Regexp(`^(?:the (\d\d?)|(?:the )?(\d\d?)(?:st|nd|rd|th))$`)
	calendarStep = lazy.Regexp(`^(\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) ?(d|day|w|week|month|year)s?$`)
	clockStep    = lazy.Regexp(`^(?:(\d{1,4}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) ?(?:h|hrs?|hours?))?(?: and)? ?(?:(\d{1,5}|a) ?(m|mins?|minutes?)?)?$`)
	namedPeriod  = lazy.Regexp(`^(this|next|last) (week|weekend|month|year)$`)
	rolling      = lazy.Regexp(`^(?:the )?(?:(last|past|next|coming) (\S+ (?:day|week|month|year)s?)|past (week|month|year))$`)
	restOfPeriod = lazy.Regexp(`^(?:the )?rest of (?:the|this) (week|month|year)$`)
	dayInPeriod  = lazy.Regexp(`^(?:the )?(?:(end|last day)|(first|start|beginning)|(\d\d?)(?:st|nd|rd|th)) of (the|this|next|last) (month|year)$`)
	wholeMonth   = lazy.Regexp(`^` + monthWord + `(?:,? (\d{4}))?$`)
	wholeYear    = lazy.Regexp(`^(?:(\d{4})-(0[1-9]|1[0-2])|((?:19|20)\d\d))$`)
)

// distanceOf splits "in 2 hours" or "3 days ago" into the amount and its direction.
func distanceOf(text string) (amount string, sign int) {
	parts := distance().FindStringSubmatch(text)
	switch {
	case parts == nil:
		return "", 0
	case parts[4] != "":
		return parts[3], -1
	}
	return parts[1] + parts[2], 1
}

func count(word string) int {
	spelled := map[string]int{"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6,
		"seven": 7, "eight": 8, "nine": 9, "ten": 10, "eleven": 11, "twelve": 12}
	return cmp.Or(spelled[word], number(word))
}

// fromNow reads "now", and distances in hours and minutes.
func fromNow(text string, now time.Time) (time.Time, bool) {
	now = now.Truncate(time.Minute)
	if text == "now" {
		return now, true
	}
	amount, sign := distanceOf(text)
	parts := clockStep().FindStringSubmatch(strings.Replace(amount, "half an hour", "30m", 1))
	if parts == nil || parts[1]+parts[3] == "" {
		return now, false
	}
	minutes := 60*count(parts[1]) + count(parts[2])
	return now.Add(time.Duration(sign*minutes) * time.Minute), true
}

// relative reads the days that are named by their distance from today.
func (r dayReader) relative(text string) (time.Time, bool) {
	words := map[string]int{"day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "day after tomorrow": 2}
	if days, isWord := words[strings.TrimPrefix(text, "the ")]; isWord {
		return r.today.AddDate(0, 0, days), true
	}
	if parts := fromDay().FindStringSubmatch(text); parts != nil && parts[2] != "now" {
		from := r
		var err error
		if from.today, err = r.day(parts[2]); err != nil {
			return r.today, false
		}
		return from.relative("in " + parts[1])
	}
	if parts := dayOfMonth().FindStringSubmatch(text); parts != nil {
		return r.nearest(number(parts[1] + parts[2]))
	}
	if parts := dayInPeriod().FindStringSubmatch(text); parts != nil {
		first, after, _ := r.period(strings.Replace(parts[4], "the", "this", 1) + " " + parts[5])
		if parts[1] != "" {
			return after.AddDate(0, 0, -1), true
		}
		day := first.AddDate(0, 0, max(1, number(parts[3]))-1)
		return day, day.Month() == first.Month() && parts[3] != "0"
	}
	amount, sign := distanceOf(text)
	parts := calendarStep().FindStringSubmatch(amount)
	if parts == nil {
		return r.today, false
	}
	n := sign * count(parts[1])
	switch parts[2][0] {
	case 'd':
		return r.today.AddDate(0, 0, n), true
	case 'w':
		return r.today.AddDate(0, 0, 7*n), true
	case 'm':
		return monthsOn(r.today, n), true
	}
	return monthsOn(r.today, 12*n), true
}

// nearest is the next or the last day with this number, from today on.
func (r dayReader) nearest(dayOfMonth int) (time.Time, bool) {
	const longestWait = 62
	step := map[leaning]int{back: -1, ahead: 1}[r.lean]
	for days := range longestWait {
		if day := r.today.AddDate(0, 0, step*days); day.Day() == dayOfMonth {
			return day, true
		}
	}
	return r.today, false
}

// Duration is a length of time. Days are those of the calendar, which a clock change does not alter.
type Duration struct{ Days, Minutes int }

var durationSpelling = lazy.Regexp(`^(?:(\d+)|(\d+[.,]\d+) ?(?:h|hrs?|hours?)|(\d\d?):([0-5]\d))$`)

// ParseDuration reads 90, 90m, 1h30, 1.5 hours or 3 days.
func ParseDuration(name, text string) (Duration, error) {
	var found Duration
	tidy := strings.ToLower(safetext.Line(text, 100))
	anyDay := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)
	if parts := durationSpelling().FindStringSubmatch(tidy); parts != nil {
		hours, _ := strconv.ParseFloat(strings.Replace(parts[2], ",", ".", 1), 64)
		found.Minutes = number(parts[1]) + int(math.Round(60*hours)) + 60*number(parts[3]) + number(parts[4])
	} else if end, ok := fromNow("in "+tidy, anyDay); ok {
		found.Minutes = int(end.Sub(anyDay).Minutes())
	} else if parts := calendarStep().FindStringSubmatch(tidy); parts != nil {
		found.Days = count(parts[1]) * map[byte]int{'d': 1, 'w': 7}[parts[2][0]]
	}
	const mostMinutes = 366 * 24 * 60
	if found == (Duration{}) || found.Minutes > mostMinutes {
		return found, refusal(name, text, "is not a length of time").WithFix("Write it as 45m, 1h30, 2 hours or 3 days.")
	}
	return found, nil
}

// monthsOn stays within a shorter month.
func monthsOn(day time.Time, months int) time.Time {
	moved := day.AddDate(0, months, 0)
	if moved.Day() != day.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

func steps(word string) int { return map[string]int{"last": -1, "next": 1}[word] }

func mondayOf(day time.Time) time.Time { return day.AddDate(0, 0, -int(day.Weekday()+6)%7) }

// period reads a week, which starts on Monday, a weekend, a month or a year. after is the day after its last.
func (r dayReader) period(text string) (first, after time.Time, ok bool) {
	month := func(year, month int) time.Time { return time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC) }
	if parts := wholeMonth().FindStringSubmatch(text); parts != nil {
		first, err := r.checked(parts[2], monthOf(parts[1]), 1)
		return first, first.AddDate(0, 1, 0), err == nil
	}
	if parts := wholeYear().FindStringSubmatch(text); parts != nil && parts[3] != "" {
		return month(number(parts[3]), 1), month(number(parts[3])+1, 1), true
	} else if parts != nil {
		first = month(number(parts[1]), number(parts[2]))
		return first, first.AddDate(0, 1, 0), first.Year() >= 1
	}
	if parts := rolling().FindStringSubmatch(text); parts != nil {
		return r.fromToday(cmp.Or(parts[2], "a "+parts[3]), parts[1] == "next" || parts[1] == "coming")
	}
	if parts := restOfPeriod().FindStringSubmatch(text); parts != nil {
		_, after, _ = r.period("this " + parts[1])
		return r.today, after, true
	}
	if strings.TrimPrefix(text, "the ") == "weekend" && r.lean == ahead {
		text = "this weekend"
	}
	parts := namedPeriod().FindStringSubmatch(text)
	// Next weekend is as unclear as next Friday.
	if parts == nil || text == "next weekend" {
		return first, after, false
	}
	step := steps(parts[1])
	monday := mondayOf(r.today).AddDate(0, 0, 7*step)
	switch parts[2] {
	case "week":
		return monday, monday.AddDate(0, 0, 7), true
	case "weekend":
		return monday.AddDate(0, 0, 5), monday.AddDate(0, 0, 7), true
	case "month":
		first = month(r.today.Year(), int(r.today.Month())+step)
		return first, first.AddDate(0, 1, 0), true
	}
	return month(r.today.Year()+step, 1), month(r.today.Year()+step+1, 1), true
}

// fromToday is the period from today to a distance before or after it, with both ends.
func (r dayReader) fromToday(distance string, isAhead bool) (first, after time.Time, ok bool) {
	if isAhead {
		last, ok := r.relative("in " + distance)
		return r.today, last.AddDate(0, 0, 1), ok
	}
	first, ok = r.relative(distance + " ago")
	return first, r.today.AddDate(0, 0, 1), ok
}
