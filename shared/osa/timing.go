package osa

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"
)

// Timing is how often a script ran in this process, and how long in all.
type Timing struct {
	Script  string `json:"script"`
	Runs    int    `json:"runs"`
	TotalMS int64  `json:"total_ms"`
}

var (
	timingsMu sync.Mutex
	timings   = map[string]Timing{}
)

// Record adds one run of a script or a shortcut.
func Record(script string, took time.Duration) {
	timingsMu.Lock()
	defer timingsMu.Unlock()
	timings[script] = Timing{script, timings[script].Runs + 1, timings[script].TotalMS + took.Milliseconds()}
}

// Timings lists the scripts by name, for the self-test.
func Timings() []Timing {
	timingsMu.Lock()
	defer timingsMu.Unlock()
	return slices.SortedFunc(maps.Values(timings), func(a, b Timing) int { return cmp.Compare(a.Script, b.Script) })
}
