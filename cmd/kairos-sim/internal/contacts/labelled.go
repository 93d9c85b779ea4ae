package contacts

import (
	"slices"
	"strings"

	"kairos/cmd/kairos-sim/internal/jxa"
)

// labelled is a phone, email, url, related name or address.
type labelled struct {
	class     *jxa.Class
	owner     *person
	plural    string
	id, label string
	// parts holds the value, or the parts of an address, by the names of their properties.
	parts map[string]string
}

func (l *labelled) Class() *jxa.Class { return l.class }

var addressParts = []string{"street", "city", "state", "zip", "country"}

func (l *labelled) formatted() string {
	var lines []string
	for _, name := range append([]string{"value"}, addressParts...) {
		lines = append(lines, l.parts[name])
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func labelledClass(name, plural string, parts ...string) *jxa.Class {
	class := &jxa.Class{Name: name, Properties: map[string]jxa.Property{
		"id": text(func(l *labelled) string { return l.id }), "label": text(func(l *labelled) string { return l.label }),
	}}
	for _, part := range parts {
		class.Properties[part] = text(func(l *labelled) string { return l.parts[part] })
	}
	if name == "address" {
		class.Properties["formattedAddress"] = text((*labelled).formatted)
	}
	class.Make = func(_ *jxa.Event, in jxa.Object, properties, params jxa.Record) (jxa.Object, error) {
		p, isPerson := in.(*person)
		if onto, pushed := params["onto"]; !isPerson || (pushed && onto != plural) {
			return nil, jxa.ErrHandlerFailed
		}
		return p.add(&labelled{class: class, plural: plural}, properties)
	}
	return class
}

var labelledClasses = map[string]*jxa.Class{
	"phones": labelledClass("phone", "phones", "value"), "emails": labelledClass("email", "emails", "value"),
	"urls": labelledClass("url", "urls", "value"), "relatedNames": labelledClass("relatedName", "relatedNames", "value"),
	"addresses": labelledClass("address", "addresses", append([]string{"countryCode"}, addressParts...)...),
}

func labelledElements() map[string]jxa.Elements {
	elements := map[string]jxa.Elements{}
	for plural := range labelledClasses {
		elements[plural] = jxa.List(func(p *person) []*labelled { return p.values[plural] })
	}
	return elements
}

func (p *person) add(l *labelled, properties jxa.Record) (jxa.Object, error) {
	l.owner = p
	l.id = p.app.newID("")
	l.parts = map[string]string{}
	for name, value := range properties {
		given, isText := value.(string)
		switch {
		case !isText:
			return nil, jxa.ErrCoercion
		case name == "id" || name == "formattedAddress":
			return nil, jxa.ErrNotModifiable
		case name == "label":
			l.label = given
		default:
			l.parts[name] = given
		}
	}
	return l, p.edit(func() { p.values[l.plural] = append(slices.Clone(p.values[l.plural]), l) })
}
