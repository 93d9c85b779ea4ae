package simtest

import (
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Linear fails a benchmark if four times the input costs more than five times the CPU. prepare
// makes an input of n pieces, and returns the work on it.
func Linear(b *testing.B, prepare func(n int) func()) {
	b.Helper()
	if !strings.HasPrefix(b.Name(), "BenchmarkLinear") {
		b.Fatal("make bench runs such a guard only if its name starts with BenchmarkLinear")
	}
	const pieces = 4000
	small := prepare(pieces)
	large := prepare(4 * pieces)
	ratio := 0.0
	for b.Loop() {
		ratio = float64(leastCPU(large)) / float64(leastCPU(small))
	}
	b.ReportMetric(ratio, "times-for-4x")
	if ratio > 5 {
		b.Errorf("four times the input costs %.1f times the CPU", ratio)
	}
}

// leastCPU collects garbage between the runs, since a small input would finish before the first collection.
func leastCPU(work func()) time.Duration {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	least := time.Hour
	for range 7 {
		runtime.GC()
		before := usedCPU()
		work()
		least = min(least, usedCPU()-before)
	}
	return least
}

func usedCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
