package contacts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

// identify is how every tool finds the person whom a caller names.
func (s service) identify(ctx context.Context, call worker.Call, party across.Party) (across.IdentifyAnswer, error) {
	var all addressBook
	var people []card
	var asOf time.Time
	var err error
	fit := across.Wholly
	switch {
	case party.Address != "":
		// Many who are invited have no card, so finding none is no reason to wait for Contacts.
		all, asOf, err = s.visible(ctx, call, forPerson)
		people = all.withAddress(party.Address)
	case party.IsForSearch:
		all, asOf, err = s.visible(ctx, call, forOverview)
		people, fit = all.named(party.Name)
	default:
		all, people, asOf, err = s.lookUp(ctx, call, func(book addressBook) (named []card) {
			named, fit = book.named(party.Name)
			return named
		})
	}
	if err != nil {
		return across.IdentifyAnswer{}, err
	}
	if len(people) > 1 && fit < party.LeastFit {
		people = nil
	}
	if len(people) > 1 {
		return across.IdentifyAnswer{}, ambiguous(party.Name, people)
	}
	// Mail to two people of one name would reach a stranger.
	if len(people) == 1 && party.LeastFit == across.Wholly && party.Address == "" {
		if apart := all.strangersIn(people[0]); apart != nil {
			return across.IdentifyAnswer{}, ambiguous(party.Name, apart)
		}
	}
	answer := across.IdentifyAnswer{ReadAt: asOf, Coverage: across.Coverage{AsOf: dates.Time(asOf), Incomplete: all.gaps()}}
	if len(people) == 1 && fit >= party.LeastFit {
		answer.Card = new(people[0].brief())
	} else if party.Address == "" {
		answer.Near = s.namesNear(all, party.Name, call.Now)
	}
	return answer, nil
}

// named finds people by a relation, or else by their name.
func (b addressBook) named(name string) ([]card, across.Fit) {
	people, fit := closestByName(mergeNamesakes(b.matching(name)), name)
	if relatives, byRelation := b.relatives(name); relatives != nil && (fit < across.Wholly || len(people) == 0) {
		return relatives, byRelation
	}
	return people, fit
}

func (s service) namesNear(b addressBook, name string, now time.Time) (near []string) {
	const most = 5
	matches := b.matchingAnywhere(name)
	cards := b.after(matches)
	found := s.rank(cards, len(matches), name, now)
	for _, number := range append(found.Matches, found.Near...) {
		if len(near) < most {
			near = list.AddNew(near, cards[number].Name)
		}
	}
	return near
}

// withAddress gives the first person with exactly this address, joined with their other cards, or nobody.
func (b addressBook) withAddress(address string) []card {
	hasAddress := func(c card) bool {
		return slices.ContainsFunc(c.Emails, func(email result.ContactDetail) bool { return strings.EqualFold(email.Address, address) })
	}
	at := slices.IndexFunc(b.cards, hasAddress)
	if at < 0 {
		return nil
	}
	var namesakes []card
	for _, c := range b.cards {
		if c.name == b.cards[at].name {
			namesakes = append(namesakes, c)
		}
	}
	people := mergeNamesakes(namesakes)
	return []card{people[slices.IndexFunc(people, hasAddress)]}
}

// mergeNamesakes makes one card of those with the same name, unless they name different firms.
func mergeNamesakes(cards []card) (people []card) {
	indexesByName := map[string][]int{}
	for _, c := range cards {
		namesakes := indexesByName[c.name]
		firmFits := func(index int) bool {
			firm := people[index].Organization
			return firm == c.Organization || firm == "" || c.Organization == ""
		}
		at := slices.IndexFunc(namesakes, firmFits)
		if at < 0 {
			indexesByName[c.name] = append(namesakes, len(people))
			people = append(people, c)
			continue
		}
		person := &people[namesakes[at]]
		person.Emails = distinct(slices.Concat(person.Emails, c.Emails))
		person.Phones = distinct(slices.Concat(person.Phones, c.Phones))
		person.Organization = cmp.Or(person.Organization, c.Organization)
	}
	return people
}

// strangersIn gives the cards that were merged into a person, if they have nothing but the name in common.
func (b addressBook) strangersIn(person card) []card {
	merged := list.Keep(b.cards, func(c card) bool {
		return c.name == person.name && len(c.Emails) > 0 && len(distinct(slices.Concat(person.Emails, c.Emails))) == len(distinct(person.Emails))
	})
	for _, c := range merged {
		ours, theirs := distinct(slices.Concat(merged[0].Emails, merged[0].Phones)), distinct(slices.Concat(c.Emails, c.Phones))
		if len(distinct(slices.Concat(ours, theirs))) == len(ours)+len(theirs) {
			return merged
		}
	}
	return nil
}

// distinct keeps the first of each address or number, whatever its label.
func distinct(details []result.ContactDetail) (kept []result.ContactDetail) {
	for _, detail := range details {
		isSame := func(other result.ContactDetail) bool {
			return other.Number == detail.Number && strings.EqualFold(other.Address, detail.Address)
		}
		if !slices.ContainsFunc(kept, isSame) {
			kept = append(kept, detail)
		}
	}
	return kept
}

// closestByName keeps those with the closest kind of match: the whole name or nickname, whole
// words of it, or parts of words. If all matched elsewhere, as by their firm, all are kept.
func closestByName(people []card, wanted string) ([]card, across.Fit) {
	words := fold.NewQuery(unpunctuated(wanted))
	wholeName := fold.Name(wanted)
	isWholeName := func(name string) bool { return name == wholeName }
	hasWholeWords := func(name string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(strings.Fields(name), word) })
	}
	hasPartsOfWords := func(name string) bool { return words.MatchesFolded(name) }
	for i, matches := range []func(name string) bool{isWholeName, hasWholeWords, hasPartsOfWords} {
		closest := list.Keep(people, func(c card) bool { return matches(c.name) || matches(fold.Name(c.Nickname)) })
		if len(closest) > 0 {
			return closest, across.Wholly - across.Fit(i)
		}
	}
	return people, across.Loosely
}

func ambiguous(name string, people []card) error {
	const mostCandidates = 20
	failure := fault.New(fault.Ambiguous, "%d people match %s.", len(people), safetext.Quote(name))
	var described []string
	for _, c := range people[:min(mostCandidates, len(people))] {
		candidate := cmp.Or(c.ID, c.Name)
		if len(c.Emails) > 0 {
			candidate = c.Emails[0].Address
		}
		failure.Candidates = append(failure.Candidates, candidate)
		described = append(described, fmt.Sprintf("%s (%s)", candidate, strings.TrimSuffix(c.Name+", "+c.Organization, ", ")))
	}
	return failure.WithFix("Ask the user who is meant, and pass one of: %s.", strings.Join(described, "; "))
}
