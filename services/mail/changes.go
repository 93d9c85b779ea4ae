package mail

import (
	"context"
	"hash/crc32"
	"slices"
	"strconv"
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

// arrivals is the question of what came into one mailbox.
type arrivals struct {
	across.Bookmark
	box *mailbox
	// listed is when the index first knew all of its messages.
	listed time.Time
}

func bookmarkKey(box *mailbox) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(box.key))), 36)
}

func (a arrivals) isRecent(r *index.Row) bool {
	return !r.Deleted && (r.Date == 0 || r.Date >= a.Since.Add(-latestArrival).Unix())
}

// isNews is true also for a message whose date is not read yet.
func (a arrivals) isNews(r *index.Row) bool {
	date := time.Unix(r.Date, 0)
	switch {
	case !a.isRecent(r) || a.box.holdsOwnMail():
		return false
	case r.Noticed == 0:
		return a.Precedes(a.listed) && (!r.Has(index.Date) || a.IncludesDate(date))
	case r.Date == 0:
		date = time.Time{}
	}
	return a.Includes(date, time.Unix(0, r.Noticed))
}

// changes is Mail's part of kairos_changes: the mail that came, wherever it was filed. A mailbox
// is told whole or not at all. One that is left out keeps its bookmark, and the others move on.
func (s *Finder) changes(ctx context.Context, call worker.Call, question across.ChangesQuestion) (answer across.ChangesAnswer, err error) {
	v, boxes, err := s.searchedBoxes(ctx, call, searchArgs{})
	if err != nil {
		return answer, err
	}
	snapshot, tooOld, err := s.loadArrivals(ctx, v, boxes, question)
	if err != nil {
		return answer, err
	}
	answer.Next = across.ChangesQuestion{Bookmark: across.Bookmark{Since: snapshot.At, Told: snapshot.At}, Lagging: map[string]across.Bookmark{}}
	asOf := snapshot.At
	missed := gaps{}
	var came []*row
	var late []tool.Gap
	for _, box := range boxes {
		contents := snapshot.Boxes[box.ID]
		a := arrivals{question.For(bookmarkKey(box)), box, contents.Listed}
		missed.add(contents.Err, box)
		news := keep(contents.Rows, a.isNews)
		isUnread := func(r *index.Row) bool { return !r.Has(index.Shown) && (r.Date >= tooOld || !r.Has(index.Date)) }
		if !contents.Whole || slices.ContainsFunc(news, isUnread) {
			missed.add(index.ErrNotLoaded, box)
			answer.Next.Lagging[bookmarkKey(box)] = a.Bookmark
			continue
		}
		asOf = earlier(asOf, contents.Checked)
		if contents.Err == nil {
			answer.Next.Since = earlier(answer.Next.Since, contents.Checked)
		} else {
			answer.Next.Lagging[bookmarkKey(box)] = across.Bookmark{Since: contents.Checked, Told: snapshot.At}
		}
		for _, facts := range news {
			came = append(came, rowOf(box, facts))
		}
		mayBeLate := func(r *index.Row) bool {
			return r.Noticed == 0 && a.isRecent(r) && !a.IncludesDate(time.Unix(r.Date, 0))
		}
		if late == nil && !box.holdsOwnMail() && slices.ContainsFunc(contents.Rows, mayBeLate) {
			late = a.LateGap("messages", contents.Listed.In(v.now.Location()))
		}
	}
	answer.AsOf = dates.Time(asOf.In(v.now.Location()))
	answer.Incomplete = slices.Concat(v.unlisted(""), missed.list(v, boxes), late)
	tellArrivals(v, came, snapshot.At, &answer)
	return answer, nil
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }

// loadArrivals reads the Message-IDs of recent mail, by which a move is told from an arrival, and
// then the newest arrivals. Those before the date tooOld are too many to read.
func (s *Finder) loadArrivals(ctx context.Context, v view, boxes []*mailbox, question across.ChangesQuestion) (snapshot index.Snapshot, tooOld int64, err error) {
	var needs []index.Need
	for _, box := range boxes {
		need := s.need(box, false, index.Pass{Fields: index.Date})
		need.Since = beginningOfTime // only in a mailbox that is known whole do arrivals show
		needs = append(needs, need)
	}
	if snapshot, err = s.load(ctx, v, needs); err != nil {
		return snapshot, 0, err
	}
	var all []arrivals
	var newsDates []int64
	for _, box := range boxes {
		contents := snapshot.Boxes[box.ID]
		a := arrivals{question.For(bookmarkKey(box)), box, contents.Listed}
		all = append(all, a)
		for _, r := range keep(contents.Rows, a.isNews) {
			newsDates = append(newsDates, r.Date)
		}
	}
	if slices.Sort(newsDates); len(newsDates) > mostChanges {
		tooOld = newsDates[len(newsDates)-mostChanges]
	}
	for i, a := range all {
		isShown := func(r *index.Row) bool { return a.isNews(r) && r.Date >= tooOld }
		mayMove := func(r *index.Row) bool { return a.isRecent(r) && r.Date >= v.now.Add(-latestArrival).Unix() }
		needs[i].Passes = append(needs[i].Passes, index.Pass{Fields: index.MessageID, Pick: mayMove}, index.Pass{Fields: index.Shown, Pick: isShown})
	}
	snapshot, err = s.load(ctx, v, needs)
	return snapshot, tooOld, err
}

func tellArrivals(v view, came []*row, now time.Time, answer *across.ChangesAnswer) {
	slices.SortFunc(came, newestFirst)
	for _, r := range came {
		r.head = r.Heading()
	}
	came = keep(withoutLabelTwins(came), func(r *row) bool { return r.box.role != roleAll || !v.isFromMe(r.head) })
	shown, _ := tool.Select(keep(came, func(r *row) bool { return r.Has(index.Shown) }), 0, mostChanges)
	if len(shown) < len(came) {
		answer.Incomplete = append(answer.Incomplete, tool.Gap{What: count(len(came)-len(shown), "older message"), Why: "Too much mail came. mail_search lists it."})
	}
	for _, r := range shown {
		at := now
		if r.Date != 0 {
			at = time.Unix(r.Date, 0)
		}
		answer.Changes = append(answer.Changes, across.Change{
			At: at, Item: r.fingerprint(), ByDate: r.Noticed == 0, Trace: across.ByOthers(),
			Row: result.Change{Kind: result.Received, ID: r.publicID(), Title: r.head.Subject, From: message.Join(r.head.From), Origin: tool.Others(true, "title", "from")},
		})
	}
}
