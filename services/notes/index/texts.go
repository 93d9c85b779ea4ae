package index

import (
	"context"
	"maps"
	"slices"
	"time"

	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// One script goes on reading texts for this long. Nothing else reaches Notes meanwhile.
const (
	textsTimeForCall      = 4 * time.Second
	textsTimeInBackground = 700 * time.Millisecond
)

// readTexts reads the next few folders. Each is folded while Notes gives the next.
func (x *Index) readTexts(ctx context.Context) error {
	x.mu.Lock()
	request := TextsRequest{Stretches: slices.Clone(x.stretches), Careful: x.careful, MostMS: textsTimeForCall.Milliseconds()}
	serial := x.serial
	x.mu.Unlock()
	if len(request.Stretches) == 0 {
		return nil
	}
	if osa.IsInBackground(ctx) {
		request.MostMS = textsTimeInBackground.Milliseconds()
	}
	defer x.store()
	began := clock.Now()
	left := request.Stretches
	return x.read.Texts(ctx, request, func(found Texts) {
		if len(left) == 0 || found.Stretch != left[0] {
			return // the script has started over
		}
		left = stretchesAfter(left, found)
		x.takeTexts(found, reading{began, clock.Now()}, request.Careful, serial)
	})
}

// stretchesAfter is what is left once the first of the stretches is answered.
func stretchesAfter(stretches []Stretch, found Texts) []Stretch {
	if found.Rest == nil {
		return stretches[1:]
	}
	return append([]Stretch{*found.Rest}, stretches[1:]...)
}

// takeTexts takes the answer for the first of the stretches. linedUp says that its rows are proven to.
func (x *Index) takeTexts(found Texts, read reading, linedUp bool, serial int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	folder := x.stretches[0].Folder
	x.stretches = stretchesAfter(x.stretches, found)
	if found.Failed {
		x.unreadFolders = list.AddNew(x.unreadFolders, folder)
	}
	if found.Gone {
		x.expireFolders()
	}
	for _, id := range found.IDs {
		if id != "" && x.toldAt[id] <= serial {
			x.place(id, x.deeper(x.places[id], folder))
		}
	}
	for row, text := range found.Texts {
		id := found.IDs[row]
		w := x.wanted[id]
		if w == nil || w.header == nil || x.toldAt[id] > serial {
			continue
		}
		if w.header.Locked {
			text = new("")
		}
		if text != nil && (linedUp || w.header.fits(*text)) {
			x.put(newNote(*w.header, *text), read)
			delete(x.wanted, id)
		}
	}
	x.planNext()
}

// readWanted reads the next few of the wanted notes.
func (x *Index) readWanted(ctx context.Context) error {
	x.mu.Lock()
	ids := slices.Collect(maps.Keys(x.wanted))
	x.mu.Unlock()
	return x.readSingles(ctx, ids[:min(len(ids), FewNotes)])
}

func (x *Index) readSingles(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	x.mu.Lock()
	serial := x.serial
	x.mu.Unlock()
	began := clock.Now()
	singles, err := x.read.Singles(ctx, ids)
	if err != nil {
		return err
	}
	x.takeSingles(ids, singles, reading{began, clock.Now()}, serial)
	x.store()
	return nil
}

func (x *Index) takeSingles(ids []string, singles []Single, read reading, serial int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, id := range ids {
		at := slices.IndexFunc(singles, func(s Single) bool { return s.ID == id })
		switch {
		case x.toldAt[id] > serial:
		case at < 0:
			x.remove(id)
		default:
			x.takeSingle(singles[at], read)
		}
	}
	x.planNext()
}

func (x *Index) takeSingle(s Single, read reading) {
	delete(x.wanted, s.ID)
	if s.Lacks == "all" {
		// It may have been locked, so its old text is not kept.
		delete(x.notes, s.ID)
		x.touch(s.ID)
	} else {
		n := s.Note()
		x.put(n, read)
		if n.mayHaveTables {
			x.again[s.ID] = true
		}
		x.takeFolderOf(s)
	}
	if s.Lacks == "all" || s.Lacks == "text" {
		x.unreadNotes[s.ID] = true
		x.again[s.ID] = true
	}
}

func (x *Index) takeFolderOf(s Single) {
	_, isPlaced := x.places[s.ID]
	_, isKnownFolder := x.folders[s.Folder]
	if s.Folder == "" && isPlaced {
		return
	}
	x.place(s.ID, s.Folder)
	if !isKnownFolder {
		x.expireFolders()
	}
}
