// Package index is what the Mail worker knows of the messages. Mail's own filters freeze it and
// its index needs Full Disk Access, so whole columns are read once and then kept current.
//
// A caller says what it needs, and Load reads what is missing or too old, in a fixed order.
// The index owns its lock and never holds it while a script runs. Rows are replaced, never
// changed, so callers read them without any lock.
package index

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
	"kairos/shared/turn"
)

// Index holds every mailbox's rows.
type Index struct {
	mail Mail
	// turn is held from planning a script until its answer is merged, so nothing is read twice.
	turn turn.Queue
	// column is the price for each message of a mailbox. It is for estimates only.
	column refresh.Price
	disk   disk

	mu        sync.Mutex
	mailboxes []Mailbox
	boxes     map[BoxID]*box
	accounts  map[string]*account
	// departed remembers Noticed by Message-ID, so that a moved message is not taken for new mail.
	departed map[string]int64
	// sawID is the last id that a write found without listing its mailbox.
	sawID int
}

// Mailbox is one that Mail lists.
type Mailbox struct {
	BoxID BoxID
	// Inbox is loaded first. Drafts is likely to be small. Sent and Drafts are known by their recipients.
	Inbox, Sent, Drafts bool
	// Unread is Mail's count, or -1.
	Unread int
	// Usual is set for those that a search covers unasked, which the background keeps current.
	Usual bool
}

type account struct {
	// answers is set once it has answered a script, and stalled is when it last did not.
	answers bool
	stalled time.Time
}

// Version is that of the records on disk.
const Version = 3

// New touches nothing.
func New(mail Mail, file func() *diskindex.Index) *Index {
	return &Index{
		mail: mail, turn: turn.NewQueue(1), disk: disk{file: sync.OnceValue(file)},
		column: refresh.Price{Guess: 100 * time.Microsecond},
		boxes:  map[BoxID]*box{}, accounts: map[string]*account{}, departed: map[string]int64{},
	}
}

// SetMailboxes forgets the others, except in the accounts of which Mail did not list all.
func (x *Index) SetMailboxes(mailboxes []Mailbox, unlisted []string) {
	x.syncDisk()
	defer x.syncDisk()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.mailboxes = mailboxes
	now := clock.Now()
	listed := map[BoxID]bool{}
	for _, m := range mailboxes {
		listed[m.BoxID] = true
		x.box(m.BoxID).noteListed(m, now)
	}
	maps.DeleteFunc(x.boxes, func(at BoxID, _ *box) bool { return !listed[at] && !slices.Contains(unlisted, at.Account) })
}

func (x *Index) box(at BoxID) *box {
	if x.boxes[at] == nil {
		x.boxes[at] = &box{state: state{BoxID: at, Count: -1, Unread: -1}}
	}
	return x.boxes[at]
}

func (x *Index) account(id string) *account {
	if x.accounts[id] == nil {
		x.accounts[id] = &account{}
	}
	return x.accounts[id]
}

// IsLarge reports whether the mailbox is known to be one whose columns take long.
func (x *Index) IsLarge(at BoxID) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.box(at).isLarge()
}

// IsSmall reports that all of Mail can be checked in about a second.
func (x *Index) IsSmall() bool {
	const fewMailboxes = 12
	x.mu.Lock()
	defer x.mu.Unlock()
	messages := 0
	for _, b := range x.boxes {
		messages += max(b.Count, 0)
	}
	return len(x.mailboxes) <= fewMailboxes && messages < largeMailbox
}

// Describe says what is loaded.
func (x *Index) Describe() string {
	x.mu.Lock()
	defer x.mu.Unlock()
	messages := 0
	mailboxes := 0
	for _, b := range x.boxes {
		if len(b.rows) > 0 {
			messages += len(b.rows)
			mailboxes++
		}
	}
	if messages == 0 {
		return ""
	}
	return fmt.Sprintf("%d messages in %d mailboxes", messages, mailboxes)
}
