package front

import (
	"context"
	"sync/atomic"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// budget is the time that one call has for a job.
type budget struct {
	ctx   context.Context
	watch clock.Stopwatch
	whole time.Duration
	// used says that the call has got somewhere. Until then it starts a step whatever that costs.
	used atomic.Bool
}

func newBudget(ctx context.Context) *budget {
	return &budget{ctx: ctx, watch: clock.Start(), whole: osa.Remaining(ctx)}
}

// covers leaves a margin, since no two runs take the same time.
func (b *budget) covers(cost time.Duration) bool {
	return b.ctx.Err() == nil && cost+cost/4+2*time.Second <= b.whole-b.watch.Elapsed()
}

// lookEvery is how often a waiting job looks at the clock or the journal.
const lookEvery = 200 * time.Millisecond

// waitUntil returns false if the call's time runs out first.
func (b *budget) waitUntil(when time.Time) bool {
	for ; ; time.Sleep(lookEvery) {
		wait := when.Sub(clock.Now())
		clockWasSetBack := wait > change.MaxWriteDelay
		if wait <= 0 || clockWasSetBack {
			return true
		}
		b.used.Store(true)
		if !b.covers(0) {
			return false
		}
	}
}
