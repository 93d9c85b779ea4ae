// Package index holds the titles and texts of all notes, and keeps them current.
//
// A survey finds out which notes have changed, and those become wanted. A few are read one by
// one; for many, whole columns are quicker. What is known of a note stays until its newer
// reading is complete. The lock is never held while a script runs.
package index

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
	"kairos/shared/text/rank"
)

// FewNotes are read one by one.
const FewNotes = 40

// Index is safe for concurrent use.
type Index struct {
	Keeper *refresh.Keeper
	// Words is for searching the notes.
	Words rank.Index
	read  Reader
	disk  disk
	// column is the price of a note in any column but the text.
	column refresh.Price

	mu      sync.Mutex
	tree    Tree
	folders map[string]FolderFacts
	notes   map[string]*Note
	// places holds each note's folder.
	places map[string]string
	work
	failures

	// dates and locks are the columns as the last survey gave them. count is their length.
	dates, locks string
	count        int
	// surveyedAt is when the last look at folders and locks began, and datedAt that at the dates.
	surveyedAt, datedAt time.Time
	checked             lastCheck
	// currentAt is datedAt of the last time that nothing was left to read.
	currentAt time.Time
	// started says that there has been a survey, and loaded that all notes have been read once.
	started, loaded bool
	loadedAt        time.Time
	edits           edits

	// serial counts what the worker has told the index. A reading that began earlier does not overrule it.
	serial        int
	toldAt        map[string]int
	foldersToldAt int

	files files
	// learnt says that Words has met the notes of the first load.
	learnt bool

	// sorted is nil after any change.
	sorted []Note
}

// failures are what Notes answered with an error.
type failures struct {
	// unreadFolders are those whose members are unknown.
	unreadFolders []string
	unreadNotes   map[string]bool
	// nameless counts the notes of which not even the id is known.
	nameless int
}

// New touches nothing.
func New(read Reader, file *diskindex.Index) *Index {
	x := &Index{
		read: read, disk: disk{file: file}, column: refresh.Price{Guess: 100 * time.Microsecond},
		notes: map[string]*Note{}, places: map[string]string{}, toldAt: map[string]int{},
		work:     work{wanted: map[string]*want{}, again: map[string]bool{}},
		failures: failures{unreadNotes: map[string]bool{}},
	}
	x.edits.since = clock.Now()
	x.Keeper = refresh.NewKeeper(refresh.Source{Pieces: x.backgroundPieces, Describe: x.describe, Count: read.Count})
	return x
}

func (x *Index) describe() string {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.started {
		return ""
	}
	return list.Count(len(x.notes), "note") + " in " + list.Count(len(x.folders), "folder")
}

// Snapshot is the library at one time. It is never changed.
type Snapshot struct {
	Tree Tree
	// Notes has the newest first.
	Notes []Note
	// AsOf is when the look at the dates began that it is current with. TakenAt is later than every Noticed.
	AsOf, TakenAt time.Time
	// LoadedAt is when all notes had been read once. It is zero until then.
	LoadedAt time.Time
	// Behind, if set, says why notes or recent changes may be missing.
	Behind error
	// UnreadFolders are those whose members Notes failed to list. UnreadNotes holds the folder of
	// each note whose text it failed to give.
	UnreadFolders, UnreadNotes []string

	edits     edits
	documents map[string]*diskindex.Document
}

var errUnread = fault.New(fault.Timeout, "Kairos has not read them all yet. It keeps what it has read.").WithFix("Ask again.")

// Current gives the library, as current as the call should wait for.
func (x *Index) Current(ctx context.Context) (*Snapshot, error) {
	lags := x.ensure(ctx)
	x.mu.Lock()
	areFew := len(x.withUnreadTables()) < FewNotes
	x.mu.Unlock()
	if lags == nil && (areFew || !refresh.DemandsOf(ctx).Background) {
		x.readSomeTables(ctx) // a list's previews show them
	}
	return x.snapshot(lags)
}

// ForSearch is Current, with the words of some tables and files that were not read yet.
func (x *Index) ForSearch(ctx context.Context) (*Snapshot, error) {
	lags := x.ensure(ctx)
	if lags == nil {
		x.readSomeTables(ctx)
		x.readSomeFiles(ctx)
	}
	return x.snapshot(lags)
}

// YoungTree gives the folders, or none if a list would have to look at them again.
func (x *Index) YoungTree() Tree {
	x.mu.Lock()
	defer x.mu.Unlock()
	life := refresh.Usual
	if x.isSmall() {
		life = refresh.Brief
	}
	if age := clock.Now().Sub(x.surveyedAt); age < 0 || age > life {
		return Tree{}
	}
	return x.tree
}

func (x *Index) snapshot(lags []refresh.Lag) (*Snapshot, error) {
	x.store()
	documents := x.disk.file.Documents()
	x.mu.Lock()
	defer x.mu.Unlock()
	s := &Snapshot{documents: documents, Tree: x.tree, AsOf: x.currentAt, TakenAt: clock.Now(), LoadedAt: x.loadedAt, edits: x.edits, UnreadFolders: slices.Clone(x.unreadFolders)}
	for _, lag := range lags {
		hasNothing := !x.started || (len(x.notes) == 0 && !fault.Is(lag.Err, fault.Timeout))
		if hasNothing || fault.Is(lag.Err, fault.PermissionNeeded) {
			return nil, lag.Err
		}
		s.Behind = cmp.Or(s.Behind, lag.Err)
	}
	if s.AsOf.IsZero() {
		s.AsOf = x.datedAt
	}
	if s.Behind == nil && x.isReading() {
		s.Behind = errUnread
	}
	for id := range x.unreadNotes {
		s.UnreadNotes = append(s.UnreadNotes, x.places[id])
	}
	s.UnreadNotes = append(s.UnreadNotes, make([]string, x.nameless)...)
	if x.sorted == nil {
		x.sort()
	}
	s.Notes = x.sorted
	return s, nil
}

func (x *Index) sort() {
	sorted := make([]Note, 0, len(x.notes))
	for id, n := range x.notes {
		n.Folder = x.places[id]
		sorted = append(sorted, *n)
	}
	slices.SortFunc(sorted, func(a, b Note) int { return cmp.Or(cmp.Compare(b.Modified, a.Modified), cmp.Compare(a.ID, b.ID)) })
	x.sorted = sorted
}

// put stores a note that was read in full.
func (x *Index) put(n *Note, read reading) {
	old := x.notes[n.ID]
	switch {
	case old != nil && old.Modified == n.Modified:
		n.Noticed = old.Noticed
	case old != nil || x.loaded:
		n.Noticed = clock.Now()
	}
	x.notes[n.ID] = n
	x.touch(n.ID)
	delete(x.unreadNotes, n.ID)
	if read.overlaps(n.Modified) {
		x.again[n.ID] = true
	}
}

func (x *Index) remove(id string) {
	delete(x.notes, id)
	delete(x.places, id)
	delete(x.wanted, id)
	delete(x.again, id)
	delete(x.unreadNotes, id)
	x.touch(id)
}

func (x *Index) place(id, folder string) {
	if old, known := x.places[id]; !known || old != folder {
		x.places[id] = folder
		x.touch(id)
	}
}

// lock drops a note's text at once, without waiting for its next reading.
func (x *Index) lock(n *Note) {
	h := n.Header
	h.Locked = true
	x.put(newNote(h, ""), reading{})
}

func (x *Index) touch(id string) {
	x.sorted = nil
	x.files.mayBeUnused = true
	x.disk.unsaved[shelfOf(id)] = true
}

// Saw tells the index how the worker has just found a note.
func (x *Index) Saw(h Header, folder string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.noteEdit(h)
	if !x.started {
		return
	}
	x.serial++
	x.toldAt[h.ID] = x.serial
	x.place(h.ID, folder)
	if _, known := x.folders[folder]; !known && folder != "" {
		x.expireFolders()
	}
	n := x.notes[h.ID]
	if n != nil && h.Locked && !n.Locked {
		x.lock(n)
	}
	if n == nil || n.Header != h {
		x.insist(h.ID)
	}
}

// Wrote tells the index that the worker may have changed a note.
func (x *Index) Wrote(id string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.started {
		x.serial++
		x.toldAt[id] = x.serial
		x.insist(id)
	}
}

// Expire has the next call look at the folders and the dates, however young they are.
func (x *Index) Expire() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.expireFolders()
}

func (x *Index) expireFolders() {
	x.serial++
	x.foldersToldAt = x.serial
	x.surveyedAt = time.Time{}
}
