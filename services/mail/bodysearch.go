package mail

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/message"
	"kairos/shared/api/result"
	"kairos/shared/api/wire"
	"kairos/shared/dates"
	"kairos/shared/macos/osa"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

const (
	snippetChars = 200
	bodyBatch    = 25
	mostScans    = 8
	// slowBody is what one body can take that Mail has yet to download.
	slowBody = 3 * time.Second

	whyWithheld = "Mail does not give the text; it may not be downloaded. Ask again while Mail is online."
)

// bodyScan is how far the search for some words has come. It keeps no bodies.
type bodyScan struct {
	words fold.Query
	// snippets has an entry for every row that was read, which is empty unless it matched.
	snippets map[*row]string
}

func (s *service) scanFor(words fold.Query) *bodyScan {
	if at := slices.IndexFunc(s.scans, func(scan *bodyScan) bool { return slices.Equal(scan.words, words) }); at >= 0 {
		return s.scans[at]
	}
	scan := &bodyScan{words, map[*row]string{}}
	s.scans = append(s.scans[max(0, len(s.scans)+1-mostScans):], scan)
	return scan
}

// searchBodies reads the candidates, newest first, until the page is full or the time is up.
func (s *service) searchBodies(ctx context.Context, v view, q query, candidates []*row, response *result.MailSearch) (hits []*row, snippets map[*row]string, err error) {
	ctx, cancel := reservingTime(ctx, pageTime)
	defer cancel()
	scan := s.scanFor(q.body)
	done := 0
	// A text that Mail does not give is passed over for this call only.
	withheld := map[*row]bool{}
	isUnread := func(r *row) bool { _, read := scan.snippets[r]; return !read && !withheld[r] }
	for err == nil {
		for ; done < len(candidates) && !isUnread(candidates[done]); done++ {
			if scan.snippets[candidates[done]] != "" {
				hits = append(hits, candidates[done])
			}
		}
		if done == len(candidates) || len(hits) >= q.offset+q.limit || osa.Remaining(ctx) < slowBody {
			break
		}
		wire.Progress(ctx, fmt.Sprintf("Searched the text of %d of %d messages.", done, len(candidates)))
		batch := keep(candidates[done:min(done+bodyBatch, len(candidates))], isUnread)
		var bodies []fetchedBody
		bodies, err = ask(ctx, s, bodiesScript, bodiesOf(batch, 0))
		for i, body := range bodies {
			if body.Content == nil {
				withheld[batch[i]] = true
			} else {
				scan.snippets[batch[i]] = passage(body.text(), q.body)
			}
		}
	}
	if err != nil && !isPartial(err) {
		return nil, nil, err
	}
	unsearched := len(keep(candidates[:done], func(r *row) bool { return withheld[r] }))
	if unsearched > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "the text of " + count(unsearched, "message"), Why: whyWithheld})
	}
	covered := &result.MailBodiesSearched{Searched: done - unsearched, Of: len(candidates)}
	response.Searched.Bodies = covered
	if done > 0 {
		covered.BackTo = dates.Time(time.Unix(candidates[done-1].date, 0).In(v.now.Location()))
	}
	if done < len(candidates) && len(hits) >= q.offset+q.limit {
		response.HasMore = true
	} else if done < len(candidates) {
		response.Incomplete = append(response.Incomplete, tool.Gap{
			What: fmt.Sprintf("the text of %d older messages", len(candidates)-done),
			Why:  "The time ran out. Ask again to go on from there, or narrow the search.",
		})
	}
	return hits, scan.snippets, nil
}

// passage is the text around the first word, or empty unless every word occurs.
func passage(text string, words fold.Query) string {
	if !words.Matches(text) {
		return ""
	}
	const wordsBefore = 8
	all := strings.Fields(text)
	at := max(0, slices.IndexFunc(all, func(word string) bool { return strings.Contains(fold.Text(word), words[0]) })-wordsBefore)
	return strings.Clone(safetext.Shorten(strings.Join(all[at:min(len(all), at+snippetChars)], " "), snippetChars))
}

// openingSnippets gives the start of each message's own text, for as many as there is time.
func (s *service) openingSnippets(ctx context.Context, rows []*row, response *result.MailSearch) (map[*row]string, error) {
	snippets := map[*row]string{}
	withheld := 0
	for len(rows) > 0 {
		var bodies []fetchedBody
		var err error
		if osa.Remaining(ctx) > slowBody {
			bodies, err = ask(ctx, s, bodiesScript, bodiesOf(rows, 0))
		}
		if err != nil && !isPartial(err) {
			return nil, err
		}
		if len(bodies) == 0 {
			response.Incomplete = append(response.Incomplete, tool.Gap{What: "the snippets of " + count(len(rows), "message"), Why: "Mail took too long. Ask again, or read them with mail_read."})
			break
		}
		for i, body := range bodies {
			if body.Content == nil {
				withheld++
			}
			visible, _ := message.Strip(body.text(), rows[i].head.Subject)
			snippets[rows[i]] = safetext.Line(visible, snippetChars)
		}
		rows = rows[len(bodies):]
	}
	if withheld > 0 {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: "the snippets of " + count(withheld, "message"), Why: whyWithheld})
	}
	return snippets, nil
}
