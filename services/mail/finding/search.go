// Package finding searches the index: for mail_search, and for Mail's part of the cross-app tools.
package finding

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/list"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Finder answers the questions that search the index.
type Finder struct {
	*store.Store
	scansMu sync.Mutex
	scans   []*bodyScan
}

// New touches nothing.
func New(s *store.Store) *Finder { return &Finder{Store: s} }

type searchArgs struct {
	Query        string `json:"query" is:"search" operators:"from:,to:,subject:,is:unread,is:read,is:flagged" help:"Words in subject or sender"`
	From         string `json:"from"`
	To           string `json:"to" help:"Also Cc, Bcc"`
	Subject      string `json:"subject"`
	Body         string `json:"body" help:"Can be slow: narrow with other filters"`
	Attachment   string `json:"attachment" help:"Words of a file's name"`
	Mailbox      string `json:"mailbox" help:"Name, path or role (inbox, sent)"`
	Account      string `json:"account"`
	Since        string `json:"since" help:"Default: 30 days back"`
	Until        string `json:"until" help:"Inclusive"`
	UnreadOnly   bool   `json:"unread_only"`
	FlaggedOnly  bool   `json:"flagged_only"`
	Bulk         *bool  `json:"bulk" help:"Lists and automatic mail"`
	Waiting      string `json:"waiting" enum:"me,them" help:"me: a person awaits my answer; them: I wrote last"`
	GroupBy      string `json:"group_by" enum:"sender" help:"Counts, with unsubscribe addresses"`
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
	view mailbox.View
	rows []*store.Message
	// hits counts the matches that are known.
	hits int
}

func (s *Finder) SearchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_search", Title: "Search mail", FromMemory: true, Example: `{"from":"ines","since":"2026-01-01"}`,
		Description: "Messages, newest first; without filters, the latest. Covers only 30 days unless since is given. If the result has incomplete, call again: it goes on from there.",
	}, s.search)
}

const usualDays = 30

func searchRange(args searchArgs, now time.Time) (dates.Range, error) {
	span, err := dates.ParseRange(args.Since, args.Until, now)
	if args.Since == "" && args.Until == "" {
		span.Since = dates.DayStart(now, -usualDays)
	} else if args.Since == "" {
		span.Since = dates.DayStart(span.Until.Add(-time.Second), -usualDays)
	}
	return span, err
}

func (s *Finder) search(ctx context.Context, call worker.Call, args searchArgs) (result.MailSearch, error) {
	span, err := searchRange(args, call.Now)
	if err != nil {
		return result.MailSearch{}, err
	}
	answer, err := s.runSearch(ctx, call, searchRequest{Args: args, Span: span})
	if answer.hits == 0 {
		answer.Note = cmp.Or(search.Hint(args.Query, operators...), search.Hint(args.Subject), search.Hint(args.Body))
	}
	return answer.MailSearch, err
}

// searchedBoxes looks at Mail again before it refuses a name, since the mailbox may be new.
func (s *Finder) searchedBoxes(ctx context.Context, call worker.Call, args searchArgs) (v mailbox.View, boxes []*mailbox.Mailbox, err error) {
	isSearched := func(b *mailbox.Mailbox) bool {
		return mailbox.HoldsDistinctMail(b) && (args.IncludeTrash || !b.IsTrashOrJunk)
	}
	for _, look := range []func(context.Context, worker.Call) (mailbox.View, error){s.View, s.PresentView} {
		if v, err = look(ctx, call); err != nil {
			return v, nil, err
		}
		boxes, err = v.Choose(args.Account, args.Mailbox, isSearched)
		if !fault.Is(err, fault.NotFound) {
			break
		}
	}
	return v, boxes, err
}

func (s *Finder) runSearch(ctx context.Context, call worker.Call, request searchRequest) (answer searchAnswer, err error) {
	v, boxes, err := s.searchedBoxes(ctx, call, request.Args)
	if err != nil {
		return answer, err
	}
	q := newQuery(request, boxes)
	q.keepWaitingSide()
	loading, cancel := store.ReservingTime(ctx, store.PageTime/2)
	defer cancel()
	m, err := s.matching(loading, v, q)
	if err == nil && q.waiting != "" {
		err = s.keepWaiting(loading, v, q, &m)
	}
	if err != nil {
		return answer, err
	}
	answer.MailSearch = result.MailSearch{
		Clock: tool.ClockAt(call.Now), Range: request.Span.Shown(),
		Searched: m.searched, HasMore: m.isPartial, Incomplete: append(v.Unlisted(request.Args.Account), m.incomplete...), Messages: []result.Message{},
	}
	err = s.present(ctx, v, q, request, m.hits, &answer)
	answer.AsOf = s.asOf(v, m, answer.rows)
	return answer, err
}

// present searches the bodies, if that is asked, and shows a page of what is left.
func (s *Finder) present(ctx context.Context, v mailbox.View, q query, request searchRequest, hits []*store.Message, answer *searchAnswer) (err error) {
	response := &answer.MailSearch
	var snippet func(*store.Message) string
	if len(q.body) > 0 {
		if hits, snippet, err = s.searchBodies(ctx, v, q, hits, response); err != nil {
			return err
		}
	}
	if request.Args.GroupBy != "" {
		answer.hits = len(hits)
		return s.groupBySender(ctx, v, q, hits, response)
	}
	if request.RankedBy != nil {
		hits = bestFirst(hits, *request.RankedBy, v.Now)
	}
	page, total, err := s.page(ctx, v, q, hits, &response.Incomplete)
	if err == nil && request.Args.Snippets && snippet == nil {
		snippet, err = s.openingSnippets(ctx, page, response)
	}
	if err != nil {
		return err
	}
	answer.view = v
	answer.rows = page
	answer.hits = total
	if !response.HasMore {
		response.Total = &total
	}
	response.HasMore = response.HasMore || total > q.offset+len(page)
	for _, r := range page {
		shown := store.Show(v, r)
		if snippet != nil {
			shown.Snippet = snippet(r)
			shown.Origin = store.OthersText(true) // a few words do not show whether the user wrote or quoted them
		}
		response.Messages = append(response.Messages, shown)
	}
	return nil
}

// page completes the hits that are to be shown, and moves others up for those that no longer match.
func (s *Finder) page(ctx context.Context, v mailbox.View, q query, hits []*store.Message, incomplete *[]tool.Gap) (page []*store.Message, total int, err error) {
	checked := map[*store.Message]bool{}
	for {
		page, _ = tool.Select(hits, q.offset, q.limit)
		unchecked := list.Keep(page, func(r *store.Message) bool { return !checked[r] })
		if unchecked == nil {
			break
		}
		if err := s.prepareToShow(ctx, v, unchecked); err != nil {
			return nil, 0, err
		}
		for _, r := range unchecked {
			checked[r] = true
		}
		hits = store.WithoutLabelTwins(list.Keep(hits, func(r *store.Message) bool { return !checked[r] || (!r.Deleted && q.in(r.Box).admits(r.Row)) }))
	}
	if at := slices.IndexFunc(page, func(r *store.Message) bool { return !r.Has(index.Shown) }); at >= 0 {
		page = page[:at]
		*incomplete = append(*incomplete, tool.GapOf("the rest of this page", index.ErrNotLoaded))
	}
	return page, len(hits), nil
}

// prepareToShow reads the headers too where that is quick, since they tell bulk mail.
func (s *Finder) prepareToShow(ctx context.Context, v mailbox.View, rows []*store.Message) error {
	fields := index.Shown
	if s.Index.IsSmall() || !slices.ContainsFunc(rows, func(r *store.Message) bool { return s.Index.IsLarge(r.Box.ID) }) {
		fields |= index.Headers | index.Answered
	}
	err := s.Fetch(ctx, v, rows, fields, mailbox.Gaps{})
	for _, r := range rows {
		r.Header = r.Heading()
	}
	return err
}
