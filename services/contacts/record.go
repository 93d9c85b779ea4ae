package contacts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/text/lazy"
	"kairos/shared/text/rawjson"
)

// record is one card as a write sees it, and as the journal keeps it.
type record struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	details
	Organization string `json:"organization,omitempty"`
	JobTitle     string `json:"job_title,omitempty"`
	Note         string `json:"note,omitempty"`
	// Birthday is year, month and day, and all 0 for none.
	Birthday [3]int `json:"birthday,omitzero"`
	// Groups holds ids, sorted.
	Groups []string `json:"groups,omitempty"`
	// OtherFieldsHash fingerprints what else the card holds, such as a picture.
	OtherFieldsHash string `json:"rest,omitempty"`
}

// details are the fields of a record that are read only for a write, by editable.js.
type details struct {
	FirstName string          `json:"first_name,omitempty"`
	LastName  string          `json:"last_name,omitempty"`
	Company   bool            `json:"company,omitempty"`
	Phones    []labelledValue `json:"phones,omitempty"`
	Emails    []labelledValue `json:"emails,omitempty"`
	Addresses []labelledValue `json:"addresses,omitempty"`
}

type editable struct {
	details
	VCard string `json:"vcard"`
}

// labelledValue is a number, an e-mail address or a postal address, with Contacts' names for its properties.
type labelledValue struct {
	ID          string `json:"id,omitempty"`
	Label       string `json:"label,omitempty"`
	Value       string `json:"value,omitempty"`
	Street      string `json:"street,omitempty"`
	City        string `json:"city,omitempty"`
	State       string `json:"state,omitempty"`
	Zip         string `json:"zip,omitempty"`
	Country     string `json:"country,omitempty"`
	CountryCode string `json:"countryCode,omitempty"`
}

func (e labelledValue) text() string {
	parts := []string{e.Value, e.Street, e.City, e.State, e.Zip, e.Country}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func (e labelledValue) String() string {
	if e.Label == "" {
		return e.text()
	}
	return readableLabel(e.Label) + ": " + e.text()
}

// valuesNotIn lists the entries that others does not have.
func valuesNotIn(entries, others []labelledValue) (left []labelledValue) {
	others = slices.Clone(others)
	for _, e := range entries {
		at := slices.IndexFunc(others, func(other labelledValue) bool { return other.String() == e.String() })
		if at < 0 {
			left = append(left, e)
		} else {
			others = slices.Delete(others, at, at+1)
		}
	}
	return left
}

func (r record) title() string {
	return cmp.Or(r.Name, strings.TrimSpace(r.FirstName+" "+r.LastName), r.Organization)
}

func (r record) isNamedLike(other record) bool {
	return r.FirstName == other.FirstName && r.LastName == other.LastName && r.Organization == other.Organization
}

// writtenLine matches the lines of a vCard that a record has fields for, or that change by themselves.
var writtenLine = lazy.Regexp(`(?i)^(REV|PRODID|UID|X-ABUID|FN|TITLE|NOTE|BDAY|TEL|EMAIL|ADR|X-ABLABEL|X-ABADR|CATEGORIES)[:;]`)

var linePrefix = lazy.Regexp(`^\w+\.`)

// hashOtherFields fingerprints the lines of a vCard that a record has no fields for.
func hashOtherFields(vcard string) string {
	unfolded := strings.NewReplacer("\r\n ", "", "\n ", "").Replace(vcard)
	var rest []string
	for line := range strings.Lines(unfolded) {
		line = linePrefix().ReplaceAllString(strings.TrimSpace(line), "")
		if !writtenLine().MatchString(line) && line != "ORG:;" {
			rest = append(rest, line)
		}
	}
	slices.Sort(rest)
	return rawjson.Hash(rest)
}

// cardReading is one card and the groups, as Contacts has them now.
type cardReading struct {
	// record is nil if there is no such card. Otherwise book holds it, alone.
	record *record
	book   addressBook
	groups groupList
	// unsaved says that what was read may not be stored.
	unsaved bool
}

var errUnreadable = fault.New(fault.Unavailable, "Contacts failed to give all of the card and its groups, so it is not changed.").
	WithFix("Restart Contacts and call again. kairos_open shows the card there.")

// readCard reads one card and the groups, or only the groups if id is empty.
func (s service) readCard(ctx context.Context, id string) (cardReading, error) {
	answered, err := cardsScript.Run(ctx, s.contacts, cardsQuery{Want: "one", IDs: []string{id}, MayOpen: true})
	if err != nil {
		return cardReading{}, err
	}
	read := cardReading{groups: answered.Groups, unsaved: answered.Unsaved}
	cards, err := answered.Cards.cards()
	read.book = bookOf(cards, answered.Groups, answered.Cards.Failed)
	if err != nil || len(read.book.failed) > 0 {
		return read, errUnreadable
	}
	if answered.Editable != nil {
		read.record = recordOf(cards[0], *answered.Editable, answered.Cards.Birthdays[0])
	}
	return read, nil
}

func recordOf(c card, more editable, birthday *[3]int) *record {
	r := &record{ID: c.ID, Name: c.Name, details: more.details, Organization: c.Organization, JobTitle: c.JobTitle, Note: c.Note, OtherFieldsHash: hashOtherFields(more.VCard)}
	if birthday != nil {
		r.Birthday = *birthday
	}
	for _, group := range c.groups {
		r.Groups = append(r.Groups, group.ID)
	}
	slices.Sort(r.Groups)
	return r
}
