package render

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Progress counts steps on a terminal, if the work lasts. Call finish before printing anything else.
func Progress(terminal io.Writer, what string) (step func(total int), finish func()) {
	const patience, interval = 700 * time.Millisecond, 100 * time.Millisecond
	var done, all atomic.Int64
	var reporter sync.WaitGroup
	stop := make(chan struct{})
	reporter.Go(func() {
		for wait := patience; ; wait = interval {
			select {
			case <-time.After(wait):
				line := fmt.Sprintf("%s: %d of %d", what, done.Load(), all.Load())
				if all.Load() == 0 {
					line = what + "…"
				}
				fmt.Fprint(terminal, "\r"+line+ansi.EraseLineRight)
			case <-stop:
				if wait == interval {
					fmt.Fprint(terminal, "\r"+ansi.EraseLineRight)
				}
				return
			}
		}
	})
	step = func(total int) {
		all.Store(int64(total))
		done.Add(1)
	}
	return step, func() {
		close(stop)
		reporter.Wait()
	}
}
