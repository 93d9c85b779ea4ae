// Package eventkit is what the Calendar and Reminders workers share of EventKit.
package eventkit

import (
	"context"
	_ "embed"
	"slices"

	"kairos/shared/access"
	"kairos/shared/fault"
	"kairos/shared/health"
	"kairos/shared/names"
	"kairos/shared/osa"
)

var (
	// Library is the JavaScript that every EventKit script starts with.
	//go:embed eventkit.js
	Library string
	//go:embed calendars.js
	calendarsSource string
	//go:embed request.js
	requestSource string

	calendarsScript = osa.Read[int, []Calendar]("calendars", Library, calendarsSource)
	requestScript   = osa.Read[int, int]("request", Library, requestSource)
)

// Store is one of EventKit's two halves.
type Store struct {
	*osa.App
	entity    int
	app, noun string
}

// Events is the store of the Calendar worker.
func Events() Store { return Store{osa.NewFramework("Calendar"), 0, "calendar", "calendar"} }

// Calendar is a calendar or a reminder list.
type Calendar struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Path      string `json:"path"`
	Account   string `json:"account"`
	Writable  bool   `json:"writable"`
	IsDefault bool   `json:"is_default"`
}

// Collection is the calendar as rights know it.
func (c Calendar) Collection() access.Collection {
	return access.Collection{ID: c.ID, Name: c.Name, Path: c.Account + "/" + c.Name}
}

// Visible is the one place where a connection's scope is applied: whatever lies in a
// calendar that it does not return does not exist for the call.
func (s Store) Visible(all []Calendar, rights access.Rights) Calendars {
	visible := Calendars{noun: s.noun, All: []Calendar{}}
	for _, c := range all {
		if c.Path = c.Collection().Path; rights.Sees(s.app, c.Collection()) {
			visible.All = append(visible.All, c)
		}
	}
	return visible
}

// Calendars are those that a connection can see.
type Calendars struct {
	All  []Calendar
	noun string
}

// WithID finds a calendar by id.
func (c Calendars) WithID(id string) (Calendar, bool) {
	if at := slices.IndexFunc(c.All, func(one Calendar) bool { return one.ID == id }); at >= 0 {
		return c.All[at], true
	}
	return Calendar{}, false
}

// Named finds a calendar as a person names it, or the default one for no name.
func (c Calendars) Named(name string) (Calendar, error) {
	if name != "" {
		return names.Find(c.noun, name, c.All, Calendar.Collection)
	}
	if at := slices.IndexFunc(c.All, func(one Calendar) bool { return one.IsDefault }); at >= 0 {
		return c.All[at], nil
	}
	return Calendar{}, fault.New(fault.InvalidInput, "There is no default %s for this connection.", fault.Term(c.noun)).WithFix("Name the %s.", c.noun)
}

// List returns every calendar, whoever asks.
func (s Store) List(ctx context.Context) ([]Calendar, error) {
	return calendarsScript.Run(ctx, s.App, s.entity)
}

// Collections is for worker.Service.
func (s Store) Collections(ctx context.Context) ([]access.Collection, error) {
	all, err := s.List(ctx)
	var collections []access.Collection
	for _, c := range all {
		collections = append(collections, c.Collection())
	}
	return collections, err
}

// Check is for worker.Service.
func (s Store) Check(ctx context.Context) []health.Check {
	_, err := s.List(ctx)
	return []health.Check{health.Of(s.app, "permission", "Kairos has full access.", err)}
}

// Permit is for worker.Service. A new process confirms the answer.
func (s Store) Permit(ctx context.Context) error {
	if _, err := requestScript.Run(ctx, s.App, s.entity); err != nil {
		return err
	}
	_, err := s.List(ctx)
	return err
}
