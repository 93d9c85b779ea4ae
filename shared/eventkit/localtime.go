package eventkit

import (
	"time"

	"kairos/shared/macos/clock"
)

// LocalTime is what clocks show, in seconds as if that were UTC. Adding days to it keeps the time
// of day across clock changes.
type LocalTime int64

// Day is the length of a day in local time.
const Day LocalTime = 24 * 60 * 60

// LocalTimeOf is what the clocks of t's zone show at t.
func LocalTimeOf(t time.Time) LocalTime {
	_, east := t.Zone()
	return LocalTime(t.Unix() + int64(east))
}

// UTC gives its date and time of day.
func (w LocalTime) UTC() time.Time { return time.Unix(int64(w), 0).UTC() }

// Midnight begins its day.
func (w LocalTime) Midnight() LocalTime { return w - (w%Day+Day)%Day }

// In is the moment at which a zone's clocks show w: the earlier of two, or the one after the
// gap when they skip it.
func (w LocalTime) In(zone *time.Location) time.Time {
	with := func(near LocalTime) time.Time {
		_, east := near.UTC().In(zone).Zone()
		return (w - LocalTime(east)).UTC().In(zone)
	}
	before, after := with(w-Day), with(w+Day)
	if LocalTimeOf(before) != w && LocalTimeOf(after) == w {
		return after
	}
	return before
}

// Zone finds a zone by a name that EventKit stores, such as GMT+0200. Floating items, and
// names that only macOS knows, follow usual.
func Zone(name string, usual *time.Location) *time.Location {
	if name == "" || name == usual.String() {
		return usual
	}
	if offset, err := time.Parse("GMT-0700", name); err == nil {
		_, east := offset.Zone()
		return time.FixedZone(name, east)
	}
	if zone, err := clock.Zone(name); err == nil {
		return zone
	}
	return usual
}
