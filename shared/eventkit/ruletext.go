package eventkit

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"kairos/shared/api/result"
)

// Shown describes the rules of an item that starts at start.
func (rules Rules) Shown(start LocalTime) result.Repeat {
	return result.Repeat{Recurring: len(rules) > 0, Rule: rules.String(start), Words: joined(rules, "; and ", func(r Rule) string { return r.words(start) })}
}

func ordinal(n int) string {
	switch {
	case n == -1:
		return "last"
	case n < 0:
		return ordinal(-n) + " to last"
	case n%10 >= 1 && n%10 <= 3 && n%100/10 != 1:
		return strconv.Itoa(n) + [...]string{1: "st", "nd", "rd"}[n%10]
	}
	return strconv.Itoa(n) + "th"
}

func listed[T any](items []T, show func(T) string) string {
	text := joined(items, ", ", show)
	if at := strings.LastIndex(text, ", "); at >= 0 {
		return text[:at] + " and" + text[at+1:]
	}
	return text
}

func (d Weekday) words() string {
	if d.Week == 0 {
		return time.Weekday(d.Day - 1).String()
	}
	return "the " + ordinal(d.Week) + " " + time.Weekday(d.Day-1).String()
}

func (r Rule) words(start LocalTime) string {
	unit := [...]string{"day", "week", "month", "year"}[r.Frequency]
	text := "every " + unit
	if r.Interval > 1 {
		text = fmt.Sprintf("every %d %ss", r.Interval, unit)
	}
	for _, part := range [][2]string{
		{" on %s", listed(r.Weekdays, Weekday.words)},
		{" on the %s day", listed(r.MonthDays, ordinal)},
		{" on the %s day of the year", listed(r.YearDays, ordinal)},
		{" in the %s week", listed(r.Weeks, ordinal)},
		{" in %s", listed(r.Months, func(month int) string { return time.Month(month).String() })},
		{", only the %s of these", listed(r.Positions, ordinal)},
	} {
		if part[1] != "" {
			text += fmt.Sprintf(part[0], part[1])
		}
	}
	switch {
	case r.Count == 1:
		text += ", once"
	case r.Count > 1:
		text += fmt.Sprintf(", %d times", r.Count)
	case r.Until != 0:
		text += ", until " + r.lastDay(start).day()
	}
	return text
}
