// Package footprint returns the memory of a process that lives long and mostly waits.
package footprint

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

const idleAfter = 5 * time.Second

var idle = sync.OnceValue(func() *time.Timer { return time.AfterFunc(idleAfter, release) })

// ReleaseWhenIdle is called after any work. Once the calls stop, what that work needed is
// returned to the system, which Go alone does only over minutes.
func ReleaseWhenIdle() { idle().Reset(idleAfter) }

func release() {
	runtime.GC() // pooled buffers outlast one collection
	debug.FreeOSMemory()
}
