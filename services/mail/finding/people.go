package finding

import (
	"context"
	"slices"
	"strings"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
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

// takePeople lets a name in from or to also mean every address of its card.
func (q *query) takePeople(ctx context.Context, call worker.Call, args searchArgs, response *result.MailSearch) error {
	q.cards = map[string]across.Person{}
	take := func(name string, isOfName func(search.Term) bool) error {
		if name == "" || strings.Contains(name, "@") {
			return nil
		}
		taken, answer, err := CardOf(ctx, call, across.Party{Name: name, LeastFit: across.ByWords})
		if err != nil {
			return err
		}
		if response.Incomplete = append(response.Incomplete, answer.Incomplete...); taken == nil {
			return nil
		}
		response.People = append(response.People, *taken)
		// No term that a caller types starts with a space.
		key := " " + name
		q.cards[key] = across.Person{Name: taken.Name, Addresses: taken.Addresses}
		for i, group := range q.terms {
			if at := slices.IndexFunc(group, isOfName); at >= 0 {
				q.terms[i] = append(group, search.Term{Field: group[at].Field, Text: key})
			}
		}
		return nil
	}
	for _, given := range [][2]string{{"from", args.From}, {"to", args.To}} {
		terms := slices.Concat(inField(given[0], addressMarks.Replace(given[1]))...)
		isOneName := !slices.ContainsFunc(terms, func(term search.Term) bool { return term.Not }) && !strings.Contains(given[1], " OR ")
		if !isOneName {
			continue
		}
		if err := take(strings.TrimSpace(given[1]), func(term search.Term) bool { return slices.Contains(terms, term) }); err != nil {
			return err
		}
	}
	for _, typed := range slices.Concat(search.Parse(args.Query, operators...)...) {
		if typed.Not || (typed.Field != "from" && typed.Field != "to") {
			continue
		}
		if err := take(typed.Text, func(term search.Term) bool { return term == typed }); err != nil {
			return err
		}
	}
	return nil
}
