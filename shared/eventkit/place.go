package eventkit

import (
	"math"
	"strconv"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

// Coordinates are a latitude and a longitude.
type Coordinates [2]float64

// Place is a location's text with its map pin, which EventKit keeps as one value.
type Place struct {
	Title  string  `json:"title,omitempty"`
	Pinned bool    `json:"pinned,omitempty"`
	Radius float64 `json:"radius,omitempty"`
	// Coordinates are nil until a script of their own has read them.
	Coordinates *Coordinates `json:"coordinates,omitempty"`
}

// LacksCoordinates reports a pin whose coordinates are not known.
func (p Place) LacksCoordinates() bool { return p.Pinned && p.Coordinates == nil }

// Same compares coordinates only where both are known, and to about a metre.
func (p Place) Same(other Place) bool {
	a, b := p.Coordinates, other.Coordinates
	return p.Title == other.Title && p.Pinned == other.Pinned && math.Abs(p.Radius-other.Radius) < 1 &&
		(a == nil || b == nil || math.Abs(a[0]-b[0])+math.Abs(a[1]-b[1]) < 1e-5)
}

// Geo prints the pin as Pin reads it.
func (p Place) Geo() string {
	if p.Coordinates == nil {
		return ""
	}
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	geo := number(p.Coordinates[0]) + "," + number(p.Coordinates[1])
	if p.Radius > 0 {
		geo += "," + number(p.Radius)
	}
	return geo
}

// Pin returns the place with the pin of a geo argument. Without a title it is named after that.
func (p Place) Pin(geo string) (Place, error) {
	parts := strings.Split(strings.TrimPrefix(geo, "geo:"), ",")
	var numbers [3]float64
	valid := len(parts) == 2 || len(parts) == 3
	for i := 0; valid && i < len(parts); i++ {
		var err error
		numbers[i], err = strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
		valid = err == nil && math.Abs(numbers[i]) <= [...]float64{90, 180, 1e6}[i]
	}
	if !valid || numbers[2] < 0 {
		return p, fault.New(fault.InvalidInput, "geo: %s is not a place on the map.", safetext.Quote(geo)).
			WithFix("Write latitude,longitude in degrees, with a radius in metres if wanted: 52.5186,13.4083,100.")
	}
	p.Pinned = true
	p.Coordinates = &Coordinates{numbers[0], numbers[1]}
	p.Radius = numbers[2]
	if p.Title == "" {
		p.Title = geo
	}
	return p, nil
}

// Places points at an item's own place and then at those of its alarms, as coordinatesOf lists them.
func (i *Item) Places(own *Place) []*Place {
	places := []*Place{own}
	for at := range i.Alarms {
		places = append(places, &i.Alarms[at].Place)
	}
	return places
}

// AnyLacksCoordinates reports whether there are coordinates to read.
func AnyLacksCoordinates(places []*Place) bool {
	for _, place := range places {
		if place.LacksCoordinates() {
			return true
		}
	}
	return false
}

// SetCoordinates fills in the coordinates that were read, unless the item has changed in between.
func SetCoordinates(places []*Place, read []*Coordinates) {
	for i, place := range places {
		if len(read) == len(places) && place.Pinned {
			place.Coordinates = read[i]
		}
	}
}

// CoordinatesGap tells a reader about pins whose coordinates could not be read.
func CoordinatesGap(places []*Place) []tool.Gap {
	if !AnyLacksCoordinates(places) {
		return nil
	}
	return []tool.Gap{{What: "geo", Why: "There is a map pin, but macOS failed to hand over its coordinates."}}
}
