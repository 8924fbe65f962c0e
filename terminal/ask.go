//go:build unix || windows

package terminal

import (
	"bytes"
	"os"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/termquery"
)

// ask sends the query and returns what came back in time. The terminal has its
// modes back once release returns, or at once if release is nil.
func ask(file *os.File, wait time.Duration) (replies []byte, release func()) {
	in, restore, ok := listen(file)
	if !ok {
		return nil, nil
	}
	e := &exchange{in: in}
	start := time.Now()
	if _, err := file.WriteString(termquery.Colors() + termquery.End); err != nil {
		restore()
		return nil, nil
	}
	if e.await(start.Add(wait)) || wait == longestWait {
		restore()
		return e.replies, nil
	}

	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		defer restore()
		e.swallowLateReplies(start.Add(longestWait), stop)
	}()
	return nil, sync.OnceFunc(func() {
		close(stop)
		<-stopped
	})
}

// An exchange gathers the replies to one query.
type exchange struct {
	in interface {
		wait(within time.Duration) (isReady bool, err error)
		read() ([]byte, error)
	}
	replies []byte
	failed  bool
}

func (e *exchange) hasBegun() bool { return bytes.IndexByte(e.replies, 0x1b) >= 0 }

func (e *exchange) isOver() bool {
	const mostBytes = 64 << 10
	return e.failed || termquery.HasEnded(e.replies) || len(e.replies) > mostBytes
}

func (e *exchange) readable(within time.Duration) bool {
	isReady, err := e.in.wait(max(0, within))
	e.failed = e.failed || err != nil
	return isReady
}

// await reports whether the replies began by the deadline, and if so reads them to their end.
func (e *exchange) await(deadline time.Time) bool {
	e.collect(deadline)
	if e.hasBegun() {
		e.finish()
	}
	return e.hasBegun()
}

// collect reads until the deadline, and at least once.
func (e *exchange) collect(deadline time.Time) {
	for first := true; !e.isOver() && (first || time.Now().Before(deadline)); first = false {
		if e.readable(time.Until(deadline)) {
			chunk, err := e.in.read()
			e.replies, e.failed = append(e.replies, chunk...), err != nil
		}
	}
}

// finish reads the rest of replies that have begun, for as long as they keep coming.
func (e *exchange) finish() {
	const longestPause = 250 * time.Millisecond
	deadline := time.Now().Add(longestWait)
	for !e.isOver() && time.Now().Before(deadline) && e.readable(longestPause) {
		e.collect(time.Now())
	}
}

// swallowLateReplies reads until told to stop, but never stops inside a reply.
func (e *exchange) swallowLateReplies(deadline time.Time, stop <-chan struct{}) {
	const tick = 5 * time.Millisecond
	for stopping := false; !stopping && !e.isOver() && time.Now().Before(deadline); {
		select {
		case <-stop:
			stopping = true
		case <-time.After(tick):
		}
		if e.await(time.Now()) {
			return
		}
	}
}
