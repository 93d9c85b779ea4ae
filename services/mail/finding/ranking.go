package finding

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/services/mail/texts"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
	"kairos/shared/text/rank"
	"kairos/shared/text/search"
)

// ranking is the outcome of the search engine for some messages.
type ranking struct {
	*rank.Found
	rows    []*store.Message
	entries []*texts.Entry
}

// rank orders messages by the query's words. ruleOf says which of them are matches.
func (s *Finder) rank(v mailbox.View, q query, rows []*store.Message, ruleOf func(number int) rank.Rule) ranking {
	r := ranking{rows: rows, entries: make([]*texts.Entry, len(rows))}
	for i, row := range rows {
		r.entries[i] = s.texts.Of(row.Row)
	}
	r.Found = s.texts.Words.Search(rank.Items{Count: len(rows), Describe: func(number int, item *rank.Item) {
		texts.Describe(rows[number], r.entries[number], item)
		item.Rule = ruleOf(number)
	}}, rank.Question{Query: q.words(), Typed: q.typed, Now: v.Now})
	return r
}

func (r ranking) messages(numbers []int) []*store.Message {
	rows := make([]*store.Message, len(numbers))
	for i, number := range numbers {
		rows[i] = r.rows[number]
	}
	return rows
}

func (r ranking) numbers(rows []*store.Message) (numbers []int) {
	for _, row := range rows {
		numbers = append(numbers, slices.Index(r.rows, row))
	}
	return numbers
}

func isOfWords(group []search.Term) bool {
	return !slices.ContainsFunc(group, func(term search.Term) bool { return term.Field != "" })
}

// words is the part of the query that ranks, and that a near message need not satisfy.
func (q query) words() search.Query { return append(list.Keep(q.terms, isOfWords), q.body...) }

// loosened is the query for all that may come near: without its words, and in Trash and Junk too.
func (q query) loosened(v mailbox.View, account string) query {
	q.terms = list.Keep(q.terms, func(group []search.Term) bool { return !isOfWords(group) })
	q.body = nil
	q.isRanked = true
	q.wantsAll = true
	q.offset = 0
	if !q.named {
		q.boxes, _ = v.Choose(account, "", mailbox.HoldsDistinctMail) // the caller has refused a wrong name
	}
	return q
}

// loosenSubject makes plain words of those that were sought in the subject, so that something can come near.
func (q *query) loosenSubject() {
	isOther := func(term search.Term) bool { return term.Field != "subject" || term.Not }
	for _, group := range q.terms {
		if !slices.ContainsFunc(group, isOther) {
			for i := range group {
				group[i].Field = ""
			}
		}
	}
}

// candidates gives all that a loosened query admits, with the texts that are worth waiting for.
func (s *Finder) candidates(ctx context.Context, v mailbox.View, loose query, readsTexts bool) (matches, error) {
	m, err := s.matching(ctx, v, loose)
	if err != nil {
		return m, err
	}
	s.texts.Tidy()
	if readsTexts {
		err = s.topUp(ctx, m.hits)
	}
	if loose.looksInside() {
		m.hits = list.Keep(m.hits, func(r *store.Message) bool { return loose.judgeInside(r, s.texts.Of(r.Row)) == admitted })
	}
	return m, err
}

// topUp reads texts that the index lacks. Where they are many that is the background's work, and
// a call waits only for the mail that has just come.
func (s *Finder) topUp(ctx context.Context, rows []*store.Message) error {
	const brief, usual, long = time.Second, 3 * time.Second, 8 * time.Second
	unread := list.Keep(rows, func(r *store.Message) bool { return s.texts.Of(r.Row) == nil })
	indexed := len(rows) - len(unread)
	unread = s.texts.WithoutWithheld(unread)
	demands := refresh.DemandsOf(ctx)
	patience := brief
	switch {
	case len(unread) <= fewTexts || demands.Fresh:
		patience = long
	case indexed == 0 || (!demands.Background && indexed < texts.MostInMemory):
		patience = usual
	default:
		lately := clock.Now().Add(-refresh.Long).UnixNano()
		unread = list.Keep(unread, func(r *store.Message) bool { return r.Noticed > lately })
	}
	_, err := s.readTexts(ctx, unread, patience)
	return err
}

// withNear ranks the hits together with all other candidates, and so finds what comes near.
func (s *Finder) withNear(v mailbox.View, q query, hits, candidates []*store.Message) ranking {
	isHit := map[int]bool{}
	for _, r := range hits {
		isHit[r.ID] = true
	}
	rows := slices.Concat(hits, list.Keep(candidates, func(r *store.Message) bool { return !isHit[r.ID] }))
	return s.rank(v, q, rows, func(number int) rank.Rule {
		if number < len(hits) {
			return rank.Match
		}
		return rank.NearOnly
	})
}

func (s *Finder) howToIndex() string {
	if s.texts.IsFull() {
		return "have the user run `kairos install --index disk`"
	}
	return "have the user run `kairos index`"
}

// notSearched names what a search of these messages' texts could not look at. A search by body
// has named the unread messages already.
func (s *Finder) notSearched(rows []*store.Message, withUnread bool) (lines []string) {
	var unread, unrecognised, unreadable int
	for _, r := range rows {
		if e := s.texts.Of(r.Row); e == nil {
			unread++
		} else {
			unrecognised += e.Unrecognised
			unreadable += e.Unread
		}
	}
	if unread > 0 && withUnread {
		lines = append(lines, fmt.Sprintf("the text of %d of %s: use mail_search with body, or %s", unread, list.Count(len(rows), "message"), s.howToIndex()))
	}
	if unrecognised > 0 {
		lines = append(lines, fmt.Sprintf("pictures and scans in mail (%d): have the user run `kairos index`", unrecognised))
	}
	if unreadable > 0 {
		lines = append(lines, fmt.Sprintf("files in mail that are unreadable, or cut (%d): try mail_read", unreadable))
	}
	return lines
}
