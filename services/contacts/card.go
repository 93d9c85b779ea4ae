package contacts

import (
	"cmp"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
	"kairos/shared/tool"
)

// columns is the script's result: a list for each property, with a row for each card.
type columns struct {
	IDs, Name, Nickname, Organization, JobTitle, Department, Note []string
	PhoneticFirstName, PhoneticLastName, MaidenName               []string
	Birthdays                                                     []*[3]int
	Phones, Emails, URLs, RelatedNames, Addresses                 labelledColumn
	// Stamps are the times of the last changes, in milliseconds, or 0 where unknown.
	Stamps []int64
	// Failed names the columns that lack rows.
	Failed []string
}

// groupList is the script's list of groups.
type groupList struct {
	List []struct {
		ID, Name string
		Members  []string
	}
	Failed bool
	// Me is the id of the user's own card, if there is one.
	Me string
}

type labelledColumn struct{ Labels, Values [][]string }

// addressBook is all cards and groups in memory. Calls share it, so none may change it.
type addressBook struct {
	cards  []card
	groups []access.Collection
	failed []string
	// me is the id of the user's own card.
	me string
	// staleGaps says why it may be out of date, or holds only some cards.
	staleGaps []tool.Gap
}

// card is a contact, with what rights and searches need of it.
type card struct {
	result.Contact
	groups []access.Collection
	stamp  int64
	// These are folded once, for searching.
	name, spellings, text, note string
	numbers                     []phoneNumber
}

// lastUnknownYear covers 1604, which Contacts stores for a birthday without a year.
const lastUnknownYear = 1700

func (c columns) aligned() bool {
	lengths := []int{len(c.Name), len(c.Nickname), len(c.Organization), len(c.JobTitle), len(c.Department), len(c.Note), len(c.Birthdays), len(c.Stamps)}
	lengths = append(lengths, len(c.PhoneticFirstName), len(c.PhoneticLastName), len(c.MaidenName))
	for _, column := range []labelledColumn{c.Phones, c.Emails, c.URLs, c.RelatedNames, c.Addresses} {
		lengths = append(lengths, len(column.Values))
		if !slices.EqualFunc(column.Labels, column.Values, func(labels, values []string) bool { return len(labels) == len(values) }) {
			return false
		}
	}
	return !slices.ContainsFunc(lengths, func(n int) bool { return n != len(c.IDs) })
}

func (c columns) cards() ([]card, error) {
	if !c.aligned() {
		return nil, errChanged
	}
	var cards []card
	for row, id := range c.IDs {
		if id != "" {
			cards = append(cards, c.card(row))
		}
	}
	return cards, nil
}

var errChanged = fault.New(fault.Conflict, "Contacts changed while it was read.").WithFix("Try again when it has finished syncing.")

// bookOf sorts the cards, which it takes over, and puts them into their groups.
func bookOf(cards []card, groups groupList, failed []string) addressBook {
	book := addressBook{cards: cards, me: groups.Me}
	book.failed = list.Drop(failed, func(column string) bool { return column == "groups" || column == "stamps" })
	if groups.Failed {
		book.failed = append(book.failed, "groups")
	}
	groupsOf := map[string][]access.Collection{}
	for _, g := range groups.List {
		group := access.Collection{ID: g.ID, Name: g.Name, Path: g.Name}
		book.groups = append(book.groups, group)
		for _, id := range g.Members {
			groupsOf[id] = append(groupsOf[id], group)
		}
	}
	for i := range cards {
		cards[i].groups = groupsOf[cards[i].ID]
	}
	slices.SortFunc(cards, func(a, b card) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.ID, b.ID)) })
	return book
}

func (c columns) card(row int) card {
	contact := result.Contact{
		ID: c.IDs[row], Name: cmp.Or(c.Name[row], c.Organization[row]), Nickname: c.Nickname[row], Organization: c.Organization[row],
		JobTitle: c.JobTitle[row], Department: c.Department[row], Note: c.Note[row], Birthday: birthDateOf(c.Birthdays[row]),
		Phones:       c.Phones.details(row, func(v string) result.ContactDetail { return result.ContactDetail{Number: v} }),
		Emails:       c.Emails.details(row, func(v string) result.ContactDetail { return result.ContactDetail{Address: v} }),
		Addresses:    c.Addresses.details(row, func(v string) result.ContactDetail { return result.ContactDetail{Address: v} }),
		RelatedNames: c.RelatedNames.details(row, func(v string) result.ContactDetail { return result.ContactDetail{Name: v} }),
		URLs:         c.URLs.details(row, func(v string) result.ContactDetail { return result.ContactDetail{URL: v} }),
	}
	searched := []string{contact.Name, contact.Nickname, contact.Organization, contact.JobTitle, contact.Department}
	searched = slices.Concat(searched, c.Emails.Values[row], c.Addresses.Values[row])
	one := card{Contact: contact, stamp: c.Stamps[row], name: fold.Name(contact.Name), text: fold.Text(strings.Join(searched, "\n"))}
	one.note = fold.Text(contact.Note)
	one.spellings = otherSpellings(contact.Name, c.PhoneticLastName[row]+" "+c.PhoneticFirstName[row], c.MaidenName[row])
	for _, phone := range contact.Phones {
		one.numbers = append(one.numbers, parseNumber(phone.Number))
	}
	return one
}

func (c labelledColumn) details(row int, detailOf func(value string) result.ContactDetail) (all []result.ContactDetail) {
	for i, value := range c.Values[row] {
		detail := detailOf(value)
		detail.Label = readableLabel(c.Labels[row][i])
		all = append(all, detail)
	}
	return all
}

func birthDateOf(yearMonthDay *[3]int) *result.BirthDate {
	if yearMonthDay == nil {
		return nil
	}
	born := &result.BirthDate{Year: yearMonthDay[0], Month: yearMonthDay[1], Day: yearMonthDay[2]}
	if born.Year <= lastUnknownYear {
		born.Year = 0
	}
	return born
}

var (
	labelToken = lazy.Regexp(`^_\$!<(.*)>!\$_$`)
	wordStart  = lazy.Regexp(`([a-z])([A-Z])`)
)

// readableLabel turns a built-in label such as _$!<HomeFAX>!$_ into "home fax", and keeps a custom one.
func readableLabel(label string) string {
	token := labelToken().FindStringSubmatch(label)
	switch {
	case token == nil:
		return label
	case token[1] == "iPhone":
		return token[1]
	}
	return strings.ToLower(wordStart().ReplaceAllString(token[1], "$1 $2"))
}
