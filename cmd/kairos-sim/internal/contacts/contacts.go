// Package contacts is the simulated Contacts.
package contacts

import (
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
	"kairos/cmd/kairos-sim/internal/mac"
)

// App is the address book.
type App struct {
	// me is the name of the user's own card.
	me     string
	mac    *mac.Mac
	people []*person
	groups []*group
	// selection holds people.
	selection []any
	// rollbacks take back the edits that are not saved yet, and edited holds their cards.
	rollbacks []func()
	edited    []*person
	made      int
}

type person struct {
	ID                                                         string `json:"id"`
	Name                                                       string `json:"name"`
	First, Last, Nickname, Organization, Department, Job, Note string `json:"-"`
	// born holds the day in UTC; the year 1604 stands for none.
	born   time.Time
	values map[string][]*labelled

	phoneticFirst, phoneticMiddle, phoneticLast, maiden string
	created, modified                                   time.Time

	app     *App
	company bool
	// scripted says that a script made the card, so that deleting it destroys nothing of the user's.
	scripted bool
}

type group struct {
	id, name string
	members  []*person
}

func (*App) Class() *jxa.Class    { return appClass }
func (*person) Class() *jxa.Class { return personClass }
func (*group) Class() *jxa.Class  { return groupClass }

// text is missing when it is empty.
func text[T jxa.Object](get func(T) string) jxa.Property {
	return jxa.Get(func(o T) any {
		if get(o) == "" {
			return nil
		}
		return get(o)
	})
}

var personClass = &jxa.Class{Name: "person", Elements: labelledElements(), Properties: breakable(map[string]jxa.Property{
	"phoneticFirstName":  text(func(p *person) string { return p.phoneticFirst }),
	"phoneticMiddleName": text(func(p *person) string { return p.phoneticMiddle }),
	"phoneticLastName":   text(func(p *person) string { return p.phoneticLast }),
	"maidenName":         text(func(p *person) string { return p.maiden }),
	"creationDate":       jxa.Get(func(p *person) time.Time { return p.created }),
	"modificationDate":   jxa.Get(func(p *person) time.Time { return p.modified }),

	"id": text(func(p *person) string { return p.ID }), "name": text(func(p *person) string { return p.Name }),
	"firstName": editable(func(p *person) *string { return &p.First }), "lastName": editable(func(p *person) *string { return &p.Last }),
	"nickname": editable(func(p *person) *string { return &p.Nickname }), "organization": editable(func(p *person) *string { return &p.Organization }),
	"department": text(func(p *person) string { return p.Department }), "jobTitle": editable(func(p *person) *string { return &p.Job }),
	"note": editable(func(p *person) *string { return &p.Note }), "vcard": text((*person).vcard),
	"company":   {Get: func(_ *jxa.Event, o jxa.Object) (any, error) { return o.(*person).company, nil }, Set: setCompany},
	"birthDate": {Get: func(e *jxa.Event, o jxa.Object) (any, error) { return o.(*person).birthDate(e.Mac), nil }, Set: setBirthDate},
})}

// breakable lets the switch contacts.broken fail a property of all cards, or of one. A column of vcard always fails.
func breakable(properties map[string]jxa.Property) map[string]jxa.Property {
	for name, sound := range properties {
		properties[name] = jxa.Property{Set: sound.Set, Get: func(e *jxa.Event, o jxa.Object) (any, error) {
			switch property, card, _ := strings.Cut(e.Mac.Switch("contacts.broken"), ":"); {
			case name == "vcard" && e.Bulk:
				return nil, jxa.ErrTooLarge
			case property == name && (card == "" || card == o.(*person).Name):
				return nil, jxa.ErrHandlerFailed
			}
			return sound.Get(e, o)
		}}
	}
	return properties
}

// birthDate is an instant whose time of day nobody has confirmed.
func (p *person) birthDate(m *mac.Mac) time.Time {
	if p.born.IsZero() {
		return p.born
	}
	hour, zone := 12, m.Zone()
	switch m.Switch("contacts.birthday") {
	case "utc-noon":
		zone = time.UTC
	case "local-midnight":
		hour = 0
	}
	return time.Date(p.born.Year(), p.born.Month(), p.born.Day(), hour, 0, 0, 0, zone)
}

var groupClass = &jxa.Class{
	Name:       "group",
	Properties: map[string]jxa.Property{"id": jxa.Get(func(g *group) string { return g.id }), "name": jxa.Get(func(g *group) string { return g.name })},
	Elements: map[string]jxa.Elements{"people": {List: func(e *jxa.Event, in jxa.Object) ([]jxa.Object, error) {
		if e.Mac.Switch("contacts.broken") == "group:"+in.(*group).name {
			return nil, jxa.ErrHandlerFailed
		}
		return jxa.Objects(in.(*group).members), nil
	}}},
}

var appClass = &jxa.Class{
	Name: "application",
	Properties: map[string]jxa.Property{
		"name": jxa.Get(func(*App) string { return "Contacts" }), "version": jxa.Get(func(*App) string { return "14.0" }),
		"unsaved":   jxa.Get(func(a *App) bool { return a.mac.On("contacts.unsaved") || len(a.rollbacks) > 0 }),
		"selection": {Get: func(_ *jxa.Event, o jxa.Object) (any, error) { return o.(*App).selection, nil }, Set: selectPeople},
		"myCard":    {Get: myCard, Set: setMyCard},
		"frontmost": jxa.Get(func(a *App) bool { return a.mac.IsInFront("contacts") }),
	},
	Elements: map[string]jxa.Elements{"people": jxa.List((*App).list), "groups": jxa.List(func(a *App) []*group { return a.groups })},
}

func myCard(_ *jxa.Event, o jxa.Object) (any, error) {
	a := o.(*App)
	if at := slices.IndexFunc(a.people, func(p *person) bool { return p.Name == a.me }); at >= 0 && a.me != "" {
		return a.people[at], nil
	}
	return nil, nil
}

func setMyCard(_ *jxa.Event, o jxa.Object, value any) error {
	p, isPerson := value.(*person)
	if !isPerson {
		return jxa.ErrCoercion
	}
	o.(*App).me = p.Name
	return nil
}

func selectPeople(e *jxa.Event, o jxa.Object, value any) error {
	selected, isList := value.([]any)
	if !isList {
		return jxa.ErrCoercion
	}
	for _, one := range selected {
		p, isPerson := one.(*person)
		if !isPerson {
			return jxa.ErrCoercion
		}
		e.Mac.Show("contacts", p.ID)
	}
	o.(*App).selection = selected
	return nil
}

// list can shift the rows after handing them out, as a sync does between two columns.
func (a *App) list() []*person {
	listed := a.people
	if shift := a.mac.Switch("contacts.shift"); shift != "never" && len(listed) > 1 {
		a.people = slices.Concat(listed[1:], listed[:1])
		if shift == "once" {
			a.mac.Put("contacts.shift", "never")
		}
	}
	return listed
}

// Install adds the app to the host.
func Install(m *mac.Mac, host *jxa.Host) *App {
	m.DefineDoubt("contacts.birthday", "local-noon", "utc-noon", "local-midnight")
	m.DefineDoubt("contacts.launch", "by-event", "refused")
	m.DefineDoubt("contacts.clear", "null", "empty")
	m.Define("contacts.read-only", "none")
	m.Define("contacts.broken", "none")
	m.Define("contacts.shift", "never", "once", "always")
	m.Define("contacts.unsaved", "false", "true")
	m.Define("contacts.frontmost", "false", "true")
	personClass.Make = makePerson // it refers to the class
	app := &App{mac: m}
	classes := []*jxa.Class{appClass, personClass, groupClass}
	for _, class := range labelledClasses {
		classes = append(classes, class)
	}
	host.Applications = append(host.Applications, &jxa.Application{
		Name: "Contacts", BundleID: "com.apple.AddressBook", Key: "contacts", Root: app, Classes: classes,
		Commands: app.commands(), Quit: app.discard,
		StaysClosed: func() bool { return m.Switch("contacts.launch") == "refused" },
	})
	return app
}

// Dump implements mac.App.
func (a *App) Dump() map[string]any {
	type dumped struct {
		*person
		Card string `json:"card"`
	}
	people := []dumped{}
	for _, p := range a.people {
		people = append(people, dumped{p, p.content()})
	}
	return map[string]any{"contacts": map[string]any{"running": a.mac.On("running.contacts"), "people": people, "unsaved": len(a.rollbacks) > 0}}
}
