package front

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/renameio/v2"

	"kairos/shared/api/change"
	"kairos/shared/fault"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/text/rawjson"
)

// shelfLife is how long a previewed call or a job is remembered: for a day after it has expired.
const shelfLife = change.ConfirmationLife + 24*time.Hour

// shelf keeps previewed calls and jobs in files, each dated by the Mac's clock.
type shelf struct {
	dir      string
	reserved sync.Map
	// willTidy says that a timer is set.
	willTidy atomic.Bool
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
	if err == nil {
		err = os.Chtimes(s.path(name), time.Time{}, clock.Now())
	}
	if err != nil {
		return fault.New(fault.Unavailable, "The preview or the rest of the plan could not be saved: %v.", err).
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
	return clock.Now().Sub(found.Time).Abs() <= shelfLife && json.Unmarshal(found.Content, content) == nil
}

func (s *shelf) remove(names ...string) {
	for _, name := range names {
		_ = os.Remove(s.path(name)) // most were never there
	}
}

// tidy deletes what is too old, since it can hold the text of items. It comes back while anything is left.
func (s *shelf) tidy() {
	s.willTidy.Store(false)
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && clock.Now().Sub(info.ModTime()).Abs() > shelfLife {
			_ = os.Remove(filepath.Join(s.dir, file.Name()))
		} else {
			s.tidyLater()
		}
	}
}

func (s *shelf) tidyLater() {
	if !s.willTidy.Swap(true) {
		time.AfterFunc(10*time.Minute, s.tidy)
	}
}

// reserve keeps two calls from working on one job. The second waits for up to half of its time.
func (s *shelf) reserve(ctx context.Context, owner, name string) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, osa.Remaining(ctx)/2)
	defer cancel()
	key := owner + " " + name
	released := make(chan struct{})
	for {
		other, taken := s.reserved.LoadOrStore(key, released)
		if !taken {
			return func() { s.reserved.Delete(key); close(released) }, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, fault.New(fault.Conflict, "Another call is working on this already.").WithFix("Send the same again in a minute, to learn how it ended.")
		}
	}
}
