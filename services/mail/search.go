package mail

import (
	"context"
	"errors"
	"slices"
	"time"

	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type searchArgs struct {
	Query        string `json:"query" help:"Words in subject or sender"`
	From         string `json:"from"`
	To           string `json:"to" help:"Also Cc, Bcc"`
	Subject      string `json:"subject"`
	Body         string `json:"body" help:"Slow: narrow with other filters"`
	Mailbox      string `json:"mailbox" help:"Name, path or role (inbox, sent)"`
	Account      string `json:"account"`
	Since        string `json:"since" help:"Default: 30 days back"`
	Until        string `json:"until" help:"Inclusive"`
	UnreadOnly   bool   `json:"unread_only"`
	FlaggedOnly  bool   `json:"flagged_only"`
	IncludeTrash bool   `json:"include_trash" help:"And Junk"`
	Snippets     bool   `json:"snippets" help:"Add the start of each body; slower"`
	Limit        int    `json:"limit" default:"20" max:"200"`
	Offset       int    `json:"offset" max:"1000000"`
}

// searchRequest is a search by mail_search or by a cross-app tool.
type searchRequest struct {
	Args searchArgs
	Span dates.Range
	// Person leaves only mail from or to them.
	Person *across.Person
	// RankedBy puts the best match for this question first, in place of the newest message.
	RankedBy *across.SearchQuestion
}

// searchAnswer is a result with the rows that it shows.
type searchAnswer struct {
	result.MailSearch
	rows []*row
	// hits counts the matches that are known.
	hits int
}

// recentAnswer is kept for the parts of a long result, and for a question asked twice.
type recentAnswer struct {
	key string
	// at is when it was given, less the age of the earlier checks that it relied on.
	at     time.Time
	answer searchAnswer
}

func (s *service) searchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_search", Title: "Search mail", Example: `{"from":"ines","since":"2026-01-01"}`,
		Description: "Messages, newest first; without filters, the latest. Covers only 30 days unless since is given. If the result has incomplete, call again: it goes on from there.",
	}, locked(s, s.search))
}

const (
	usualDays = 30
	// pageTime is kept back from loading, to read the messages that are shown.
	pageTime       = 7 * time.Second
	secondPassTime = 2 * time.Second
	backgroundTime = 10 * time.Minute
)

func searchRange(args searchArgs, now time.Time) (dates.Range, error) {
	span, err := dates.ParseRange(args.Since, args.Until, now)
	if args.Since == "" && args.Until == "" {
		span.Since = dates.DayStart(now, -usualDays)
	} else if args.Since == "" {
		span.Since = dates.DayStart(span.Until.Add(-time.Second), -usualDays)
	}
	return span, err
}

func (s *service) search(ctx context.Context, call worker.Call, args searchArgs) (result.MailSearch, error) {
	span, err := searchRange(args, call.Now)
	if err != nil {
		return result.MailSearch{}, err
	}
	answer, err := s.runSearch(ctx, call, searchRequest{Args: args, Span: span})
	return answer.MailSearch, err
}

func (s *service) runSearch(ctx context.Context, call worker.Call, request searchRequest) (searchAnswer, error) {
	key := rawjson.Hash(request, call.Rights, call.Now.Location().String())
	s.answers = keep(s.answers, func(a recentAnswer) bool { return clock.Recent(a.at, freshFor) })
	if at := slices.IndexFunc(s.answers, func(a recentAnswer) bool { return a.key == key }); at >= 0 {
		answer := s.answers[at].answer
		answer.Clock = tool.ClockAt(call.Now)
		return answer, nil
	}
	v, err := s.view(ctx, call, freshFor)
	if err != nil {
		return searchAnswer{}, err
	}
	args := request.Args
	boxes, err := v.choose(args.Account, args.Mailbox, func(b *mailbox) bool { return holdsDistinctMail(b) && (args.IncludeTrash || !b.isTrashOrJunk) })
	if err != nil {
		return searchAnswer{}, err
	}
	layoutReadAt := s.layout.at
	writesBefore := s.writes
	answer, checked, err := s.answerQuery(ctx, v, newQuery(request, boxes), request)
	answer.Clock = tool.ClockAt(call.Now)
	answer.Range = request.Span.Shown()
	answer.AsOf = dates.Time(checked.In(call.Now.Location()))
	if err == nil && answer.Incomplete == nil && s.writes == writesBefore {
		age := max(0, call.Now.Sub(checked), call.Now.Sub(layoutReadAt))
		s.answers = append(s.answers, recentAnswer{key, clock.Now().Add(-age), answer})
	}
	return answer, err
}

// answerQuery also returns checked: mail that arrived later may be missing from the answer.
func (s *service) answerQuery(ctx context.Context, v view, q query, request searchRequest) (answer searchAnswer, checked time.Time, err error) {
	response := &answer.MailSearch
	missed := gaps{}
	began := clock.Now()
	// A script that loads keeps the other half back by itself.
	loading, cancel := reservingTime(ctx, pageTime/2)
	defer cancel()
	hits, err := s.matching(loading, q, missed)
	if err == nil && len(missed) == 0 && !clock.Recent(began, freshFor) && osa.Remaining(ctx) > pageTime+secondPassTime {
		// Mail may have arrived during a long load.
		began = clock.Now()
		hits, err = s.matching(loading, q, missed)
	}
	if err != nil {
		return answer, checked, err
	}
	if slices.ContainsFunc(q.boxes, func(b *mailbox) bool { return errors.Is(missed[b], errNotLoaded) }) {
		defer s.loadInBackground(q)
	}
	covered := keep(q.boxes, func(b *mailbox) bool { return missed[b] == nil })
	*response = result.MailSearch{
		Searched: v.coverage(covered), Incomplete: slices.Concat(v.unlisted(request.Args.Account), missed.list(v, q.boxes), q.withheld(v)), Messages: []result.Message{},
		HasMore: slices.ContainsFunc(covered, func(b *mailbox) bool { return !b.covers(q.since) && b.top > 0 }),
	}
	checked = q.oldestCheck(covered, began)
	var snippets map[*row]string
	if len(q.body) > 0 {
		if hits, snippets, err = s.searchBodies(ctx, v, q, hits, response); err != nil {
			return answer, checked, err
		}
	}
	if request.RankedBy != nil {
		hits = bestFirst(hits, *request.RankedBy, v.now)
	}
	page, total, err := s.page(ctx, q, hits, response)
	answer.rows = page
	answer.hits = total
	if err == nil && request.Args.Snippets && snippets == nil {
		snippets, err = s.openingSnippets(ctx, page, response)
	}
	if !response.HasMore {
		response.Total = &total
	}
	response.HasMore = response.HasMore || total > q.offset+len(page)
	for _, r := range page {
		shown := v.show(r)
		shown.Snippet = snippets[r]
		response.Messages = append(response.Messages, shown)
	}
	return answer, checked, err
}

// oldestCheck is the earliest of began and the checks that the query's hits rest on.
func (q query) oldestCheck(boxes []*mailbox, began time.Time) time.Time {
	checks := []time.Time{began}
	for _, box := range boxes {
		checks = append(checks, box.probed)
		if q.flagged {
			checks = append(checks, box.flaggedAt)
		}
	}
	return slices.MinFunc(slices.DeleteFunc(checks, time.Time.IsZero), time.Time.Compare)
}

func (v view) coverage(boxes []*mailbox) result.MailSearched {
	covered := result.MailSearched{Accounts: []string{}}
	for _, box := range boxes {
		if name := v.accountName(box.account); !slices.Contains(covered.Accounts, name) {
			covered.Accounts = append(covered.Accounts, name)
		}
		covered.Mailboxes++
		covered.Messages += len(box.current())
	}
	return covered
}

// page reads the hits that are to be shown, and moves others up for those that no longer match.
func (s *service) page(ctx context.Context, q query, hits []*row, response *result.MailSearch) (page []*row, total int, err error) {
	checked := map[*row]bool{}
	missed := gaps{}
	for {
		page, _ = tool.Select(hits, q.offset, q.limit)
		unchecked := keep(page, func(r *row) bool { return !checked[r] })
		if unchecked == nil {
			break
		}
		if err := s.refresh(ctx, unchecked, shownFields, missed); err != nil {
			return nil, 0, err
		}
		for _, r := range unchecked {
			checked[r] = true
		}
		hits = withoutLabelTwins(keep(hits, func(r *row) bool {
			stillMatches := !r.deleted && q.matchesMarks(r)
			return !checked[r] || stillMatches
		}))
	}
	if at := slices.IndexFunc(page, func(r *row) bool { return !r.has(shownFields) }); at >= 0 {
		page = page[:at]
		response.Incomplete = append(response.Incomplete, tool.GapOf("the rest of this page", fault.New(fault.Timeout, "Mail took too long to show it.")))
	}
	return page, len(hits), nil
}

// loadInBackground finishes a search's loading after its call has ended, so that asking again completes it.
func (s *service) loadInBackground(q query) {
	if s.loading {
		return
	}
	s.loading = true
	go func() {
		ctx, cancel := context.WithTimeout(osa.Metered(s.lifetime), backgroundTime)
		defer cancel()
		s.app.AwaitRest(ctx)
		s.mu.Lock()
		defer s.mu.Unlock()
		q.boxes = keep(q.boxes, func(b *mailbox) bool { return !clock.Recent(b.account.stalled, stallBackoff) })
		_, _ = s.matching(ctx, q, gaps{}) // the next search meets the same error, and reports it
		s.loading = false
	}()
}

// invalidate marks what is known of these mailboxes as stale after a write, so that it is read again.
func (s *service) invalidate(boxes ...*mailbox) {
	s.answers = nil
	s.layout.at = time.Time{}
	s.writes++
	for _, box := range boxes {
		for _, sibling := range box.account.boxes {
			if sibling == box || box.account.gmail {
				sibling.probed = time.Time{}
				sibling.readAt = time.Time{}
				sibling.flaggedAt = time.Time{}
			}
		}
	}
}
