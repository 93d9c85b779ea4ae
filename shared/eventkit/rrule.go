package eventkit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

var (
	frequencies  = []string{"DAILY", "WEEKLY", "MONTHLY", "YEARLY"}
	weekdayCodes = []string{"", "SU", "MO", "TU", "WE", "TH", "FR", "SA"}
	weekdayPart  = lazy.Regexp(`^([+-]?[1-9]\d?)?(SU|MO|TU|WE|TH|FR|SA)$`)
)

const untilLayout = "20060102T150405"

// numberList is one of a rule's lists, with its bounds and the frequencies that EventKit heeds it in.
type numberList struct {
	name        string
	values      *[]int
	least, most int
	frequencies []int
}

func (r *Rule) lists() []numberList {
	return []numberList{
		{"BYMONTH", &r.Months, 1, 12, []int{yearly}},
		{"BYMONTHDAY", &r.MonthDays, -31, 31, []int{monthly}},
		{"BYWEEKNO", &r.Weeks, -53, 53, []int{yearly}},
		{"BYYEARDAY", &r.YearDays, -366, 366, []int{yearly}},
		{"BYSETPOS", &r.Positions, -366, 366, []int{weekly, monthly, yearly}},
	}
}

func badRule(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidInput, "repeat: "+format, args...).
		WithFix("Write an RRULE such as FREQ=WEEKLY;BYDAY=MO,WE;COUNT=10 or FREQ=MONTHLY;BYDAY=-1FR;UNTIL=20271231.")
}

// ParseRule reads a repeat argument for an item that starts at start in zone. It refuses the
// parts that EventKit would silently ignore.
func ParseRule(text string, start LocalTime, zone *time.Location) (Rules, error) {
	r := Rule{Frequency: -1, Interval: 1}
	seen := map[string]bool{}
	text = strings.TrimPrefix(strings.ToUpper(strings.Join(strings.Fields(text), "")), "RRULE:")
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		name, value, _ := strings.Cut(part, "=")
		if slices.Contains(frequencies, part) {
			name = "FREQ"
			value = part
		}
		if seen[name] || !r.set(name, value, zone) {
			return nil, badRule("%s is invalid, given twice, or beyond EventKit, which repeats by days, weeks, months or years.", safetext.Quote(part))
		}
		seen[name] = true
	}
	if r.Frequency == daily && r.Interval == 1 && len(r.Weekdays) > 0 && len(r.Positions) == 0 {
		r.Frequency = weekly // the same dates, in the form that EventKit heeds
	}
	if r.Frequency == yearly && len(r.Months) > 0 && len(r.Weekdays)+len(r.Weeks)+len(r.YearDays) == 0 && slices.Equal(r.MonthDays, []int{start.UTC().Day()}) {
		r.MonthDays = nil // the start says the same
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	rules := Rules{r}
	if !rules.Same(rules.written(), start) {
		return nil, badRule("EventKit begins weeks on Monday, and this WKST would give other dates.")
	}
	return rules.written(), rules.CheckStart(start)
}

func (r *Rule) set(name, value string, zone *time.Location) (valid bool) {
	number, _ := strconv.Atoi(value)
	switch name {
	case "FREQ":
		r.Frequency = slices.Index(frequencies, value)
		return r.Frequency >= 0
	case "INTERVAL":
		r.Interval = number
		return number >= 1 && number <= 999
	case "COUNT":
		r.Count = number
		return number >= 1 && number <= 100_000
	case "WKST":
		r.WeekStart = slices.Index(weekdayCodes, value)
		return r.WeekStart > 0
	case "UNTIL":
		return r.setUntil(strings.NewReplacer("-", "", ":", "").Replace(value), zone)
	case "BYDAY":
		for day := range strings.SplitSeq(value, ",") {
			parts := weekdayPart().FindStringSubmatch(day)
			if parts == nil {
				return false
			}
			week, _ := strconv.Atoi(parts[1])
			r.Weekdays = append(r.Weekdays, Weekday{slices.Index(weekdayCodes, parts[2]), week})
		}
		return true
	}
	at := slices.IndexFunc(r.lists(), func(list numberList) bool { return list.name == name })
	if at < 0 {
		return false
	}
	list := r.lists()[at]
	for item := range strings.SplitSeq(value, ",") {
		number, _ := strconv.Atoi(item)
		if number == 0 || number < list.least || number > list.most {
			return false
		}
		*list.values = append(*list.values, number)
	}
	return true
}

var edgeOfDay = lazy.Regexp(`(?i)(UNTIL=[\d-]+)T(?:00:?00:?00|23:?59:?59)Z`)

// ForDays prepares the repeat argument of an item without a time. There an UNTIL at either edge
// of a day in UTC names that day, and not the one that the Mac's clocks show then.
func ForDays(text string) string { return edgeOfDay().ReplaceAllString(text, "$1") }

// setUntil takes a day to include that day.
func (r *Rule) setUntil(value string, zone *time.Location) bool {
	if len(value) == len("20270309") {
		value += "T235959"
	}
	value, inUTC := strings.CutSuffix(value, "Z")
	until, err := time.Parse(untilLayout, value)
	if inUTC {
		until = until.In(zone)
	}
	r.Until = LocalTimeOf(until)
	return err == nil && r.Until != 0
}

func (r *Rule) check() error {
	if r.Frequency < 0 {
		return badRule("FREQ is missing.")
	}
	given := len(r.Weekdays)
	for _, list := range r.lists() {
		given += len(*list.values)
		if len(*list.values) > 0 && !slices.Contains(list.frequencies, r.Frequency) {
			return badRule("EventKit would ignore %s with FREQ=%s.", fault.Term(list.name), fault.Term(frequencies[r.Frequency]))
		}
	}
	mostWeeks := [...]int{monthly: 5, yearly: 53}[r.Frequency]
	if len(r.Months) > 0 {
		mostWeeks = 5
	}
	switch {
	case r.Count > 0 && r.Until != 0:
		return badRule("a rule ends by COUNT or by UNTIL, not both.")
	case r.Frequency == daily && given > 0:
		return badRule("EventKit would ignore BYDAY with FREQ=DAILY.").WithFix("Use FREQ=WEEKLY with the same BYDAY.")
	case len(r.Positions) > 0 && given == len(r.Positions):
		return badRule("BYSETPOS needs another BY part to pick from.")
	case slices.ContainsFunc(r.Weekdays, func(d Weekday) bool { return max(d.Week, -d.Week) > mostWeeks }):
		return badRule("a number in BYDAY does not fit FREQ=%s.", fault.Term(frequencies[r.Frequency]))
	}
	return nil
}

func joined[T any](items []T, separator string, show func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = show(item)
	}
	return strings.Join(texts, separator)
}

// String prints the rules of an item that starts at start as ParseRule reads them, one a line.
func (rules Rules) String(start LocalTime) string {
	return joined(rules, "\n", func(r Rule) string {
		text := "FREQ=" + frequencies[r.Frequency]
		add := func(applies bool, name string, value any) {
			if applies {
				text += fmt.Sprint(";", name, "=", value)
			}
		}
		add(r.Interval > 1, "INTERVAL", r.Interval)
		add(len(r.Weekdays) > 0, "BYDAY", joined(r.Weekdays, ",", func(d Weekday) string {
			return strings.TrimPrefix(strconv.Itoa(d.Week), "0") + weekdayCodes[d.Day]
		}))
		for _, list := range r.lists() {
			add(len(*list.values) > 0, list.name, joined(*list.values, ",", strconv.Itoa))
		}
		add(r.WeekStart != 0 && r.WeekStart != 2, "WKST", weekdayCodes[r.WeekStart])
		add(r.Count > 0, "COUNT", r.Count)
		add(r.Until != 0, "UNTIL", r.lastDay(start).UTC().Format("20060102"))
		return text
	})
}

// lastDay is the last day whose occurrence Until still allows.
func (r Rule) lastDay(start LocalTime) LocalTime {
	return (r.Until - (start - start.Midnight())).Midnight()
}
