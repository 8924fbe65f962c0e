package merge

import (
	"cmp"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// These bound memory. Once maxHeld bytes are buffered, as when thousands of
// agents work at once, threads are read in small pieces and never in advance.
const (
	largeRead, smallRead = lines.BlockSize, 2 << 10
	maxHeld              = 4 << 20
	maxAhead             = 4 << 20 // of one thread, in the search for a call's result
)

// A fetcher reads and parses threads on other processors, ahead of their turn.
type fetcher struct {
	fetches sync.WaitGroup
	held    int       // bytes, of the threads that have agents and of the reads under way
	wanted  []*thread // of the agents that buffered calls will start, in order
	leadErr error     // reported once the steps before it are shown
}

// A buffer is the part of a thread that has been read but not applied.
type buffer struct {
	steps    []Step
	bytes    int // of the input that they refer to
	lastTime time.Time
	pending  chan batch       // the read under way, if any
	spawns   map[string]*Task // among the steps, by call, while their agents are unknown

	mayHaveMore bool
	isStale     bool // the file changed after the pending read began
	hasFailed   bool // it is never read again
}

type batch struct {
	steps []Step
	bytes int
	err   error
}

func read(feed StepReader, size int) (b batch) {
	b.steps, b.bytes, b.err = feed.Next(size)
	return b
}

// prefetch starts to read a thread's next batch, if there is room.
func (s *session) prefetch(t *thread) {
	canRead := t.pending == nil && t.mayHaveMore && !t.isPipe
	if canRead && s.held < maxHeld {
		pending := make(chan batch, 1)
		t.pending = pending
		s.held += largeRead
		s.fetches.Go(func() { pending <- read(t.Reader, largeRead) })
	}
}

// load adds a batch to the buffer, and reports whether there was one to read.
func (s *session) load(t *thread) bool {
	switch {
	case t.pending != nil:
		b := <-t.pending
		t.pending = nil
		s.held -= largeRead
		s.accept(t, b)
	case !t.mayHaveMore || t.isPipe:
		return false
	case s.held < maxHeld && s.isLinked(t):
		s.accept(t, read(t.Reader, largeRead))
	default:
		s.accept(t, read(t.Reader, smallRead))
	}
	if s.isLinked(t) {
		s.prefetch(t)
	}
	return true
}

// accept adds a batch that has been read to a thread's buffer.
func (s *session) accept(t *thread, b batch) {
	t.mayHaveMore = b.err == nil || t.isStale
	t.isStale = false
	if b.err != nil && !errors.Is(b.err, io.EOF) && !t.isPipe {
		t.mayHaveMore, t.hasFailed = false, true
		if t == s.leadThread {
			b.steps = append(b.steps, Step{Kind: unreadable})
			s.leadErr = b.err
		} else {
			s.out.Sink.Damaged(t.Path, 1, fileio.Wrap(t.Path, b.err).Cause.Error())
		}
	}
	if len(b.steps) == 0 {
		return
	}
	for i := range b.steps {
		step := &b.steps[i]
		t.lastTime = cmp.Or(step.Time, t.lastTime)
		step.Time, step.arrived = t.lastTime, s.arrived
		s.noteLink(t, step)
	}
	s.hold(t, b.bytes)
	if len(t.steps) == 0 {
		t.steps = b.steps
	} else {
		t.steps = append(t.steps, b.steps...)
	}
}

// noteLink tells a buffered Spawn what a later step says of its agent, and starts
// to read that agent's thread.
func (s *session) noteLink(t *thread, step *Step) {
	switch step.Kind {
	case Spawn:
		if t.spawns == nil {
			t.spawns = map[string]*Task{}
		}
		t.spawns[step.Call] = step.Task
		s.prefetchAll(s.unlinkedByCall[step.Call])
	case Launch, Return:
		if task := t.spawns[step.Call]; task != nil && !t.isPipe {
			task.foundAgent, task.isAnswered = step.Agent, true
			task.complete(step.Task)
			delete(t.spawns, step.Call)
			s.prefetchAll(s.unlinkedByID[step.Agent])
		}
	}
}

func (s *session) prefetchAll(threads []*thread) {
	s.wanted = append(s.wanted, threads...)
	s.prefetchWanted()
}

// prefetchWanted leaves half of the room to the threads that are being applied.
func (s *session) prefetchWanted() {
	for ; len(s.wanted) > 0 && s.held < maxHeld/2; s.wanted = s.wanted[1:] {
		if t := s.wanted[0]; t.agent == nil && t.bytes < largeRead/2 {
			s.prefetch(t)
		}
	}
}

// peekAll reads the openings of many threads at once.
func (s *session) peekAll(threads []*thread) {
	batches := make([]batch, len(threads))
	parallel.For(len(threads), func(i int, _ *struct{}) { batches[i] = read(threads[i].Reader, smallRead) })
	for i, t := range threads {
		s.accept(t, batches[i])
	}
}

// hold counts bytes into a thread's buffer, or out of it if they are negative.
func (s *session) hold(t *thread, bytes int) {
	t.bytes += bytes
	if s.isLinked(t) {
		s.held += bytes
	}
}

// hasSteps reports whether a thread has a next step, and reads for one if need be.
func (s *session) hasSteps(t *thread) bool {
	for len(t.steps) == 0 {
		if !s.load(t) {
			return false
		}
	}
	return true
}

// readAhead buffers more of a thread until isEnough.
func (s *session) readAhead(t *thread, isEnough func() bool) {
	for !isEnough() && t.bytes < maxAhead {
		if !s.load(t) {
			return
		}
	}
}

// take removes a thread's next step from its buffer.
func (s *session) take(t *thread) *Step {
	step := &t.steps[0]
	s.hold(t, -t.bytes/len(t.steps))
	s.prefetchWanted()
	t.steps = t.steps[1:]
	if len(t.steps) == 0 {
		t.steps = nil // even an empty part of a batch would keep all of it alive
	}
	t.isForced = false
	s.applied++
	return step
}
