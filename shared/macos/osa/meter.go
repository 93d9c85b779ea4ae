package osa

import (
	"context"
	"sync/atomic"
	"time"
)

// meter follows the scripts of one call.
type meter struct {
	unseen  atomic.Int64
	touches atomic.Int64
}

type meterKey struct{}

// Metered starts the account of one call, or of one piece of background work.
func Metered(ctx context.Context) context.Context {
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
	return left - time.Duration(meterOf(ctx).unseen.Load())
}

// Charge takes time from the call that Go's timers did not see pass: a sleep of the Mac,
// or the virtual time of a simulated one.
func Charge(ctx context.Context, unseen time.Duration) {
	meterOf(ctx).unseen.Add(int64(max(unseen, 0)))
}

// Touch records that the app may be changed from here on. Write scripts do this by
// themselves. Call untouch on proof that this one attempt changed nothing.
func Touch(ctx context.Context) (untouch func()) {
	m := meterOf(ctx)
	m.touches.Add(1)
	return func() { m.touches.Add(-1) }
}

// Touched reports whether the call may have changed the app.
func Touched(ctx context.Context) bool { return meterOf(ctx).touches.Load() > 0 }
