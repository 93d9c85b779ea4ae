// Package footprint keeps a process small that lives long and mostly waits. A dozen of them run
// at once, so what Go's defaults cost is paid a dozen times.
package footprint

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

// Shrink is called as such a process starts.
func Shrink() { shrinkTo(1) }

func shrinkTo(processors int) {
	// Each of Go's processors has its own part of the heap, and threads. Kairos waits for apps, not for cores.
	runtime.GOMAXPROCS(processors)
	// nats-server links the profiler, which then samples unasked.
	runtime.MemProfileRate = 0
}

// ShrinkBesideStdin is Shrink for a process that waits on standard input. That wait holds one
// processor for up to 10 ms, in which a single one would answer nothing.
func ShrinkBesideStdin() { shrinkTo(2) }

const idleAfter = 5 * time.Second

var idle = sync.OnceValue(func() *time.Timer { return time.AfterFunc(idleAfter, release) })

// ReleaseWhenIdle is called after any work. Once the calls stop, what that work needed is
// returned to the system, which Go alone does only over minutes.
func ReleaseWhenIdle() { idle().Reset(idleAfter) }

func release() {
	runtime.GC() // pooled buffers outlast one collection
	debug.FreeOSMemory()
}
