package plan

import (
	"cmp"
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

// shelfLife is how long a plan is remembered: for a day after it has expired.
const shelfLife = change.ConfirmationLife + 24*time.Hour

// shelf keeps plans in files, each dated by the Mac's clock.
type shelf struct {
	dir      string
	reserved sync.Map
	// willTidy says that a timer is set.
	willTidy atomic.Bool
}

// path hashes the id, which a client may have chosen.
func (s *shelf) path(id string) string { return filepath.Join(s.dir, rawjson.Hash(id)+".json") }

func (s *shelf) put(p *Plan) error {
	p.ShelvedAt = clock.Now()
	err := cmp.Or(os.MkdirAll(s.dir, 0o700), renameio.WriteFile(s.path(p.ID), rawjson.Of(p), 0o600), os.Chtimes(s.path(p.ID), time.Time{}, p.ShelvedAt))
	if err != nil {
		return fault.New(fault.Unavailable, "The preview or the rest of the plan could not be saved: %v.", err).
			WithFix("Free some disk space, and send the steps that were not started as a new plan.")
	}
	s.tidyLater()
	return nil
}

// get gives nil for a plan that is not there, or is too old.
func (s *shelf) get(id string) *Plan {
	p := &Plan{}
	data, err := os.ReadFile(s.path(id))
	if err != nil || json.Unmarshal(data, p) != nil || clock.Now().Sub(p.ShelvedAt).Abs() > shelfLife {
		return nil
	}
	return p
}

func (s *shelf) remove(id string) { _ = os.Remove(s.path(id)) } // tidy deletes it at the latest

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

// reserve keeps two calls from working on one plan. The second waits for up to half of its time.
func (s *shelf) reserve(ctx context.Context, owner, id string) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, osa.Remaining(ctx)/2)
	defer cancel()
	key := owner + " " + id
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
