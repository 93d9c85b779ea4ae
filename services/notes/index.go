package notes

import (
	"cmp"
	"context"
	"strings"
	"sync/atomic"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/text/fold"
	"kairos/shared/turn"
)

// freshFor is how long the index answers without asking Notes. It counts from the end of a
// refresh: in a large library one takes that long itself, and every search would start another.
const freshFor = 10 * time.Second

// header is what bulk reads tell about a note. Times are Unix seconds.
type header struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Created  int64  `json:"created"`
	Modified int64  `json:"modified"`
	Locked   bool   `json:"locked"`
	Shared   bool   `json:"shared"`
}

// entry is a note in the index. Its text lacks the title line.
type entry struct {
	header
	folder                  string
	text                    packed
	foldedText, foldedTitle string
	filter                  bloomFilter
	// common are the words of markedBy that the text holds.
	common   wordSet
	markedBy *commonWords
	// needsReread says that it was read in the second in which it changed, so that a further
	// change might not show in the date, or that its text failed. It is read again.
	needsReread bool
}

func newEntry(h header, text string, began, ended time.Time) entry {
	first, rest, _ := strings.Cut(text, "\n")
	if h.Locked {
		text = ""
	} else if strings.TrimSpace(first) == h.Title {
		text = rest
	}
	text = strings.ReplaceAll(text, "\uFFFC", "")
	folded := fold.Text(text)
	return entry{
		header: h, text: pack(text), foldedText: folded, filter: bloomFilterOf(folded), foldedTitle: fold.Text(h.Title),
		needsReread: h.Modified >= began.Unix() && h.Modified <= ended.Unix(),
	}
}

// snapshot is the library at one time, newest note first. It is never changed.
type snapshot struct {
	raw          rawTree
	notes        []entry
	common       *commonWords
	began, ended time.Time
	writes       int64
	// stoppedBy is the error that ended the refresh early, so that some notes are missing.
	stoppedBy  error
	unreadable unreadable
}

// index keeps the text of all notes in memory, and nowhere else.
type index struct {
	turn   turn.Queue
	latest *snapshot
	writes atomic.Int64
}

// invalidate marks the index as stale, so that the next call asks Notes what has changed.
func (x *index) invalidate() { x.writes.Add(1) }

// library is the index, refreshed if need be, with the folders as the present settings see them.
func (s *service) library(ctx context.Context) (*snapshot, tree, error) {
	x := &s.index
	if err := x.turn.Take(ctx); err != nil {
		return nil, tree{}, err
	}
	defer x.turn.Release()
	last := cmp.Or(x.latest, &snapshot{})
	if !clock.Recent(last.ended, freshFor) || last.writes != x.writes.Load() || last.stoppedBy != nil {
		next, err := s.refresh(ctx, last)
		if err != nil {
			return nil, tree{}, err
		}
		x.latest = next
	}
	t, err := s.treeOf(x.latest.raw)
	return x.latest, t, err
}
