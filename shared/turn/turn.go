// Package turn lets callers take turns at something. Unlike with a mutex, a caller can give up waiting.
package turn

import "context"

// Queue hands out turns. Copies of it share them.
type Queue struct{ taken chan struct{} }

// NewQueue lets so many callers have a turn at once.
func NewQueue(atOnce int) Queue { return Queue{make(chan struct{}, atOnce)} }

// Take waits for a turn. Once ctx has ended it returns ctx's error, even if a turn is free.
func (q Queue) Take(ctx context.Context) error {
	select {
	case q.taken <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := ctx.Err(); err != nil {
		q.Release()
		return err
	}
	return nil
}

// TryTake takes a turn only if one is free, and reports whether it did.
func (q Queue) TryTake() bool {
	select {
	case q.taken <- struct{}{}:
		return true
	default:
		return false
	}
}

// Release ends a turn that was taken.
func (q Queue) Release() { <-q.taken }
