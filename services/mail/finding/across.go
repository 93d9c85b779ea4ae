package finding

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/list"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/worker"
)

// SearchAcross is Mail's part of kairos_search. All matches are ranked by what the index holds,
// and Mail is asked for the headers of only the best.
func (s *Finder) SearchAcross(ctx context.Context, call worker.Call, question across.SearchQuestion) (across.SearchAnswer, error) {
	args := searchArgs{Query: question.Query, Limit: question.Most}
	best, err := s.runSearch(ctx, call, searchRequest{Args: args, Span: question.Window, RankedBy: &question})
	if err != nil {
		return across.SearchAnswer{}, err
	}
	var candidates []across.Candidate
	subjects := map[string]string{}
	for i, shown := range best.Messages {
		candidate := candidateOf(best.rows[i])
		candidate.ID = shown.ID
		candidate.Show = func() across.Shown {
			return across.Shown{Date: shown.Date, Details: []string{shown.From}, FromOthers: shown.FromOthers}
		}
		candidates = append(candidates, candidate)
		subjects[shown.ID] = shown.Subject
	}
	answer := question.Rank(candidates, call.Now)
	// The scores rest on the index's folded subjects, as in bestFirst, so that the two orders agree.
	for i := range answer.Matches {
		hit := &answer.Matches[i].Hit
		hit.Title = safetext.Shorten(subjects[hit.ID], 200)
	}
	answer.Total = best.hits
	answer.NotSearched = []string{"the text of mail; use mail_search with body"}
	answer.Coverage = best.coverage()
	return answer, nil
}

// candidateOf describes the row as far as the index knows it. Its ID sorts as the whole id does.
func candidateOf(r *store.Message) across.Candidate {
	candidate := across.Candidate{ID: r.IDPrefix(), Title: r.Subject.Search(), Show: func() across.Shown { return across.Shown{} }}
	if r.Date != 0 {
		candidate.When = time.Unix(r.Date, 0)
	}
	return candidate
}

// bestFirst puts all hits in the order of kairos_search.
func bestFirst(hits []*store.Message, question across.SearchQuestion, now time.Time) []*store.Message {
	var candidates []across.Candidate
	byID := map[string]*store.Message{}
	for _, r := range hits {
		if candidate := candidateOf(r); question.Admits(candidate.When) {
			candidates = append(candidates, candidate)
			byID[candidate.ID] = r
		}
	}
	question.Most = len(candidates)
	var ranked []*store.Message
	for _, match := range question.Rank(candidates, now).Matches {
		ranked = append(ranked, byID[match.Hit.ID])
	}
	return ranked
}

// Person is Mail's part of kairos_context. Mail to the person is looked for only among what was
// sent, since recipients are slow to read.
func (s *Finder) Person(ctx context.Context, call worker.Call, person across.Person) (across.PersonAnswer, error) {
	request := searchRequest{Args: searchArgs{Limit: result.ItemsOfPerson}, Span: across.PersonWindow(call.Now), Person: &person}
	newest, err := s.runSearch(ctx, call, request)
	if err != nil {
		return across.PersonAnswer{}, err
	}
	return across.PersonAnswer{Parts: result.PersonParts{Mail: inBrief(newest.view, newest.rows)}, Coverage: newest.coverage()}, nil
}

// isAmongParties looks for the person in a row's sender or recipients, where no line holds
// two people. The name counts only for someone without an address.
func isAmongParties(person across.Person, parties string) bool {
	if len(person.Addresses) == 0 {
		return slices.ContainsFunc(strings.Split(parties, "\n"), func(party string) bool { return person.IsNamedIn(party) })
	}
	return slices.ContainsFunc(person.Addresses, func(address string) bool {
		address = fold.Text(address)
		return strings.Contains(parties, address) && slices.Contains(strings.Fields(addressMarks.Replace(parties)), address)
	})
}

func (a searchAnswer) coverage() across.Coverage {
	return across.Coverage{AsOf: a.AsOf, Incomplete: a.Incomplete}
}

func inBrief(v mailbox.View, rows []*store.Message) []result.BriefMessage {
	brief := []result.BriefMessage{}
	for _, r := range rows {
		m := store.Show(v, r)
		brief = append(brief, result.BriefMessage{ID: m.ID, Date: m.Date, From: m.From, To: m.To, Subject: m.Subject, Unread: m.Unread, Flagged: m.Flagged, Origin: m.Origin})
	}
	return brief
}

// exchangeTime is how long a draft waits to learn its sender.
const exchangeTime = 15 * time.Second

// LastExchange is the newest message from or to the first of the recipients who has any, or nil.
func (s *Finder) LastExchange(ctx context.Context, v mailbox.View, recipients []message.Address) (*store.Message, error) {
	const mostAsked = 5
	ctx, cancel := index.WithTimeLimit(ctx, exchangeTime)
	defer cancel()
	boxes := list.Keep(v.Boxes(), func(b *mailbox.Mailbox) bool { return mailbox.IsUsuallySearched(b) && b.Role != mailbox.RoleDrafts })
	others := list.Keep(recipients, func(to message.Address) bool { return !v.IsMine(to) })
	for _, to := range others[:min(len(others), mostAsked)] {
		person := across.Person{Addresses: []string{to.Address}}
		m, err := s.matching(ctx, v, query{boxes: boxes, since: store.BeginningOfTime, until: math.MaxInt64, person: &person})
		if err != nil {
			return nil, err
		}
		if m.hits == nil {
			continue
		}
		last := m.hits[0]
		if err := s.Fetch(ctx, v, m.hits[:1], index.Headers, mailbox.Gaps{}); err != nil || last.Header == nil {
			return nil, err
		}
		return last, nil
	}
	return nil, nil
}
