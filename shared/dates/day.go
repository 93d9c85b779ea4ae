package dates

import (
	"cmp"
	"strings"
	"time"

	"kairos/shared/text/lazy"
)

// leaning says where a weekday or a date without its year is looked for.
type leaning int

const (
	back leaning = iota
	ahead
)

// dayReader reads the days that one argument can name. Days are midnights in UTC.
type dayReader struct {
	name, text string
	today      time.Time
	lean       leaning
	// year, unless 0, is that of a date without one.
	year int
}

const (
	weekdayWord = `(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|r|rs|rsday|urday)?`
	monthWord   = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`
	dayNumber   = `(\d\d?)(?:st|nd|rd|th|\.)?`
)

var (
	leadingWeekday = lazy.Regexp(`^` + weekdayWord + `[.,]? (.+)$`)
	weekdayAlone   = lazy.Regexp(`^(?:(this|next|last|coming|this coming) )?` + weekdayWord + `\.?(?: (this|next|last) week)?$`)
	yearFirst      = lazy.Regexp(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$`)
	yearLast       = lazy.Regexp(`^(\d\d?)[-/.] ?(\d\d?)(?:[-/.] ?(\d{4})?)?$`)
	dayThenMonth   = lazy.Regexp(`^(?:the )?` + dayNumber + `(?: of | |-)` + monthWord + `(?:(?:,? |-)(\d{4}))?$`)
	monthThenDay   = lazy.Regexp(`^` + monthWord + ` ` + dayNumber + `(?:,? (\d{4}))?$`)
)

func (r dayReader) refuse(why string) (time.Time, error) {
	return time.Time{}, refusal(r.name, r.text, why)
}

// knows reports that the text has the form of a date, even of one that does not exist.
func (r dayReader) knows(text string) bool {
	if parts := leadingWeekday().FindStringSubmatch(text); parts != nil {
		text = parts[2]
	}
	return monthThenDay().MatchString(text) || yearLast().MatchString(text)
}

func (r dayReader) day(text string) (time.Time, error) {
	text = strings.TrimPrefix(text, "on ")
	if one, other, isUnclear := r.unclear(text); isUnclear {
		return r.twoDays(one, other)
	}
	if parts := weekdayAlone().FindStringSubmatch(text); parts != nil {
		return r.weekday(parts[1], weekdayOf(parts[2]), parts[3])
	}
	parts := leadingWeekday().FindStringSubmatch(text)
	if parts == nil {
		return r.date(text)
	}
	day, err := r.date(parts[2])
	if err == nil && day.Weekday() != weekdayOf(parts[1]) {
		return r.refuse("has the wrong weekday, as that date is a " + day.Weekday().String())
	}
	return day, err
}

func weekdayOf(word string) time.Weekday {
	return time.Weekday(strings.Index("sun mon tue wed thu fri sat", word) / 4)
}

func monthOf(word string) int {
	return 1 + strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", word)/4
}

// weekday reads "Friday", with the word before it, or that before "week" after it.
func (r dayReader) weekday(before string, wanted time.Weekday, week string) (time.Time, error) {
	daysAhead := int(wanted-r.today.Weekday()+7) % 7
	daysBack := (7 - daysAhead) % 7
	switch {
	case week != "", before == "this" && r.lean == back:
		return mondayOf(r.today).AddDate(0, 0, 7*steps(week)+int(wanted+6)%7), nil
	case before == "next":
		first := r.today.AddDate(0, 0, cmp.Or(daysAhead, 7))
		return r.twoDays(first, first.AddDate(0, 0, 7))
	case before == "last":
		return r.today.AddDate(0, 0, -cmp.Or(daysBack, 7)), nil
	case r.lean == back && !strings.HasSuffix(before, "coming"):
		return r.today.AddDate(0, 0, -daysBack), nil
	}
	return r.today.AddDate(0, 0, daysAhead), nil
}

func (r dayReader) twoDays(one, other time.Time) (time.Time, error) {
	return time.Time{}, r.either("could mean two days", Day(one), Day(other))
}

// either refuses a text that has two meanings, and offers both.
func (r dayReader) either(why, one, other string) error {
	refused := refusal(r.name, r.text, why).WithFix("Ask the user, or use %s or %s.", one, other)
	refused.Candidates = []string{one, other}
	return refused
}

func (r dayReader) date(text string) (time.Time, error) {
	if day, ok := r.relative(text); ok {
		return day, nil
	}
	if parts := yearFirst().FindStringSubmatch(text); parts != nil {
		return r.checked(parts[1], number(parts[2]), number(parts[3]))
	}
	if parts := dayThenMonth().FindStringSubmatch(text); parts != nil {
		return r.checked(parts[3], monthOf(parts[2]), number(parts[1]))
	}
	if parts := monthThenDay().FindStringSubmatch(text); parts != nil {
		return r.checked(parts[3], monthOf(parts[1]), number(parts[2]))
	}
	parts := yearLast().FindStringSubmatch(text)
	if parts == nil {
		return r.refuse("is not a date that Kairos reads")
	}
	dayFirst, dayFirstErr := r.checked(parts[3], number(parts[2]), number(parts[1]))
	monthFirst, monthFirstErr := r.checked(parts[3], number(parts[1]), number(parts[2]))
	switch {
	case dayFirstErr != nil:
		return monthFirst, monthFirstErr
	case monthFirstErr != nil || dayFirst.Equal(monthFirst):
		return dayFirst, nil
	}
	return r.twoDays(dayFirst, monthFirst)
}

func (r dayReader) checked(year string, month, day int) (time.Time, error) {
	in := func(year int) time.Time { return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC) }
	chosen := number(year)
	if year == "" {
		chosen = cmp.Or(r.year, r.likelyYear(in(r.today.Year())))
	}
	if date := in(chosen); date.Day() == day && int(date.Month()) == month && chosen >= 1 {
		return date, nil
	}
	return r.refuse("is not a day of the calendar")
}

// likelyYear is for a date without one, which is given in this year. Among plans, a day of the last
// three months is not taken for next year's.
func (r dayReader) likelyYear(date time.Time) int {
	earliest := r.today.AddDate(-1, 0, 1)
	if r.lean == ahead {
		earliest = r.today.AddDate(0, -3, 0)
	}
	switch {
	case date.Before(earliest):
		return date.Year() + 1
	case !date.Before(earliest.AddDate(1, 0, 0)):
		return date.Year() - 1
	}
	return date.Year()
}

// ParseBirthday reads a day, as midnight in UTC. One without a year, also written --05-15, gets unknownYear.
func ParseBirthday(name, text string, unknownYear int, now time.Time) (time.Time, error) {
	reader := dayReader{name: name, text: text, today: civil(now), year: unknownYear}
	tidy := tidied(text)
	if monthAndDay, lacksYear := strings.CutPrefix(tidy, "--"); lacksYear {
		month, day, _ := strings.Cut(monthAndDay, "-")
		return reader.checked("", number(month), number(day))
	}
	born, err := reader.date(tidy)
	if err == nil && born.After(reader.today) {
		return born, refusal(name, text, "lies in the future").WithFix("Give the year of birth, or none, as in 15 May.")
	}
	return born, err
}
