package osa

import (
	"context"
	"sync/atomic"
	"time"
)

// meter follows the scripts of one call.
type meter struct {
	// unseenTime is what SpendBudget has taken, in nanoseconds.
	unseenTime    atomic.Int64
	startedWrites atomic.Int64
	gaveWay       atomic.Bool
}

type meterKey struct{}

// WithScriptTracking starts counting the time and the started writes of one call, or one piece of background work.
func WithScriptTracking(ctx context.Context) context.Context {
	return context.WithValue(ctx, meterKey{}, &meter{})
}

func meterOf(ctx context.Context) *meter {
	if m, ok := ctx.Value(meterKey{}).(*meter); ok {
		return m
	}
	return &meter{}
}

// Remaining is the time that the call has left for scripts.
func Remaining(ctx context.Context) time.Duration {
	left := time.Minute
	if deadline, ok := ctx.Deadline(); ok {
		left = time.Until(deadline)
	}
	return left - time.Duration(meterOf(ctx).unseenTime.Load())
}

// SpendBudget takes time from the call that Go's timers did not see pass: a sleep of the Mac,
// or the virtual time of a simulated one.
func SpendBudget(ctx context.Context, unseen time.Duration) {
	meterOf(ctx).unseenTime.Add(int64(max(unseen, 0)))
}

// MarkWriteStarted records that the app may be changed from here on. Write scripts do this by
// themselves. Call unmark on proof that this one attempt changed nothing.
func MarkWriteStarted(ctx context.Context) (unmark func()) {
	m := meterOf(ctx)
	m.startedWrites.Add(1)
	return func() { m.startedWrites.Add(-1) }
}

// WriteStarted reports whether the call may have changed the app.
func WriteStarted(ctx context.Context) bool { return meterOf(ctx).startedWrites.Load() > 0 }
