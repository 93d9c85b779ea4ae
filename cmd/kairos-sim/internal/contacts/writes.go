package contacts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"kairos/cmd/kairos-sim/internal/jxa"
)

// An edit shows at once, but is stored only by save. Quitting forgets the others.

func (a *App) commands() map[string]jxa.Command {
	return map[string]jxa.Command{
		"save":   {Writes: true, Run: a.save},
		"delete": {Writes: true, Run: a.delete},
		"add":    {Writes: true, Parameters: []string{"to"}, Run: a.membership("to")},
		"remove": {Writes: true, Parameters: []string{"from"}, Run: a.membership("from")},
	}
}

func (a *App) newID(kind string) string {
	a.made++
	return strings.TrimSuffix(idOf(fmt.Sprint("made ", a.made), kind), ":")
}

func (a *App) save(*jxa.Event, any, jxa.Record) (any, error) {
	// It is global, and so stores what the user has half typed.
	if a.mac.On("contacts.unsaved") {
		a.mac.Stats.Destroyed++
		a.mac.Put("contacts.unsaved", "false")
	}
	for _, p := range a.edited {
		p.modified = a.mac.Now().Truncate(time.Second)
	}
	a.rollbacks = nil
	a.edited = nil
	return nil, nil
}

func (a *App) discard() {
	for _, rollback := range slices.Backward(a.rollbacks) {
		rollback()
	}
	a.rollbacks = nil
	a.edited = nil
}

func (p *person) edit(change func()) error {
	a := p.app
	if a.mac.Switch("contacts.read-only") == p.Name {
		return jxa.ErrNotModifiable
	}
	before := *p
	before.values = maps.Clone(p.values)
	a.rollbacks = append(a.rollbacks, func() { *p = before })
	a.edited = append(a.edited, p)
	change()
	if p.First != before.First || p.Last != before.Last || p.Organization != before.Organization || p.company != before.company {
		p.Name = p.shownName()
	}
	return nil
}

func (p *person) shownName() string {
	if p.company && p.Organization != "" {
		return p.Organization
	}
	return cmp.Or(strings.TrimSpace(p.First+" "+p.Last), p.Organization)
}

// editable is a text that, as the doubt contacts.clear says, is emptied by null or by an empty text.
func editable(field func(*person) *string) jxa.Property {
	property := text(func(p *person) string { return *field(p) })
	property.Set = func(e *jxa.Event, o jxa.Object, value any) error {
		given, isText := value.(string)
		clearedByNull := e.Mac.Switch("contacts.clear") == "null"
		switch {
		case !isText && (value != nil || !clearedByNull):
			return jxa.ErrCoercion
		case isText && given == "" && clearedByNull:
			return nil
		}
		p := o.(*person)
		return p.edit(func() { *field(p) = given })
	}
	return property
}

func setCompany(_ *jxa.Event, o jxa.Object, value any) error {
	isCompany, isFlag := value.(bool)
	if !isFlag {
		return jxa.ErrCoercion
	}
	p := o.(*person)
	return p.edit(func() { p.company = isCompany })
}

func setBirthDate(e *jxa.Event, o jxa.Object, value any) error {
	var born time.Time
	if at, isDate := value.(time.Time); isDate {
		year, month, day := at.In(e.Mac.Zone()).Date()
		born = time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	} else if value != nil {
		return jxa.ErrCoercion
	}
	p := o.(*person)
	return p.edit(func() { p.born = born })
}

func makePerson(e *jxa.Event, in jxa.Object, properties, _ jxa.Record) (jxa.Object, error) {
	a, isApp := in.(*App)
	if !isApp {
		return nil, jxa.ErrHandlerFailed
	}
	now := a.mac.Now().Truncate(time.Second)
	p := &person{app: a, ID: a.newID("ABPerson"), values: map[string][]*labelled{}, created: now, modified: now, scripted: true}
	for name, value := range properties {
		set := p.Class().Properties[name].Set
		if set == nil {
			return nil, jxa.ErrNotModifiable
		}
		if err := set(e, p, value); err != nil {
			return nil, err
		}
	}
	a.setPeople(append(slices.Clone(a.people), p))
	return p, nil
}

func (a *App) setPeople(people []*person) {
	before := a.people
	a.rollbacks = append(a.rollbacks, func() { a.people = before })
	a.people = people
}

func (g *group) has(p *person) bool { return slices.Contains(g.members, p) }

func (a *App) setMember(g *group, p *person, isMember bool) {
	before := g.members
	a.rollbacks = append(a.rollbacks, func() { g.members = before })
	g.members = slices.DeleteFunc(slices.Clone(before), func(member *person) bool { return member == p })
	if isMember {
		g.members = append(g.members, p)
	}
}

// membership leaves the card's modification date alone.
func (a *App) membership(parameter string) func(*jxa.Event, any, jxa.Record) (any, error) {
	return func(_ *jxa.Event, direct any, params jxa.Record) (any, error) {
		p, isPerson := direct.(*person)
		g, isGroup := params[parameter].(*group)
		if !isPerson || !isGroup {
			return nil, jxa.ErrCoercion
		}
		a.setMember(g, p, parameter == "to")
		return p, nil
	}
}

func (a *App) delete(_ *jxa.Event, direct any, _ jxa.Record) (any, error) {
	switch item := direct.(type) {
	case *labelled:
		p := item.owner
		return nil, p.edit(func() {
			p.values[item.plural] = slices.DeleteFunc(slices.Clone(p.values[item.plural]), func(l *labelled) bool { return l == item })
		})
	case *person:
		if !item.scripted {
			a.mac.Stats.Destroyed++
		}
		for _, g := range a.groups {
			a.setMember(g, item, false)
		}
		a.setPeople(slices.DeleteFunc(slices.Clone(a.people), func(p *person) bool { return p == item }))
		return nil, nil
	}
	return nil, jxa.ErrHandlerFailed
}
