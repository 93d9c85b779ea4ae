// Package texts keeps what messages say: their text, and the names and the text of their files.
// It lies in SQLite, in memory or on disk as the settings say, and is filled from the sources.
package texts

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"kairos/services/mail/index"
	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
	"kairos/shared/text/rank"
)

// What the index holds at most while it is in memory.
const (
	MostInMemory      = 10_000
	mostBytesInMemory = 48 << 20
)

// Library is safe for concurrent use. It never holds its lock while a script runs.
type Library struct {
	*store.Store
	// Words knows the words of the texts, and of every subject and sender.
	Words rank.Index

	mu sync.Mutex
	// entries are by the message's id, which is the same under each Gmail label.
	entries map[int]*Entry
	// withheldAt is when Mail last did not give a message, and askedAt when a call last had it read.
	withheldAt, askedAt map[int]time.Time
	// wasBulk is what evicted entries said. Without it, bulk mail would be read and evicted for ever.
	wasBulk map[int]bool
	// tidied is the state of the mailboxes that the entries were last held against.
	tidied []boxState
	order
	work
}

// New touches nothing. It adds its work to the store's.
func New(s *store.Store) *Library {
	l := &Library{Store: s, entries: map[int]*Entry{}, wasBulk: map[int]bool{}, withheldAt: map[int]time.Time{}, askedAt: map[int]time.Time{}}
	l.price.Guess = time.Second
	s.More = refresh.Source{Pieces: l.pieces, Describe: l.describe}
	return l
}

// Entry is what is kept of one message. It never changes.
type Entry struct {
	Facts
	// texts holds the message's own, and then those of its files.
	texts []*diskindex.Text
}

// Facts are what is at hand without loading a text.
type Facts struct {
	// Date, where it was known, guards against an id that is used again.
	Date int64 `json:"d,omitzero"`
	// Box is the key of the mailbox in which the message was read.
	Box   string   `json:"m"`
	Bulk  bool     `json:"b,omitzero"`
	Files []string `json:"f,omitzero"`
	Bytes int      `json:"n,omitzero"`
	// Unrecognised counts the pictures and scans that wait for recognition.
	Unrecognised int `json:"r,omitzero"`
	// Unread counts the texts and files that cannot be read, or not to their end.
	Unread int `json:"u,omitzero"`
}

func entryOf(document *diskindex.Document) *Entry {
	e := &Entry{texts: document.Texts}
	_ = json.Unmarshal(document.Facts, &e.Facts) // without facts it belongs to no mailbox, and is dropped
	return e
}

func (e *Entry) fits(r *index.Row) bool { return e.Date == 0 || r.Date == 0 || e.Date == r.Date }

// Text is the message's own.
func (e *Entry) Text() string {
	text, _ := e.texts[0].Load()
	return text
}

// AddTo adds the text, and the files with their names, to what a search looks at. e may be nil.
func (e *Entry) AddTo(item *rank.Item) {
	if e == nil {
		return
	}
	item.Parts = append(item.Parts, rank.Part{Kind: rank.Text, In: "body", Stored: e.texts[0]})
	for _, name := range e.Files {
		item.Add(rank.Detail, "attachment", name)
	}
	for _, text := range e.texts[1:] {
		item.Parts = append(item.Parts, rank.Part{Kind: rank.File, In: "attachment", Label: text.Name, Stored: text})
	}
}

// Describe gives all that a search looks at in a message. e may be nil.
func Describe(r *store.Message, e *Entry, item *rank.Item) {
	item.Add(rank.Title, "subject", r.Subject.String())
	item.Add(rank.People, "from", r.Sender.String())
	if r.Box.HoldsOwnMail() {
		item.Add(rank.People, "to", r.Recipients.String())
	}
	e.AddTo(item)
	if r.Date != 0 {
		item.When = time.Unix(r.Date, 0)
	}
}

// Of gives a message's entry, or nil.
func (l *Library) Of(r *index.Row) *Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.of(r)
}

func (l *Library) of(r *index.Row) *Entry {
	if e := l.entries[r.ID]; e != nil && e.fits(r) {
		return e
	}
	return nil
}

func (l *Library) isInMemory() bool { return l.File.Generation() == 0 }

// IsFull reports that the index is in memory, and that a further text would push another out.
func (l *Library) IsFull() bool {
	isInMemory := l.isInMemory()
	l.mu.Lock()
	defer l.mu.Unlock()
	bytes := 0
	for _, e := range l.entries {
		bytes += e.Bytes
	}
	return isInMemory && (len(l.entries) >= MostInMemory || bytes >= mostBytesInMemory)
}

// boxState changes whenever a mailbox's rows do, since the index replaces their slice.
type boxState struct {
	id     index.BoxID
	first  **index.Row
	count  int
	whole  bool
	isUsed bool
}

// heldBox is what the index has of a mailbox.
type heldBox struct {
	box *mailbox.Mailbox
	index.Contents
}

func (l *Library) held() (all []heldBox, states []boxState) {
	everything := l.Index.AllRows()
	for _, a := range l.Layout().Accounts {
		for _, box := range a.Boxes {
			contents := everything[box.ID]
			state := boxState{id: box.ID, count: len(contents.Rows), whole: contents.Whole, isUsed: mailbox.IsEnabledAndDistinct(box)}
			if state.count > 0 {
				state.first = &contents.Rows[0]
			}
			all = append(all, heldBox{box, contents})
			states = append(states, state)
		}
	}
	return all, states
}

// Tidy takes in an index that was opened anew, and drops the texts of messages that are gone.
func (l *Library) Tidy() {
	boxes, states := l.held()
	l.mu.Lock()
	defer l.mu.Unlock()
	if documents := l.File.Documents(); len(documents) != len(l.entries) {
		l.entries = make(map[int]*Entry, len(documents))
		for key, document := range documents {
			id, _ := strconv.Atoi(key)
			l.entries[id] = entryOf(document)
		}
		l.tidied = nil
		l.learnt = 0
	}
	if len(boxes) == 0 || slices.Equal(states, l.tidied) {
		return
	}
	l.tidied = states
	l.isPlanned = false
	isPresent := make(map[int]bool, len(l.entries))
	isLoading := map[string]bool{}
	for _, held := range boxes {
		isLoading[held.box.Key] = !held.Whole && held.box.Account.Enabled
		for _, r := range held.Rows {
			if !r.Deleted && l.of(r) != nil {
				isPresent[r.ID] = true
			}
		}
	}
	// A mailbox that Mail fails to list for now may come back.
	someAreUnlisted := slices.ContainsFunc(l.Layout().Accounts, func(a *mailbox.Account) bool { return a.Unlisted })
	l.drop(func(id int, e *Entry) bool {
		loading, isListed := isLoading[e.Box]
		return !isPresent[id] && !loading && (isListed || !someAreUnlisted)
	})
}

// drop needs the lock.
func (l *Library) drop(isDropped func(id int, e *Entry) bool) {
	var keys []string
	for id, e := range l.entries {
		if isDropped(id, e) {
			delete(l.entries, id)
			keys = append(keys, strconv.Itoa(id))
		}
	}
	l.File.Delete(keys...)
}

func (l *Library) put(drafts []diskindex.Draft) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(drafts) == 0 || !l.File.Put(drafts...) {
		return false
	}
	documents := l.File.Documents()
	for _, draft := range drafts {
		if document := documents[draft.Key]; document != nil {
			id, _ := strconv.Atoi(draft.Key)
			l.entries[id] = entryOf(document)
		}
	}
	return true
}

func (l *Library) describe() string {
	progress := l.progress(time.Time{})
	if progress.Messages == 0 {
		return ""
	}
	where := "on disk"
	if !progress.OnDisk {
		where = "in memory"
	}
	if progress.Bodies < progress.Messages {
		where += ", which holds no more than " + strconv.Itoa(progress.Bodies)
	}
	return fmt.Sprintf("the text of %d of %d %s", progress.Indexed, progress.Messages, where)
}
