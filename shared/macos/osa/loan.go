package osa

import (
	"context"
	"sync"
	"time"

	"kairos/shared/macos/clock"
)

// keptOpen is how long an app that Kairos opened outlasts its last use. Calls come in bursts,
// and a launch takes seconds.
const keptOpen = time.Minute

// loan follows an app that Kairos has opened, and that the user had closed.
type loan struct {
	mu sync.Mutex
	// lastUse is zero unless Kairos has opened the app.
	lastUse time.Time
	// began wakes CloseWhenUnused, if that runs.
	began chan struct{}
}

// note follows each script that a call has run.
func (l *loan) note(launched bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if launched || !l.lastUse.IsZero() {
		l.lastUse = clock.Now()
	}
	if launched {
		select {
		case l.began <- struct{}{}:
		default:
		}
	}
}

// end reports whether the app is to be closed now. If not, it gives when to ask again, or zero.
func (l *loan) end() (isOver bool, next time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if clock.Recent(l.lastUse, keptOpen) {
		return false, l.lastUse.Add(keptOpen)
	}
	isOver = !l.lastUse.IsZero()
	l.lastUse = time.Time{}
	return isOver, next
}

// HandOver leaves an app that Kairos opened to the user.
func (a *App) HandOver() {
	a.loan.mu.Lock()
	defer a.loan.mu.Unlock()
	a.loan.lastUse = time.Time{}
}

// CloseWhenUnused runs closing whenever the app, opened by Kairos, has not been used for a minute. It ends with ctx.
func (a *App) CloseWhenUnused(ctx context.Context, closing Script[struct{}, struct{}]) {
	began := make(chan struct{}, 1)
	a.loan.mu.Lock()
	a.loan.began = began
	a.loan.mu.Unlock()
	var alarm clock.Alarm
	for ctx.Err() == nil {
		isOver, next := a.loan.end()
		if isOver {
			_, _ = closing.Run(InBackground(ctx), a, struct{}{}) // an app that stays open harms nothing
		}
		alarm.Wait(ctx, next, began)
	}
}
