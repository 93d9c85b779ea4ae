package contacts

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/excerpt"
)

type createArgs struct {
	FirstName    string   `json:"first_name"`
	LastName     string   `json:"last_name"`
	Organization string   `json:"organization"`
	JobTitle     string   `json:"job_title"`
	Birthday     string   `json:"birthday" help:"1990-05-15, or 15 May"`
	Note         string   `json:"note" is:"text" help:"The whole note"`
	AddPhone     []string `json:"add_phone" max:"20" help:"Each may start with a label: \"mobile: +1 555 0100\""`
	AddEmail     []string `json:"add_email" max:"20"`
	AddAddress   []string `json:"add_address" max:"20" help:"street; city; state; zip; country"`
	Label        string   `json:"label" help:"For those without one: home, work, mobile or any text"`
	AddGroup     []string `json:"add_group" max:"20"`
}

type updateArgs struct {
	ID string `json:"id" is:"required"`
	createArgs
	RemovePhone   []string `json:"remove_phone" max:"20" help:"The number or its label"`
	RemoveEmail   []string `json:"remove_email" max:"20"`
	RemoveAddress []string `json:"remove_address" max:"20"`
	RemoveGroup   []string `json:"remove_group" max:"20"`
	Clear         []string `json:"clear" enum:"first_name,last_name,organization,job_title,birthday,note"`
}

// edited applies the arguments to a card, which is empty for a new one. groups are those that the call sees.
func (args updateArgs) edited(r record, groups []access.Collection, now time.Time) (_ record, err error) {
	given := record{details: details{FirstName: args.FirstName, LastName: args.LastName}, Organization: args.Organization, JobTitle: args.JobTitle, Note: args.Note}
	for i, field := range r.texts() {
		if *field.value, err = args.text(field.name, *given.texts()[i].value, *field.value); err != nil {
			return r, err
		}
	}
	if r.Birthday, err = args.birthday(r.Birthday, now); err != nil {
		return r, err
	}
	added := [][]string{args.AddPhone, args.AddEmail, args.AddAddress}
	removed := [][]string{args.RemovePhone, args.RemoveEmail, args.RemoveAddress}
	for i, list := range r.lists() {
		if *list.entries, err = list.edited(added[i], removed[i], args.Label); err != nil {
			return r, err
		}
	}
	joined, err := groupIDs(args.AddGroup, groups)
	if err != nil {
		return r, err
	}
	left, err := groupIDs(args.RemoveGroup, groups)
	r.Groups = slices.Compact(slices.Sorted(slices.Values(append(list.Without(r.Groups, left), joined...))))
	return r, err
}

func (args updateArgs) text(name, given, present string) (string, error) {
	clears := slices.Contains(args.Clear, name)
	switch {
	case clears && given != "":
		return "", fault.New(fault.InvalidInput, "%s is both given and named in clear.", fault.Term(name)).WithFix("Leave one of the two out.")
	case clears:
		return "", nil
	case name == "note" && given != "" && excerpt.IsWrittenBack(given, present, noteInList):
		return "", fault.New(fault.InvalidInput, "note holds a text as a list has cut it, so the rest would be lost.").
			WithFix("To get the whole text, search for the card's id. To drop the rest on purpose, clear note first.")
	case name != "note" && strings.ContainsFunc(given, unicode.IsControl):
		return "", fault.New(fault.InvalidInput, "%s must be one line of text.", fault.Term(name))
	}
	return cmp.Or(given, present), nil
}

// unknownYear is what Contacts stores for a birthday without a year. It is a leap year.
const unknownYear = 1604

func (args updateArgs) birthday(present [3]int, now time.Time) ([3]int, error) {
	text, err := args.text("birthday", args.Birthday, birthdayText(present))
	if err != nil || text == "" {
		return [3]int{}, err
	}
	if args.Birthday == "" {
		return present, nil
	}
	born, err := dates.ParseBirthday("birthday", text, unknownYear, now)
	return [3]int{born.Year(), int(born.Month()), born.Day()}, err
}

func groupIDs(wanted []string, groups []access.Collection) (ids []string, err error) {
	for _, name := range wanted {
		group, err := names.Find("group", name, groups, func(g access.Collection) access.Collection { return g })
		if err != nil {
			return nil, err
		}
		ids = append(ids, group.ID)
	}
	return ids, nil
}
