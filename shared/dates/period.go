package dates

import (
	"cmp"
	"strings"
	"time"

	"kairos/shared/text/lazy"
)

var (
	namedPeriod  = lazy.Regexp(`^(this|next|last) (week|weekend|month|quarter|year)$`)
	rolling      = lazy.Regexp(`^(?:the )?(?:(last|past|next|coming) ((?:\d+ ?|[a-z]+ )(?:d|days?|w|weeks?|months?|years?))|(past|coming|upcoming) (week|month|year)|(week|month|year) ahead)$`)
	restOfPeriod = lazy.Regexp(`^(?:(?:the )?rest of|later) (?:the|this) (week|month|year)$`)
	wholeMonth   = lazy.Regexp(`^` + monthWord + `(?:,? (\d{4}))?$`)
	wholeQuarter = lazy.Regexp(`^q([1-4])(?: (\d{4}))?$`)
	wholeYear    = lazy.Regexp(`^(?:(\d{4})-(0[1-9]|1[0-2])|((?:19|20)\d\d))$`)
	isoWeek      = lazy.Regexp(`^(\d{4})-?w(\d\d)$`)
	twoInARow    = lazy.Regexp(`^(.+) (?:and|or) (.+)$`)
	weekOf       = lazy.Regexp(`^(?:the )?week of (.+)$`)
	daysOfMonth  = lazy.Regexp(`^(?:([a-z]+\.? )(\d\d?) ?[-–] ?(\d\d?)|(\d\d?) ?[-–] ?(\d\d?)( [a-z]+\.?))(,? \d{4})?$`)
	dayToDay     = lazy.Regexp(`^(?:from )?(.+?)(?: (?:to|through|until|-) | ?– ?|\.\.)(.+)$`)
)

func steps(word string) int { return map[string]int{"last": -1, "next": 1}[word] }

func mondayOf(day time.Time) time.Time { return day.AddDate(0, 0, -int(day.Weekday()+6)%7) }

func firstOfMonth(year, month int) time.Time {
	return time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC)
}

// period reads several days in a row, such as a week, which starts on Monday. after is the day after its last.
func (r dayReader) period(text string) (first, after time.Time, ok bool) {
	if parts := wholeMonth().FindStringSubmatch(text); parts != nil {
		first, err := r.checked(parts[2], monthOf(parts[1]), 1)
		return first, first.AddDate(0, 1, 0), err == nil
	}
	if parts := wholeQuarter().FindStringSubmatch(text); parts != nil {
		first, err := r.checked(parts[2], 3*number(parts[1])-2, 1)
		return first, first.AddDate(0, 3, 0), err == nil
	}
	if parts := wholeYear().FindStringSubmatch(text); parts != nil && parts[3] != "" {
		return firstOfMonth(number(parts[3]), 1), firstOfMonth(number(parts[3])+1, 1), true
	} else if parts != nil {
		first = firstOfMonth(number(parts[1]), number(parts[2]))
		return first, first.AddDate(0, 1, 0), first.Year() >= 1
	}
	if parts := rolling().FindStringSubmatch(text); parts != nil {
		direction := parts[1] + parts[3]
		return r.fromToday(cmp.Or(parts[2], "a "+parts[4]+parts[5]), direction != "last" && direction != "past")
	}
	if parts := restOfPeriod().FindStringSubmatch(text); parts != nil {
		_, after, _ = r.period("this " + parts[1])
		return r.today, after, true
	}
	if parts := weekOf().FindStringSubmatch(text); parts != nil {
		day, err := r.day(parts[1])
		// Whoever names a week by its Sunday begins it there.
		if day.Weekday() == time.Sunday {
			return day, day.AddDate(0, 0, 7), err == nil
		}
		return mondayOf(day), mondayOf(day).AddDate(0, 0, 7), err == nil
	}
	if parts := daysOfMonth().FindStringSubmatch(text); parts != nil {
		withMonth := func(day string) string { return parts[1] + day + parts[6] + parts[7] }
		return r.between(withMonth(parts[2]+parts[4]), withMonth(parts[3]+parts[5]))
	}
	if parts := dayToDay().FindStringSubmatch(text); parts != nil {
		return r.between(parts[1], parts[2])
	}
	if parts := twoInARow().FindStringSubmatch(text); parts != nil {
		first, after, ok = r.between(parts[1], parts[2])
		return first, after, ok && DaysBetween(first, after) == 2
	}
	if parts := isoWeek().FindStringSubmatch(text); parts != nil {
		// The first week is the one with 4 January.
		first = mondayOf(firstOfMonth(number(parts[1]), 1).AddDate(0, 0, 3+7*(number(parts[2])-1)))
		_, week := first.ISOWeek()
		return first, first.AddDate(0, 0, 7), week == number(parts[2]) && first.Year() >= 1
	}
	return r.namedPeriod(text)
}

// namedPeriod reads "this week", "last month" and their like.
func (r dayReader) namedPeriod(text string) (first, after time.Time, ok bool) {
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
	}
	months := map[string]int{"month": 1, "quarter": 3, "year": 12}[parts[2]]
	present := int(r.today.Month()-1) / months
	first = firstOfMonth(r.today.Year(), 1+(present+step)*months)
	return first, first.AddDate(0, months, 0), true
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

// between is the period from one day to another, with both. From Friday to Monday, the Monday is the one after that Friday.
func (r dayReader) between(from, to string) (first, after time.Time, ok bool) {
	first, firstErr := r.day(from)
	last, lastErr := r.day(to)
	if lastErr == nil && last.Before(first) && weekdayAlone().MatchString(to) {
		last, lastErr = dayReader{today: first, lean: ahead}.day(to)
	}
	return first, last.AddDate(0, 0, 1), firstErr == nil && lastErr == nil && !last.Before(first)
}

// CutDays splits "March 11-15" or "Friday to Monday" into its first and last day.
func CutDays(text string, now time.Time) (first, last string, ok bool) {
	tidy := tidied(text)
	from, after, isPeriod := dayReader{today: civil(now), lean: ahead}.period(tidy)
	namesBoth := daysOfMonth().MatchString(tidy) || dayToDay().MatchString(tidy)
	return Day(from), Day(after.AddDate(0, 0, -1)), isPeriod && namesBoth
}

var dayInPeriod = lazy.Regexp(`^(?:the )?(?:(end|last day)|(first day|first|start|beginning)|(\d\d?)(?:st|nd|rd|th)|` +
	`(first|1st|second|2nd|third|3rd|fourth|4th|last) ` + weekdayWord + `) (?:of|in) (.+)$`)

// dayIn reads "the end of March", "the 1st of next month" and "the last Friday of the month".
func (r dayReader) dayIn(text string) (time.Time, bool) {
	parts := dayInPeriod().FindStringSubmatch(text)
	if parts == nil {
		return r.today, false
	}
	first, after, ok := r.period(parts[6])
	if !ok {
		first, after, ok = r.period("this " + strings.TrimPrefix(parts[6], "the "))
	}
	// A week ends on Friday for some and on Sunday for others, and it has no 3rd.
	if !ok || first.Day() != 1 || after.Day() != 1 {
		return r.today, false
	}
	switch {
	case parts[1] != "":
		return after.AddDate(0, 0, -1), true
	case parts[4] == "last":
		return weekdayFrom(after.AddDate(0, 0, -7), weekdayOf(parts[5])), true
	case parts[4] != "":
		return weekdayFrom(first.AddDate(0, 0, 7*(Ordinal(parts[4])-1)), weekdayOf(parts[5])), true
	}
	day := first.AddDate(0, 0, max(1, number(parts[3]))-1)
	return day, day.Month() == first.Month() && parts[3] != "0"
}

// weekdayFrom is the first such weekday from a day on.
func weekdayFrom(day time.Time, wanted time.Weekday) time.Time {
	return day.AddDate(0, 0, int(wanted-day.Weekday()+7)%7)
}

// Ordinal reads first to fourth, and 1st to 31st. The last is -1, and any other word 0.
func Ordinal(word string) int {
	spelled := map[string]int{"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
	return cmp.Or(spelled[word], number(strings.TrimRight(word, "stndrh")))
}

var endOfWeek = lazy.Regexp(`^(?:the )?end of (?:the |(this|next|last) )?week$`)

// unclear gives the two days that people mean by the same words.
func (r dayReader) unclear(text string) (one, other time.Time, ok bool) {
	if text == "next weekend" {
		saturday := weekdayFrom(r.today.AddDate(0, 0, 1), time.Saturday)
		return saturday, saturday.AddDate(0, 0, 7), true
	}
	if parts := endOfWeek().FindStringSubmatch(text); parts != nil {
		friday := mondayOf(r.today).AddDate(0, 0, 7*steps(parts[1])+4)
		return friday, friday.AddDate(0, 0, 2), true
	}
	return one, other, false
}
