package clock

import (
	"context"
	"time"
)

// Alarm lets one goroutine sleep until a time on the Mac's clock. The zero Alarm is ready.
type Alarm struct{ link simulatorLink }

// lookEvery bounds how late an alarm is after a sleep of the Mac, during which timers stand still.
const lookEvery = 30 * time.Second

// Wait returns at until, when wake delivers, or when ctx ends. A zero until never comes.
// It may return early, so the caller looks at the clock again.
func (a *Alarm) Wait(ctx context.Context, until time.Time, wake <-chan struct{}) {
	var due <-chan time.Time
	if !until.IsZero() {
		left := until.Sub(Now())
		if left <= 0 {
			return
		}
		due = time.After(min(left, lookEvery))
	}
	rung := a.link.resting(until)
	defer a.link.working()
	select {
	case <-due:
	case <-rung:
	case <-wake:
	case <-ctx.Done():
	}
}
