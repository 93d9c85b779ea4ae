package cache

import (
	"context"
	"sync/atomic"
	"time"

	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/turn"
)

// Value is loaded by one call at a time; the others wait and share the result.
type Value[T any] struct {
	least, most time.Duration
	turn        turn.Queue
	held        atomic.Pointer[loaded[T]]
}

type loaded[T any] struct {
	value T
	at    time.Time
	life  time.Duration
}

// New makes a Value that is good for so long on the wall clock.
func New[T any](life time.Duration) *Value[T] { return NewByCost[T](life, life) }

// NewByCost makes a Value that is good for twenty times as long as it took to load, within
// bounds. So a small one stays fresh, and a large one does not keep its app busy.
func NewByCost[T any](least, most time.Duration) *Value[T] {
	return &Value[T]{least: least, most: most, turn: turn.NewQueue(1)}
}

// Get returns the value and when it was read. A failure is not kept.
func (v *Value[T]) Get(ctx context.Context, load func() (T, error)) (value T, at time.Time, err error) {
	if err := v.turn.Take(ctx); err != nil {
		return value, at, err
	}
	defer v.turn.Release()
	if held := v.held.Load(); held != nil && clock.Recent(held.at, held.life) {
		return held.value, held.at, nil
	}
	v.Forget()
	had := osa.Remaining(ctx)
	if value, err = load(); err != nil {
		return value, at, err
	}
	at = clock.Now()
	life := min(max(20*(had-osa.Remaining(ctx)), v.least), v.most)
	v.held.Store(&loaded[T]{value, at, life})
	time.AfterFunc(life, func() { // an idle worker gives the memory back
		if held := v.held.Load(); held != nil && held.at.Equal(at) {
			v.held.CompareAndSwap(held, nil)
		}
	})
	return value, at, nil
}

// Forget has the next Get load again.
func (v *Value[T]) Forget() { v.held.Store(nil) }
