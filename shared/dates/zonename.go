package dates

import (
	_ "embed"
	"slices"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/text/safetext"
)

// zoneNames has the IANA names, one a line, which Go can load but not list.
//
//go:embed zonenames.txt
var zoneNames string

// InZone returns now in the zone that a time_zone argument names, or as it is without one.
func InZone(now time.Time, name string) (time.Time, error) {
	if name == "" {
		return now, nil
	}
	known := ianaName(strings.ReplaceAll(name, " ", "_"))
	zone, err := time.LoadLocation(known)
	if err != nil || known == "" {
		return now, fault.New(fault.InvalidInput, "time_zone: %s is not a known zone, or could be more than one.", safetext.Quote(name)).
			WithFix("Use an IANA name, such as Europe/Berlin or America/New_York.")
	}
	return now.In(zone), nil
}

// ianaName takes a name in any case, its city or an abbreviation. It is empty for one that is refused.
func ianaName(name string) string {
	// People who say EST in July mean the clocks of New York, not IANA's fixed offset of that name.
	switch strings.ToUpper(name) {
	case "ET", "EST", "EDT", "EASTERN":
		return "America/New_York"
	case "CT", "CDT", "CENTRAL":
		return "America/Chicago"
	case "MT", "MDT", "MOUNTAIN":
		return "America/Denver"
	case "PT", "PST", "PDT", "PACIFIC":
		return "America/Los_Angeles"
	case "HST":
		return "Pacific/Honolulu"
	case "CET", "CEST", "MET":
		return "Europe/Berlin"
	case "EET", "EEST":
		return "Europe/Athens"
	case "WET", "WEST":
		return "Europe/Lisbon"
	case "JST":
		return "Asia/Tokyo"
	case "MST", "LOCAL": // Arizona keeps MST all year, and Denver does not
		return ""
	}
	var ofCity []string
	for known := range strings.FieldsSeq(zoneNames) {
		if strings.EqualFold(known, name) {
			return known
		}
		region, city, _ := strings.Cut(known, "/")
		if strings.EqualFold(city, name) && slices.Contains([]string{"Africa", "America", "Asia", "Australia", "Europe"}, region) {
			ofCity = append(ofCity, known)
		}
	}
	if len(ofCity) == 1 {
		return ofCity[0]
	}
	return name
}
