package eventkit

import (
	_ "embed"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

//go:embed windowszones.txt
var windowsZones string

// zoneOfFile also knows the names that Outlook writes. It is nil for an unknown one.
func zoneOfFile(name string) *time.Location {
	if _, rest, found := strings.Cut(windowsZones, "\n"+name+"="); found {
		name, _, _ = strings.Cut(rest, "\n")
	}
	return jxa.LoadZone(name)
}

// expressedIn gives the same moment on the clocks of a zone, or floating for none. A day stays as it is.
func (db *Database) expressedIn(d *dateData, zone string) *dateData {
	if d == nil || !d.HasTime || d.Zone == zone {
		return d
	}
	clocks := db.mac.Zone()
	if zone != "" {
		clocks = jxa.LoadZone(zone)
	}
	return &dateData{Wall: wall(db.moment(d).In(clocks)), HasTime: true, Zone: zone}
}
