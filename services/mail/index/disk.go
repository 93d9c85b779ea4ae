package index

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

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
	x.disk.saved = map[BoxID]savedBox{}
	if x.disk.generation != 0 {
		x.loadBoxes()
	}
	x.mu.Lock()
	defer x.mu.Unlock()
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
	for at, was := range x.disk.saved {
		if _, stays := present[at]; !stays {
			addRows(records, at, was.rows, nil)
			records[stateKey(at)] = nil
			records[orderKey(at)] = nil
		}
	}
	for at, now := range present {
		was, wasSaved := x.disk.saved[at]
		if was.state != now.state {
			records[stateKey(at)] = rawjson.Of(now.state)
		}
		if !wasSaved || !slices.Equal(was.rows, now.rows) {
			addRows(records, at, was.rows, now.rows)
		}
	}
	if len(records) > 0 {
		x.disk.file().Save(records)
	}
	x.disk.saved = present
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
