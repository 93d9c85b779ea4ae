package eventkit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

// Alarm rings at a moment, at an offset in seconds from the start, or at a place.
type Alarm struct {
	At     int64 `json:"at,omitempty"`
	Offset int64 `json:"offset,omitempty"`
	// Proximity is 1 for arriving and 2 for leaving.
	Proximity int    `json:"proximity,omitempty"`
	Place     Place  `json:"place,omitzero"`
	Email     string `json:"email,omitempty"`
	Sound     string `json:"sound,omitempty"`
	OpensURL  bool   `json:"opens_url,omitempty"`
}

var proximities = []string{"", "arrive", "leave"}

// same leaves out the sound, which iCloud drops.
func (a Alarm) same(b Alarm) bool {
	return a.At == b.At && a.Offset == b.Offset && a.Proximity == b.Proximity && a.Place.Same(b.Place) && a.Email == b.Email && a.OpensURL == b.OpensURL
}

func sameAlarms(a, b []Alarm) bool {
	left := slices.Clone(b)
	for _, alarm := range a {
		at := slices.IndexFunc(left, alarm.same)
		if at < 0 {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return len(left) == 0
}

var units = map[string]int64{"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}

func (a Alarm) show(zone *time.Location) string {
	switch {
	case a.Proximity > 0 && a.Proximity < len(proximities):
		return proximities[a.Proximity]
	case a.At != 0:
		return dates.Time(time.Unix(a.At, 0).In(zone))
	case a.Offset == 0:
		return "0m"
	case a.Offset > 0:
		return Alarm{Offset: -a.Offset}.show(zone) + " after"
	}
	for _, unit := range []string{"d", "h", "m"} {
		if a.Offset%units[unit] == 0 {
			return fmt.Sprint(-a.Offset/units[unit], unit)
		}
	}
	return fmt.Sprint(-a.Offset, "s")
}

// Alerts prints alarms as ParseAlerts reads them: offsets, the earliest first, then times, then places.
func Alerts(alarms []Alarm, zone *time.Location) (alerts []string) {
	for _, a := range slices.SortedFunc(slices.Values(alarms), func(a, b Alarm) int {
		return cmp.Or(cmp.Compare(a.Proximity, b.Proximity), cmp.Compare(a.At, b.At), cmp.Compare(a.Offset, b.Offset))
	}) {
		alerts = append(alerts, a.show(zone))
	}
	return alerts
}

const offsetPart = `(\d{1,6}) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?) ?`

var (
	offsetParts = lazy.Regexp(offsetPart)
	wholeOffset = lazy.Regexp(`^(?:0|-?(?:` + offsetPart + `)+(?:before|after)?)$`)
	// bareMinutes matches 1h30.
	bareMinutes = lazy.Regexp(`^(-?\d+ ?h ?[0-5]\d)( before| after)?$`)
	// A comma also stands inside a date, but then no offset or proximity follows it.
	offsetList = lazy.Regexp(`^(?:(?:\d+ ?[a-z]+|\d+h\d\dm?|arrive|leave)(?:, ?|$))+$`)
)

// ParseAlerts reads an alerts argument. One that the item has already stays as it is.
func ParseAlerts(alerts []string, present []Alarm, now time.Time) (alarms []Alarm, err error) {
	if len(alerts) == 1 && offsetList().MatchString(alerts[0]) {
		alerts = strings.Split(alerts[0], ",")
	}
	for _, alert := range alerts {
		alarm, err := parseAlert(strings.ToLower(strings.TrimSpace(alert)), now)
		if err != nil {
			return nil, err
		}
		alike := func(other Alarm) bool { return other.show(time.UTC) == alarm.show(time.UTC) }
		if slices.ContainsFunc(alarms, alike) {
			continue
		}
		if kept := list.Keep(present, alike); len(kept) > 0 {
			alarms = append(alarms, kept...)
		} else {
			alarms = append(alarms, alarm)
		}
	}
	return alarms, nil
}

func parseAlert(alert string, now time.Time) (alarm Alarm, err error) {
	if alarm.Proximity = max(0, slices.Index(proximities, alert)); alarm.Proximity > 0 {
		return alarm, nil
	}
	if slices.Contains([]string{"at start", "at the start", "at time of event", "on time", "when due"}, alert) {
		return alarm, nil
	}
	alert = bareMinutes().ReplaceAllString(alert, "${1}m$2")
	if wholeOffset().MatchString(alert) {
		for _, part := range offsetParts().FindAllStringSubmatch(alert, -1) {
			count, _ := strconv.ParseInt(part[1], 10, 64)
			alarm.Offset -= count * units[part[2][:1]]
		}
		if strings.HasSuffix(alert, "after") {
			alarm.Offset = -alarm.Offset
		}
		return alarm, nil
	}
	if at, err := dates.Parse("alerts", alert, now); err != nil || !at.HasTime {
		return alarm, fault.New(fault.InvalidInput, "alerts: %s is not an alert.", safetext.Quote(alert)).
			WithFix("Use an offset before the start (0m, 15m, 2h, 1d) or after it (9h after), a time such as 2027-03-09 08:00, arrive or leave.")
	}
	at, err := dates.ParseExact("alerts", alert, now)
	return Alarm{At: at.Time.Unix()}, err
}

// AtPlace gives place to the alarms for arriving and leaving that have none, or to all of them.
func AtPlace(alarms []Alarm, place Place, all bool) ([]Alarm, error) {
	alarms = slices.Clone(alarms)
	for i, a := range alarms {
		keepsItsPlace := !all && a.Place != (Place{})
		if a.Proximity == 0 || keepsItsPlace {
			continue
		}
		if place.Coordinates == nil {
			return nil, fault.New(fault.InvalidInput, "An alert for arriving or leaving needs a place on the map.").WithFix("Give geo as latitude,longitude, and location as its name.")
		}
		alarms[i].Place = place
	}
	return alarms, nil
}
