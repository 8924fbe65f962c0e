package run

import (
	"runtime"
	"runtime/debug"
)

// SetCollector suits the garbage collector to a command that reads runs, until done is
// called. By default a small heap is collected every few megabytes, and a large one doubles.
// Here any heap may grow by 13 MiB plus 15%: the ballast counts as live, but is never
// touched, so it takes no memory.
func SetCollector() (done func()) {
	const percent = 15
	ballast := make([]byte, 88<<20)
	before := debug.SetGCPercent(percent)
	return func() {
		debug.SetGCPercent(before)
		runtime.KeepAlive(ballast)
	}
}
