package osa

import (
	"sync"
	"time"

	"kairos/shared/macos/clock"
)

// busy holds how long this process's scripts ran, by the minute in which they ended.
var busy = struct {
	sync.Mutex
	minutes map[time.Time]time.Duration
}{minutes: map[time.Time]time.Duration{}}

func recordBusy(took time.Duration) {
	now := clock.Now()
	busy.Lock()
	defer busy.Unlock()
	busy.minutes[now.UTC().Truncate(time.Minute)] += took
	for minute := range busy.minutes {
		if now.Sub(minute).Abs() > time.Hour {
			delete(busy.minutes, minute)
		}
	}
}

// BusyInLastHour is how long this process's scripts ran in the last hour, for calls and in the background.
func BusyInLastHour() time.Duration {
	now := clock.Now()
	busy.Lock()
	defer busy.Unlock()
	var total time.Duration
	for minute, took := range busy.minutes {
		if now.Sub(minute).Abs() <= time.Hour {
			total += took
		}
	}
	return total
}
