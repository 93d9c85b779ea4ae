// Package eventkit is what the Calendar and Reminders workers share of EventKit.
package eventkit

import (
	"context"
	"embed"
	"slices"

	"kairos/shared/api/health"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/safetext"
)

//go:embed scripts/*.js
var scripts embed.FS

var (
	// Library is the JavaScript that scripts about events and reminders start with.
	Library = osa.From(&scripts, "store", "item", "prefilter")

	calendarsScript = osa.Read[calendarsQuery, calendarsAnswer]("calendars", osa.From(&scripts, "store", "calendars"))
)

// Store is EventKit's events, or its reminders.
type Store struct {
	*osa.App
	// entity is EventKit's number for events or for reminders, as in store.js.
	entity    int
	app, noun string
}

// Events is the store of the Calendar worker.
func Events() Store {
	return Store{osa.NewFrameworkOf("Calendar", "com.apple.iCal"), 0, "calendar", "calendar"}
}

// Reminders is the store of the Reminders worker.
func Reminders() Store {
	return Store{osa.NewFrameworkOf("Reminders", "com.apple.reminders"), 1, "reminders", "list"}
}

// Calendar is a calendar or a reminder list.
type Calendar struct {
	result.ListedCalendar
	AccountID string `json:"account_id"`
	// Immutable concerns only its own name and deletion.
	Immutable bool `json:"immutable,omitempty"`
	Birthdays bool `json:"birthdays,omitempty"`
	// Availabilities has a bit for each availability that its events can have.
	Availabilities int `json:"availabilities,omitempty"`
}

type calendarsQuery struct {
	Entity int `json:"entity"`
	// CheckEmpty is the id of a calendar, of which the answer's Empty tells whether it has no items.
	CheckEmpty string          `json:"empty,omitempty"`
	Change     *calendarChange `json:"change,omitempty"`
}

type calendarsAnswer struct {
	Calendars []Calendar          `json:"calendars"`
	Accounts  []access.Collection `json:"accounts"`
	Empty     bool                `json:"empty"`
	Written   string              `json:"written"`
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
		c.Path = c.Collection().Path
		revealsContacts := c.Birthdays && !rights.SeesAll("contacts")
		if rights.Sees(s.app, c.Collection()) && !revealsContacts {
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

// Listed gives them as results show them.
func (c Calendars) Listed() []result.ListedCalendar {
	listed := []result.ListedCalendar{}
	for _, one := range c.All {
		listed = append(listed, one.ListedCalendar)
	}
	return listed
}

// Writable finds a calendar whose items are to be written.
func (c Calendars) Writable(id string) (Calendar, error) {
	found, ok := c.WithID(id)
	if !ok {
		return found, fault.New(fault.Conflict, "The %s is gone.", fault.Term(c.noun))
	}
	if !found.Writable {
		return found, fault.New(fault.NotAllowed, "The %s %s is read-only.", fault.Term(c.noun), safetext.Quote(found.Path)).
			WithFix("Use a %s that is listed as writable.", c.noun)
	}
	return found, nil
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
	answer, err := calendarsScript.Run(ctx, s.App, calendarsQuery{Entity: s.entity})
	return answer.Calendars, err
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
