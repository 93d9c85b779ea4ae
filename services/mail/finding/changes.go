package finding

import (
	"context"
	"hash/crc32"
	"slices"
	"strconv"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/message"
	"kairos/services/mail/store"
	"kairos/shared/api/across"
	"kairos/shared/api/result"
	"kairos/shared/dates"
	"kairos/shared/list"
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
	box *mailbox.Mailbox
	// listed is when the index first knew all of its messages.
	listed time.Time
}

func bookmarkKey(box *mailbox.Mailbox) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(box.Key))), 36)
}

func (a arrivals) isRecent(r *index.Row) bool {
	return !r.Deleted && (r.Date == 0 || r.Date >= a.Since.Add(-latestArrival).Unix())
}

// isNews is true also for a message whose date is not read yet.
func (a arrivals) isNews(r *index.Row) bool {
	date := time.Unix(r.Date, 0)
	switch {
	case !a.isRecent(r) || a.box.HoldsOwnMail():
		return false
	case r.Noticed == 0:
		return a.Precedes(a.listed) && (!r.Has(index.Date) || a.IncludesDate(date))
	case r.Date == 0:
		date = time.Time{}
	}
	return a.Includes(date, time.Unix(0, r.Noticed))
}

// Changes is Mail's part of kairos_changes: the mail that came, wherever it was filed. A mailbox
// is told whole or not at all. One that is left out keeps its bookmark, and the others move on.
func (s *Finder) Changes(ctx context.Context, call worker.Call, question across.ChangesQuestion) (answer across.ChangesAnswer, err error) {
	v, boxes, err := s.searchedBoxes(ctx, call, searchArgs{})
	if err != nil {
		return answer, err
	}
	args := searchArgs{From: question.From, Bulk: question.Bulk}
	q := newQuery(args, dates.Range{}, boxes)
	var taken result.MailSearch
	if _, err := q.takePeople(ctx, call, args, &taken); err != nil {
		return answer, err
	}
	answer.People = taken.People
	snapshot, tooOld, err := s.loadArrivals(ctx, v, boxes, question)
	if err != nil {
		return answer, err
	}
	answer.Next = across.ChangesQuestion{Bookmark: across.Bookmark{Since: snapshot.At, Told: snapshot.At}, Lagging: map[string]across.Bookmark{}}
	asOf := q.withCards(snapshot.At)
	missed := mailbox.Gaps{}
	var came []*store.Message
	var late []tool.Gap
	for _, box := range boxes {
		contents := snapshot.Boxes[box.ID]
		a := arrivals{question.For(bookmarkKey(box)), box, contents.Listed}
		missed.Add(contents.Err, box)
		news := list.Keep(contents.Rows, a.isNews)
		isUnread := func(r *index.Row) bool { return !r.Has(shownOf(question)) && (r.Date >= tooOld || !r.Has(index.Date)) }
		if !contents.Whole || slices.ContainsFunc(news, isUnread) {
			missed.Add(index.ErrNotLoaded, box)
			answer.Next.Lagging[bookmarkKey(box)] = a.Bookmark
			continue
		}
		asOf = earlier(asOf, contents.Checked)
		if contents.Err == nil {
			answer.Next.Since = earlier(answer.Next.Since, contents.Checked)
		} else {
			answer.Next.Lagging[bookmarkKey(box)] = across.Bookmark{Since: contents.Checked, Told: snapshot.At}
		}
		for _, facts := range list.Keep(news, q.in(box).admits) {
			came = append(came, store.MessageOf(box, facts))
		}
		mayBeLate := func(r *index.Row) bool {
			return r.Noticed == 0 && a.isRecent(r) && !a.IncludesDate(time.Unix(r.Date, 0))
		}
		if late == nil && !box.HoldsOwnMail() && slices.ContainsFunc(contents.Rows, mayBeLate) {
			late = a.LateGap("messages", contents.Listed.In(v.Now.Location()))
		}
	}
	answer.AsOf = dates.Time(asOf.In(v.Now.Location()))
	answer.Incomplete = slices.Concat(v.Unlisted(""), missed.List(v, boxes), late, taken.Incomplete)
	came, resembling := q.keepWhole(snapshot, came)
	if line := q.resemblingLine(resembling); line != nil {
		answer.Incomplete = append(answer.Incomplete, tool.Gap{What: list.Count(len(resembling), "message"), Why: "This leaves out " + line[0] + "."})
	}
	tellArrivals(v, came, snapshot.At, &answer)
	return answer, nil
}

// shownOf is what is read of each arrival.
func shownOf(question across.ChangesQuestion) index.Field {
	if question.Bulk != nil {
		return index.Shown | index.Headers
	}
	return index.Shown
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }

// loadArrivals reads the Message-IDs of recent mail, by which a move is told from an arrival, and
// then the newest arrivals. Those before the date tooOld are too many to read.
func (s *Finder) loadArrivals(ctx context.Context, v mailbox.View, boxes []*mailbox.Mailbox, question across.ChangesQuestion) (snapshot index.Snapshot, tooOld int64, err error) {
	var needs []index.Need
	for _, box := range boxes {
		need := s.Need(box, false, index.Pass{Fields: index.Date})
		need.Since = store.BeginningOfTime // only in a mailbox that is known whole do arrivals show
		needs = append(needs, need)
	}
	if snapshot, err = s.Load(ctx, v, needs); err != nil {
		return snapshot, 0, err
	}
	var all []arrivals
	var newsDates []int64
	for _, box := range boxes {
		contents := snapshot.Boxes[box.ID]
		a := arrivals{question.For(bookmarkKey(box)), box, contents.Listed}
		all = append(all, a)
		for _, r := range list.Keep(contents.Rows, a.isNews) {
			newsDates = append(newsDates, r.Date)
		}
	}
	if slices.Sort(newsDates); len(newsDates) > mostChanges {
		tooOld = newsDates[len(newsDates)-mostChanges]
	}
	for i, a := range all {
		isShown := func(r *index.Row) bool { return a.isNews(r) && r.Date >= tooOld }
		mayMove := func(r *index.Row) bool { return a.isRecent(r) && r.Date >= v.Now.Add(-latestArrival).Unix() }
		needs[i].Passes = append(needs[i].Passes, index.Pass{Fields: index.MessageID, Pick: mayMove}, index.Pass{Fields: shownOf(question), Pick: isShown})
	}
	snapshot, err = s.Load(ctx, v, needs)
	return snapshot, tooOld, err
}

func tellArrivals(v mailbox.View, came []*store.Message, now time.Time, answer *across.ChangesAnswer) {
	slices.SortFunc(came, store.NewestFirst)
	for _, r := range came {
		r.Header = r.Heading()
	}
	came = list.Keep(store.WithoutLabelTwins(came), func(r *store.Message) bool { return r.Box.Role != mailbox.RoleAll || !v.IsFromMe(r.Header) })
	shown, _ := tool.Select(list.Keep(came, func(r *store.Message) bool { return r.Has(index.Shown) }), 0, mostChanges)
	if len(shown) < len(came) {
		answer.Incomplete = append(answer.Incomplete, tool.Gap{What: list.Count(len(came)-len(shown), "older message"), Why: "Too much mail came. mail_search lists it."})
	}
	for _, r := range shown {
		at := now
		if r.Date != 0 {
			at = time.Unix(r.Date, 0)
		}
		var bulk *bool
		if r.Head != nil {
			bulk = &r.Head.Bulk
		}
		answer.Changes = append(answer.Changes, across.Change{
			At: at, Item: r.Fingerprint(), ByDate: r.Noticed == 0, Trace: across.ByOthers(),
			Row: result.Change{Kind: result.Received, ID: r.PublicID(), Title: r.Header.Subject, From: message.Join(r.Header.From), Bulk: bulk, Origin: tool.Others(true, "title", "from")},
		})
	}
}
