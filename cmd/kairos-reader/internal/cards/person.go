package cards

import (
	"cmp"
	"strings"

	"github.com/emersion/go-vcard"

	"kairos/shared/api/result"
	"kairos/shared/list"
	"kairos/shared/text/lazy"
)

// person is one card.
type person struct {
	card vcard.Card
	// labels holds Apple's labels, by the group of lines that they name.
	labels map[string]string
}

func newPerson(card vcard.Card) person {
	p := person{card, map[string]string{}}
	for _, field := range card["X-ABLABEL"] {
		p.labels[field.Group] = strings.TrimSuffix(strings.TrimPrefix(valueOf(field), "_$!<"), ">!$_")
	}
	delete(p.labels, "")
	return p
}

func plainValue(field *vcard.Field) string {
	value := strings.ReplaceAll(strings.ReplaceAll(valueOf(field), `\;`, ";"), `\:`, ":")
	return strings.TrimSpace(strings.TrimPrefix(value, "tel:"))
}

// pieces splits a value such as an address into at least count parts of one line each.
func pieces(field *vcard.Field, count int) []string {
	value := strings.ReplaceAll(strings.ReplaceAll(valueOf(field), `\;`, ","), "\n", ", ")
	found := strings.Split(value, ";")
	return append(found, make([]string, max(0, count-len(found)))...)
}

func joinFilled(separator string, texts ...string) string {
	isBlank := func(text string) bool { return strings.TrimSpace(text) == "" }
	return strings.Join(list.Drop(texts, isBlank), separator)
}

func joinedValue(field *vcard.Field) string { return joinFilled(", ", pieces(field, 0)...) }

// addressArgument has the five parts that contacts_create takes. A box and a flat join the street.
func addressArgument(field *vcard.Field) string {
	if joinedValue(field) == "" {
		return ""
	}
	part := pieces(field, 7)
	return strings.Join([]string{joinFilled(", ", part[2], part[1], part[0]), part[3], part[4], part[5], part[6]}, "; ")
}

func (p person) one(name string) string { return plainValue(p.card.Get(name)) }

func (p person) all(name string, show func(*vcard.Field) string) (values []string) {
	for _, field := range p.card[name] {
		if value := show(field); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// usualLabel is one that Contacts has built in, or empty.
func usualLabel(field *vcard.Field) string {
	place := ""
	for _, kind := range []string{"home", "work", "main", "pager"} {
		if field.Params.HasType(kind) {
			place = kind
		}
	}
	switch {
	case field.Params.HasType("fax"):
		return cmp.Or(place, "other") + " fax"
	case field.Params.HasType("cell"):
		return "mobile"
	}
	return place
}

// takenLabel is what contacts_create takes as a label.
var takenLabel = lazy.Regexp(`^\pL[\pL ]{0,29}$`)

func (p person) label(field *vcard.Field) string {
	if own := p.labels[field.Group]; takenLabel().MatchString(own) {
		return own
	}
	return usualLabel(field)
}

// withLabel makes show add the label in brackets, so that a fax is not taken for a phone.
func withLabel(show, label func(*vcard.Field) string) func(*vcard.Field) string {
	return func(field *vcard.Field) string {
		value := show(field)
		if value == "" || label(field) == "" {
			return value
		}
		return value + " (" + label(field) + ")"
	}
}

var birthDate = lazy.Regexp(`^(\d{4}|-)-?(\d\d)-?(\d\d)(?:T|$)`)

func (p person) birthday() string {
	match := birthDate().FindStringSubmatch(p.one(vcard.FieldBirthday))
	if match == nil {
		return p.one(vcard.FieldBirthday)
	}
	// Apple writes 1604 for a birthday without a year.
	if match[1] == "1604" {
		match[1] = "-"
	}
	return strings.Join(match[1:], "-")
}

func (p person) fields() result.AttachedCard {
	name := pieces(p.card.Get(vcard.FieldName), 5)
	family, given, middle, prefix, suffix := name[0], name[1], name[2], name[3], name[4]
	fields := result.AttachedCard{
		Organization: strings.Join(p.all(vcard.FieldOrganization, joinedValue), ", "), JobTitle: p.one(vcard.FieldTitle),
		Emails: p.all(vcard.FieldEmail, plainValue), Phones: p.all(vcard.FieldTelephone, plainValue), Addresses: p.all(vcard.FieldAddress, joinedValue),
		URLs: p.all(vcard.FieldURL, plainValue), Birthday: p.birthday(), Note: p.one(vcard.FieldNote),
	}
	fields.Name = cmp.Or(p.one(vcard.FieldFormattedName), joinFilled(" ", prefix, given, middle, family, suffix), fields.Organization)
	// Splitting a whole name would be a guess.
	if given+family == "" && fields.Name != fields.Organization {
		given = fields.Name
		middle = ""
	}
	fields.Create = result.CardArguments{
		FirstName: joinFilled(" ", given, middle), LastName: family, Organization: fields.Organization, JobTitle: fields.JobTitle, Birthday: fields.Birthday, Note: fields.Note,
		AddPhone: p.all(vcard.FieldTelephone, withLabel(plainValue, p.label)), AddEmail: p.all(vcard.FieldEmail, withLabel(plainValue, p.label)),
		AddAddress: p.all(vcard.FieldAddress, withLabel(addressArgument, usualLabel)),
	}
	return fields
}

func (p person) describe(card result.AttachedCard) string {
	list := func(names ...string) string {
		var values []string
		for _, name := range names {
			values = append(values, p.all(name, withLabel(plainValue, p.label))...)
		}
		return strings.Join(values, ", ")
	}
	return labelled(
		line{"Name", card.Name},
		line{"Nickname", list(vcard.FieldNickname)},
		line{"Organization", card.Organization},
		line{"Job title", card.JobTitle},
		line{"Role", list(vcard.FieldRole)},
		line{"Email", list(vcard.FieldEmail)},
		line{"Phone", list(vcard.FieldTelephone)},
		line{"Address", strings.Join(p.all(vcard.FieldAddress, withLabel(joinedValue, p.label)), "; ")},
		line{"Link", strings.Join(card.URLs, " ")},
		line{"Profile", list(vcard.FieldIMPP, "X-SOCIALPROFILE")},
		line{"Birthday", card.Birthday},
		line{"Anniversary", list(vcard.FieldAnniversary, "X-ANNIVERSARY")},
		line{"Date", list("X-ABDATE")},
		line{"Related", list(vcard.FieldRelated, "X-ABRELATEDNAMES")},
		line{"Note", card.Note},
	)
}
