package front

import (
	"cmp"
	"fmt"
	"net/mail"
	"slices"
	"strings"

	"kairos/shared/fault"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

const mostPeople = 10

func (c contact) addresses() (all []string) {
	for _, e := range c.Emails {
		if address := strings.ToLower(e.Address); !slices.Contains(all, address) {
			all = append(all, address)
		}
	}
	return all
}

// joined makes one card of those with the same name, unless they name different firms.
func joined(cards []contact) (people []contact) {
	for _, card := range cards {
		at := slices.IndexFunc(people, func(p contact) bool {
			return fold.Name(p.Name) == fold.Name(card.Name) && (p.Organization == card.Organization || p.Organization == "" || card.Organization == "")
		})
		if at < 0 {
			people = append(people, card)
			continue
		}
		people[at].Emails = distinct(slices.Concat(people[at].Emails, card.Emails), func(e email) string { return strings.ToLower(e.Address) })
		people[at].Phones = distinct(slices.Concat(people[at].Phones, card.Phones), func(p phone) string { return p.Number })
		people[at].Organization = cmp.Or(people[at].Organization, card.Organization)
	}
	return people
}

// byAddress finds the card with exactly this address, and that person's other cards.
func (s *survey) byAddress(who attendee) contact {
	address := strings.ToLower(who.Address)
	has := func(c contact) bool { return slices.Contains(c.addresses(), address) }
	if address != "" {
		cards := s.ask("contacts_search", query{Query: address, Limit: 50}).get().Contacts
		if at := slices.IndexFunc(cards, has); at >= 0 {
			namesakes := joined(append(s.ask("contacts_search", query{Query: cards[at].Name, Limit: 50}).get().Contacts, cards[at]))
			return namesakes[slices.IndexFunc(namesakes, has)]
		}
	}
	stranger := contact{Name: cmp.Or(who.Name, address)}
	if address != "" {
		stranger.Emails = []email{{Address: address}}
	}
	return stranger
}

// cardOf finds the one person whom a name or an address means.
func (s *survey) cardOf(who string) ([]contact, error) {
	if parsed, err := mail.ParseAddress(who); err == nil {
		return []contact{s.byAddress(attendee{Name: parsed.Name, Address: parsed.Address})}, nil
	}
	cards := joined(s.ask("contacts_search", query{Query: who, Limit: 200}).get().Contacts)
	words := fold.NewQuery(who)
	// The closest kind of match decides: the whole name, whole words of it, then parts.
	for _, matches := range []func(name string) bool{
		func(name string) bool { return name == fold.Name(who) },
		func(name string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(strings.Fields(name), word) })
		},
		func(name string) bool { return words.MatchesFolded(name) },
	} {
		if closest := slices.DeleteFunc(slices.Clone(cards), func(c contact) bool { return !matches(fold.Name(c.Name)) && !matches(fold.Name(c.Nickname)) }); len(closest) > 0 {
			cards = closest
			break
		}
	}
	switch len(cards) {
	case 0:
		return []contact{{Name: who}}, nil
	case 1:
		return cards, nil
	}
	ambiguous := fault.New(fault.Ambiguous, "%d people match %s.", len(cards), safetext.Quote(who))
	var described []string
	for _, card := range first(cards, 20) {
		candidate := card.ID
		if len(card.Emails) > 0 {
			candidate = card.Emails[0].Address
		}
		ambiguous.Candidates = append(ambiguous.Candidates, candidate)
		described = append(described, fmt.Sprintf("%s (%s)", candidate, strings.TrimSuffix(card.Name+", "+card.Organization, ", ")))
	}
	return nil, ambiguous.WithFix("Ask the user who is meant, and pass one of: %s.", strings.Join(described, "; "))
}

func (s *survey) attendeesOf(id string) (*event, []contact, error) {
	if _, _, err := s.prepare("calendar_read", nil); err != nil {
		return nil, nil, err
	}
	answer, err := s.ask("calendar_read", query{ID: id}).result()
	if err != nil {
		return nil, nil, err
	}
	if len(answer.Events) == 0 {
		return nil, nil, fault.New(fault.NotFound, "There is no event with this id.")
	}
	meeting := answer.Events[0]
	seen := map[string]bool{}
	var cards []contact
	for _, who := range meeting.invited() {
		key := strings.ToLower(cmp.Or(who.Address, who.Name))
		skip := seen[key] || who.IsMe || key == ""
		if seen[key] = true; skip {
			continue
		}
		if len(cards) == mostPeople {
			s.note(tool.Gap{What: "people", Why: fmt.Sprintf("Only the first %d attendees are looked up. Ask for others with person.", mostPeople)})
			break
		}
		card := s.byAddress(who)
		if card.ID == "" {
			card.Origin = tool.Others(meeting.FromOthers, "name", "emails")
		}
		for _, address := range card.addresses() {
			seen[address] = true
		}
		cards = append(cards, card)
	}
	notes := safetext.Shorten(meeting.Notes, 1000)
	meeting = meeting.brief()
	meeting.Notes = notes
	return &meeting, cards, nil
}
