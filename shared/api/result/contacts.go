package result

import (
	"kairos/shared/dates"
	"kairos/shared/text/rank"
	"kairos/shared/tool"
)

// Contacts is the result of contacts_search.
type Contacts struct {
	tool.Selection
	Contacts   []Contact  `json:"contacts"`
	Near       []Contact  `json:"near,omitempty"`
	AsOf       string     `json:"as_of"`
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
}

// Contact is one card. A person can have several.
type Contact struct {
	ID           string          `json:"id"`
	Name         string          `json:"name"`
	Nickname     string          `json:"nickname,omitempty"`
	Organization string          `json:"organization,omitempty"`
	JobTitle     string          `json:"job_title,omitempty"`
	Department   string          `json:"department,omitempty"`
	Birthday     *BirthDate      `json:"birthday,omitempty"`
	Phones       []ContactDetail `json:"phones,omitempty"`
	Emails       []ContactDetail `json:"emails,omitempty"`
	Addresses    []ContactDetail `json:"addresses,omitempty"`
	RelatedNames []ContactDetail `json:"related_names,omitempty"`
	URLs         []ContactDetail `json:"urls,omitempty"`
	Note         string          `json:"note,omitempty"`
	NoteCut      bool            `json:"note_cut,omitempty"`
	Groups       []string        `json:"groups,omitempty"`
	rank.Place
}

// ContactDetail has a label and one of the other fields.
type ContactDetail struct {
	Label   string `json:"label,omitempty"`
	Number  string `json:"number,omitempty"`
	Address string `json:"address,omitempty"`
	Name    string `json:"name,omitempty"`
	URL     string `json:"url,omitempty"`
}

// BirthDate lacks the year if the card does.
type BirthDate struct {
	Month int `json:"month"`
	Day   int `json:"day"`
	Year  int `json:"year,omitempty"`
}

// Birthdays is the result of contacts_birthdays.
type Birthdays struct {
	tool.Clock
	tool.Selection
	Range      dates.ShownRange `json:"range"`
	Birthdays  []Birthday       `json:"birthdays"`
	AsOf       string           `json:"as_of"`
	Incomplete []tool.Gap       `json:"incomplete,omitempty"`
}

// Birthday is the next birthday of a person.
type Birthday struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Date      string `json:"date"`
	Next      string `json:"next"`
	DaysUntil int    `json:"days_until"`
	Turning   int    `json:"turning,omitempty"`
}

// ContactWrite is the result of contacts_create and contacts_update. Deleted comes from an undo.
type ContactWrite struct {
	Created            *Contact           `json:"created,omitempty"`
	Updated            *Contact           `json:"updated,omitempty"`
	Deleted            *Contact           `json:"deleted,omitempty"`
	Adjusted           []Adjustment       `json:"adjusted,omitempty"`
	PossibleDuplicates []DuplicateContact `json:"possible_duplicates,omitempty" about:"other items"`
	Incomplete         []tool.Gap         `json:"incomplete,omitempty"`
}

// DuplicateContact is a card that may be the same person. Same holds name, phone, email or address.
type DuplicateContact struct {
	ID   string   `json:"id"`
	Name string   `json:"name"`
	Same []string `json:"same"`
}
