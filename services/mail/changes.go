package mail

import (
	"context"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/message"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

const (
	// mostChanges bounds the messages that one answer describes.
	mostChanges = 1000
	// latestArrival is how long after its date a message can show and count as new. An older one was filed or imported.
	latestArrival = 7 * 24 * time.Hour
)

// changes is Mail's part of kairos_changes: the mail that came, wherever it was filed.
func (s *service) changes(ctx context.Context, call worker.Call, question across.ChangesQuestion) (answer across.ChangesAnswer, err error) {
	v, boxes, err := s.searchedBoxes(ctx, call, searchArgs{})
	if err != nil {
		return answer, err
	}
	request := searchRequest{Span: dates.Range{Since: question.Since.Add(-latestArrival)}}
	q := newQuery(request, boxes)
	q.wantsAll = true
	m, err := s.matching(ctx, v, q)
	if err != nil {
		return answer, err
	}
	came := keep(m.hits, func(r *row) bool {
		return !r.box.holdsOwnMail() && isNews(question, r.facts, m.snapshot.Boxes[r.box.place])
	})
	// A move shows once the Message-ID is known.
	if err := s.fetch(ctx, v, came[:min(len(came), mostChanges)], index.Shown, gaps{}); err != nil {
		return answer, err
	}
	came = keep(came, func(r *row) bool { return !r.deleted && isNews(question, r.facts, m.snapshot.Boxes[r.box.place]) })
	answer = across.ChangesAnswer{ReadUntil: m.checked, NoticedUntil: m.snapshot.At}
	answer.AsOf = dates.Time(m.checked.In(call.Now.Location()))
	answer.Incomplete = append(v.unlisted(""), m.incomplete...)
	q.limit = mostChanges
	page, total, err := s.page(ctx, v, q, came, &answer.Incomplete)
	if answer.Incomplete != nil {
		// The next answer repeats these messages rather than lose the ones that are missing.
		answer.ReadUntil = question.Since
		answer.NoticedUntil = question.Told
	}
	if total > mostChanges {
		answer.Incomplete = append(answer.Incomplete, tool.Gap{What: count(total-mostChanges, "older message"), Why: "Too much mail came. mail_search lists it."})
	}
	for _, r := range keep(page, func(r *row) bool { return !r.box.account.gmail || r.box.role != roleAll || !v.isFromMe(r.head) }) {
		answer.Changes = append(answer.Changes, across.Change{
			At: time.Unix(r.date, 0), Item: itemOf(r.box.place, r.id),
			Row: result.Change{Kind: result.Received, ID: r.publicID(), Title: r.head.Subject, From: message.Join(r.head.From), Origin: tool.Others(true, "title", "from")},
		})
	}
	return answer, err
}

func isNews(question across.ChangesQuestion, r *index.Row, in index.Contents) bool {
	if r.Noticed != 0 {
		return question.Includes(time.Unix(r.Date, 0), time.Unix(0, r.Noticed))
	}
	// What a first load brought was there for the last answer, if that came later.
	wasTold := !question.Told.IsZero() && !in.Listed.After(question.Told)
	return !wasTold && question.Includes(time.Unix(r.Date, 0), time.Time{})
}
