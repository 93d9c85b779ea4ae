package index

import (
	"slices"
	"time"
)

// largeMailbox is the size from which a check does not read the columns.
const largeMailbox = 1000

// state is what is known of a mailbox besides its rows. It is kept on disk with them.
type state struct {
	BoxID BoxID
	// Count and Unread are Mail's own figures, or -1. Newest is the first id.
	Count, Unread, Newest int
	// Listed is when all ids were first known. Until then rows holds the newest at most.
	Listed time.Time
	// Checked is when the rows were last seen to be those of the mailbox.
	Checked time.Time
	// Changed says that a check found other rows, and could not tell which.
	Changed bool
	// Columns holds when each field was last read as a column.
	Columns [len(fieldNames)]time.Time
	// Drift is by how much Mail's unread count usually differs from the rows'.
	Drift int
}

type box struct {
	state
	// rows are in Mail's order, newest first. The slice is replaced, never changed.
	rows []*Row
	// walked is how many of an unlisted mailbox's newest ids were last asked for.
	walked int
	// touched is when something happened that the last check may not have seen.
	touched time.Time
	// lostRow is set while a merge has seen a message leave.
	lostRow bool
	// refused holds the fields that Mail does not give as a column.
	refused Field
	// discardedReads counts the last reads of columns that were thrown away because mail arrived or left during them.
	discardedReads int
	failure        error
	failedAt       time.Time
	// rowPrice is what one property of one message took last.
	rowPrice time.Duration
	// activeAt is when it last changed or a call named it, and listedUnread its count in the list of mailboxes.
	activeAt     time.Time
	listedUnread *int
	isNeverIdle  bool
	// unreadCheck is how far Mail's unread count has been compared with the rows.
	unreadCheck unreadCheck
}

func (b *box) isLarge() bool  { return b.Count >= largeMailbox }
func (b *box) isListed() bool { return !b.Listed.IsZero() }

func (b *box) fail(err error, now time.Time) {
	b.failure = err
	b.failedAt = now
	b.discardedReads = 0
}

// covers reports that the rows hold all that the need is about.
func (b *box) covers(need Need) bool {
	if b.isListed() {
		return true
	}
	return need.Newest > 0 && len(b.rows)-b.leftovers() >= need.Newest
}

func (b *box) leftovers() (count int) {
	for _, r := range b.rows {
		if r.Deleted {
			count++
		}
	}
	return count
}

func (b *box) ids() []int {
	ids := make([]int, len(b.rows))
	for i, r := range b.rows {
		ids[i] = r.ID
	}
	return ids
}

// edit replaces the rows that change makes different.
func (b *box) edit(change func(at int, r *Row)) {
	var edited []*Row
	draft := new(Row)
	for i, r := range b.rows {
		*draft = *r
		change(i, draft)
		if *draft == *r {
			continue
		}
		if edited == nil {
			edited = slices.Clone(b.rows)
		}
		edited[i] = new(*draft)
	}
	if edited != nil {
		b.rows = edited
	}
}

type unreadCheck int

const (
	unreadAgrees unreadCheck = iota
	unreadIsNew
	unreadIsDoubted
)

// followUnread uses the one cheap sign of changed read marks in a large mailbox. When Mail's
// count does not fit the rows, the likeliest rows are read again, and only then the column.
func (b *box) followUnread() {
	const likeliest = 50
	drift, known := b.unreadDrift()
	if b.unreadCheck == unreadAgrees || !known {
		return
	}
	if drift != b.Drift && b.unreadCheck == unreadIsNew {
		b.unreadCheck = unreadIsDoubted
		left := likeliest
		b.edit(func(_ int, r *Row) {
			mayHaveChanged := r.Read == (drift > b.Drift)
			if mayHaveChanged && left > 0 && !r.Deleted {
				r.Known &^= Read | Deleted
				left--
			}
		})
		return
	}
	// A count that is always off, as on Exchange, is not worth the column.
	if drift != b.Drift && b.Drift == 0 {
		b.Columns[Read.number()] = longAgo
	}
	b.Drift = drift
	b.unreadCheck = unreadAgrees
}

// longAgo is a time that is too old for anything, yet says that there was a reading.
var longAgo = time.Unix(1, 0)

func (b *box) unreadDrift() (drift int, known bool) {
	if !b.isLarge() || !b.isListed() || b.Changed || b.Unread < 0 {
		return 0, false
	}
	drift = b.Unread
	for _, r := range b.rows {
		switch {
		case r.Deleted:
		case r.Known&Read == 0:
			return 0, false
		case !r.Read:
			drift--
		}
	}
	return drift, true
}
