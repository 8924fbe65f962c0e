package merge

import (
	"cmp"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// These bound memory. Once maxHeld bytes are buffered, as when thousands of
// agents work at once, threads are read in small pieces and never in advance.
const (
	largeRead, smallRead = lines.BlockSize, 2 << 10
	maxHeld              = 4 << 20
	maxAhead             = 4 << 20 // of one thread, in the search for a call's result
)

// A fetcher is the first stage. It reads and parses threads on other processors,
// ahead of their turn.
type fetcher struct {
	clock  *clock
	sink   run.Sink
	onStep func(*thread, *Step) // called as each step is buffered

	reads  sync.WaitGroup
	held   int       // bytes, of the linked threads and of the reads under way
	wanted []*thread // of the agents that buffered calls will start, in order
}

// A buffer is the part of a thread that has been read but not applied.
type buffer struct {
	steps    []Step
	bytes    int // of the input that the steps refer to
	lastTime time.Time
	pending  chan batch       // the read under way, if any
	spawns   map[string]*Task // the buffered Spawns whose agents are unknown, by call

	mayHaveMore bool
	isStale     bool  // the file changed after the pending read began
	isClosed    bool  // it is never read again
	err         error // of its unreadable step
}

type batch struct {
	steps []Step
	bytes int
	err   error
}

func read(t *thread, size int) (b batch) {
	b.steps, b.bytes, b.err = t.Reader.Next(size)
	return b
}

// prefetch starts to read a thread's next batch, if there is room.
func (f *fetcher) prefetch(t *thread) {
	if t.pending == nil && t.mayHaveMore && !t.isPipe && f.held < maxHeld {
		pending := make(chan batch, 1)
		t.pending = pending
		f.held += largeRead
		f.reads.Go(func() { pending <- read(t, largeRead) })
	}
}

// load adds a batch to a thread's buffer, and reports whether there was one to read.
func (f *fetcher) load(t *thread) bool {
	switch {
	case t.pending != nil:
		b := <-t.pending
		t.pending = nil
		f.held -= largeRead
		f.accept(t, b)
	case !t.mayHaveMore || t.isPipe:
		return false
	case f.held < maxHeld && t.isLinked():
		f.accept(t, read(t, largeRead))
	default:
		f.accept(t, read(t, smallRead))
	}
	if t.isLinked() {
		f.prefetch(t)
	}
	return true
}

// accept adds a batch that has been read to a thread's buffer.
func (f *fetcher) accept(t *thread, b batch) {
	t.mayHaveMore, t.isStale = b.err == nil || t.isStale, false
	var fatal error
	switch {
	case b.err == nil || errors.Is(b.err, io.EOF) || t.isPipe:
	case t.isLead:
		fatal = b.err
	default: // the run is still worth showing without this agent's lines
		t.mayHaveMore, t.isClosed = false, true
		f.sink.Damaged(t.Path, 1, fileio.Wrap(t.Path, b.err).Cause.Error())
	}
	for i := range b.steps {
		step := &b.steps[i]
		if err := step.check(); err != nil {
			b.steps, fatal = b.steps[:i], fileio.Wrap(t.Path, err)
			break
		}
		t.lastTime = cmp.Or(step.Time, t.lastTime)
		step.Time, step.arrived = t.lastTime, f.clock.arrived
		f.onStep(t, step)
	}
	if fatal != nil {
		b.steps, t.err, t.mayHaveMore, t.isClosed = append(b.steps, Step{Kind: unreadable}), fatal, false, true
	}
	if len(b.steps) == 0 {
		return
	}
	f.hold(t, b.bytes)
	if len(t.steps) == 0 {
		t.steps = b.steps
	} else {
		t.steps = append(t.steps, b.steps...)
	}
}

// refresh has a live thread look for more the next time that it is loaded.
func (f *fetcher) refresh(t *thread) {
	if f.clock.isLive() && !t.isClosed {
		t.mayHaveMore, t.isStale = true, t.pending != nil
	}
}

// want starts to read threads whose agents are about to start, as room allows.
func (f *fetcher) want(threads []*thread) {
	f.wanted = append(f.wanted, threads...)
	f.prefetchWanted()
}

func (f *fetcher) prefetchWanted() {
	// Half of the room is left to the threads that are being applied.
	for ; len(f.wanted) > 0 && f.held < maxHeld/2; f.wanted = f.wanted[1:] {
		if t := f.wanted[0]; t.agent == nil && t.bytes < largeRead/2 {
			f.prefetch(t)
		}
	}
}

// peekAll reads the openings of many threads at once.
func (f *fetcher) peekAll(threads []*thread) {
	batches := make([]batch, len(threads))
	parallel.For(len(threads), func(i int, _ *struct{}) { batches[i] = read(threads[i], smallRead) })
	for i, t := range threads {
		f.accept(t, batches[i])
	}
}

// hold counts bytes into a thread's buffer, or out of it if they are negative.
func (f *fetcher) hold(t *thread, bytes int) {
	t.bytes += bytes
	if t.isLinked() {
		f.held += bytes
	}
}

// fill reads until a thread has a next step, and reports whether it has.
func (f *fetcher) fill(t *thread) bool {
	for len(t.steps) == 0 {
		if !f.load(t) {
			return false
		}
	}
	return true
}

// readAhead buffers more of a thread, until isEnough or maxAhead.
func (f *fetcher) readAhead(t *thread, isEnough func() bool) {
	for !isEnough() && t.bytes < maxAhead {
		if !f.load(t) {
			return
		}
	}
}

// take removes a thread's next step from its buffer.
func (f *fetcher) take(t *thread) *Step {
	step := &t.steps[0]
	f.hold(t, -t.bytes/len(t.steps))
	f.prefetchWanted()
	t.steps = t.steps[1:]
	if len(t.steps) == 0 {
		t.steps = nil // even an empty part of a batch would keep all of it alive
	}
	return step
}
