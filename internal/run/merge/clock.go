package merge

import (
	"time"

	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// maxWait is how long a step of a live run waits for the lines, in another
// file, that should come before it. Hosts flush their files one by one.
const maxWait = 2 * time.Second

// A clock tells whether a run is live, and how long its steps have waited.
type clock struct {
	watcher     lines.Watcher // nil unless the run is followed
	filesMayLag bool          // the run is live, and one of its files can be behind another
	arrived     time.Time     // when the input being read was first seen; zero if it was written long before
}

// isLive reports whether the run is followed, so that its files may yet grow.
func (c *clock) isLive() bool { return c.watcher != nil }

// mayWait reports whether a step or a thread that arrived at that time may still wait.
func (c *clock) mayWait(arrived time.Time) bool {
	return c.filesMayLag && c.watcher.Now().Sub(arrived) < maxWait
}
