package contacts

import (
	"context"
	"slices"
	"strings"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/fold"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// noteInList is how many characters of its note a card shows in a long list.
const noteInList = 500

type searchArgs struct {
	Query  string `json:"query" is:"search" help:"Name, firm, address, phone number in any format, or id. None lists all"`
	Group  string `json:"group"`
	Limit  int    `json:"limit" default:"25" max:"1000"`
	Offset int    `json:"offset"`
}

func (s service) searchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "contacts_search", Title: "Find contacts", FromMemory: true, Example: `{"query":"Ines"}`,
		Description: "Find cards, with their numbers, addresses and birthday. One person can have two cards.",
	}, s.search)
}

func (s service) search(ctx context.Context, call worker.Call, args searchArgs) (result.Contacts, error) {
	all, cards, asOf, err := s.lookUp(ctx, call, func(book addressBook) []card { return book.matching(args.Query) })
	if err != nil {
		return result.Contacts{}, err
	}
	if args.Group != "" {
		group, err := names.Find("group", args.Group, all.groups, func(g access.Collection) access.Collection { return g })
		if err != nil {
			return result.Contacts{}, err
		}
		isWanted := func(g access.Collection) bool { return g.ID == group.ID }
		cards = slices.DeleteFunc(cards, func(c card) bool { return !slices.ContainsFunc(c.groups, isWanted) })
	}
	page, selection := tool.Select(cards, args.Offset, args.Limit)
	found := result.Contacts{Selection: selection, Contacts: []result.Contact{}, AsOf: dates.Time(asOf), Incomplete: all.gaps()}
	const mostWithWholeNotes = 5
	for _, c := range page {
		for _, group := range c.groups {
			c.Groups = append(c.Groups, group.Name)
		}
		if found.Total > mostWithWholeNotes {
			c.Note, c.NoteCut = excerpt.Cut(c.Note, noteInList)
		}
		found.Contacts = append(found.Contacts, c.Contact)
	}
	return found, nil
}

// matching lists the cards that match by name, id or number, and then those that match elsewhere.
func (b addressBook) matching(query string) []card {
	words := parseQuery(query)
	phrase := strings.Join(fold.NewQuery(query), " ")
	var number phoneNumber
	if looksDialled().MatchString(fold.Text(query)) {
		number = parseNumber(query)
	}
	// The groups of a long number must not match one by one, in a postcode or an address.
	isLongNumber := len(number.digits) >= 7
	var best, others []card
	for _, c := range b.cards {
		hasNumber := slices.ContainsFunc(c.numbers, number.finds)
		switch {
		case words.MatchesFolded(c.name, c.spellings) && words.MatchesFolded(c.name, c.spellings, c.text), c.ID == query, hasNumber:
			best = append(best, c)
		case !isLongNumber && words.MatchesFolded(c.text, c.spellings), isLongNumber && strings.Contains(c.text, phrase):
			others = append(others, c)
		}
	}
	return append(best, others...)
}

// parseQuery takes "Meyer, Ines" and "Ines <ines@example.com>" as their words. A quoted
// "Meyer, Ines", as a mail's sender stands, is no phrase of the card.
func parseQuery(query string) search.Query {
	if strings.ContainsAny(query, ",<") {
		query = strings.ReplaceAll(query, `"`, " ")
	}
	return search.Parse(unpunctuated(query))
}

var unpunctuated = strings.NewReplacer(",", " ", ";", " ", "<", " ", ">", " ").Replace
