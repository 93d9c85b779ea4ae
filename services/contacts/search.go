package contacts

import (
	"context"
	"slices"
	"strings"

	"kairos/shared/dates"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/fold"
	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type searchArgs struct {
	Query  string `json:"query" help:"Name, firm, address, phone number in any format, or id. None lists all"`
	Group  string `json:"group"`
	Limit  int    `json:"limit" default:"25" max:"1000"`
	Offset int    `json:"offset"`
}

type searchResult struct {
	tool.Selection
	Contacts   []card     `json:"contacts"`
	AsOf       string     `json:"as_of"`
	Incomplete []tool.Gap `json:"incomplete,omitempty"`
}

func (s service) searchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "contacts_search", Title: "Find contacts", Example: `{"query":"Ines"}`,
		Description: "Find cards, with their numbers, addresses and birthday. One person can have two cards.",
	}, s.search)
}

func (s service) search(ctx context.Context, call worker.Call, args searchArgs) (searchResult, error) {
	all, asOf, err := s.visible(ctx, call)
	var group access.Collection
	if err == nil && args.Group != "" {
		group, err = names.Find("group", args.Group, all.groups, func(g access.Collection) access.Collection { return g })
	}
	if err != nil {
		return searchResult{}, err
	}
	words, number := fold.NewQuery(unpunctuated(args.Query)), ""
	if looksDialled().MatchString(fold.Text(args.Query)) {
		number = digits(args.Query)
	}
	var byName, others []card
	for _, c := range all.cards {
		switch {
		case group.ID != "" && !slices.ContainsFunc(c.groups, func(g access.Collection) bool { return g.ID == group.ID }):
		case words.MatchesFolded(c.name) || c.ID == args.Query:
			byName = append(byName, c)
		case slices.ContainsFunc(c.numbers, func(stored string) bool { return sameNumber(stored, number) }):
			byName = append(byName, c)
		// The groups of a long number must not match one by one, in a postcode or an address.
		case len(number) < 7 && words.MatchesFolded(c.text) || strings.Contains(c.text, strings.Join(words, " ")):
			others = append(others, c)
		}
	}
	result := searchResult{AsOf: dates.Time(asOf), Incomplete: all.gaps()}
	result.Contacts, result.Selection = tool.Select(append(byName, others...), args.Offset, args.Limit)
	for i, c := range result.Contacts {
		for _, g := range c.groups {
			result.Contacts[i].Groups = append(result.Contacts[i].Groups, g.Name)
		}
		if result.Total > 5 {
			result.Contacts[i].Note = safetext.Shorten(c.Note, 500)
		}
	}
	return result, nil
}

// unpunctuated takes "Meyer, Ines" and "Ines <ines@example.com>" as their words.
var unpunctuated = strings.NewReplacer(",", " ", ";", " ", "<", " ", ">", " ", `"`, " ").Replace

var (
	looksDialled = lazy.Regexp(`^(tel:)?[\d\s+()./-]+(\s*(x|ext\.?|,|;)\s*\d+)?$`)
	notDialled   = lazy.Regexp(`\(0\)|\d\s*(x|ext\.?|,|;).*$|\D`)
)

// digits leaves out the extension, and the zeros that only lead into a national or an international call.
func digits(number string) string {
	return strings.TrimLeft(notDialled().ReplaceAllStringFunc(fold.Text(number), func(match string) string {
		if match[0] >= '0' && match[0] <= '9' {
			return match[:1]
		}
		return ""
	}), "0")
}

// sameNumber lets either side lack the country code, and the query be a part of the number.
func sameNumber(stored, wanted string) bool {
	const shortest, national, enough = 3, 7, 9
	switch {
	case len(wanted) < shortest:
		return false
	case len(stored) >= enough && len(wanted) >= enough && stored[len(stored)-enough:] == wanted[len(wanted)-enough:]:
		return true
	}
	return strings.Contains(stored, wanted) || len(stored) >= national && strings.HasSuffix(wanted, stored)
}
