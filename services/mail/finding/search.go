// Package finding searches the index: for mail_search, and for Mail's part of the cross-app tools.
package finding

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/services/mail/texts"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/text/rank"
	"kairos/shared/text/safetext"
	"kairos/shared/text/search"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

// Finder answers the questions that search the index.
type Finder struct {
	*store.Store
	texts *texts.Library

	mu sync.Mutex
	// asked holds the words of the last searches that looked inside messages.
	asked []string
}

// New touches nothing.
func New(s *store.Store, library *texts.Library) *Finder { return &Finder{Store: s, texts: library} }

type searchArgs struct {
	Query        string `json:"query" is:"search" operators:"from:,to:,subject:,is:unread,is:read,is:flagged,has:attachment" help:"In subject or sender; near adds texts"`
	From         string `json:"from" help:"Address, name, nickname or relation"`
	To           string `json:"to" help:"Also Cc, Bcc"`
	Subject      string `json:"subject"`
	Body         string `json:"body" help:"Words in text and files"`
	Attachment   string `json:"attachment" help:"Words of a file's name"`
	Mailbox      string `json:"mailbox" help:"Name, path or role (inbox, sent)"`
	Account      string `json:"account"`
	Since        string `json:"since"`
	Until        string `json:"until" help:"Inclusive"`
	UnreadOnly   bool   `json:"unread_only"`
	FlaggedOnly  bool   `json:"flagged_only"`
	Bulk         *bool  `json:"bulk" help:"Lists and automatic mail"`
	Waiting      string `json:"waiting" enum:"me,them" help:"me: a person awaits my answer; them: I wrote last"`
	GroupBy      string `json:"group_by" enum:"sender" help:"Counts, with unsubscribe addresses"`
	IncludeTrash bool   `json:"include_trash" help:"And Junk"`
	Snippets     bool   `json:"snippets" help:"Add the start of each body"`
	Sort         string `json:"sort" default:"newest" enum:"newest,best"`
	Limit        int    `json:"limit" default:"20" max:"200"`
	Offset       int    `json:"offset" max:"1000000"`
}

func (s *Finder) SearchTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "mail_search", Title: "Search mail", FromMemory: true, Example: `{"from":"ines","since":"2026-01-01"}`,
		Description: "Messages of all time that match; without filters, the last 30 days. near holds looser matches. If the result has incomplete, call again: it goes on from there.",
	}, s.search)
}

// How far back a search without since reaches, unless it has a filter.
const listingDays, waitingDays = 30, 183

// searchRange also says what its window leaves out.
func searchRange(args searchArgs, now time.Time) (span dates.Range, notSearched []string, err error) {
	span, err = dates.ParseRange(args.Since, args.Until, now)
	days := listingDays
	hasFilter := args.Query+args.From+args.To+args.Subject+args.Body+args.Attachment != "" || args.UnreadOnly || args.FlaggedOnly || args.Bulk != nil
	switch {
	case args.Since != "" || (hasFilter && args.Waiting == ""):
		return span, nil, err
	case args.Waiting != "":
		days = waitingDays
	}
	if args.Until != "" {
		now = span.Until.Add(-time.Second)
	}
	span.Since = dates.DayStart(now, -days)
	return span, []string{"mail before " + dates.Day(span.Since) + ": give since"}, err
}

func (s *Finder) search(ctx context.Context, call worker.Call, args searchArgs) (response result.MailSearch, err error) {
	span, notSearched, err := searchRange(args, call.Now)
	if err != nil {
		return response, err
	}
	v, boxes, err := s.searchedBoxes(ctx, call, args)
	if err != nil {
		return response, err
	}
	response = result.MailSearch{Clock: tool.ClockAt(call.Now), Range: span.Shown(), NotSearched: notSearched, Incomplete: v.Unlisted(args.Account), Messages: []result.Message{}}
	c := searchCall{Finder: s, view: v, args: args, query: newQuery(args, span, boxes), response: &response}
	// After a start Contacts and Mail can each take half the call, so Mail loads while the cards do.
	meanwhile := time.AfterFunc(usualLookUp, func() { _ = s.loadAhead(ctx, v, newQuery(args, span, boxes)) })
	peopleHint, err := c.query.takePeople(ctx, call, args, &response)
	meanwhile.Stop()
	if err != nil {
		return response, err
	}
	if err = c.find(ctx); err != nil {
		return response, err
	}
	foundAll := !response.HasMore
	if args.GroupBy != "" {
		err = s.groupBySender(ctx, v, c.query, c.hits, &response)
	} else {
		err = c.show(ctx)
	}
	response.AsOf = s.asOf(v, c.matches, c.shown)
	if response.Note = c.query.whyNoSelection(); foundAll && response.Note == "" {
		response.Handle = store.Select(call, c.hits)
	}
	c.nameWhatIsLeftOut()
	if len(c.hits) == 0 {
		response.Note = cmp.Or(search.Hint(args.Query, operators...), search.Hint(args.Subject), search.Hint(args.Body), peopleHint)
	}
	return response, err
}

// loadAhead loads what a query needs, beside its call. The search itself meets any error again.
func (s *Finder) loadAhead(ctx context.Context, v mailbox.View, q query) (err error) {
	defer wire.Recover(&err)
	_, err = s.matching(ctx, v, q)
	return err
}

// searchCall is one call of mail_search.
type searchCall struct {
	*Finder
	view     mailbox.View
	args     searchArgs
	query    query
	response *result.MailSearch

	matches
	// lookedInto are the messages whose texts were searched, as far as they are indexed.
	lookedInto []*store.Message
	// resembling are the messages of people who only resemble those in from or to.
	resembling []*store.Message
	// sawAll says that the search also went through what can only come near.
	sawAll bool
	shown  []*store.Message
}

// find leaves the hits, newest first.
func (c *searchCall) find(ctx context.Context) (err error) {
	loading, cancel := store.ReservingTime(ctx, store.PageTime/2)
	defer cancel()
	if c.matches, err = c.matching(loading, c.view, c.query); err == nil && c.query.waiting != "" {
		err = c.keepWaiting(loading, c.view, c.query, &c.matches)
	}
	if err != nil {
		return err
	}
	c.response.Searched = c.searched
	c.response.HasMore = c.isPartial
	c.response.Incomplete = append(c.response.Incomplete, c.incomplete...)
	c.texts.Tidy()
	if c.query.body != nil {
		c.lookedInto = c.hits
	}
	if c.query.looksInside() {
		c.hits, err = c.sift(ctx, c.view, c.query, c.hits, c.response)
	}
	c.hits, c.resembling = c.query.keepWhole(c.snapshot, c.hits)
	return err
}

// rankAll ranks the hits among all messages that the other filters admit, if their order or the
// room that they leave calls for that. Else it gives no ranking.
func (c *searchCall) rankAll(ctx context.Context) (ranking, error) {
	q := c.query
	hasRoom := len(c.hits) < rank.Rows && q.offset == 0 && q.waiting == "" && !c.response.HasMore
	if len(q.words().Words()) == 0 || (!hasRoom && c.args.Sort != bestFirst) {
		return ranking{}, nil
	}
	ctx, cancel := store.ReservingTime(ctx, store.PageTime)
	defer cancel()
	all, err := c.candidates(ctx, c.view, q.loosened(c.view, c.args.Account), q.body == nil)
	if err != nil {
		return ranking{}, err
	}
	for _, gap := range list.Keep(all.incomplete, func(gap tool.Gap) bool { return !slices.Contains(c.incomplete, gap) }) {
		c.response.Incomplete = append(c.response.Incomplete, tool.Gap{What: "near matches among " + gap.What, Why: gap.Why})
	}
	c.checked = earlier(c.checked, all.checked)
	ranked := c.withNear(c.view, q, c.hits, all.hits)
	c.sawAll = hasRoom
	if !hasRoom {
		ranked.Near = nil
	} else if q.body == nil {
		c.lookedInto = all.hits
	}
	return ranked, nil
}

const bestFirst = "best"

// show fills in a page of the hits, and what comes near.
func (c *searchCall) show(ctx context.Context) error {
	if len(c.hits) == 0 && len(c.query.words()) == 0 {
		c.query.loosenSubject()
	}
	v, q, response := c.view, c.query, c.response
	ranked, err := c.rankAll(ctx)
	if err != nil {
		return err
	}
	if ranked.Found != nil && c.args.Sort == bestFirst {
		c.hits = ranked.messages(ranked.Matches)
	}
	page, total, err := c.page(ctx, v, q, c.hits, &response.Incomplete)
	var openings map[*store.Message]string
	if err == nil && c.args.Snippets {
		openings, err = c.openingSnippets(ctx, page, response)
	}
	var near []*store.Message
	if err == nil && ranked.Found != nil {
		loose := q.loosened(v, c.args.Account)
		loose.limit = rank.Rows
		near, _, err = c.page(ctx, v, loose, ranked.messages(ranked.Near), &response.Incomplete)
	}
	if err != nil {
		return err
	}
	if !response.HasMore {
		response.Total = &total
	}
	response.HasMore = response.HasMore || total > q.offset+len(page)
	if ranked.Found == nil && len(q.words()) > 0 {
		ranked = c.withNear(v, q, page, nil)
	}
	c.shown = slices.Concat(page, near)
	for i, r := range c.shown {
		if row := c.rowOf(r, ranked, openings); i < len(page) {
			response.Messages = append(response.Messages, row)
		} else {
			response.Near = append(response.Near, row)
		}
	}
	return c.showResembling(ctx)
}

// showResembling adds to near the newest message of each one who may have been meant.
func (c *searchCall) showResembling(ctx context.Context) error {
	const most = 5
	if c.query.offset > 0 {
		return nil
	}
	loose := c.query
	loose.mentions, loose.limit = nil, most
	rows, _, err := c.page(ctx, c.view, loose, c.query.oneOfEach(c.resembling), &c.response.Incomplete)
	for _, r := range rows {
		c.response.Near = append(c.response.Near, c.rowOf(r, ranking{}, nil))
	}
	c.shown = append(c.shown, rows...)
	return err
}

func (c *searchCall) rowOf(r *store.Message, ranked ranking, openings map[*store.Message]string) result.Message {
	row := store.Show(c.view, r)
	if e := c.texts.Of(r.Row); e != nil {
		row.Bulk = cmp.Or(row.Bulk, &e.Bulk)
		row.AttachmentCount = new(len(e.Files))
	}
	if ranked.Found != nil {
		row.Place = ranked.Place(slices.Index(ranked.rows, r))
	}
	// A passage that matched says more than the opening.
	if opening, isAsked := openings[r]; isAsked && !slices.Contains(row.MatchedIn, "body") && !slices.Contains(row.MatchedIn, "attachment") {
		row.Snippet = opening
	}
	if row.Snippet != "" {
		row.Origin = store.OthersText(true) // a few words do not show whether the user wrote or quoted them
	}
	return row
}

func (c *searchCall) nameWhatIsLeftOut() {
	lines := c.notSearched(c.lookedInto, c.query.body == nil)
	if c.lookedInto == nil && !c.sawAll && len(c.query.words()) > 0 {
		lines = append(lines, "texts and files: give body")
	}
	all, _ := c.view.Choose(c.args.Account, "", func(b *mailbox.Mailbox) bool { return b.IsTrashOrJunk })
	if len(all) > 0 && !c.query.named && !c.args.IncludeTrash && (!c.sawAll || c.query.body != nil) && c.query.waiting == "" {
		lines = append(lines, "Trash and Junk: give include_trash")
	}
	if c.query.named {
		lines = append(lines, innerBoxesLine(c.view, c.query.boxes)...)
	}
	c.response.NotSearched = slices.Concat(c.response.NotSearched, lines, c.query.resemblingLine(c.resembling), c.query.oldCardsLine(c.view.Now))
}

// innerBoxesLine tells that a mailbox is searched without those inside it.
func innerBoxesLine(v mailbox.View, searched []*mailbox.Mailbox) []string {
	inner := list.Keep(v.Boxes(), func(b *mailbox.Mailbox) bool {
		return slices.ContainsFunc(searched, func(outer *mailbox.Mailbox) bool { return strings.HasPrefix(v.Path(b), v.Path(outer)+"/") })
	})
	if inner == nil {
		return nil
	}
	return []string{fmt.Sprintf("the mailboxes inside it (%d), such as %s: name each, or leave out mailbox", len(inner), safetext.Quote(v.Path(inner[0])))}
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
		hits = store.WithoutLabelTwins(list.Keep(hits, func(r *store.Message) bool { return !checked[r] || q.in(r.Box).admits(r.Row) }))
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
