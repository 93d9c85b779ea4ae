package eventkit

import (
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

type placeData struct {
	Title  string        `json:"title,omitempty"`
	Pin    *jxa.Location `json:"pin,omitempty"`
	Radius float64       `json:"radius,omitempty"`
}

type placeClass struct{}

func (placeClass) Kinds() []string { return []string{"+EKStructuredLocation"} }
func (placeClass) LocationWithTitle(title string) *structuredLocation {
	return &structuredLocation{placeData{Title: title}}
}

type structuredLocation struct{ data placeData }

func newPlace(data placeData) *structuredLocation {
	if data == (placeData{}) {
		return nil
	}
	return &structuredLocation{data}
}

func (p *structuredLocation) stored() placeData {
	if p == nil {
		return placeData{}
	}
	return p.data
}

func (*structuredLocation) Kinds() []string                    { return []string{"EKStructuredLocation"} }
func (p *structuredLocation) Title() *string                   { return orNil(p.data.Title) }
func (p *structuredLocation) SetTitle(title string)            { p.data.Title = title }
func (p *structuredLocation) GeoLocation() *jxa.Location       { return p.data.Pin }
func (p *structuredLocation) SetGeoLocation(pin *jxa.Location) { p.data.Pin = pin }
func (p *structuredLocation) Radius() float64                  { return p.data.Radius }
func (p *structuredLocation) SetRadius(metres float64)         { p.data.Radius = metres }

type alarmData struct {
	Offset    float64   `json:"offset"`
	At        time.Time `json:"at,omitzero"`
	Proximity int       `json:"proximity,omitempty"`
	Place     placeData `json:"place,omitzero"`
	Email     string    `json:"email,omitempty"`
	Sound     string    `json:"sound,omitempty"`
	OpensURL  bool      `json:"opens_url,omitempty"`
}

type alarmClass struct{}

func (alarmClass) Kinds() []string { return []string{"+EKAlarm"} }
func (alarmClass) Alloc() *alarm   { return &alarm{} }
func (alarmClass) AlarmWithAbsoluteDate(at time.Time) *alarm {
	return newAlarm(alarmData{At: at.UTC()})
}
func (alarmClass) AlarmWithRelativeOffset(offset float64) *alarm {
	return newAlarm(alarmData{Offset: offset})
}

type alarm struct {
	data  alarmData
	place *structuredLocation
}

func newAlarm(data alarmData) *alarm { return &alarm{data, newPlace(data.Place)} }

func (a *alarm) stored() alarmData {
	a.data.Place = a.place.stored()
	return a.data
}

func (*alarm) Kinds() []string           { return []string{"EKAlarm"} }
func (a *alarm) Init() *alarm            { return a }
func (a *alarm) RelativeOffset() float64 { return a.data.Offset }
func (a *alarm) SetRelativeOffset(offset float64) {
	a.data.Offset = offset
	a.data.At = time.Time{}
}
func (a *alarm) AbsoluteDate() time.Time { return a.data.At }
func (a *alarm) SetAbsoluteDate(at time.Time) {
	a.data.Offset = 0
	a.data.At = at.UTC()
}
func (a *alarm) Proximity() int                              { return a.data.Proximity }
func (a *alarm) SetProximity(proximity int)                  { a.data.Proximity = proximity }
func (a *alarm) StructuredLocation() *structuredLocation     { return a.place }
func (a *alarm) SetStructuredLocation(p *structuredLocation) { a.place = p }
func (a *alarm) EmailAddress() *string                       { return orNil(a.data.Email) }
func (a *alarm) SetEmailAddress(address string)              { a.data.Email = address }
func (a *alarm) SoundName() *string                          { return orNil(a.data.Sound) }
func (a *alarm) SetSoundName(name string)                    { a.data.Sound = name }

func (a *alarm) Type() int {
	switch {
	case a.data.Email != "":
		return 3
	case a.data.OpensURL:
		return 2
	case a.data.Sound != "":
		return 1
	}
	return 0
}
