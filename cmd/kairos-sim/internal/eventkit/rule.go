package eventkit

import (
	"errors"
	"slices"
	"time"

	"github.com/teambition/rrule-go"
)

// The frequencies.
const (
	daily = iota
	weekly
	monthly
	yearly
)

type ruleData struct {
	Frequency int `json:"frequency"`
	Interval  int `json:"interval"`
	// Weekdays holds pairs of a day, from 1 for Sunday, and a week number.
	Weekdays  [][2]int `json:"weekdays,omitempty"`
	MonthDays []int    `json:"month_days,omitempty"`
	Months    []int    `json:"months,omitempty"`
	Weeks     []int    `json:"weeks,omitempty"`
	YearDays  []int    `json:"year_days,omitempty"`
	Positions []int    `json:"positions,omitempty"`
	WeekStart int      `json:"week_start,omitempty"`
	Count     int      `json:"count,omitempty"`
	// Until is a wall time in the item's zone.
	Until time.Time `json:"until,omitzero"`
}

var weekdays = [...]rrule.Weekday{rrule.MO, rrule.SU, rrule.MO, rrule.TU, rrule.WE, rrule.TH, rrule.FR, rrule.SA}

// between lists the rule's wall times.
func (d ruleData) between(start, from, to time.Time) []time.Time {
	options := rrule.ROption{
		Freq: [...]rrule.Frequency{rrule.DAILY, rrule.WEEKLY, rrule.MONTHLY, rrule.YEARLY}[d.Frequency], Dtstart: start,
		Interval: d.Interval, Count: d.Count, Until: to, Wkst: weekdays[d.WeekStart],
		Bymonthday: d.MonthDays, Bymonth: d.Months, Byweekno: d.Weeks, Byyearday: d.YearDays, Bysetpos: d.Positions,
		Byweekday: each(d.Weekdays, func(day [2]int) rrule.Weekday { return weekdays[day[0]].Nth(day[1]) }),
	}
	if !d.Until.IsZero() && d.Until.Before(to) {
		options.Until = d.Until
	}
	expanded, err := rrule.NewRRule(options)
	if err != nil {
		return nil
	}
	return expanded.Between(from, to, true)
}

type ruleClass struct{}

func (ruleClass) Kinds() []string { return []string{"+EKRecurrenceRule"} }
func (ruleClass) Alloc() *rule    { return &rule{} }

type rule struct {
	data ruleData
	end  *ruleEnd
}

func readRule(data ruleData, zone *time.Location) *rule {
	r := &rule{data: data}
	if data.Count > 0 {
		r.end = &ruleEnd{count: data.Count}
	} else if !data.Until.IsZero() {
		r.end = &ruleEnd{date: inZone(data.Until, zone)}
	}
	return r
}

// stored can spell out the weekday, as some accounts do.
func (r *rule) stored(start time.Time, rewritten bool) ruleData {
	data := r.data
	data.Count = 0
	data.Until = (time.Time{})
	if r.end != nil {
		data.Count = r.end.count
		if data.Count == 0 {
			data.Until = wall(r.end.date.In(start.Location()))
		}
	}
	if rewritten && data.Frequency == weekly && data.Weekdays == nil {
		data.Weekdays = [][2]int{{int(start.Weekday()) + 1, 0}}
	}
	return data
}

func (r *rule) InitRecurrenceWithFrequencyIntervalEnd(frequency, interval int, end *ruleEnd) (*rule, error) {
	return r.InitRecurrenceWithFrequencyIntervalDaysOfTheWeekDaysOfTheMonthMonthsOfTheYearWeeksOfTheYearDaysOfTheYearSetPositionsEnd(
		frequency, interval, nil, nil, nil, nil, nil, nil, end)
}

// The long initialiser ignores, without an error, the parts that do not fit the frequency.
func (r *rule) InitRecurrenceWithFrequencyIntervalDaysOfTheWeekDaysOfTheMonthMonthsOfTheYearWeeksOfTheYearDaysOfTheYearSetPositionsEnd(
	frequency, interval int, days []*weekday, monthDays, months, weeks, yearDays, positions []int, end *ruleEnd,
) (*rule, error) {
	if interval < 1 || frequency < daily || frequency > yearly {
		return nil, errors.New("invalid frequency or interval")
	}
	kept := func(fits bool, list []int) []int {
		if !fits || len(list) == 0 {
			return nil
		}
		return list
	}
	data := ruleData{
		Frequency: frequency, Interval: interval, MonthDays: kept(frequency == monthly, monthDays),
		Months: kept(frequency == yearly, months), Weeks: kept(frequency == yearly, weeks), YearDays: kept(frequency == yearly, yearDays),
	}
	if frequency != daily {
		data.Weekdays = each(days, func(d *weekday) [2]int { return [2]int{d.day, d.week} })
	}
	if frequency == weekly && slices.ContainsFunc(days, func(d *weekday) bool { return d.week != 0 }) {
		return nil, errors.New("a weekly rule takes no week number")
	}
	if frequency == weekly && interval > 1 {
		data.WeekStart = 2
	}
	data.Positions = kept(len(data.Weekdays)+len(data.MonthDays)+len(data.Months)+len(data.Weeks)+len(data.YearDays) > 0, positions)
	r.data = data
	r.end = end
	return r, nil
}

func (*rule) Kinds() []string                 { return []string{"EKRecurrenceRule"} }
func (*rule) CalendarIdentifier() string      { return "gregorian" }
func (r *rule) Frequency() int                { return r.data.Frequency }
func (r *rule) Interval() int                 { return r.data.Interval }
func (r *rule) FirstDayOfTheWeek() int        { return r.data.WeekStart }
func (r *rule) DaysOfTheMonth() []int         { return r.data.MonthDays }
func (r *rule) MonthsOfTheYear() []int        { return r.data.Months }
func (r *rule) WeeksOfTheYear() []int         { return r.data.Weeks }
func (r *rule) DaysOfTheYear() []int          { return r.data.YearDays }
func (r *rule) SetPositions() []int           { return r.data.Positions }
func (r *rule) RecurrenceEnd() *ruleEnd       { return r.end }
func (r *rule) SetRecurrenceEnd(end *ruleEnd) { r.end = end }
func (r *rule) DaysOfTheWeek() []*weekday {
	return each(r.data.Weekdays, func(day [2]int) *weekday { return &weekday{day[0], day[1]} })
}

type endClass struct{}

func (endClass) Kinds() []string                                { return []string{"+EKRecurrenceEnd"} }
func (endClass) RecurrenceEndWithEndDate(at time.Time) *ruleEnd { return &ruleEnd{date: at} }
func (endClass) RecurrenceEndWithOccurrenceCount(count int) (*ruleEnd, error) {
	if count < 1 {
		return nil, errors.New("the count must be positive")
	}
	return &ruleEnd{count: count}, nil
}

type ruleEnd struct {
	date  time.Time
	count int
}

func (*ruleEnd) Kinds() []string         { return []string{"EKRecurrenceEnd"} }
func (e *ruleEnd) EndDate() time.Time    { return e.date }
func (e *ruleEnd) OccurrenceCount() uint { return uint(e.count) }

type weekdayClass struct{}

func (weekdayClass) Kinds() []string                       { return []string{"+EKRecurrenceDayOfWeek"} }
func (c weekdayClass) DayOfWeek(day int) (*weekday, error) { return c.DayOfWeekWeekNumber(day, 0) }
func (weekdayClass) DayOfWeekWeekNumber(day, week int) (*weekday, error) {
	if day < 1 || day > 7 || week < -53 || week > 53 {
		return nil, errors.New("invalid day or week number")
	}
	return &weekday{day, week}, nil
}

type weekday struct{ day, week int }

func (*weekday) Kinds() []string     { return []string{"EKRecurrenceDayOfWeek"} }
func (d *weekday) DayOfTheWeek() int { return d.day }
func (d *weekday) WeekNumber() int   { return d.week }
