package plan

import (
	"context"
	"sync/atomic"
	"time"

	"kairos/shared/api/change"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
)

// budget is the time that one call has for a plan.
type budget struct {
	ctx   context.Context
	watch clock.Stopwatch
	total time.Duration
	// madeProgress is false until the call has done something. Till then a step starts whatever it costs.
	madeProgress atomic.Bool
}

func newBudget(ctx context.Context) *budget {
	return &budget{ctx: ctx, watch: clock.Start(), total: osa.Remaining(ctx)}
}

// covers reports whether the time left is enough for cost. It leaves a margin, since no two runs take the same time.
func (b *budget) covers(cost time.Duration) bool {
	return b.ctx.Err() == nil && cost+cost/4+2*time.Second <= b.total-b.watch.Elapsed()
}

// pollInterval is how often a waiting plan looks at the clock or the journal.
const pollInterval = 200 * time.Millisecond

// waitUntil returns false if the call's time runs out first.
func (b *budget) waitUntil(when time.Time) bool {
	for ; ; time.Sleep(pollInterval) {
		wait := when.Sub(clock.Now())
		clockWasSetBack := wait > change.MaxWriteDelay
		if wait <= 0 || clockWasSetBack {
			return true
		}
		b.madeProgress.Store(true)
		if !b.covers(0) {
			return false
		}
	}
}

// isOutOfTime does not wait for the context's own timer, since a worker with the same deadline can give up just before it.
func isOutOfTime(ctx context.Context) bool {
	deadline, hasOne := ctx.Deadline()
	return ctx.Err() != nil || (hasOne && time.Until(deadline) < pollInterval)
}
