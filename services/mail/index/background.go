package index

import (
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
	return x.pieces(want)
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
	passes := []Pass{
		{Fields: Date | Sender | Subject},
		{Fields: Marks},
		{Fields: Headers, Pick: isRecent},
		{Fields: MessageID | Answered},
		{Fields: Files, Pick: mayHaveFiles},
	}
	// Recipients are nested columns, which nobody has timed on a large mailbox.
	ownPasses := append(slices.Clone(passes), Pass{Fields: To | Recipients})
	want := Want{Began: now, Bodies: bodies}
	for _, m := range x.mailboxes {
		need := Need{BoxID: m.BoxID, Life: refresh.Usual, Passes: passes}
		if m.Sent || m.Drafts {
			need.Passes = ownPasses
		}
		if m.Inbox {
			want.Needs = slices.Insert(want.Needs, 0, need)
		} else if m.Usual {
			want.Needs = append(want.Needs, need)
		}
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
