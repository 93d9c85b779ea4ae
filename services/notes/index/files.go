package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/reader"
	"kairos/shared/refresh"
	"kairos/shared/storage/diskindex"
)

// File is an attachment of a note. Modified is 0 if Notes does not tell it.
type File struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Modified int64  `json:"modified"`
}

// key is that of the document with its text. One without a text is a file that cannot be read.
func (f File) key() string { return f.ID + "@" + strconv.FormatInt(f.Modified, 10) }

// isCutFact marks a document whose file has more: it is very long, or some pages were not read.
const isCutFact = "cut"

// files is how far the reading of attachments is.
type files struct {
	// failedAt holds those that Notes did not give, as when they are not downloaded.
	failedAt map[string]time.Time
	// mayBeUnused says that a note has changed, whose files may have to leave the index.
	mayBeUnused bool
}

type fileOfNote struct {
	File
	note *Note
}

// keptFiles lists those whose text may be kept. It needs the lock.
func (x *Index) keptFiles() (all []fileOfNote) {
	for id, n := range x.notes {
		if len(n.files) == 0 || x.folders[x.places[id]].Trash {
			continue
		}
		for _, file := range n.files {
			all = append(all, fileOfNote{file, n})
		}
	}
	return all
}

// unreadFiles has the newest notes first, and pictures last, since recognising their text is slow.
func (x *Index) unreadFiles() []fileOfNote {
	documents := x.disk.file.Documents()
	x.mu.Lock()
	defer x.mu.Unlock()
	unread := slices.DeleteFunc(x.keptFiles(), func(f fileOfNote) bool {
		return documents[f.key()] != nil || clock.Recent(x.files.failedAt[f.key()], refresh.Long)
	})
	slowness := func(f fileOfNote) int { return strings.Count(reader.TypeOf(f.Name), "image/") }
	slices.SortFunc(unread, func(a, b fileOfNote) int {
		return cmp.Or(slowness(a)-slowness(b), cmp.Compare(b.note.Modified, a.note.Modified), cmp.Compare(a.ID, b.ID))
	})
	return unread
}

func (x *Index) filePiece(f fileOfNote) refresh.Piece {
	return refresh.Piece{Name: "attachments", Renew: func(ctx context.Context) error { return x.readFile(ctx, f) }}
}

func (x *Index) readFile(ctx context.Context, f fileOfNote) error {
	reading, err := x.read.File(ctx, f.note.ID, f.File)
	if osa.GaveWay(ctx) || fault.Is(err, fault.AppNotRunning, fault.PermissionNeeded) {
		return err
	}
	draft := diskindex.Draft{Key: f.key()}
	if err == nil {
		taken := draft.Add("", reading.Text)
		if taken < len(reading.Text) || len(reading.Missing) > 0 {
			draft.Facts = []byte(isCutFact)
		}
	}
	isKept := (err == nil || fault.Is(err, fault.Unsupported)) && x.disk.file.Put(draft)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.files.mayBeUnused = true // the note may have been locked meanwhile
	if !isKept {
		if x.files.failedAt == nil {
			x.files.failedAt = map[string]time.Time{}
		}
		x.files.failedAt[f.key()] = clock.Now()
	}
	return nil
}

// readSomeFiles gives a search three seconds' worth, unless the background has far more to do.
func (x *Index) readSomeFiles(ctx context.Context) {
	const patience, few = 3 * time.Second, 10
	demands := refresh.DemandsOf(ctx)
	had := osa.Remaining(ctx)
	x.Keeper.Ensure(ctx, func() []refresh.Piece {
		unread := x.unreadFiles()
		isWorthWaiting := had-osa.Remaining(ctx) < patience && (len(unread) <= few || !demands.Background)
		if len(unread) == 0 || (!isWorthWaiting && !demands.Fresh) {
			return nil
		}
		// As a piece that the call can do without, one slow file does not cost the answer.
		piece := x.filePiece(unread[0])
		piece.ReadAt = time.Unix(1, 0)
		piece.Life = time.Second
		return []refresh.Piece{piece}
	})
}

// dropUnusedFiles forgets the texts of files whose note was locked, trashed or changed.
func (x *Index) dropUnusedFiles() {
	documents := x.disk.file.Documents()
	x.mu.Lock()
	var unused map[string]*diskindex.Document
	if x.files.mayBeUnused && x.started {
		x.files.mayBeUnused = false
		unused = maps.Clone(documents)
		for _, f := range x.keptFiles() {
			delete(unused, f.key())
		}
	}
	x.mu.Unlock()
	x.disk.file.Delete(slices.Collect(maps.Keys(unused))...)
}

// FileCounts says how many of some notes' files a search does not cover, or not wholly.
type FileCounts struct{ Unread, Unreadable, Cut int }

// CountFiles counts them.
func (s *Snapshot) CountFiles(notes []*Note) (counts FileCounts) {
	for _, n := range notes {
		for _, file := range n.files {
			switch document := s.documents[file.key()]; {
			case document == nil:
				counts.Unread++
			case len(document.Texts) == 0:
				counts.Unreadable++
			case string(document.Facts) == isCutFact:
				counts.Cut++
			}
		}
	}
	return counts
}
