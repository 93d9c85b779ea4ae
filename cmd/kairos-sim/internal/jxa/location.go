package jxa

type locationClass struct{}

func (locationClass) Kinds() []string  { return []string{"+CLLocation"} }
func (c locationClass) Alloc() Bridged { return c }
func (locationClass) InitWithLatitudeLongitude(latitude, longitude float64) *Location {
	return &Location{latitude, longitude}
}

// Location is a CLLocation.
type Location struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

func (*Location) Kinds() []string { return []string{"CLLocation"} }

// Coordinate returns a struct, which has crashed the bridge on some Macs.
func (l *Location) Coordinate(s *Script) map[string]float64 {
	if s.Mac.Switch("eventkit.coordinates") == "crash" {
		s.Crash("Segmentation fault: a struct result")
	}
	return map[string]float64{"latitude": l.Latitude, "longitude": l.Longitude}
}
