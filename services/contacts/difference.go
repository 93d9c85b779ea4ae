package contacts

import (
	"fmt"
	"strings"

	"kairos/shared/api/change"
	"kairos/shared/list"
	"kairos/shared/policy/access"
)

// edit is what write.js does to a card.
type edit struct {
	// ID is empty for a new card. An existing one must still have this Stamp.
	ID     string `json:"id,omitempty"`
	Stamp  int64  `json:"stamp"`
	Delete bool   `json:"delete,omitempty"`
	// Texts are by Contacts' names of the properties.
	Texts    map[string]string `json:"texts"`
	Company  *bool             `json:"company,omitempty"`
	Birthday *[3]int           `json:"birthday,omitempty"`
	Add      []valueInList     `json:"add,omitempty"`
	Remove   []valueInList     `json:"remove,omitempty"`
	Join     []string          `json:"join,omitempty"`
	Leave    []string          `json:"leave,omitempty"`
}

type valueInList struct {
	Plural string        `json:"plural"`
	Entry  labelledValue `json:"entry"`
}

// textField is a text of a record, with its names in the tools and in Contacts.
type textField struct {
	name, property string
	value          *string
}

func (r *record) texts() []textField {
	return []textField{
		{"first_name", "firstName", &r.FirstName},
		{"last_name", "lastName", &r.LastName},
		{"organization", "organization", &r.Organization},
		{"job_title", "jobTitle", &r.JobTitle},
		{"note", "note", &r.Note},
	}
}

// listField is a list of a record, with its names in the tools and in Contacts.
type listField struct {
	name, plural string
	entries      *[]labelledValue
}

func (r *record) lists() []listField {
	return []listField{{"phone", "phones", &r.Phones}, {"email", "emails", &r.Emails}, {"address", "addresses", &r.Addresses}}
}

// sameText passes over the line ends, which Contacts may change.
func sameText(a, b string) bool {
	tidy := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace
	return strings.TrimSpace(tidy(a)) == strings.TrimSpace(tidy(b))
}

// editTo holds only what differs, so that the other numbers and addresses keep their ids.
func (r record) editTo(want record) edit {
	e := edit{ID: r.ID, Texts: map[string]string{}, Join: list.Without(want.Groups, r.Groups), Leave: list.Without(r.Groups, want.Groups)}
	for i, field := range want.texts() {
		if !sameText(*field.value, *r.texts()[i].value) {
			e.Texts[field.property] = *field.value
		}
	}
	if r.Company != want.Company {
		e.Company = &want.Company
	}
	if r.Birthday != want.Birthday {
		e.Birthday = &want.Birthday
	}
	for i, list := range want.lists() {
		present := *r.lists()[i].entries
		for _, added := range valuesNotIn(*list.entries, present) {
			added.ID = ""
			e.Add = append(e.Add, valueInList{list.plural, added})
		}
		for _, removed := range valuesNotIn(present, *list.entries) {
			e.Remove = append(e.Remove, valueInList{list.plural, removed})
		}
	}
	return e
}

// changesTo lists the differences for people. It names only the given groups.
func (r record) changesTo(want record, groups []access.Collection) (changes []change.Field) {
	for i, field := range want.texts() {
		if from := *r.texts()[i].value; !sameText(from, *field.value) {
			changes = append(changes, change.Field{Field: field.name, From: from, To: *field.value})
		}
	}
	if r.Birthday != want.Birthday {
		changes = append(changes, change.Field{Field: "birthday", From: birthdayText(r.Birthday), To: birthdayText(want.Birthday)})
	}
	for i, list := range want.lists() {
		present := *r.lists()[i].entries
		for _, removed := range valuesNotIn(present, *list.entries) {
			changes = append(changes, change.Field{Field: list.name, From: removed.String()})
		}
		for _, added := range valuesNotIn(*list.entries, present) {
			changes = append(changes, change.Field{Field: list.name, To: added.String()})
		}
	}
	for _, id := range list.Without(r.Groups, want.Groups) {
		changes = append(changes, change.Field{Field: "group", From: groupName(groups, id)})
	}
	for _, id := range list.Without(want.Groups, r.Groups) {
		changes = append(changes, change.Field{Field: "group", To: groupName(groups, id)})
	}
	return changes
}

func (r record) same(other record) bool { return r.changesTo(other, nil) == nil }

func groupName(groups []access.Collection, id string) string {
	for _, group := range groups {
		if group.ID == id {
			return group.Name
		}
	}
	return "another group"
}

func birthdayText(born [3]int) string {
	switch {
	case born == [3]int{}:
		return ""
	case born[0] <= lastUnknownYear:
		return fmt.Sprintf("--%02d-%02d", born[1], born[2])
	}
	return fmt.Sprintf("%d-%02d-%02d", born[0], born[1], born[2])
}
