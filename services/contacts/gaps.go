package contacts

import (
	"slices"

	"kairos/shared/fault"
	"kairos/shared/tool"
)

// lossByColumn says what a column that failed costs.
var lossByColumn = map[string]string{
	"ids":               "some cards",
	"name":              "the names of some cards",
	"phoneticFirstName": "the phonetic first names of some cards",
	"phoneticLastName":  "the phonetic last names of some cards",
	"maidenName":        "the maiden names of some cards",
	"nickname":          "the nicknames of some cards",
	"organization":      "the firms of some cards",
	"jobTitle":          "the job titles of some cards",
	"department":        "the departments of some cards",
	"note":              "the notes of some cards",
	"birthDate":         "the birthdays of some cards",
	"phones":            "the phone numbers of some cards",
	"emails":            "the e-mail addresses of some cards",
	"addresses":         "the postal addresses of some cards",
	"urls":              "the links of some cards",
	"relatedNames":      "the related names of some cards",
	"labels":            "the labels of some numbers and addresses",
	"groups":            "the members of some groups",
}

var errGroupsUnknown = fault.New(fault.Unavailable, "Contacts failed to list its groups, which decide what this connection may see.").
	WithFix("Restart Contacts, and try again in five minutes.")

// gaps names what the book lacks. Of the columns that failed it names all, or only those given.
func (b addressBook) gaps(only ...string) (gaps []tool.Gap) {
	for _, column := range b.failed {
		if only == nil || slices.Contains(only, column) {
			gaps = append(gaps, tool.Gap{What: lossByColumn[column], Why: "Contacts answered with an error."})
		}
	}
	return append(gaps, b.staleGaps...)
}
