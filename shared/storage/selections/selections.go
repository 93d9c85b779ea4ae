// Package selections keeps the ids of all that a search matched, so that a write can name them by one handle.
package selections

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/paths"
	"kairos/shared/text/rawjson"
)

const (
	// Most is how many items one write takes.
	Most = 2000
	life = time.Hour
)

// stored has no ids if there are more than Most.
type stored struct {
	Count int      `json:"count"`
	IDs   []string `json:"ids"`
}

// Of is the selections of one connection in one app.
type Of struct {
	Home           paths.Home
	PublicKey, App string
}

func (of Of) path(handle string) string {
	return of.Home.Data("selections", rawjson.Hash(of.PublicKey, of.App, handle))
}

// Save gives the handle, which is the same for the same ids. It is empty without ids, or if the disk is full.
func (of Of) Save(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	kept := stored{Count: len(ids)}
	if len(ids) <= Most {
		kept.IDs = ids
	}
	handle := "s-" + rawjson.Hash(of.PublicKey, kept)[:10]
	path := of.path(handle)
	tidy(filepath.Dir(path))
	if os.Chtimes(path, time.Time{}, clock.Now()) == nil {
		return handle
	}
	// It is not flushed: a search must not wait for the disk, and one that is lost is searched again.
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, rawjson.Of(kept), 0o600) != nil || os.Chtimes(path, time.Time{}, clock.Now()) != nil {
		_ = os.Remove(path)
		return ""
	}
	return handle
}

// Load gives the ids behind a handle.
func (of Of) Load(handle string) ([]string, error) {
	var kept stored
	data, _ := os.ReadFile(of.path(handle))
	info, err := os.Stat(of.path(handle))
	if err != nil || isTooOld(info) || json.Unmarshal(data, &kept) != nil {
		return nil, fault.New(fault.InvalidInput, "This selection is over an hour old, or is not from this connection's search in this app.").
			WithFix("Search again, and pass the selection of that result.")
	}
	if kept.Count > Most {
		return nil, fault.New(fault.LimitReached, "The selection has %d items, and one write takes %d.", kept.Count, Most).
			WithFix("Narrow the search, such as with since and until, and work in several rounds.")
	}
	return kept.IDs, nil
}

func isTooOld(file os.FileInfo) bool { return clock.Now().Sub(file.ModTime()).Abs() > life }

var tidiedAt atomic.Int64

// tidy deletes what is too old, at most once a minute.
func tidy(dir string) {
	if minute := clock.Now().Unix() / 60; tidiedAt.Swap(minute) == minute {
		return
	}
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && isTooOld(info) {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
