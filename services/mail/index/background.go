package index

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
)

const (
	// recentDays is how far back the background reads headers, which tell bulk mail and replies.
	// It is more than a search covers by default.
	recentDays = 32
	// BodyDays is how far back it puts texts into the index on disk.
	BodyDays = 90
)

// Pieces is the background's work, the most useful first.
func (x *Index) Pieces() []refresh.Piece {
	x.syncDisk()
	want := x.Everything(clock.Now().AddDate(0, 0, -BodyDays-1))
	want.inBackground = true
	return append(x.pieces(want), x.alarmForMarks(want)...)
}

// alarmForMarks is a piece that only wakes the background when the next marks fall due. Until then
// they have no task, and their mailbox's check may have been put off by one that read only ids.
func (x *Index) alarmForMarks(want Want) []refresh.Piece {
	x.mu.Lock()
	defer x.mu.Unlock()
	p := x.planner(want)
	var notYetDue []time.Time
	for _, need := range want.Needs {
		if readAt := x.box(need.BoxID).oldestMarks(); !p.isDue(readAt, refresh.Usual) {
			notYetDue = append(notYetDue, readAt)
		}
	}
	if notYetDue == nil {
		return nil
	}
	nothing := func(context.Context) error { return nil }
	return []refresh.Piece{{Name: "marks", ReadAt: slices.MinFunc(notYetDue, time.Time.Compare), Life: refresh.Usual, Renew: nothing}}
}

// Everything is all that the index can hold of the usual mailboxes, with the texts since a time.
func (x *Index) Everything(bodies time.Time) Want {
	x.mu.Lock()
	defer x.mu.Unlock()
	now := clock.Now()
	since := now.AddDate(0, 0, -recentDays).Unix()
	isRecent := func(r *Row) bool { return r.Date >= since }
	// Reading a file's name can download the message, so only the likely ones are read unasked.
	mayHaveFiles := func(r *Row) bool { return isRecent(r) && r.Head != nil && r.Head.Mixed && !r.Head.Bulk }
	asked := x.asked &^ Answered
	if asked&Marks != 0 {
		asked |= Marks // read apart, each would need the ids again at every renewal
	}
	passes := []Pass{
		{Fields: cmp.Or(asked, Date|Sender|Subject)},
		{Fields: Date | Sender | Subject},
		{Fields: Marks},
		{Fields: Headers, Pick: isRecent},
		{Fields: MessageID | Answered},
		{Fields: To | Recipients},
		{Fields: Files, Pick: mayHaveFiles},
	}
	mailboxes := slices.DeleteFunc(slices.Clone(x.mailboxes), func(m Mailbox) bool { return !m.Usual })
	weight := func(m Mailbox) int {
		if m.Inbox {
			return 1 << 30
		}
		return x.box(m.BoxID).asked
	}
	slices.SortStableFunc(mailboxes, func(a, b Mailbox) int { return cmp.Compare(weight(b), weight(a)) })
	want := Want{Began: now, Bodies: bodies}
	for _, m := range mailboxes {
		want.Needs = append(want.Needs, Need{BoxID: m.BoxID, Life: refresh.Usual, Passes: passes})
	}
	return want
}

// Progress is how far the index is from holding a want.
type Progress struct {
	// OnDisk says that index = "disk" is set, and the file can be written.
	OnDisk bool `json:"on_disk"`
	// Headers says that all headers are loaded. Until then Bodies can grow.
	Headers bool `json:"headers"`
	Bodies  int  `json:"bodies"`
	Indexed int  `json:"indexed"`
	// Withheld counts the texts that Mail does not give, and Skipped the mailboxes that it does not.
	Withheld    int `json:"withheld"`
	Skipped     int `json:"skipped"`
	SecondsLeft int `json:"seconds_left"`
}

// Done reports that nothing is left to read.
func (p Progress) Done() bool { return p.Headers && p.Indexed+p.Withheld == p.Bodies }

// Progress does not ask Mail.
func (x *Index) Progress(want Want) Progress {
	x.syncDisk()
	x.mu.Lock()
	defer x.mu.Unlock()
	p := x.planner(want)
	progress := Progress{OnDisk: x.bodies.stored != nil, Headers: true}
	var left time.Duration
	for _, t := range p.tasks() {
		if t.due && t.readAt.IsZero() && t.kind != textsKind {
			progress.Headers = false
			left += t.cost
		}
	}
	for _, need := range want.Needs {
		if p.obstacle(x.box(need.BoxID)) != nil {
			progress.Skipped++
		}
	}
	p.eachBody(func(_ *box, r *Row) {
		progress.Bodies++
		if x.bodies.stored[keyOf(r)] {
			progress.Indexed++
		} else if p.isWithheld(r) {
			progress.Withheld++
		}
	})
	left += x.body.Of(progress.Bodies - progress.Indexed - progress.Withheld)
	progress.SecondsLeft = int(left.Seconds())
	return progress
}
