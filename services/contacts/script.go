package contacts

import (
	"embed"

	"kairos/shared/macos/osa"
)

//go:embed scripts/*.js
var scripts embed.FS

var (
	cardsScript = osa.Read[cardsQuery, cardsAnswer]("cards", osa.Columns, osa.From(&scripts, "editable", "cards"))
	closeScript = osa.Read[struct{}, struct{}]("close", osa.From(&scripts, "close"))
)

// cardsQuery is the input of cards.js.
type cardsQuery struct {
	// Want is permission, all, some (the cards with IDs), stamps (unless they are as Known), or groups.
	// For writes it is one
	// (the card with the first of IDs, and the groups), namesakes (the ids of the cards with Name),
	// or made (those, and the ids of the cards made Since).
	Want  string   `json:"want"`
	IDs   []string `json:"ids,omitempty"`
	Known checksum `json:"known"`
	Since int64    `json:"since,omitempty"`
	Name  namePart `json:"name,omitzero"`
	// MayOpen allows opening Contacts.
	MayOpen bool `json:"open"`
}

// namePart is the one property by which namesakes are found: the last name, or else the first, or the firm.
type namePart struct {
	Property string `json:"property"`
	Text     string `json:"text"`
}

func (r record) namePart() namePart {
	switch {
	case r.LastName != "":
		return namePart{"lastName", r.LastName}
	case r.FirstName != "":
		return namePart{"firstName", r.FirstName}
	}
	return namePart{"organization", r.Organization}
}

type cardsAnswer struct {
	Cards     columns
	Groups    groupList
	Unchanged bool

	Editable *editable
	Made     []string
	// Namesakes is nil if Contacts failed to tell.
	Namesakes *[]string
	// Unsaved says that what was read may not be stored.
	Unsaved bool
}

// checksum changes whenever a card is added, changed or removed.
type checksum struct {
	Count int   `json:"count"`
	Sum   int64 `json:"sum"`
}

func checksumOf(cards []card) checksum {
	const exactInJavaScript = 1 << 48
	total := checksum{Count: len(cards)}
	for _, c := range cards {
		total.Sum = (total.Sum + c.stamp) % exactInJavaScript
	}
	return total
}
