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
	"kairos/shared/macos/osa"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

func (s service) day(ctx context.Context, call worker.Call, question across.DayQuestion) (across.DayAnswer, error) {
	all, asOf, err := s.visible(ctx, call, forOverview)
	if err != nil {
		return across.DayAnswer{}, err
	}
	parts := result.DayParts{Birthdays: []result.BriefBirthday{}}
	for _, b := range all.birthdaysIn(question.Days, call.Now) {
		parts.Birthdays = append(parts.Birthdays, result.BriefBirthday{ID: b.ID, Name: b.Name, Date: b.Date, DaysUntil: b.DaysUntil, Turning: b.Turning})
	}
	parts.Shorten(result.WholeShare)
	return across.DayAnswer{Parts: parts, Coverage: across.Coverage{AsOf: dates.Time(asOf), Incomplete: all.birthdayGaps()}}, nil
}

func (s service) searchAcross(ctx context.Context, call worker.Call, question across.SearchQuestion) (across.SearchAnswer, error) {
	// A card has no date, so it lies in no range.
	if !question.Admits(time.Time{}) {
		return across.SearchAnswer{}, nil
	}
	all, asOf, err := s.visible(ctx, call, forOverview)
	if err != nil {
		return across.SearchAnswer{}, err
	}
	var candidates []across.Candidate
	for _, c := range all.matching(question.Query) {
		show := func() across.Shown {
			return across.Shown{Details: append([]string{c.Organization}, c.emailAddresses()...)}
		}
		candidates = append(candidates, across.Candidate{ID: c.ID, Title: c.Name, Show: show})
	}
	answer := question.Rank(candidates, call.Now)
	answer.Coverage = across.Coverage{AsOf: dates.Time(asOf), Incomplete: all.gaps()}
	return answer, nil
}

// emailAddresses are in lower case, each once.
func (c card) emailAddresses() (all []string) {
	for _, email := range c.Emails {
		if address := strings.ToLower(email.Address); !slices.Contains(all, address) {
			all = append(all, address)
		}
	}
	return all
}

func (s service) identify(ctx context.Context, call worker.Call, party across.Party) (across.IdentifyAnswer, error) {
	var all addressBook
	var people []card
	var asOf time.Time
	var err error
	if party.Address != "" {
		// Many who are invited have no card, so finding none is no reason to wait for Contacts.
		all, asOf, err = s.visible(ctx, call, forPerson)
		people = all.withAddress(party.Address)
	} else {
		all, people, asOf, err = s.lookUp(ctx, call, func(book addressBook) []card {
			return closestByName(mergeNamesakes(book.matching(party.Name)), party.Name)
		})
	}
	if err != nil {
		return across.IdentifyAnswer{}, err
	}
	if len(people) > 1 {
		return across.IdentifyAnswer{}, ambiguous(party.Name, people)
	}
	answer := across.IdentifyAnswer{Coverage: across.Coverage{AsOf: dates.Time(asOf), Incomplete: all.gaps()}}
	if len(people) == 1 {
		answer.Card = new(people[0].brief())
	}
	return answer, nil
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
func closestByName(people []card, wanted string) []card {
	words := fold.NewQuery(wanted)
	wholeName := fold.Name(wanted)
	isWholeName := func(name string) bool { return name == wholeName }
	hasWholeWords := func(name string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(strings.Fields(name), word) })
	}
	hasPartsOfWords := func(name string) bool { return words.MatchesFolded(name) }
	for _, matches := range []func(name string) bool{isWholeName, hasWholeWords, hasPartsOfWords} {
		closest := slices.DeleteFunc(slices.Clone(people), func(c card) bool { return !matches(c.name) && !matches(fold.Name(c.Nickname)) })
		if len(closest) > 0 {
			return closest
		}
	}
	return people
}

func ambiguous(name string, people []card) error {
	const mostCandidates = 20
	failure := fault.New(fault.Ambiguous, "%d people match %s.", len(people), safetext.Quote(name))
	var described []string
	for _, c := range people[:min(mostCandidates, len(people))] {
		candidate := c.ID
		if len(c.Emails) > 0 {
			candidate = c.Emails[0].Address
		}
		failure.Candidates = append(failure.Candidates, candidate)
		described = append(described, fmt.Sprintf("%s (%s)", candidate, strings.TrimSuffix(c.Name+", "+c.Organization, ", ")))
	}
	return failure.WithFix("Ask the user who is meant, and pass one of: %s.", strings.Join(described, "; "))
}

func (c card) brief() result.BriefContact {
	brief := result.BriefContact{ID: c.ID, Name: c.Name, Nickname: c.Nickname, Organization: c.Organization, JobTitle: c.JobTitle}
	for _, phone := range c.Phones {
		brief.Phones = append(brief.Phones, result.BriefPhone{Label: phone.Label, Number: phone.Number})
	}
	for _, email := range c.Emails {
		brief.Emails = append(brief.Emails, result.BriefEmail{Label: email.Label, Address: email.Address})
	}
	return brief
}

var showScript = osa.Read[string, string]("show", osa.Columns, osa.From(&scripts, "show"))

var errNoCard = fault.New(fault.NotFound, "There is no card with this id.").WithFix("Find it again with contacts_search.")

// open selects the card by script, since a link only opens a closed Contacts.
func (s service) open(ctx context.Context, call worker.Call, id string) (result.Opened, error) {
	if !call.Rights.SeesAll(app) {
		_, found, _, err := s.lookUp(ctx, call, func(book addressBook) []card {
			return slices.DeleteFunc(slices.Clone(book.cards), func(c card) bool { return c.ID != id })
		})
		if err != nil {
			return result.Opened{}, err
		}
		if len(found) == 0 {
			return result.Opened{}, errNoCard
		}
	}
	name, err := showScript.Run(ctx, s.contacts, id)
	return result.Opened{ID: id, Title: name}, err
}
