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
	calendarStep = lazy.Regexp(`^(\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) ?(d|day|w|week|mo|month|y|year|business day|working day)s?$`)
	clockStep    = lazy.Regexp(`^(?:(\d{1,4}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) ?(?:h|hrs?|hours?))?(?: and)? ?(?:(\d{1,5}|a) ?(m|mins?|minutes?)?)?$`)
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

// Count reads digits, or a word up to twelve. Any other text is 0.
func Count(word string) int {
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
	parts := clockStep().FindStringSubmatch(strings.NewReplacer("half an hour", "30m", "hour and a half", "hour 30m").Replace(amount))
	if parts == nil || parts[1]+parts[3] == "" {
		return now, false
	}
	minutes := 60*Count(parts[1]) + Count(parts[2])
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
	if day, ok := r.dayIn(text); ok {
		return day, true
	}
	amount, sign := distanceOf(text)
	parts := calendarStep().FindStringSubmatch(amount)
	if parts == nil {
		return r.today, false
	}
	n := sign * Count(parts[1])
	if strings.HasSuffix(parts[2], " day") {
		return workingDaysOn(r.today, n), true
	}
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

// workingDaysOn counts Monday to Friday. It knows no holidays.
func workingDaysOn(day time.Time, days int) time.Time {
	for step := cmp.Compare(days, 0); days != 0; {
		day = day.AddDate(0, 0, step)
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday {
			days -= step
		}
	}
	return day
}

// The m of 3m could be minutes or months, so it is not among the units.
var (
	bareDistance = lazy.Regexp(`^\d{1,4} ?(?:mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|mo|months?|y|years?)$`)
	rollingHours = lazy.Regexp(`^(?:the )?(last|past|next) (\d+ ?|[a-z]+ )?(h|hours?|minutes?)$`)
)

// withDirection words the ends of a range that are given as a length: since 7d, until +3d or the next 2 hours.
// It is not for writing, where +1h could also count from the item's own time.
func withDirection(name, text string, lean leaning) string {
	if parts := rollingHours().FindStringSubmatch(text); parts != nil {
		length := cmp.Or(parts[2], "1 ") + parts[3]
		switch {
		case parts[1] == "next" && name == "until":
			return "in " + length
		case parts[1] == "next" || name == "until":
			return "now"
		}
		return length + " ago"
	}
	length := strings.TrimLeft(text, "+-")
	switch {
	case !bareDistance().MatchString(length):
	case text[0] == '+':
		return "in " + length
	case text[0] == '-':
		return length + " ago"
	case strings.HasSuffix(name, "since"):
		return text + " ago"
	case name == "until" && lean == ahead:
		return "in " + text
	}
	return text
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
		found.Days = Count(parts[1]) * map[string]int{"d": 1, "day": 1, "w": 7, "week": 7}[parts[2]]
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
