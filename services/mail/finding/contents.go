package finding

import (
	"context"
	"fmt"
	"slices"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/services/mail/texts"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/list"
	"kairos/shared/macos/osa"
	"kairos/shared/refresh"
	"kairos/shared/text/fold"
	"kairos/shared/text/rank"
	"kairos/shared/text/safetext"
	"kairos/shared/text/search"
	"kairos/shared/tool"
)

const (
	// fewTexts and fewHeaders are always read, so that the total is known.
	fewTexts, fewHeaders = 25, 300
	// callRead is the length of one script by which a call reads texts.
	callRead = 3 * time.Second

	whyWithheld = "Mail does not give the text; it may not be downloaded. Ask again while Mail is online."
)

// verdict is what bulk, attachment and body say of a message. No column decides these.
type verdict int

const (
	undecided verdict = iota
	needsHeaders
	needsSource
	withheld
	refused
	admitted
)

func (q query) looksInside() bool { return len(q.body)+len(q.attachment) > 0 || q.bulk != nil }

// judgeInside leaves the words of body to matchBodies.
func (q query) judgeInside(r *store.Message, e *texts.Entry) verdict {
	isBulk, knowsBulk := texts.IsBulk(r.Row, e)
	lacksFiles := r.Head != nil && r.Head.Plain
	hasFile := func(name string) bool { return q.attachment.MatchesFolded(fold.Text(name)) }
	switch {
	case r.Deleted, q.bulk != nil && knowsBulk && isBulk != *q.bulk:
		return refused
	case q.attachment != nil && (lacksFiles || (e != nil && !slices.ContainsFunc(e.Files, hasFile))):
		return refused
	case e != nil:
		return admitted
	case (q.bulk != nil || q.attachment != nil) && !r.Has(index.Headers):
		return needsHeaders
	case q.attachment != nil || q.body != nil || !knowsBulk:
		return needsSource
	}
	return admitted
}

// sifting is one call's look inside the messages that the other filters leave, newest first.
type sifting struct {
	*Finder
	query
	rows     []*store.Message
	verdicts []verdict
}

// judge decides all that the index can, among the messages that are still open.
func (f *sifting) judge() {
	var byBody []int
	for i, r := range f.rows {
		if f.verdicts[i] < withheld {
			if f.verdicts[i] = f.judgeInside(r, f.texts.Of(r.Row)); f.verdicts[i] == admitted && f.body != nil {
				byBody = append(byBody, i)
				f.verdicts[i] = refused
			}
		}
	}
	for _, i := range f.matchBodies(byBody) {
		f.verdicts[i] = admitted
	}
}

// matchBodies lets the words be spread over subject, text and files. One at least must be beyond the subject.
func (f *sifting) matchBodies(positions []int) []int {
	matching := func(query search.Query, withSubject bool) (kept []int) {
		for _, number := range f.texts.Words.Matching(rank.ItemsOf(positions, func(i int, item *rank.Item) {
			if withSubject {
				item.Add(rank.Title, "subject", f.rows[i].Subject.String())
			}
			f.texts.Of(f.rows[i].Row).AddTo(item)
		}), query) {
			kept = append(kept, positions[number])
		}
		return kept
	}
	if len(positions) == 0 {
		return nil
	}
	positions = matching(f.body, true)
	if anyWord := list.Keep(slices.Concat(f.body...), func(term search.Term) bool { return !term.Not }); anyWord != nil {
		return matching(search.Query{anyWord}, false)
	}
	return positions
}

func (f *sifting) with(wanted ...verdict) (rows []*store.Message) {
	for i, r := range f.rows {
		if slices.Contains(wanted, f.verdicts[i]) {
			rows = append(rows, r)
		}
	}
	return rows
}

// reach is how many of the newest messages have all been decided.
func (f *sifting) reach() int {
	if at := slices.IndexFunc(f.verdicts, func(one verdict) bool { return one < withheld }); at >= 0 {
		return at
	}
	return len(f.rows)
}

func (f *sifting) hasFullPage() bool {
	return !f.wantsAll && len(list.Keep(f.verdicts[:f.reach()], func(one verdict) bool { return one == admitted })) >= f.offset+f.limit
}

// readMore runs one read, for the newest messages that are open. It reports whether there was one to run.
func (f *sifting) readMore(ctx context.Context, v mailbox.View, mayReadMany bool) (bool, error) {
	headless, unread := f.with(needsHeaders), f.with(needsSource)
	areFew := len(headless) <= fewHeaders && len(unread) <= fewTexts
	if len(headless)+len(unread) == 0 || (!areFew && f.hasFullPage()) {
		return false, nil
	}
	wire.Progress(ctx, fmt.Sprintf("Looked into %d of %d messages.", len(f.rows)-len(headless)-len(unread), len(f.rows)))
	if f.verdicts[f.reach()] == needsHeaders {
		next := headless[:min(len(headless), fewHeaders/2)]
		if f.attachment != nil && !areFew && !mayReadMany {
			return false, nil
		}
		err := f.Fetch(ctx, v, next, index.Headers, mailbox.Gaps{})
		return next[0].Has(index.Headers) || next[0].Deleted, err
	}
	if !areFew && !mayReadMany {
		return false, nil
	}
	count, err := f.texts.Read(ctx, unread, callRead)
	for i, r := range f.rows {
		if f.verdicts[i] == needsSource && slices.Contains(unread[:count], r) && f.texts.Of(r.Row) == nil {
			f.verdicts[i] = withheld
		}
	}
	return count > 0, err
}

// sift leaves the messages that bulk, attachment and body admit. It asks the index of texts, and
// reads the other messages, newest first, until the page is full or the time is up.
func (s *Finder) sift(ctx context.Context, v mailbox.View, q query, rows []*store.Message, response *result.MailSearch) ([]*store.Message, error) {
	ctx, cancel := store.ReservingTime(ctx, store.PageTime)
	defer cancel()
	f := &sifting{s, q, rows, make([]verdict, len(rows))}
	indexed := len(list.Keep(rows, func(r *store.Message) bool { return s.texts.Of(r.Row) != nil }))
	// What the index knows is told at once. Asking again reads on.
	mayReadMany := s.isAskedAgain(q) || indexed == 0 || refresh.DemandsOf(ctx).Fresh
	f.judge()
	for goesOn := true; goesOn && osa.Remaining(ctx) >= 2*store.SlowBody; f.judge() {
		var err error
		if goesOn, err = f.readMore(ctx, v, mayReadMany); err != nil && !index.IsPartial(err) {
			return nil, err
		}
	}
	f.report(v, indexed, response)
	return f.with(admitted), nil
}

// isAskedAgain remembers the last few questions that look inside messages.
func (s *Finder) isAskedAgain(q query) bool {
	const remembered = 8
	words := fmt.Sprint(q.body, q.attachment)
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.asked, words) {
		return true
	}
	s.asked = append(s.asked[max(0, len(s.asked)+1-remembered):], words)
	return false
}

// report says which messages were covered.
func (f *sifting) report(v mailbox.View, indexed int, response *result.MailSearch) {
	open, notGiven := f.with(needsHeaders, needsSource), f.with(withheld)
	if f.body != nil {
		response.Searched.Bodies = &result.MailBodiesSearched{Searched: len(f.rows) - len(open) - len(notGiven), Of: len(f.rows), Indexed: indexed}
		if reach := f.reach(); reach > 0 {
			response.Searched.Bodies.BackTo = v.Date(f.rows[reach-1].Date)
		}
	}
	if f.body != nil && notGiven != nil {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "the text of " + list.Count(len(notGiven), "message"), Why: whyWithheld})
		notGiven = nil
	}
	for _, box := range store.BoxesOf(notGiven) {
		count := len(list.Keep(notGiven, func(r *store.Message) bool { return r.Box == box }))
		response.Incomplete = append(response.Incomplete, tool.Gap{What: list.Count(count, "message") + " in " + v.Path(box), Why: whyUnjudged})
	}
	what := list.Count(len(open), "older message")
	if f.body != nil {
		what = "the text of " + what
	}
	switch {
	case open == nil:
	case f.hasFullPage():
		response.HasMore = true
	default:
		why := "They are not in the index of texts. Ask again to read on, narrow the search, or " + f.howToIndex() + "."
		response.Incomplete = append(response.Incomplete, tool.Gap{What: what, Why: why})
	}
}

// openingSnippets gives the start of each message's own text, for as many as there is time.
func (s *Finder) openingSnippets(ctx context.Context, rows []*store.Message, response *result.MailSearch) (map[*store.Message]string, error) {
	const snippetChars = 200
	unread, err := s.readTexts(ctx, list.Keep(rows, func(r *store.Message) bool { return s.texts.Of(r.Row) == nil }), osa.Remaining(ctx)-2*store.SlowBody)
	snippets := map[*store.Message]string{}
	for _, r := range rows {
		if e := s.texts.Of(r.Row); e != nil {
			visible, _ := message.Written(e.Text(), r.Header)
			snippets[r] = safetext.Line(visible, snippetChars)
		}
	}
	if len(unread) > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "the snippets of " + list.Count(len(unread), "message"), Why: "Mail took too long. Ask again, or read them with mail_read."})
	}
	if count := len(rows) - len(snippets) - len(unread); count > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "the snippets of " + list.Count(count, "message"), Why: whyWithheld})
	}
	return snippets, err
}

// readTexts puts messages into the index of texts for about so long, and gives those that are left.
func (s *Finder) readTexts(ctx context.Context, rows []*store.Message, patience time.Duration) ([]*store.Message, error) {
	until := max(osa.Remaining(ctx)-patience, 2*store.SlowBody)
	for len(rows) > 0 && osa.Remaining(ctx) > until {
		count, err := s.texts.Read(ctx, rows, min(callRead, osa.Remaining(ctx)-until))
		if err != nil && !index.IsPartial(err) {
			return rows, err
		}
		if count == 0 {
			break
		}
		rows = rows[count:]
	}
	return rows, nil
}
