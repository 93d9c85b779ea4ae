package cards

import (
	_ "embed"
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
}

func zonesOf(calendar *ical.Calendar) zones {
	z := zones{map[string]*ical.Component{}, map[string]*time.Location{}}
	for _, child := range calendar.Children {
		if child.Name == ical.CompTimezone {
			z.described[text(child, ical.PropTimezoneID)] = child
		}
	}
	return z
}

// byName knows IANA's names, also after a vendor's prefix, and Windows'. It gives nil for any other.
func (z zones) byName(name string) *time.Location {
	zone, known := z.named[name]
	if known {
		return zone
	}
	steps := strings.Split(name, "/")
	candidates := []string{name, strings.Join(steps[max(0, len(steps)-2):], "/")}
	if _, rest, found := strings.Cut(windowsZones, "\n"+name+"="); found {
		iana, _, _ := strings.Cut(rest, "\n")
		candidates = []string{iana}
	}
	for _, candidate := range candidates {
		if found, err := time.LoadLocation(candidate); err == nil && zone == nil && candidate != "Local" {
			zone = found
		}
	}
	z.named[name] = zone
	return zone
}

// offset is that of a zone which only the file describes, at a time on its clocks.
func (z zones) offset(name string, wall time.Time) (east time.Duration, found bool) {
	if z.described[name] == nil {
		return 0, false
	}
	var latest time.Time
	for _, period := range z.described[name].Children {
		began := lastOnset(period, wall)
		to, err := time.Parse("-0700", text(period, ical.PropTimezoneOffsetTo))
		if err == nil && !began.After(wall) && began.After(latest) {
			_, seconds := to.Zone()
			east = time.Duration(seconds) * time.Second
			latest = began
			found = true
		}
	}
	return east, found
}

func lastOnset(period *ical.Component, wall time.Time) time.Time {
	start, _ := time.Parse(localLayout, text(period, ical.PropDateTimeStart))
	option, err := period.Props.RecurrenceRule()
	if err != nil || option == nil || option.Freq != rrule.YEARLY || start.After(wall) {
		return start
	}
	// Outlook starts its rules in 1601.
	option.Dtstart = start.AddDate(max(0, wall.Year()-1-start.Year()), 0, 0)
	rule, err := rrule.NewRRule(*option)
	if err != nil {
		return start
	}
	return rule.Before(wall, true)
}

// moment is a day, or a time in a zone.
type moment struct {
	at     time.Time
	allDay bool
	// zone is empty for a time that is the same on every clock.
	zone string
	// unknownZone is a name that could not be resolved.
	unknownZone string
	// converted says that the time was in a zone which only the file describes.
	converted bool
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
	case zoneName == "":
		return moment{at: wall}, true
	}
	if zone := z.byName(zoneName); zone != nil {
		at, _ := time.ParseInLocation(localLayout, local, zone)
		return moment{at: at, zone: zone.String()}, true
	}
	if east, found := z.offset(zoneName, wall); found {
		return moment{at: wall.Add(-east), zone: "UTC", converted: true}, true
	}
	return moment{at: wall, unknownZone: zoneName}, true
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
