package refresh

import (
	"context"
	"testing"
	"time"

	"kairos/shared/macos/clock"
)

func TestWhatTheBackgroundMayRead(t *testing.T) {
	const quick, slow = 500 * time.Millisecond, 3 * time.Second
	for name, c := range map[string]struct {
		age, cost                    time.Duration
		mayBeLong, wasAsked, isInUse bool
		items                        int
		reads                        int32
	}{
		"unasked, what is short":                      {age: never, cost: mostUnasked, reads: 1},
		"unasked, nothing long":                       {age: never, cost: slow},
		"unasked, nothing that a slow Mac makes long": {age: time.Hour, cost: quick, mayBeLong: true},
		"unasked, a small app for the first time":     {age: never, items: 100, reads: 1},
		"unasked, no large one":                       {age: never, items: 10_000},
		"once asked, anything":                        {age: never, cost: slow, mayBeLong: true, wasAsked: true, reads: 1},
		"in use, a quick check":                       {age: time.Hour, cost: quick, wasAsked: true, isInUse: true, reads: 1},
		"in use, no slow one":                         {age: time.Hour, cost: slow, wasAsked: true, isInUse: true},
		"in use, none of unknown length":              {age: time.Hour, wasAsked: true, isInUse: true},
		"in use, no first load":                       {age: never, cost: quick, wasAsked: true, isInUse: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShelf(c.age, c.cost)
			s.piece.MayBeLong = c.mayBeLong
			s.wasAsked = c.wasAsked
			if c.items > 0 {
				s.source.Count = func(context.Context) (int, error) { return c.items, nil }
			}
			b := s.background(Wanted)
			if c.isInUse {
				b.gaveWayAt = clock.Now()
			}
			b.renewNext(t.Context())
			next := b.renewNext(t.Context())
			if s.reads.Load() != c.reads || (c.isInUse && !next.After(clock.Now())) {
				t.Errorf("it reads %d times, want %d, and looks again at %v", s.reads.Load(), c.reads, next)
			}
		})
	}
}
