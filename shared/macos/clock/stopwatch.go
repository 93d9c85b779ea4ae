package clock

import "time"

// Stopwatch measures what a person waits: it runs on while the Mac sleeps, and when the clock is set back.
type Stopwatch struct{ awake, wall time.Time }

// Start starts one.
func Start() Stopwatch { return Stopwatch{time.Now(), Now()} }

// Elapsed is the time since the start.
func (s Stopwatch) Elapsed() time.Duration { return max(time.Since(s.awake), Now().Sub(s.wall)) }
