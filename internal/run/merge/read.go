package merge

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// A session is one reading of a run.
type session struct {
	Threads
	merger
	linker

	in         *run.Input
	out        *run.Emitter
	leadThread *thread
	lead       *agentState // nil until it has a step
	byID       map[string]*agentState
	byName     map[string]*agentState // the latest to have each name
	nameCounts map[string]int         // how many agents have had each name

	messages, reports pairs
	earlyReports      map[string][]Step // by agent: reports of those that are yet to join
	now               time.Time         // of the step at hand
	arrived           time.Time         // when what is being read was first seen
}

// isLive reports whether the run is followed, so that its files may yet grow.
func (s *session) isLive() bool { return s.in.Watcher != nil }

// Read sends the events of a run's threads to out.
func Read(ctx context.Context, in *run.Input, source Threads, out *run.Emitter) error {
	s := &session{
		Threads: source, linker: newLinker(), in: in, out: out,
		byID: map[string]*agentState{}, byName: map[string]*agentState{}, nameCounts: map[string]int{}, earlyReports: map[string][]Step{},
	}
	s.leadThread = s.newThread(source.Lead)
	defer s.fetches.Wait()
	if !in.IsFile {
		return s.readPipe(ctx)
	}
	info, err := os.Stat(in.Path)
	wasJustWritten := err == nil && s.isLive() && in.Watcher.Now().Sub(info.ModTime()) < maxWait
	if wasJustWritten {
		s.arrived = in.Watcher.Now()
	}
	s.prefetch(s.leadThread)
	var changed []string
	for {
		s.findThreads()
		s.rereadChanged(changed)
		deadline := s.catchUp(ctx)
		if !s.isLive() {
			s.showUnansweredCalls()
			return cmp.Or(out.Err, ctx.Err())
		}
		changed, err = in.Await(ctx, out, deadline)
		if err != nil {
			return err
		}
		s.arrived = in.Watcher.Now()
	}
}

// readPipe shows all that it can before each read, since a read may block.
func (s *session) readPipe(ctx context.Context) error {
	s.leadThread.isPipe = true
	return s.in.Repeat(ctx, s.out, func() error {
		b := read(s.leadThread.Reader, largeRead)
		s.accept(s.leadThread, b)
		s.enqueue(s.leadThread)
		s.catchUp(ctx)
		if errors.Is(b.err, io.EOF) {
			s.showUnansweredCalls()
		}
		return b.err
	})
}

// rereadChanged looks for more in the files that changed. With none named, it looks in
// all but those of agents that have ended.
func (s *session) rereadChanged(changed []string) {
	s.reread(s.leadThread)
	for _, path := range changed {
		for _, t := range s.byPath[filepath.Clean(path)] {
			s.reread(t)
		}
	}
	if len(changed) == 0 || s.IsConsistent {
		for _, t := range s.threads {
			a := t.agent
			mayGrow := a == nil || !a.status.IsFinal() || a.resumeRequested
			if mayGrow || s.IsConsistent {
				s.reread(t)
			}
		}
	}
}

// catchUp applies every step that can be. It returns when to try again even if
// nothing has changed, which is never if that is zero.
func (s *session) catchUp(ctx context.Context) (deadline time.Time) {
	for s.out.Err == nil && ctx.Err() == nil {
		s.deadline = time.Time{}
		applied := s.applied
		s.retryWaiting()
		for t := s.pop(); t != nil && s.out.Err == nil && ctx.Err() == nil; t = s.pop() {
			s.advance(t)
		}
		if s.applied > applied && len(s.waiting) > 0 {
			continue // what they wait for may have come
		}
		if !s.linkOrStart() && !s.breakDeadlock() {
			return s.deadline
		}
	}
	return time.Time{}
}

// advance applies a thread's next step, unless something must come before it.
func (s *session) advance(t *thread) {
	if s.needsLink(t) {
		s.linkWhenDue(t)
		return
	}
	t.state = current
	step := &t.steps[0]
	if !step.Time.IsZero() {
		s.now = step.Time
	}
	subject := s.subjectOf(step)
	switch {
	case s.mayWait(step.arrived) && s.awaitsOtherFile(t, step, subject):
		s.wait(t, step.arrived)
	// The case above may have read more of other threads, so these two come after it.
	case len(s.queue) > 0 && s.queue[0].steps[0].Time.Before(step.Time):
		t.state = idle
		s.enqueue(t)
	case subject != nil && !t.isForced && s.hasStepsBefore(subject, t, step):
		s.block(t, subject)
	default:
		step = s.take(t)
		s.apply(t, step, subject)
		t.state = idle
		s.enqueue(t)
		s.unblock(t.agent)
	}
}
