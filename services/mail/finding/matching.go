package finding

import (
	"context"
	"errors"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/list"
	"kairos/shared/tool"
)

// matches are a query's hits but for the body, newest first, and what they rest on.
type matches struct {
	hits       []*store.Message
	searched   result.MailSearched
	incomplete []tool.Gap
	// isPartial says that only the newest messages of a mailbox were looked at.
	isPartial bool
	// checked is the oldest reading behind them: of a mailbox, or of a mark that decided.
	checked  time.Time
	snapshot index.Snapshot
}

// matching loads what the query needs, and judges the messages.
func (s *Finder) matching(ctx context.Context, v mailbox.View, q query) (matches, error) {
	var needs []index.Need
	filters := map[*mailbox.Mailbox]*filter{}
	for _, box := range q.boxes {
		filters[box] = q.in(box)
		filters[box].isLarge = s.Index.IsLarge(box.ID)
		need := s.Need(box, q.named, filters[box].passes()...)
		if q.named && !s.Index.IsLarge(box.ID) {
			need.Passes = append(need.Passes, index.Pass{Fields: index.Marks, Pick: q.in(box).admits})
		}
		need.ByMarks = q.in(box).marks()
		need.Since = q.since
		need.Newest = q.enough()
		needs = append(needs, need)
	}
	snapshot, err := s.Load(ctx, v, needs)
	if err != nil {
		return matches{}, err
	}
	m := matches{snapshot: snapshot, checked: q.withCards(snapshot.At), searched: result.MailSearched{Accounts: []string{}}}
	missed := mailbox.Gaps{}
	var withOldMarks []string
	for _, box := range q.boxes {
		contents := snapshot.Boxes[box.ID]
		m.judge(v, filters[box], box, contents)
		if errors.Is(contents.Err, index.ErrOldMarks) {
			withOldMarks = append(withOldMarks, v.Path(box))
		} else if contents.Pass < 0 {
			missed.Add(contents.Err, box)
		}
		if contents.Err != nil && (errors.Is(contents.Err, index.ErrNotLoaded) || len(contents.Rows) == 0) {
			continue
		}
		m.searched.Accounts = list.AddNew(m.searched.Accounts, v.AccountName(box.Account))
		m.searched.Mailboxes++
		m.searched.Messages += len(contents.Rows)
		m.isPartial = m.isPartial || !contents.Covers
	}
	if len(withOldMarks) > 1 {
		withOldMarks[0] += " and " + list.Count(len(withOldMarks)-1, "other")
	}
	if withOldMarks != nil {
		m.incomplete = append(m.incomplete, tool.GapOf("the latest flags and read marks in "+withOldMarks[0], index.ErrOldMarks))
	}
	m.incomplete = append(missed.List(v, q.boxes), m.incomplete...)
	slices.SortStableFunc(m.hits, store.NewestFirst)
	m.hits = store.WithoutLabelTwins(m.hits)
	return m, nil
}

const whyUnjudged = "Mail does not give what this search asks about. They may not be downloaded, or Mailbox > Rebuild in Mail may help."

// judge adds a mailbox's hits, and counts the messages that could not be checked.
func (m *matches) judge(v mailbox.View, f *filter, box *mailbox.Mailbox, contents index.Contents) {
	needed := f.fields()
	// A message that is shown is checked for being a leftover anyway.
	decisive := needed &^ (index.Date | index.Deleted | index.Answered)
	unread := 0
	withheld := 0
	if !contents.Checked.IsZero() {
		m.checked = earlier(m.checked, contents.Checked)
	}
	for _, facts := range contents.Rows {
		if needed&(index.Read|index.Flagged|index.Answered) != 0 && f.admitsButForMarks(facts) {
			m.checked = earlier(m.checked, contents.ReadAt(facts, needed))
		}
		switch {
		case !f.admits(facts):
		case !facts.Has(needed &^ index.Deleted):
			unread++
		case facts.Withheld&decisive != 0:
			withheld++
		default:
			m.hits = append(m.hits, store.MessageOf(box, facts))
		}
	}
	switch {
	case contents.Pass >= 0 && unread > 0:
		m.incomplete = append(m.incomplete, tool.GapOf(list.Count(unread, "message")+" in "+v.Path(box), contents.Err))
	case contents.Pass >= 0:
		m.incomplete = append(m.incomplete, tool.GapOf("whether messages have left "+v.Path(box), contents.Err))
	}
	if withheld > 0 {
		m.incomplete = append(m.incomplete, tool.Gap{What: list.Count(withheld, "message") + " in " + v.Path(box), Why: whyUnjudged})
	}
}

// asOf is the time of the oldest thing that an answer rests on: its matches, and the marks that it shows.
func (s *Finder) asOf(v mailbox.View, m matches, shown []*store.Message) string {
	oldest := m.checked
	for _, r := range shown {
		oldest = earlier(oldest, s.Index.Held(r.Box.ID).ReadAt(r.Row, index.Marks))
	}
	return dates.Time(oldest.In(v.Now.Location()))
}
