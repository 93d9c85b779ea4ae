package eventkit

import (
	"reflect"
	"slices"
	"time"

	"github.com/teambition/rrule-go"

	"kairos/shared/fault"
)

const (
	daily = iota
	weekly
	monthly
	yearly
)

// Rule is a repeat rule in EventKit's terms.
type Rule struct {
	Frequency int       `json:"frequency"`
	Interval  int       `json:"interval"`
	Weekdays  []Weekday `json:"weekdays,omitempty"`
	MonthDays []int     `json:"month_days,omitempty"`
	Months    []int     `json:"months,omitempty"`
	Weeks     []int     `json:"weeks,omitempty"`
	YearDays  []int     `json:"year_days,omitempty"`
	Positions []int     `json:"positions,omitempty"`
	// WeekStart can be read but not written. 0 is Monday.
	WeekStart int `json:"week_start,omitempty"`
	Count     int `json:"count,omitempty"`
	// Until is in the item's zone.
	Until LocalTime `json:"until,omitempty"`
}

// Weekday counts days from 1 for Sunday. Week, unless 0, picks one in the month or year.
type Weekday struct {
	Day  int `json:"day"`
	Week int `json:"week,omitempty"`
}

// Rules are those of one item. Kairos writes one, but others may have written more.
type Rules []Rule

// Horizon is how far ahead rules are compared.
const Horizon = 30 * 366 * Day

var weekdays = [...]rrule.Weekday{rrule.MO, rrule.SU, rrule.MO, rrule.TU, rrule.WE, rrule.TH, rrule.FR, rrule.SA}

func (r Rule) dates(start, until LocalTime) (all []LocalTime) {
	if r.Until != 0 {
		until = min(until, r.Until)
	}
	options := rrule.ROption{
		Freq: rrule.DAILY - rrule.Frequency(r.Frequency), Interval: r.Interval, Count: r.Count, Dtstart: start.UTC(), Until: until.UTC(),
		Bymonthday: r.MonthDays, Bymonth: r.Months, Byweekno: r.Weeks, Byyearday: r.YearDays, Bysetpos: r.Positions, Wkst: weekdays[r.WeekStart],
	}
	for _, day := range r.Weekdays {
		options.Byweekday = append(options.Byweekday, weekdays[day.Day].Nth(day.Week))
	}
	if expanded, err := rrule.NewRRule(options); err == nil {
		for _, date := range expanded.All() {
			all = append(all, LocalTime(date.Unix()))
		}
	}
	return all
}

// Dates lists the start, which is always an occurrence, and the rules' dates up to until.
func (rules Rules) Dates(start, until LocalTime) []LocalTime {
	all := []LocalTime{start}
	for _, r := range rules {
		all = append(all, r.dates(start, until)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Same compares the dates that the rules give, since an account may store a rule in other words.
func (rules Rules) Same(other Rules, start LocalTime) bool {
	if len(rules) == 0 || len(other) == 0 {
		return len(rules) == len(other)
	}
	return reflect.DeepEqual(rules, other) || slices.Equal(rules.Dates(start, start+Horizon), other.Dates(start, start+Horizon))
}

func (r Rule) ends() bool { return r.Count > 0 || r.Until != 0 }

// Shortens reports whether want, from its own start, has fewer occurrences.
func (rules Rules) Shortens(start LocalTime, want Rules, wantStart LocalTime) bool {
	if len(rules) == 0 {
		return false
	}
	isEndless := slices.ContainsFunc(want, func(r Rule) bool { return !r.ends() })
	if isEndless && rules.Same(want, start) {
		return false
	}
	had := len(rules.Dates(start, start+Horizon))
	gets := len(want.Dates(wantStart, wantStart+Horizon))
	if len(want) > 0 && !want[0].ends() {
		// Endless rules are cut at the horizon, so the same rule can differ by a few dates.
		gets += gets/20 + 1
	}
	return gets < had
}

// written is what EventKit makes of the rules when they are written.
func (rules Rules) written() Rules {
	rules = slices.Clone(rules)
	for i := range rules {
		r := &rules[i]
		r.WeekStart = 0
		if r.Frequency == daily {
			r.Weekdays = nil
		}
		if r.Frequency != monthly {
			r.MonthDays = nil
		}
		if r.Frequency != yearly {
			r.Months = nil
			r.Weeks = nil
			r.YearDays = nil
		}
	}
	return rules
}

// CheckWritable refuses rules that would give other dates once they are written again.
func (rules Rules) CheckWritable(start LocalTime) error {
	if !rules.Same(rules.written(), start) {
		return fault.New(fault.Unsupported, "This would rewrite a repeat rule that EventKit cannot write as it is.").WithFix("Give a new repeat as well, or make the change in the app. kairos_open shows it there.")
	}
	return nil
}

// From gives the rules of the part of a series that begins at a later occurrence.
func (rules Rules) From(start, occurrence LocalTime) Rules {
	rules = slices.Clone(rules)
	for i, r := range rules {
		if r.Count > 0 {
			rules[i].Count = max(1, r.Count-len(r.dates(start, occurrence-1)))
		}
	}
	return rules
}

// WithEndDate gives the same dates with an end in place of a count.
func (rules Rules) WithEndDate(start LocalTime) Rules {
	rules = slices.Clone(rules)
	for i, r := range rules {
		if dates := r.dates(start, start+Horizon); r.Count > 0 && len(dates) == r.Count {
			rules[i].Count = 0
			rules[i].Until = dates[r.Count-1].Midnight() + Day - 1
		}
	}
	return rules
}

// Moved makes the rules follow a new start: their end, and a single weekday or day of the month.
func (rules Rules) Moved(from, to LocalTime) Rules {
	rules = slices.Clone(rules)
	for i := range rules {
		r := &rules[i]
		if dates := r.dates(from, r.Until); r.Until != 0 && len(dates) > 0 && from != to {
			r.Until = (dates[len(dates)-1] + to - from).Midnight() + Day - 1
		}
		if len(r.Positions) > 0 || from.Midnight() == to.Midnight() {
			continue
		}
		if r.Frequency == weekly && len(r.Weekdays) == 1 {
			r.Weekdays = []Weekday{{Day: int(to.UTC().Weekday()) + 1}}
		}
		if r.Frequency == monthly && len(r.Weekdays) == 0 && slices.Equal(r.MonthDays, []int{from.UTC().Day()}) {
			r.MonthDays = []int{to.UTC().Day()}
		}
	}
	return rules
}

// CheckStart refuses a start that is not the rule's first date, since what EventKit does then is unknown.
func (rules Rules) CheckStart(start LocalTime) error {
	if len(rules) != 1 {
		return nil
	}
	switch dates := rules[0].dates(start, start+Horizon); {
	case len(dates) == 0:
		return fault.New(fault.InvalidInput, "The repeat rule gives no date from %s on.", start.day()).WithFix("Check its days, months and UNTIL.")
	case dates[0] != start:
		return fault.New(fault.InvalidInput, "%s is not one of the repeat rule's dates.", start.day()).
			WithFix("Begin on %s, or give a repeat that fits.", dates[0].day())
	}
	return nil
}

func (w LocalTime) day() string { return w.UTC().Format("Mon " + time.DateOnly) }
