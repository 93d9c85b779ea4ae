// Package clock tells the Mac's wall time in the Mac's present zone.
package clock

import (
	"os"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zone names must load where the system has no database
)

// Now has no monotonic reading, because that stands still while a Mac sleeps.
// Its zone is looked up at every call, so that agents follow a traveller.
func Now() time.Time {
	now, zone := setting()
	return now.Round(0).In(location(zone))
}

// Recent reports whether less than span has passed since a time. One that lies ahead is not
// recent, since the clock can be set back.
func Recent(at time.Time, span time.Duration) bool {
	age := Now().Sub(at)
	return age >= 0 && age < span
}

func systemZone() string {
	target, _ := os.Readlink("/etc/localtime")
	_, name, _ := strings.Cut(target, "zoneinfo/")
	return name
}

var zones sync.Map

// Zone is time.LoadLocation, which reads a file each time, with a memory.
func Zone(name string) (*time.Location, error) {
	if known, ok := zones.Load(name); ok {
		return known.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}

func location(name string) *time.Location {
	if zone, err := Zone(name); err == nil && name != "" {
		return zone
	}
	return time.Local
}
