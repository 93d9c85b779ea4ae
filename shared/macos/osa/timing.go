package osa

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"kairos/shared/text/lazy"
	"kairos/shared/text/safetext"
)

// Timing is how often a script ran in this process, and how long in all.
type Timing struct {
	Script  string `json:"script"`
	Runs    int    `json:"runs"`
	TotalMS int64  `json:"total_ms"`
	// Errors counts the runs that ended in an error of the bridge or the app, or in a crash.
	Errors    int    `json:"errors,omitempty"`
	LastError string `json:"last_error,omitempty"`
}

var (
	timingsMu sync.Mutex
	timings   = map[string]Timing{}
)

// Record adds one run of a script or a shortcut.
func Record(script string, took time.Duration) {
	recordBusy(took)
	timingsMu.Lock()
	defer timingsMu.Unlock()
	timing := timings[script]
	timing.Script = script
	timing.Runs++
	timing.TotalMS += took.Milliseconds()
	timings[script] = timing
}

// personalText finds what an error's text could hold of the user's: an object's description, text in
// the curly quotes of an app's message, an address or a home folder.
var personalText = lazy.Regexp(`(?s)<\w+[: ].*|\{.*|“.*”|\S+@\S+|/Users/[^/]+`)

func recordError(script string, failure *scriptError) {
	timingsMu.Lock()
	defer timingsMu.Unlock()
	timing := timings[script]
	timing.Errors++
	timing.LastError = safetext.Line(personalText().ReplaceAllString(failure.Message, "…"), 300)
	if failure.Number != 0 {
		timing.LastError = fmt.Sprintf("%s (%d)", timing.LastError, failure.Number)
	}
	timings[script] = timing
}

// Timings lists the scripts by name, for the self-test.
func Timings() []Timing {
	timingsMu.Lock()
	defer timingsMu.Unlock()
	return slices.SortedFunc(maps.Values(timings), func(a, b Timing) int { return cmp.Compare(a.Script, b.Script) })
}
