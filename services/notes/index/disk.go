package index

import (
	"bytes"
	"encoding/gob"
	"hash/crc32"
	"strconv"
	"sync"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/storage/diskindex"
)

// DiskVersion is raised whenever stored changes its meaning.
const DiskVersion = 2

// shelves is the number of records over which the notes are spread, so that a change rewrites little.
const shelves = 256

func shelfOf(id string) int { return int(crc32.ChecksumIEEE([]byte(id)) % shelves) }

// disk keeps the notes over a restart, for people who chose that. Searches use the memory all the same.
type disk struct {
	file *diskindex.Index
	// unsaved is guarded by the index' lock.
	unsaved [shelves]bool

	// mu lets one load or save run at a time, and guards the rest.
	mu         sync.Mutex
	restored   bool
	generation int
	savedAt    time.Time
}

// stored is a note on disk. Locked and deleted notes are never there.
type stored struct {
	Header        Header
	Text          string
	MayHaveTables bool
	Files         []File
}

// restore loads the notes before the first survey, which then finds what has changed since.
func (x *Index) restore() {
	x.disk.mu.Lock()
	defer x.disk.mu.Unlock()
	if x.disk.restored {
		return
	}
	x.disk.restored = true
	x.disk.generation = x.disk.file.Generation()
	if x.disk.generation == 0 {
		return
	}
	notes := map[string]*Note{}
	for _, key := range x.disk.file.Keys() {
		var shelf []stored
		if gob.NewDecoder(bytes.NewReader(x.disk.file.Load(key))).Decode(&shelf) != nil {
			x.disk.generation = 0 // every shelf is written anew
			continue
		}
		for _, s := range shelf {
			n := &Note{Header: s.Header, text: s.Text, files: s.Files, mayHaveTables: s.MayHaveTables}
			notes[n.ID] = n
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.notes = notes
}

// store saves the shelves that have changed.
func (x *Index) store() {
	x.dropUnusedFiles()
	x.disk.mu.Lock()
	defer x.disk.mu.Unlock()
	generation := x.disk.file.Generation()
	if generation == 0 {
		return
	}
	contents := x.takeUnsaved(generation != x.disk.generation)
	if len(contents) == 0 {
		return
	}
	records := map[string][]byte{}
	for number, shelf := range contents {
		var encoded bytes.Buffer
		if len(shelf) > 0 {
			_ = gob.NewEncoder(&encoded).Encode(shelf) // cannot fail in memory
		}
		records[strconv.Itoa(number)] = encoded.Bytes()
	}
	x.disk.file.Save(records)
	x.disk.generation = generation
	x.disk.savedAt = clock.Now()
}

// takeUnsaved gives the notes of each shelf that is to be saved now.
func (x *Index) takeUnsaved(all bool) map[int][]stored {
	x.mu.Lock()
	defer x.mu.Unlock()
	// Each step of a first load touches every shelf.
	const saveEvery = 30 * time.Second
	isLoading := !x.loaded && len(x.stretches) > 0
	if !x.started || (isLoading && clock.Recent(x.disk.savedAt, saveEvery)) {
		return nil
	}
	contents := map[int][]stored{}
	for number, unsaved := range x.disk.unsaved {
		if unsaved || all {
			contents[number] = nil
		}
	}
	if len(contents) == 0 {
		return nil
	}
	x.disk.unsaved = [shelves]bool{}
	for id, n := range x.notes {
		number := shelfOf(id)
		shelf, isSaved := contents[number]
		folder, isPlaced := x.folders[x.places[id]]
		mayBeKept := !n.Locked && isPlaced && !folder.Trash && !x.again[id]
		if isSaved && mayBeKept {
			contents[number] = append(shelf, stored{n.Header, n.text, n.mayHaveTables, n.files})
		}
	}
	return contents
}
