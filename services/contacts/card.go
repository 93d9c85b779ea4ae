package contacts

import (
	"cmp"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/policy/access"
	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
)

// columns is the script's result: each list has a row for each card.
type columns struct {
	IDs, Name, Nickname, Organization, JobTitle, Department, Note []string
	Birthdays                                                     []*[3]int
	Phones, Emails, URLs, RelatedNames, Addresses                 labelledColumn
	Groups                                                        []struct {
		ID, Name string
		Members  []string
	}
	// Failed names the columns that lack rows.
	Failed []string
}

type labelledColumn struct{ Labels, Values [][]string }

type book struct {
	cards  []card
	groups []access.Collection
	failed []string
}

type card struct {
	ID           string    `json:"id"`
	Name         string    `json:"name"`
	Nickname     string    `json:"nickname,omitempty"`
	Organization string    `json:"organization,omitempty"`
	JobTitle     string    `json:"job_title,omitempty"`
	Department   string    `json:"department,omitempty"`
	Birthday     *birthday `json:"birthday,omitempty"`
	Phones       []detail  `json:"phones,omitempty"`
	Emails       []detail  `json:"emails,omitempty"`
	Addresses    []detail  `json:"addresses,omitempty"`
	RelatedNames []detail  `json:"related_names,omitempty"`
	URLs         []detail  `json:"urls,omitempty"`
	Note         string    `json:"note,omitempty"`
	Groups       []string  `json:"groups,omitempty"`

	groups []access.Collection
	// These are folded once, for searching.
	name, text string
	numbers    []string
}

// detail has a label and one of the other fields.
type detail struct {
	Label   string `json:"label,omitempty"`
	Number  string `json:"number,omitempty"`
	Address string `json:"address,omitempty"`
	Name    string `json:"name,omitempty"`
	URL     string `json:"url,omitempty"`
}

type birthday struct {
	Month int `json:"month"`
	Day   int `json:"day"`
	Year  int `json:"year,omitempty"`
}

// lastUnknownYear covers 1604, which Contacts stores for a birthday without a year.
const lastUnknownYear = 1700

func (c columns) aligned() bool {
	lengths := []int{len(c.Name), len(c.Nickname), len(c.Organization), len(c.JobTitle), len(c.Department), len(c.Note), len(c.Birthdays)}
	for _, column := range []labelledColumn{c.Phones, c.Emails, c.URLs, c.RelatedNames, c.Addresses} {
		lengths = append(lengths, len(column.Values))
		if !slices.EqualFunc(column.Labels, column.Values, func(labels, values []string) bool { return len(labels) == len(values) }) {
			return false
		}
	}
	return !slices.ContainsFunc(lengths, func(n int) bool { return n != len(c.IDs) })
}

func (c columns) book() (book, error) {
	if !c.aligned() {
		return book{}, fault.New(fault.Conflict, "Contacts changed while it was read.").WithFix("Try again when it has finished syncing.")
	}
	all := book{failed: c.Failed}
	groupsOf := map[string][]access.Collection{}
	for _, g := range c.Groups {
		group := access.Collection{ID: g.ID, Name: g.Name, Path: g.Name}
		all.groups = append(all.groups, group)
		for _, id := range g.Members {
			groupsOf[id] = append(groupsOf[id], group)
		}
	}
	for row, id := range c.IDs {
		if id == "" {
			continue
		}
		one := c.card(row)
		one.groups = groupsOf[id]
		all.cards = append(all.cards, one)
	}
	slices.SortFunc(all.cards, func(a, b card) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.ID, b.ID)) })
	return all, nil
}

func (c columns) card(row int) card {
	one := card{
		ID: c.IDs[row], Name: cmp.Or(c.Name[row], c.Organization[row]), Nickname: c.Nickname[row], Organization: c.Organization[row],
		JobTitle: c.JobTitle[row], Department: c.Department[row], Note: c.Note[row],
	}
	if day := c.Birthdays[row]; day != nil {
		if one.Birthday = (&birthday{Month: day[1], Day: day[2]}); day[0] > lastUnknownYear {
			one.Birthday.Year = day[0]
		}
	}
	searched := []string{one.Name, one.Nickname, one.Organization, one.JobTitle, one.Department}
	details := func(column labelledColumn, with func(string) detail) (all []detail) {
		for i, value := range column.Values[row] {
			d := with(value)
			d.Label = readable(column.Labels[row][i])
			all, searched = append(all, d), append(searched, d.Address)
		}
		return all
	}
	one.Phones = details(c.Phones, func(v string) detail { return detail{Number: v} })
	one.Emails = details(c.Emails, func(v string) detail { return detail{Address: v} })
	one.Addresses = details(c.Addresses, func(v string) detail { return detail{Address: v} })
	one.RelatedNames = details(c.RelatedNames, func(v string) detail { return detail{Name: v} })
	one.URLs = details(c.URLs, func(v string) detail { return detail{URL: v} })
	for _, phone := range one.Phones {
		one.numbers = append(one.numbers, digits(phone.Number))
	}
	one.name, one.text = fold.Name(one.Name), fold.Text(strings.Join(searched, "\n"))
	return one
}

var (
	labelToken = lazy.Regexp(`^_\$!<(.*)>!\$_$`)
	wordStart  = lazy.Regexp(`([a-z])([A-Z])`)
)

// readable turns a built-in label such as _$!<HomeFAX>!$_ into "home fax", and keeps a custom one.
func readable(label string) string {
	token := labelToken().FindStringSubmatch(label)
	switch {
	case token == nil:
		return label
	case token[1] == "iPhone":
		return token[1]
	}
	return strings.ToLower(wordStart().ReplaceAllString(token[1], "$1 $2"))
}
