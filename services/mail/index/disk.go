package index

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/storage/diskindex"
	"kairos/shared/text/rawjson"
)

// disk mirrors the index in a file. A mailbox is a record for its state, one for the order of its
// ids, and one for each chunk of ids, so that new mail rewrites little.
type disk struct {
	file func() *diskindex.Index
	// mu is taken before the index's lock, which is not held while the file is used.
	mu         sync.Mutex
	generation int
	saved      map[BoxID]savedBox
}

type savedBox struct {
	state state
	rows  []*Row
}

const chunkIDs = 4096

func stateKey(at BoxID) string            { return "state " + rawjson.Hash(at) }
func orderKey(at BoxID) string            { return "order " + rawjson.Hash(at) }
func chunkKey(at BoxID, chunk int) string { return fmt.Sprint("rows ", rawjson.Hash(at), " ", chunk) }

func chunks(rows []*Row) map[int][]*Row {
	all := map[int][]*Row{}
	for _, r := range rows {
		all[r.ID/chunkIDs] = append(all[r.ID/chunkIDs], r)
	}
	return all
}

// syncDisk takes in a file that is new to this process, and stores what changed since.
func (x *Index) syncDisk() {
	x.disk.mu.Lock()
	defer x.disk.mu.Unlock()
	generation := x.disk.file().Generation()
	if generation != x.disk.generation {
		x.disk.generation = generation
		x.restore()
	}
	if generation != 0 {
		x.save()
	}
}

func (x *Index) restore() {
	file := x.disk.file()
	x.disk.saved = map[BoxID]savedBox{}
	var found bodies
	if x.disk.generation != 0 {
		found = bodies{stored: map[bodyKey]bool{}, withheld: map[bodyKey]time.Time{}}
		for _, key := range file.TextKeys() {
			found.stored[parseKey(key)] = true
		}
		x.loadBoxes()
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.bodies = found
	for at, saved := range x.disk.saved {
		if b := x.box(at); b.Count < 0 {
			b.state = saved.state
			b.rows = saved.rows
		}
	}
}

// loadBoxes deletes the records of a mailbox that cannot be read whole.
func (x *Index) loadBoxes() {
	file := x.disk.file()
	keys := file.Keys()
	damaged := map[string][]byte{}
	for _, key := range keys {
		hash, isState := strings.CutPrefix(key, "state ")
		if !isState {
			continue
		}
		if saved, isWhole := loadBox(file, key); isWhole {
			x.disk.saved[saved.state.BoxID] = saved
			continue
		}
		for _, other := range keys {
			if strings.Contains(other, hash) {
				damaged[other] = nil
			}
		}
	}
	if len(damaged) > 0 {
		file.Save(damaged)
	}
}

func loadBox(file *diskindex.Index, key string) (saved savedBox, isWhole bool) {
	var ids []int
	if json.Unmarshal(file.Load(key), &saved.state) != nil || json.Unmarshal(file.Load(orderKey(saved.state.BoxID)), &ids) != nil {
		return saved, false
	}
	shared := texts{}
	byID := make(map[int]*Row, len(ids))
	for _, id := range ids {
		if byID[id] == nil {
			var rows []*Row
			if json.Unmarshal(file.Load(chunkKey(saved.state.BoxID, id/chunkIDs)), &rows) != nil {
				return saved, false
			}
			for _, r := range rows {
				for _, text := range []**Text{&r.Sender, &r.Subject, &r.Recipients, &r.To} {
					if *text != nil {
						*text = shared.of((*text).Raw)
					}
				}
				byID[r.ID] = r
			}
		}
		if byID[id] == nil {
			return saved, false
		}
		saved.rows = append(saved.rows, byID[id])
	}
	return saved, true
}

func (x *Index) save() {
	present := map[BoxID]savedBox{}
	x.mu.Lock()
	for at, b := range x.boxes {
		if b.isListed() {
			present[at] = savedBox{b.state, b.rows}
		}
	}
	x.mu.Unlock()

	records := map[string][]byte{}
	rowsChanged := false
	for at, was := range x.disk.saved {
		if _, stays := present[at]; !stays {
			addRows(records, at, was.rows, nil)
			records[stateKey(at)] = nil
			records[orderKey(at)] = nil
			rowsChanged = true
		}
	}
	for at, now := range present {
		was, wasSaved := x.disk.saved[at]
		if was.state != now.state {
			records[stateKey(at)] = rawjson.Of(now.state)
		}
		if !wasSaved || !slices.Equal(was.rows, now.rows) {
			addRows(records, at, was.rows, now.rows)
			rowsChanged = true
		}
	}
	if len(records) > 0 {
		x.disk.file().Save(records)
	}
	x.disk.saved = present
	if rowsChanged {
		x.dropTexts()
	}
}

// addRows adds the records that differ. Of a deleted message only the id is kept.
func addRows(records map[string][]byte, at BoxID, was, now []*Row) {
	old := chunks(was)
	for chunk, rows := range chunks(now) {
		if !slices.Equal(rows, old[chunk]) {
			for i, r := range rows {
				if r.Deleted {
					rows[i] = &Row{ID: r.ID, Known: Deleted, Deleted: true}
				}
			}
			records[chunkKey(at, chunk)] = rawjson.Of(rows)
		}
		delete(old, chunk)
	}
	for chunk := range old {
		records[chunkKey(at, chunk)] = nil
	}
	records[orderKey(at)] = rawjson.Of((&box{rows: now}).ids())
}

// dropTexts deletes the texts of messages that are gone.
func (x *Index) dropTexts() {
	x.mu.Lock()
	gone := maps.Clone(x.bodies.stored)
	for _, b := range x.boxes {
		for _, r := range b.rows {
			if !r.Deleted {
				delete(gone, keyOf(r))
			}
		}
	}
	var keys []string
	records := map[string][]byte{}
	for key := range gone {
		delete(x.bodies.stored, key)
		keys = append(keys, key.String())
		records[key.record()] = nil
	}
	x.mu.Unlock()
	if keys != nil {
		x.disk.file().Save(records)
		x.disk.file().DeleteTexts(keys...)
	}
}

func (x *Index) storeTexts(refs []Ref, texts []*string) {
	x.disk.mu.Lock()
	defer x.disk.mu.Unlock()
	if x.disk.generation == 0 {
		return
	}
	searchable := map[string]string{}
	records := map[string][]byte{}
	for i, text := range texts {
		if key := keyOf(refs[i].Row); text != nil {
			searchable[key.String()] = *text
			records[key.record()] = []byte(*text + "\n") // an empty value would be NULL
		}
	}
	isStored := x.disk.file().SaveTexts(searchable) && x.disk.file().Save(records)
	now := clock.Now()
	x.mu.Lock()
	defer x.mu.Unlock()
	for i, text := range texts {
		if key := keyOf(refs[i].Row); text != nil && isStored {
			x.bodies.stored[key] = true
		} else {
			x.bodies.withheld[key] = now
		}
	}
}
