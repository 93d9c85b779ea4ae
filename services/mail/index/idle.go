package index

import (
	"time"

	"kairos/shared/refresh"
)

// Among hundreds of mailboxes, most never change, and checking each every few minutes would keep
// Mail busy. So those are checked every half hour, and at once after a sign: Mail's unread count
// shows what a server's rule files there, and a message that leaves another mailbox what the user does.

const (
	// manyMailboxes is the number above which one can be idle.
	manyMailboxes = 50
	// idleAfter is the time without a change, or a call that names it, after which a mailbox is idle.
	idleAfter = 24 * time.Hour
	// touchedIdleLife spaces the background's searches for messages that left. A call searches at once.
	touchedIdleLife = 12 * time.Minute
	idleMarksLife   = 24 * time.Hour
)

func (p planner) isIdle(b *box) bool {
	return len(p.mailboxes) > manyMailboxes && !b.isNeverIdle && p.now.Sub(b.activeAt).Abs() > idleAfter
}

// noteListed takes in what the list of mailboxes says of one.
func (b *box) noteListed(m Mailbox, now time.Time) {
	b.isNeverIdle = m.Inbox || m.Sent || m.Drafts
	before := b.listedUnread
	b.listedUnread = &m.Unread
	// An inbox is checked by every call anyway.
	if before == nil || *before == m.Unread || m.Inbox {
		return
	}
	b.activeAt = now
	b.touched = now
	if !b.isLarge() && !b.Columns[Read.number()].IsZero() {
		b.Columns[Read.number()] = longAgo
	}
}

// noteNeeded keeps a mailbox that a call names from being idle.
func (b *box) noteNeeded(need Need, now time.Time) {
	if need.Life <= refresh.Brief && !need.CheckOnly {
		b.activeAt = now
	}
}
