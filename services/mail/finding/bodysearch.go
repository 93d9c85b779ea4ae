package finding

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kairos/services/mail/index"
	"kairos/services/mail/list"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/macos/osa"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/text/search"
	"kairos/shared/tool"
)

const (
	snippetChars = 200
	bodyBatch    = 25
	mostScans    = 8

	whyWithheld = "Mail does not give the text; it may not be downloaded. Ask again while Mail is online."
)

// bodyScan is how far the search for some words has come. It keeps no bodies.
type bodyScan struct {
	words string
	// snippets has an entry for every message that was read, by its id. It is empty unless that matched.
	snippets map[int]string
}

// scanFor gives a call its own copy of the scan for a query's words.
func (s *Finder) scanFor(q query) (scan *bodyScan, isNew bool) {
	s.scansMu.Lock()
	defer s.scansMu.Unlock()
	words := fmt.Sprint(q.body)
	at := slices.IndexFunc(s.scans, func(scan *bodyScan) bool { return scan.words == words })
	if at < 0 {
		return &bodyScan{words, map[int]string{}}, true
	}
	return &bodyScan{words, maps.Clone(s.scans[at].snippets)}, false
}

// keepScan takes a scan that is no longer written to.
func (s *Finder) keepScan(scan *bodyScan) {
	s.scansMu.Lock()
	defer s.scansMu.Unlock()
	s.scans = slices.DeleteFunc(s.scans, func(other *bodyScan) bool { return other.words == scan.words })
	s.scans = append(s.scans[max(0, len(s.scans)+1-mostScans):], scan)
}

// bodySearch is one call's search of the texts.
type bodySearch struct {
	*bodyScan
	indexed index.TextSearch
	// withheld are the texts that Mail does not give. They are passed over for this call only.
	withheld map[*store.Message]bool
}

func (b bodySearch) isUnread(r *store.Message) bool {
	_, read := b.snippets[r.ID]
	return !read && !b.indexed.Covers(r.Row) && !b.withheld[r]
}

func (b bodySearch) isHit(r *store.Message) bool {
	return b.indexed.Found(r.Row) || b.snippets[r.ID] != ""
}

// reach is how many of the newest candidates have all been dealt with.
func (b bodySearch) reach(candidates []*store.Message) int {
	if at := slices.IndexFunc(candidates, b.isUnread); at >= 0 {
		return at
	}
	return len(candidates)
}

// searchBodies asks the index on disk, and reads the other candidates, newest first, until the
// page is full or the time is up.
func (s *Finder) searchBodies(ctx context.Context, v mailbox.View, q query, candidates []*store.Message, response *result.MailSearch) (hits []*store.Message, snippet func(*store.Message) string, err error) {
	ctx, cancel := store.ReservingTime(ctx, store.PageTime)
	defer cancel()
	scan, isNew := s.scanFor(q)
	defer s.keepScan(scan)
	b := bodySearch{scan, s.Index.SearchTexts(q.body), map[*store.Message]bool{}}
	isFull := func() bool { return len(list.Keep(candidates[:b.reach(candidates)], b.isHit)) >= q.offset+q.limit }
	indexed := len(list.Keep(candidates, func(r *store.Message) bool { return b.indexed.Covers(r.Row) }))
	for err == nil && !isFull() && osa.Remaining(ctx) >= store.SlowBody {
		unread := list.Keep(candidates, b.isUnread)
		// What the index knows is told at once. Asking again reads on.
		answersAtOnce := isNew && indexed > 0 && len(unread) > bodyBatch
		if unread == nil || answersAtOnce {
			break
		}
		wire.Progress(ctx, fmt.Sprintf("Searched the text of %d of %d messages.", len(candidates)-len(unread), len(candidates)))
		var texts []*string
		texts, err = s.Index.ReadTexts(ctx, store.IndexRefs(unread[:min(bodyBatch, len(unread))]))
		for i, text := range texts {
			if text == nil {
				b.withheld[unread[i]] = true
			} else {
				b.snippets[unread[i].ID] = passage(*text, q.body)
			}
		}
	}
	if err != nil && !index.IsPartial(err) {
		return nil, nil, err
	}
	b.report(v, candidates, indexed, isFull(), response)
	snippet = func(r *store.Message) string {
		if b.snippets[r.ID] == "" {
			return passage(s.Index.StoredText(r.Row), q.body)
		}
		return b.snippets[r.ID]
	}
	return list.Keep(candidates, b.isHit), snippet, nil
}

// report says which bodies were covered.
func (b bodySearch) report(v mailbox.View, candidates []*store.Message, indexed int, isFull bool, response *result.MailSearch) {
	if len(b.withheld) > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "the text of " + list.Count(len(b.withheld), "message"), Why: whyWithheld})
	}
	unread := len(list.Keep(candidates, b.isUnread))
	covered := &result.MailBodiesSearched{Searched: len(candidates) - unread - len(b.withheld), Of: len(candidates), Indexed: indexed}
	response.Searched.Bodies = covered
	if reach := b.reach(candidates); reach > 0 {
		covered.BackTo = v.Date(candidates[reach-1].Date)
	}
	why := "The time ran out. Ask again to go on from there, or narrow the search."
	if indexed > 0 {
		why = "They are not in the index on disk. Ask again to read on one by one, or have the user run `kairos index --since DAY`."
	}
	if unread > 0 && isFull {
		response.HasMore = true
	} else if unread > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: fmt.Sprintf("the text of %d older messages", unread), Why: why})
	}
}

// passage is the text around the first word that occurs, or empty unless the text matches.
func passage(text string, words search.Query) string {
	if !words.Matches(text) {
		return ""
	}
	const wordsBefore = 8
	wanted := words.Words()
	isWanted := func(word string) bool {
		folded := fold.Text(word)
		return slices.ContainsFunc(wanted, func(one string) bool { return strings.Contains(folded, one) })
	}
	all := strings.Fields(text)
	at := max(0, slices.IndexFunc(all, isWanted)-wordsBefore)
	shown := safetext.Shorten(strings.Join(all[at:min(len(all), at+snippetChars)], " "), snippetChars)
	return strings.Clone(cmp.Or(shown, "…")) // an empty text can match -word
}

// openingSnippets gives the start of each message's own text, for as many as there is time.
func (s *Finder) openingSnippets(ctx context.Context, rows []*store.Message, response *result.MailSearch) (func(*store.Message) string, error) {
	snippets := map[*store.Message]string{}
	withheld := 0
	rest, err := s.EachBody(ctx, rows, 0, func(r *store.Message, body store.FetchedBody) {
		if body.Content == nil {
			withheld++
		}
		visible, _ := message.Written(body.Text(), r.Header)
		snippets[r] = safetext.Line(visible, snippetChars)
	})
	if len(rest) > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "the snippets of " + list.Count(len(rest), "message"), Why: "Mail took too long. Ask again, or read them with mail_read."})
	}
	if withheld > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "the snippets of " + list.Count(withheld, "message"), Why: whyWithheld})
	}
	return func(r *store.Message) string { return snippets[r] }, err
}
