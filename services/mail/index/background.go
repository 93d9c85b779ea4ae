package index

import (
	"slices"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
)

// recentDays is how far back the background reads headers at once. They tell bulk mail and replies.
const recentDays = 32

// Pieces is the background's work, the most useful first.
func (x *Index) Pieces() []refresh.Piece {
	x.syncDisk()
	want := x.everything()
	want.inBackground = true
	return x.pieces(want)
}

// everything is all that the index holds of the usual mailboxes unasked.
func (x *Index) everything() Want {
	x.mu.Lock()
	defer x.mu.Unlock()
	now := clock.Now()
	since := now.AddDate(0, 0, -recentDays).Unix()
	isRecent := func(r *Row) bool { return r.Date >= since }
	passes := []Pass{
		{Fields: Date | Sender | Subject},
		{Fields: Marks},
		{Fields: Headers, Pick: isRecent},
		{Fields: MessageID | Answered},
	}
	// Recipients are nested columns, which nobody has timed on a large mailbox.
	ownPasses := append(slices.Clone(passes), Pass{Fields: To | Recipients})
	want := Want{Began: now}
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
