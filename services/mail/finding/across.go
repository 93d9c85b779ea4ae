package finding

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/list"
	"kairos/shared/text/fold"
	"kairos/shared/text/rank"
	"kairos/shared/worker"
)

// SearchAcross is Mail's part of kairos_search: subjects, senders, texts and files. What lies in
// Trash or Junk can only come near.
func (s *Finder) SearchAcross(ctx context.Context, call worker.Call, question across.SearchQuestion) (answer across.SearchAnswer, err error) {
	args := searchArgs{Query: question.Query, Limit: question.Most}
	v, boxes, err := s.searchedBoxes(ctx, call, args)
	if err != nil {
		return answer, err
	}
	q := newQuery(args, question.Asked, boxes)
	var taken result.MailSearch
	peopleHint, err := q.takePeople(ctx, call, args, &taken)
	if err != nil {
		return answer, err
	}
	loose := q.loosened(v, "")
	m, err := s.candidates(ctx, v, loose, true)
	if err != nil {
		return answer, err
	}
	var resembling []*store.Message
	m.hits, resembling = loose.keepWhole(m.snapshot, m.hits)
	ranked := s.rank(v, q, m.hits, func(number int) rank.Rule {
		if m.hits[number].Box.IsTrashOrJunk {
			return rank.NearOnly
		}
		return rank.ByWords
	})
	incomplete := slices.Concat(v.Unlisted(""), m.incomplete, taken.Incomplete)
	best, total, err := s.page(ctx, v, loose, ranked.messages(ranked.Matches), &incomplete)
	if err != nil {
		return answer, err
	}
	loose.limit = rank.Rows
	near, _, err := s.page(ctx, v, loose, ranked.messages(ranked.Near), &incomplete)
	if err != nil {
		return answer, err
	}
	ranked.Matches = ranked.numbers(best)
	ranked.Near = ranked.numbers(near)
	answer = question.Answer(ranked.Found, func(number int) across.Shown {
		row := store.Show(v, m.hits[number])
		return across.Shown{ID: row.ID, Title: row.Subject, Date: row.Date, Details: []string{row.From}, FromOthers: row.FromOthers || ranked.entries[number] != nil}
	})
	answer.Total = total
	answer.NotSearched = slices.Concat(s.notSearched(m.hits, true), q.resemblingLine(resembling), q.oldCardsLine(v.Now))
	answer.People = taken.People
	answer.IfEmpty = peopleHint
	answer.Coverage = across.Coverage{AsOf: s.asOf(v, m, nil), Incomplete: incomplete}
	return answer, nil
}

// Person is Mail's part of kairos_context. Mail to the person is looked for only among what was
// sent, since recipients are slow to read.
func (s *Finder) Person(ctx context.Context, call worker.Call, person across.Person) (answer across.PersonAnswer, err error) {
	v, boxes, err := s.searchedBoxes(ctx, call, searchArgs{})
	if err != nil {
		return answer, err
	}
	q := newQuery(searchArgs{Limit: result.ItemsOfPerson}, dates.Range{}, boxes)
	q.person = &person
	m, err := s.matching(ctx, v, q)
	if err != nil {
		return answer, err
	}
	answer.Incomplete = append(v.Unlisted(""), m.incomplete...)
	newest, _, err := s.page(ctx, v, q, m.hits, &answer.Incomplete)
	answer.Parts.Mail = inBrief(v, newest)
	answer.AsOf = s.asOf(v, m, newest)
	return answer, err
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
