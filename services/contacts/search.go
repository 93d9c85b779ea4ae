package contacts

import (
	"context"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/list"
	"kairos/shared/policy/access"
	"kairos/shared/policy/names"
	"kairos/shared/text/excerpt"
	"kairos/shared/text/fold"
	"kairos/shared/text/rank"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// noteInList is how many characters of its note a card shows in a long list.
const noteInList = 500

type searchArgs struct {
	Query  string `json:"query" is:"search" help:"Name, firm, address, note, phone number in any format, id, or \"my mother\". None lists all"`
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
	all, matches, asOf, err := s.lookUp(ctx, call, func(book addressBook) []card { return book.matchingAnywhere(args.Query) })
	if err != nil {
		return result.Contacts{}, err
	}
	if args.Group != "" {
		group, err := names.Find("group", args.Group, all.groups, func(g access.Collection) access.Collection { return g })
		if err != nil {
			return result.Contacts{}, err
		}
		isOutside := func(c card) bool {
			return !slices.ContainsFunc(c.groups, func(g access.Collection) bool { return g.ID == group.ID })
		}
		matches = slices.DeleteFunc(matches, isOutside)
		all.cards = list.Drop(all.cards, isOutside)
	}
	page, selection := tool.Select(matches, args.Offset, args.Limit)
	answer := result.Contacts{Selection: selection, Contacts: []result.Contact{}, AsOf: dates.Time(asOf), Incomplete: all.gaps()}
	const mostWithWholeNotes = 5
	show := func(c card, place rank.Place) result.Contact {
		for _, group := range c.groups {
			c.Groups = append(c.Groups, group.Name)
		}
		if answer.Total > mostWithWholeNotes || !slices.ContainsFunc(page, func(match card) bool { return match.ID == c.ID }) {
			c.Note, c.NoteCut = excerpt.Cut(c.Note, noteInList)
		}
		c.Place = place.ForWholeRow(!c.NoteCut)
		return c.Contact
	}
	// A full page has no room for what is near, so only its own cards are looked at again.
	list := page
	if answer.Total < rank.Rows && args.Offset == 0 {
		list = all.after(matches)
	}
	found := s.rank(list, answer.Total, args.Query, call.Now)
	for number, c := range page {
		answer.Contacts = append(answer.Contacts, show(c, found.Place(number)))
	}
	answer.Near = rank.Shown(found, list, found.Near, show)
	return answer, nil
}

// after lists the given cards, and then all others.
func (b addressBook) after(first []card) []card {
	isFirst := map[string]bool{}
	for _, c := range first {
		isFirst[c.ID] = true
	}
	return append(slices.Clone(first), list.Drop(b.cards, func(c card) bool { return isFirst[c.ID] })...)
}

// rank takes so many cards at the start of the list as matches, and finds what is near among the others.
func (s service) rank(list []card, matches int, query string, now time.Time) *rank.Found {
	return s.memory.words.Search(rank.Items{Count: len(list), Describe: func(number int, item *rank.Item) {
		list[number].addTexts(item)
		item.Rule = rank.NearOnly
		if number < matches {
			item.Rule = rank.Match
		}
	}}, rank.Question{Query: parseQuery(query), Typed: query, Now: now})
}

func (c *card) addTexts(item *rank.Item) {
	item.Add(rank.Title, "name", c.Name)
	item.Add(rank.Title, "nickname", c.Nickname)
	item.Add(rank.People, "name", c.spellings)
	item.Add(rank.People, "organization", c.Organization)
	item.Add(rank.Detail, "job_title", c.JobTitle)
	item.Add(rank.Detail, "department", c.Department)
	for _, phone := range c.Phones {
		item.Add(rank.Detail, "phones", phone.Number)
	}
	for _, email := range c.Emails {
		item.Add(rank.Detail, "emails", email.Address)
	}
	for _, address := range c.Addresses {
		item.Add(rank.Detail, "addresses", address.Address)
	}
	item.Add(rank.Text, "note", c.Note)
}

// matchingAnywhere lists the user's relatives of that kind, then what matching gives, and then the cards that match with their note.
func (b addressBook) matchingAnywhere(query string) []card {
	relatives, _ := b.relatives(query)
	relatives = slices.DeleteFunc(relatives, func(c card) bool { return c.ID == "" })
	found := slices.Concat(relatives, b.matching(query))
	words := parseQuery(query)
	for _, c := range b.cards {
		if c.note != "" && words.MatchesFolded(c.name, c.spellings, c.text, c.note) {
			found = append(found, c)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(c card) bool {
		isRepeated := seen[c.ID]
		seen[c.ID] = true
		return isRepeated
	})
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
	// The zero of 017 is no part of a number's digits, and leaves too few to find it by.
	isPrefix := len(phrase) == 3 && phrase[0] == '0'
	startsSo := func(phone result.ContactDetail) bool {
		return strings.HasPrefix(strings.TrimLeft(fold.Text(phone.Number), "("), phrase)
	}
	var best, others []card
	for _, c := range b.cards {
		hasNumber := slices.ContainsFunc(c.numbers, number.finds) || (isPrefix && slices.ContainsFunc(c.Phones, startsSo))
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
