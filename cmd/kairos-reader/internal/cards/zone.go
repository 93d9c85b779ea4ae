package cards

import (
	"cmp"
	_ "embed"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/teambition/rrule-go"
)

//go:embed windowszones.txt
var windowsZones string

const localLayout = "20060102T150405"

// zones resolves the names of zones in one calendar.
type zones struct {
	described map[string]*ical.Component
	named     map[string]*time.Location
	// usual is the calendar's own zone, for times that name none.
	usual string
	// equals remembers what equalTo worked out.
	equals map[zoneYear]*time.Location
}

type zoneYear struct {
	name string
	year int
}

func zonesOf(calendar *ical.Calendar) zones {
	z := zones{
		described: map[string]*ical.Component{}, named: map[string]*time.Location{}, usual: text(calendar.Component, "X-WR-TIMEZONE"),
		equals: map[zoneYear]*time.Location{},
	}
	for _, child := range calendar.Children {
		if child.Name == ical.CompTimezone {
			z.described[text(child, ical.PropTimezoneID)] = child
		}
	}
	return z
}

// windowsNames gives each of Windows' names with IANA's, in the order of the table.
func windowsNames() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(windowsZones) {
			if windows, iana, found := strings.Cut(strings.TrimSpace(line), "="); found && !yield(windows, iana) {
				return
			}
		}
	}
}

// equalTo finds a zone whose clocks agree with a described one's at noon of every week of a year and the next, or nil.
func (z zones) equalTo(name string, year int) *time.Location {
	const weeks, mostLookedUp = 105, 20
	key := zoneYear{name, year}
	if zone, known := z.equals[key]; known || len(z.equals) >= mostLookedUp {
		return zone
	}
	// The best known zones of each rule come first.
	names := []string{"Europe/Berlin", "Europe/London", "Europe/Athens", "America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles", "Australia/Sydney"}
	for _, iana := range windowsNames() {
		names = append(names, iana)
	}
	var candidates []*time.Location
	for _, iana := range names {
		if zone, err := time.LoadLocation(iana); err == nil {
			candidates = append(candidates, zone)
		}
	}
	for week := range weeks {
		noon := time.Date(year, 1, 1+7*week, 12, 0, 0, 0, time.UTC)
		east, _ := z.offset(name, noon)
		candidates = slices.DeleteFunc(candidates, func(zone *time.Location) bool { return !isOnClockOf(zone, noon, east) })
	}
	z.equals[key] = append(candidates, nil)[0]
	return z.equals[key]
}

// isOnClockOf reports that a zone's clocks show wall at the moment at which those so far east do.
func isOnClockOf(zone *time.Location, wall time.Time, east time.Duration) bool {
	_, seconds := wall.Add(-east).In(zone).Zone()
	return time.Duration(seconds)*time.Second == east
}

// byName knows IANA's names, also after a vendor's prefix, and Windows'. It gives nil for any other.
func (z zones) byName(name string) *time.Location {
	zone, known := z.named[name]
	if known {
		return zone
	}
	steps := strings.Split(name, "/")
	candidates := []string{name, strings.Join(steps[max(0, len(steps)-2):], "/")}
	for windows, iana := range windowsNames() {
		// Outlook also writes what its menu shows: (UTC+01:00) Amsterdam, Berlin.
		isInMenu := strings.HasPrefix(name, "(") && strings.Contains(name, " "+strings.ReplaceAll(path.Base(iana), "_", " "))
		if strings.EqualFold(windows, name) || isInMenu {
			candidates = slices.Insert(candidates, 0, iana)
		}
	}
	for _, candidate := range candidates {
		if found, err := time.LoadLocation(candidate); err == nil && zone == nil && candidate != "Local" {
			zone = found
		}
	}
	z.named[name] = zone
	return zone
}

// offset is that of a zone as the file describes it, at a time on its clocks.
func (z zones) offset(name string, wall time.Time) (east time.Duration, found bool) {
	if z.described[name] == nil {
		return 0, false
	}
	var latest time.Time
	for _, period := range z.described[name].Children {
		began := lastOnset(period, wall)
		given := text(period, ical.PropTimezoneOffsetTo)
		to, err := time.Parse("-0700", given[:min(len(given), len("-0700"))])
		if err == nil && !began.After(wall) && began.After(latest) {
			_, seconds := to.Zone()
			east = time.Duration(seconds) * time.Second
			latest = began
			found = true
		}
	}
	return east, found
}

// lastOnset is when a period last began before a time, or its first beginning if that is later.
func lastOnset(period *ical.Component, wall time.Time) time.Time {
	start, _ := time.Parse(localLayout, text(period, ical.PropDateTimeStart))
	last := start
	for _, prop := range period.Props.Values(ical.PropRecurrenceDates) {
		for value := range strings.SplitSeq(prop.Value, ",") {
			if at, err := time.Parse(localLayout, value); err == nil && at.After(last) && !at.After(wall) {
				last = at
			}
		}
	}
	option, err := period.Props.RecurrenceRule()
	if err != nil || option == nil || option.Freq != rrule.YEARLY || start.After(wall) {
		return last
	}
	year := wall.Year()
	if !option.Until.IsZero() {
		year = min(year, option.Until.Year())
	}
	// Outlook starts its rules in 1601. Two years back there is surely an onset, wherever in the year that start lies.
	option.Dtstart = start.AddDate(max(0, year-2-start.Year()), 0, 0)
	option.Until = slices.MinFunc([]time.Time{cmp.Or(option.Until, wall).Add(24 * time.Hour), wall}, time.Time.Compare)
	if rule, err := rrule.NewRRule(*option); err == nil && rule.Before(wall, true).After(last) {
		return rule.Before(wall, true)
	}
	return last
}

// moment is a day, or a time in a zone.
type moment struct {
	at     time.Time
	allDay bool
	// zone is empty for a time that is the same on every clock.
	zone string
	// unknownZone is a name that could not be resolved.
	unknownZone string
	// converted is the name of a zone which only the file describes, or describes otherwise than its name.
	converted string
}

func (z zones) moment(value, zoneName string) (moment, bool) {
	value = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(value), "-", ""), ":", "")
	if day, err := time.Parse("20060102", value); err == nil {
		return moment{at: day, allDay: true}, true
	}
	local, isUTC := strings.CutSuffix(value, "Z")
	if lacksSeconds := len(local) == len(localLayout)-2; lacksSeconds {
		local += "00"
	}
	wall, err := time.Parse(localLayout, local)
	switch {
	case err != nil:
		return moment{}, false
	case isUTC:
		return moment{at: wall, zone: "UTC"}, true
	case zoneName == "" && z.byName(z.usual) != nil && z.usual != "":
		zoneName = z.usual
	case zoneName == "":
		return moment{at: wall}, true
	}
	// What the file describes wins over the name, which its sender may have had only as a label.
	zone := z.byName(zoneName)
	east, isDescribed := z.offset(zoneName, wall)
	switch {
	case isDescribed && zone != nil && isOnClockOf(zone, wall, east):
		return moment{at: wall.Add(-east).In(zone), zone: zone.String()}, true
	case isDescribed:
		return moment{at: wall.Add(-east), zone: "UTC", converted: zoneName}, true
	case zone != nil:
		at, _ := time.ParseInLocation(localLayout, local, zone)
		return moment{at: at, zone: zone.String()}, true
	}
	return moment{at: wall, unknownZone: zoneName}, true
}

// asDay is the day that an all-day event's time stands for. In UTC or a wrong zone its midnight is some hours off.
func (m moment) asDay(value string) moment {
	wall := time.Date(m.at.Year(), m.at.Month(), m.at.Day(), m.at.Hour(), m.at.Minute(), 0, 0, time.UTC)
	if stated, err := time.Parse(localLayout, value); err == nil {
		wall = stated
	}
	return moment{at: wall.Add(13 * time.Hour).Truncate(24 * time.Hour), allDay: true}
}

// startOf gives a series in a described zone one that agrees with it, so that its summer times are right.
func (z zones) startOf(event *ical.Component) (moment, bool) {
	start, found := z.momentOf(event, ical.PropDateTimeStart)
	if start.converted == "" || event.Props.Get(ical.PropRecurrenceRule) == nil {
		return start, found
	}
	if zone := z.equalTo(start.converted, start.at.Year()); zone != nil {
		return moment{at: start.at.In(zone), zone: zone.String()}, true
	}
	return start, found
}

func (z zones) momentOf(event *ical.Component, name string) (moment, bool) {
	prop := event.Props.Get(name)
	if prop == nil {
		return moment{}, false
	}
	zone := parameterOf(prop, ical.ParamTimezoneID)
	// Without quotation marks, a name such as (UTC+01:00) Berlin is cut at its colon.
	if at := strings.LastIndex(prop.Value, ":"); at >= 0 && strings.HasPrefix(zone, "(") && !strings.Contains(zone, ")") {
		return z.moment(prop.Value[at+1:], zone+":"+prop.Value[:at])
	}
	return z.moment(prop.Value, zone)
}

func (m moment) String() string {
	if m.allDay {
		return m.at.Format(time.DateOnly)
	}
	return m.at.Format("2006-01-02 15:04")
}
