package mail

import (
	"context"
	"errors"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/shared/api/result"
	"kairos/shared/tool"
)

// matches are a query's hits but for the body, newest first, and what they rest on.
type matches struct {
	hits       []*row
	searched   result.MailSearched
	incomplete []tool.Gap
	// isPartial says that only the newest messages of a mailbox were looked at.
	isPartial bool
	// checked is the oldest check behind them: mail that came later may be missing.
	checked  time.Time
	snapshot index.Snapshot
}

// matching loads what the query needs, and judges the messages.
func (s *service) matching(ctx context.Context, v view, q query) (matches, error) {
	var needs []index.Need
	for _, box := range q.boxes {
		need := s.need(box, q.named, q.in(box).steps()...)
		if q.named && !s.index.IsLarge(box.place) {
			need.Steps = append(need.Steps, index.Step{Fields: index.Marks, Pick: q.in(box).admits})
		}
		need.Since = q.since
		need.Newest = q.enough()
		needs = append(needs, need)
	}
	snapshot, err := s.load(ctx, v, needs)
	if err != nil {
		return matches{}, err
	}
	m := matches{snapshot: snapshot, checked: snapshot.At, searched: result.MailSearched{Accounts: []string{}}}
	missed := gaps{}
	for _, box := range q.boxes {
		contents := snapshot.Boxes[box.place]
		m.judge(v, q, box, contents)
		if contents.Step < 0 {
			missed.add(contents.Err, box)
		}
		if len(contents.Rows) > 0 && contents.Checked.Before(m.checked) {
			m.checked = contents.Checked
		}
		if contents.Err != nil && (errors.Is(contents.Err, index.ErrNotLoaded) || len(contents.Rows) == 0) {
			continue
		}
		if name := v.accountName(box.account); !slices.Contains(m.searched.Accounts, name) {
			m.searched.Accounts = append(m.searched.Accounts, name)
		}
		m.searched.Mailboxes++
		m.searched.Messages += len(contents.Rows)
		m.isPartial = m.isPartial || !contents.Covers
	}
	m.incomplete = append(missed.list(v, q.boxes), m.incomplete...)
	slices.SortStableFunc(m.hits, newestFirst)
	m.hits = withoutLabelTwins(m.hits)
	return m, nil
}

const whyUnjudged = "Mail does not give what this search asks about. They may not be downloaded, or Mailbox > Rebuild in Mail may help."

// judge adds a mailbox's hits, and counts the messages that could not be checked.
func (m *matches) judge(v view, q query, box *mailbox, contents index.Contents) {
	f := q.in(box)
	needed := f.fields()
	// A message that is shown is checked for being a leftover anyway.
	decisive := needed &^ (index.Date | index.Deleted | index.Answered)
	unread := 0
	withheld := 0
	for _, facts := range contents.Rows {
		switch {
		case !f.admits(facts):
		case !facts.Has(needed &^ index.Deleted):
			unread++
		case facts.Withheld&decisive != 0:
			withheld++
		default:
			m.hits = append(m.hits, rowOf(box, facts))
		}
	}
	switch {
	case contents.Step >= 0 && unread > 0:
		m.incomplete = append(m.incomplete, tool.GapOf(count(unread, "message")+" in "+v.path(box), contents.Err))
	case contents.Step >= 0:
		m.incomplete = append(m.incomplete, tool.GapOf("whether messages have left "+v.path(box), contents.Err))
	}
	if withheld > 0 {
		m.incomplete = append(m.incomplete, tool.Gap{What: count(withheld, "message") + " in " + v.path(box), Why: whyUnjudged})
	}
}
