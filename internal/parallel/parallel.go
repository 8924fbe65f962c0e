// Package parallel spreads a loop over goroutines.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do for 0 to n-1, on one goroutine for each processor. Each has a
// scratch value of its own, such as a buffer.
func For[Scratch any](n int, do func(i int, scratch *Scratch)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			var scratch Scratch
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i, &scratch)
			}
		})
	}
	workers.Wait()
}
