package front

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/text/rawjson"
)

// shelf keeps previewed calls and unfinished jobs in files, for as long as a confirmation lives.
type shelf struct {
	dir      string
	reserved sync.Map
}

type shelved struct {
	// Owner is the public key of the connection.
	Owner   string          `json:"owner"`
	Time    time.Time       `json:"time"`
	Content json.RawMessage `json:"content"`
}

// path hashes the name, which a client chose.
func (s *shelf) path(name string) string { return filepath.Join(s.dir, rawjson.Hash(name)+".json") }

func (s *shelf) put(owner, name string, content any) error {
	err := os.MkdirAll(s.dir, 0o700)
	if err == nil {
		err = renameio.WriteFile(s.path(name), rawjson.Of(shelved{owner, clock.Now(), rawjson.Of(content)}), 0o600)
	}
	if err != nil {
		return fault.New(fault.Unavailable, "The rest of the plan could not be saved: %v.", err).
			WithFix("Free some disk space, and send the steps that were not started as a new plan.")
	}
	s.tidyLater()
	return nil
}

// get finds only what the owner put there, and has not expired.
func (s *shelf) get(owner, name string, content any) bool {
	var found shelved
	data, err := os.ReadFile(s.path(name))
	if err != nil || json.Unmarshal(data, &found) != nil || found.Owner != owner {
		return false
	}
	return clock.Now().Sub(found.Time).Abs() <= change.ConfirmationLife && json.Unmarshal(found.Content, content) == nil
}

func (s *shelf) remove(names ...string) {
	for _, name := range names {
		_ = os.Remove(s.path(name)) // most were never there
	}
}

// tidy deletes what has expired, since it can hold the text of items.
func (s *shelf) tidy() {
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()).Abs() > change.ConfirmationLife {
			_ = os.Remove(filepath.Join(s.dir, file.Name()))
		}
	}
}

func (s *shelf) tidyLater() { time.AfterFunc(change.ConfirmationLife+time.Second, s.tidy) }

// reserve keeps two calls from working on one job.
func (s *shelf) reserve(owner, name string) (release func(), err error) {
	key := owner + " " + name
	if _, taken := s.reserved.LoadOrStore(key, true); taken {
		return nil, fault.New(fault.Conflict, "Another call is working on this plan.").WithFix("Wait for its answer.")
	}
	return func() { s.reserved.Delete(key) }, nil
}
