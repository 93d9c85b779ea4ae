package jxa

import (
	"cmp"
	"math"
	"strings"
	"time"
)

// Undefined is the value of a date component that is not set.
const Undefined = math.MaxInt64

const gregorian = "gregorian"

const (
	unitYear = 4 << iota
	unitMonth
	unitDay
	unitHour
	unitMinute
	unitSecond
)

// DateComponents is an NSDateComponents.
type DateComponents struct {
	// Parts are year, month, day, hour, minute and second.
	Parts [6]int
	// Week holds the weekday and the week of the year, which some apps store as well.
	Week [2]int
	// Zone is nil for a floating date.
	Zone     *time.Location
	calendar *nsCalendar
}

// ComponentsOf takes the first count parts of t.
func ComponentsOf(t time.Time, count int) *DateComponents {
	c := &DateComponents{Parts: [6]int{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second()}, Week: [2]int{Undefined, Undefined}}
	for i := count; i < len(c.Parts); i++ {
		c.Parts[i] = Undefined
	}
	return c
}

// DateOf reads components in their own zone, or else in the given one.
func DateOf(c *DateComponents, zone *time.Location) time.Time {
	parts := [6]int{1, 1, 1}
	for i, part := range c.Parts {
		if part != Undefined {
			parts[i] = part
		}
	}
	return time.Date(parts[0], time.Month(parts[1]), parts[2], parts[3], parts[4], parts[5], 0, cmp.Or(c.Zone, zone))
}

// IsGregorian is also true of components without a calendar.
func IsGregorian(c *DateComponents) bool { return c.calendar == nil || c.calendar.id == gregorian }

type componentsClass struct{}

func (componentsClass) Kinds() []string        { return []string{"+NSDateComponents"} }
func (c componentsClass) Alloc() Bridged       { return c }
func (componentsClass) Init() *DateComponents  { return ComponentsOf(time.Time{}, 0) }
func (c componentsClass) New() *DateComponents { return c.Init() }

func (*DateComponents) Kinds() []string                    { return []string{"NSDateComponents"} }
func (c *DateComponents) Year() int                        { return c.Parts[0] }
func (c *DateComponents) SetYear(n int)                    { c.Parts[0] = n }
func (c *DateComponents) Month() int                       { return c.Parts[1] }
func (c *DateComponents) SetMonth(n int)                   { c.Parts[1] = n }
func (c *DateComponents) Day() int                         { return c.Parts[2] }
func (c *DateComponents) SetDay(n int)                     { c.Parts[2] = n }
func (c *DateComponents) Hour() int                        { return c.Parts[3] }
func (c *DateComponents) SetHour(n int)                    { c.Parts[3] = n }
func (c *DateComponents) Minute() int                      { return c.Parts[4] }
func (c *DateComponents) SetMinute(n int)                  { c.Parts[4] = n }
func (c *DateComponents) Second() int                      { return c.Parts[5] }
func (c *DateComponents) SetSecond(n int)                  { c.Parts[5] = n }
func (c *DateComponents) Weekday() int                     { return c.Week[0] }
func (c *DateComponents) WeekOfYear() int                  { return c.Week[1] }
func (c *DateComponents) Calendar() *nsCalendar            { return c.calendar }
func (c *DateComponents) SetCalendar(calendar *nsCalendar) { c.calendar = calendar }

func (c *DateComponents) TimeZone() *TimeZone {
	if c.Zone == nil {
		return nil
	}
	return &TimeZone{c.Zone}
}

func (c *DateComponents) SetTimeZone(zone *TimeZone) {
	c.Zone = nil
	if zone != nil {
		c.Zone = zone.Location
	}
}

func (c *DateComponents) Date(s *Script) time.Time {
	return (&nsCalendar{zone: s.Mac.Zone()}).DateFromComponents(c)
}

type calendarClass struct{}

func (calendarClass) Kinds() []string  { return []string{"+NSCalendar"} }
func (c calendarClass) Alloc() Bridged { return c }
func (calendarClass) CurrentCalendar(s *Script) *nsCalendar {
	return &nsCalendar{gregorian, s.Mac.Zone()}
}
func (calendarClass) CalendarWithIdentifier(s *Script, id string) *nsCalendar {
	return &nsCalendar{id, s.Mac.Zone()}
}
func (c calendarClass) InitWithCalendarIdentifier(s *Script, id string) *nsCalendar {
	return c.CalendarWithIdentifier(s, id)
}

type nsCalendar struct {
	id   string
	zone *time.Location
}

func (*nsCalendar) Kinds() []string              { return []string{"NSCalendar"} }
func (c *nsCalendar) CalendarIdentifier() string { return c.id }
func (c *nsCalendar) TimeZone() *TimeZone        { return &TimeZone{c.zone} }
func (c *nsCalendar) SetTimeZone(zone *TimeZone) { c.zone = zone.Location }
func (c *nsCalendar) StartOfDayForDate(t time.Time) time.Time {
	return DateOf(ComponentsOf(t.In(c.zone), 3), c.zone)
}

// DateFromComponents lets week fields win over the day, which gives a wrong date.
func (c *nsCalendar) DateFromComponents(parts *DateComponents) time.Time {
	date := DateOf(parts, c.zone)
	if _, week := date.ISOWeek(); parts.Week[1] != Undefined {
		date = date.AddDate(0, 0, 7*(parts.Week[1]-week))
	}
	return date
}

func (c *nsCalendar) ComponentsFromDate(units int, t time.Time) *DateComponents {
	parts := ComponentsOf(t.In(c.zone), 6)
	for i := range parts.Parts {
		if units&(unitYear<<i) == 0 {
			parts.Parts[i] = Undefined
		}
	}
	return parts
}

func (c *nsCalendar) DateByAddingUnitValueToDateOptions(unit, value int, t time.Time, _ int) time.Time {
	parts := ComponentsOf(t.In(c.zone), 6)
	for i := range parts.Parts {
		if unit == unitYear<<i {
			parts.Parts[i] += value
		}
	}
	return DateOf(parts, c.zone)
}

type locale struct{}

func (locale) Kinds() []string                             { return []string{"+NSLocale"} }
func (l locale) Alloc() Bridged                            { return l }
func (l locale) CurrentLocale() Bridged                    { return l }
func (l locale) LocaleWithLocaleIdentifier(string) Bridged { return l }
func (l locale) InitWithLocaleIdentifier(string) Bridged   { return l }

type formatterClass struct{ name string }

func (c formatterClass) Kinds() []string          { return []string{"+" + c.name} }
func (c formatterClass) Alloc() Bridged           { return c }
func (c formatterClass) New(s *Script) *formatter { return c.Init(s) }
func (c formatterClass) Init(s *Script) *formatter {
	if c.name == "NSISO8601DateFormatter" {
		return &formatter{time.RFC3339, time.UTC}
	}
	return &formatter{zone: s.Mac.Zone()}
}

// formatter knows the usual patterns, in English.
type formatter struct {
	layout string
	zone   *time.Location
}

var layouts = strings.NewReplacer("'", "", "yyyy", "2006", "MMMM", "January", "MMM", "Jan", "MM", "01", "M", "1", "dd", "02", "d", "2",
	"EEEE", "Monday", "EEE", "Mon", "HH", "15", "hh", "03", "h", "3", "mm", "04", "ss", "05", "SSS", "000", "a", "PM",
	"ZZZZZ", "Z07:00", "XXXXX", "Z07:00", "XXX", "Z07:00", "Z", "-0700")

func (*formatter) Kinds() []string                     { return []string{"NSFormatter"} }
func (*formatter) SetLocale(locale)                    {}
func (f *formatter) SetTimeZone(zone *TimeZone)        { f.zone = zone.Location }
func (f *formatter) SetDateFormat(pattern string)      { f.layout = layouts.Replace(pattern) }
func (f *formatter) StringFromDate(t time.Time) string { return t.In(f.zone).Format(f.layout) }
func (f *formatter) DateFromString(text string) time.Time {
	t, _ := time.ParseInLocation(f.layout, text, f.zone)
	return t
}
