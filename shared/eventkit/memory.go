package eventkit

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"kairos/shared/dates"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/text/rawjson"
)

const (
	// ManyItems take EventKit about half a second. Smaller reads are always made anew.
	ManyItems  = 1000
	memoryLife = 10 * time.Second
)

// Counted is embedded in the answer of a script that lists items.
type Counted struct {
	// Seen is how many items EventKit handed over, before any were left out.
	Seen int `json:"seen"`
}

func (c Counted) isLarge() bool { return c.Seen >= ManyItems }

type sized interface{ isLarge() bool }

// Memory keeps the last large read for a moment, since each further part of its result asks
// the same again, and lets equal reads that overlap share one script. It is not for plans and read-backs.
type Memory[In any, Out sized] struct {
	last    atomic.Pointer[remembered[Out]]
	running singleflight.Group
}

type remembered[Out any] struct {
	key         string
	answer      Out
	began, done time.Time
}

// Run is script.Run. Calls share an answer, so none may change it. asOf is empty unless it is from memory.
func (m *Memory[In, Out]) Run(ctx context.Context, script osa.Script[In, Out], app *osa.App, in In) (answer Out, asOf string, err error) {
	now := clock.Now()
	// Floating times are read in the Mac's zone, and Kairos' own changes must show at once.
	key := rawjson.Hash(in, now.Location().String(), app.Writes())
	if last := m.last.Load(); last != nil && last.key == key && clock.Recent(last.done, memoryLife) {
		return last.answer, dates.Time(last.began), nil
	}
	shared, err, _ := m.running.Do(key, func() (any, error) {
		// Others may join, so it goes on when this caller has gone.
		detached, cancel := context.WithTimeout(osa.WithScriptTracking(context.WithoutCancel(ctx)), osa.Remaining(ctx))
		defer cancel()
		answer, err := script.Run(detached, app, in)
		if err == nil && answer.isLarge() {
			kept := &remembered[Out]{key, answer, now, clock.Now()}
			m.last.Store(kept)
			time.AfterFunc(memoryLife, func() { m.last.CompareAndSwap(kept, nil) })
		}
		return answer, err
	})
	return shared.(Out), "", err
}
