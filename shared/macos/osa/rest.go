package osa

import (
	"context"
	"time"

	"kairos/shared/macos/clock"
)

// Resting is how much longer the app is left alone after a timeout.
func (a *App) Resting() time.Duration {
	wait := time.UnixMilli(a.restUntil.Load()).Sub(clock.Now())
	if wait < 0 || wait > a.rest {
		return 0
	}
	return wait
}

// AwaitRest returns when the app may be asked again, or ctx has ended.
func (a *App) AwaitRest(ctx context.Context) {
	began := time.Now()
	rest := a.Resting()
	// The Mac's clock can jump, so one timer would not do.
	for a.Resting() > 0 && ctx.Err() == nil {
		time.Sleep(100 * time.Millisecond)
	}
	SpendBudget(ctx, rest-time.Since(began))
}
