package index

import (
	"slices"
	"time"

	"kairos/shared/macos/clock"
)

// Edit is one version of a note.
type Edit struct {
	ID       string
	Modified int64
	// Noticed is as in Note. Seen is when the worker first saw the version, if that is known.
	Noticed, Seen time.Time
}

// edits holds the versions that the worker found when it read single notes, oldest first.
// A write reads its note first, so the edit that it covers is not lost.
type edits struct {
	// since is from when they are all there.
	since time.Time
	all   []Edit
}

func (x *Index) noteEdit(h Header) {
	const most = 5000
	if slices.ContainsFunc(x.edits.all, func(e Edit) bool { return e.Modified == h.Modified && e.ID == h.ID }) {
		return
	}
	edit := Edit{ID: h.ID, Modified: h.Modified, Seen: clock.Now()}
	switch n := x.notes[h.ID]; {
	case n != nil && n.Modified == h.Modified:
		edit.Noticed = n.Noticed
	case n != nil || x.loaded:
		edit.Noticed = edit.Seen
	}
	if len(x.edits.all) == most {
		x.edits = edits{x.edits.all[0].Seen, x.edits.all[1:]}
	}
	x.edits.all = append(x.edits.all, edit)
}

// Edits gives a function that lists the versions of a note that are known, and from when no write has covered one unseen.
func (s *Snapshot) Edits() (of func(*Note) []Edit, since time.Time) {
	byID := map[string][]Edit{}
	for _, edit := range s.edits.all {
		byID[edit.ID] = append(byID[edit.ID], edit)
	}
	return func(n *Note) []Edit {
		known := byID[n.ID]
		if slices.ContainsFunc(known, func(e Edit) bool { return e.Modified == n.Modified }) {
			return known
		}
		return append(known, Edit{ID: n.ID, Modified: n.Modified, Noticed: n.Noticed, Seen: n.Noticed})
	}, s.edits.since
}
