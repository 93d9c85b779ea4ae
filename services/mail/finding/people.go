package finding

import (
	"context"
	"slices"
	"strings"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/text/safetext"
	"kairos/shared/text/search"
	"kairos/shared/worker"
)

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

// mention is a name in from or to, and the terms that were made of it.
type mention struct {
	name  string
	terms []search.Term
}

func mentionsIn(args searchArgs) (all []mention) {
	single := slices.Concat(search.Parse(args.Query, operators...)...)
	for _, given := range [][2]string{{"from", args.From}, {"to", args.To}} {
		terms := slices.Concat(inField(given[0], addressMarks.Replace(given[1]))...)
		if slices.ContainsFunc(terms, func(term search.Term) bool { return term.Not }) || strings.Contains(given[1], " OR ") {
			single = append(single, terms...)
		} else {
			all = append(all, mention{strings.TrimSpace(given[1]), terms})
		}
	}
	for _, term := range single {
		if term.Field == "from" || term.Field == "to" {
			all = append(all, mention{term.Text, []search.Term{term}})
		}
	}
	return slices.DeleteFunc(all, func(m mention) bool { return m.name == "" || strings.Contains(m.name, "@") })
}

// takePeople lets a name in from or to also mean every address of its card. hint is for an empty answer.
func (q *query) takePeople(ctx context.Context, call worker.Call, args searchArgs, response *result.MailSearch) (hint string, err error) {
	q.cards = map[string]across.Person{}
	for _, m := range mentionsIn(args) {
		taken, answer, err := CardOf(ctx, call, across.Party{Name: m.name, LeastFit: across.ByWords, IsForSearch: true})
		if err != nil {
			return "", err
		}
		if response.Incomplete = append(response.Incomplete, answer.Incomplete...); taken == nil {
			hint = noCardHint(m.name, answer.Near)
			continue
		}
		response.People = append(response.People, *taken)
		// No term that a caller types starts with a space.
		key := " " + m.name
		q.cards[key] = across.Person{Name: taken.Name, Addresses: taken.Addresses}
		q.addCard(key, m.terms)
	}
	return hint, nil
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
