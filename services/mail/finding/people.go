package finding

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/refresh"
	"kairos/shared/text/safetext"
	"kairos/shared/text/search"
	"kairos/shared/worker"
)

// usualLookUp is the most that a look-up takes while the cards are in memory.
const usualLookUp = 2 * time.Second

// CardOf looks a name up in Contacts. It gives nil for nobody, and if the connection may not read the card.
func CardOf(ctx context.Context, call worker.Call, party across.Party) (*result.PersonTaken, across.IdentifyAnswer, error) {
	answer, err := call.Identify(ctx, party)
	if err != nil || answer.Card == nil {
		return nil, answer, err
	}
	taken := &result.PersonTaken{For: party.Name, Name: answer.Card.Name, Addresses: []string{}}
	for _, email := range answer.Card.Emails {
		taken.Addresses = append(taken.Addresses, email.Address)
	}
	return taken, answer, nil
}

// takePeople lets a name in from or to also mean every address of its card. hint is for an empty answer.
func (q *query) takePeople(ctx context.Context, call worker.Call, args searchArgs, response *result.MailSearch) (hint string, err error) {
	q.cards = map[string]across.Person{}
	q.mentions = mentionsIn(args)
	for _, m := range q.mentions {
		if strings.Contains(m.name, "@") {
			continue
		}
		taken, answer, err := CardOf(ctx, call, across.Party{Name: m.name, LeastFit: across.ByWords, IsForSearch: true})
		if err != nil {
			return "", err
		}
		if !answer.ReadAt.IsZero() {
			q.cardsReadAt = answer.ReadAt
		}
		if response.Incomplete = append(response.Incomplete, answer.Incomplete...); taken == nil {
			// Cards that were not all read may well have the name.
			if answer.Incomplete == nil {
				hint = noCardHint(m.name, answer.Near)
			}
			continue
		}
		response.People = append(response.People, *taken)
		// No term that a caller types starts with a space.
		key := " " + m.name
		q.cards[key] = across.Person{Name: taken.Name, Addresses: taken.Addresses}
		q.addCard(key, m.terms)
		m.card = taken.Name
	}
	for _, m := range q.mentions {
		m.isWhole = m.isRuledOut() // that rules out the least, and keepWhole can only take hits away
	}
	return hint, nil
}

// withCards is the time of a reading, or that of the cards if they are older.
func (q query) withCards(readAt time.Time) time.Time {
	return earlier(readAt, cmp.Or(q.cardsReadAt, readAt))
}

// oldCardsLine tells of cards that were not checked lately, since a search does not wait for a closed Contacts.
func (q query) oldCardsLine(now time.Time) []string {
	if now.Sub(q.withCards(now)) <= refresh.Long {
		return nil
	}
	return []string{"addresses put on cards since " + dates.Time(q.cardsReadAt.In(now.Location())) + ", as Contacts is closed: give fresh"}
}

// addCard lets the card do for each of the terms. A term with a minus rules out the card as well.
func (q *query) addCard(key string, terms []search.Term) {
	for i, group := range q.terms {
		at := slices.IndexFunc(group, func(term search.Term) bool { return slices.Contains(terms, term) })
		if at < 0 {
			continue
		}
		ofCard := search.Term{Field: group[at].Field, Text: key, Not: group[at].Not}
		if ofCard.Not {
			q.terms = append(q.terms, slices.Replace(slices.Clone(group), at, at+1, ofCard))
		} else {
			q.terms[i] = append(group, ofCard)
		}
	}
}

// noCardHint explains an empty answer, which else reads as if the person had never written.
func noCardHint(name string, near []string) string {
	hint := safetext.Quote(name) + " is no name, nickname or relation of a card that this connection can read, so only the names and addresses in mail were searched."
	if len(near) > 0 {
		hint += " These cards come near: " + strings.Join(near, ", ") + "."
	}
	return hint
}
