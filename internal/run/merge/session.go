package merge

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/agenthue/agenthue/internal/run"
)

// A session is one reading of a run. It moves steps through the four stages.
type session struct {
	source Threads
	in     *run.Input
	out    *run.Emitter
	clock  *clock
	agents *roster
	byPath map[string][]*thread

	fetch *fetcher
	order *scheduler
	link  *linker
	apply *applier
}

// Read sends the events of a run's threads to out. It returns an error, after the
// events before it, at a step that lacks a field which its kind needs.
func Read(ctx context.Context, in *run.Input, source Threads, out *run.Emitter) error {
	if source.Lead == nil || source.Lead.Reader == nil {
		return errors.New("the lead's thread has no Reader")
	}
	s := newSession(in, source, out)
	defer s.fetch.reads.Wait()
	if in.IsFile {
		return s.readFiles(ctx)
	}
	return s.readPipe(ctx)
}

func newSession(in *run.Input, source Threads, out *run.Emitter) *session {
	s := &session{source: source, in: in, out: out, byPath: map[string][]*thread{}}
	s.clock = &clock{watcher: in.Watcher, filesMayLag: in.Watcher != nil && !source.IsConsistent && source.Find != nil}
	s.fetch = &fetcher{clock: s.clock, sink: out.Sink}
	s.order = &scheduler{clock: s.clock, fetch: s.fetch}
	s.agents = newRoster(out, s.order.add(source.Lead))
	s.link = newLinker(s.order, s.agents, source)
	s.apply = &applier{agents: s.agents, link: s.link, isLive: s.clock.isLive()}
	s.fetch.onStep = s.link.noteBuffered
	return s
}

func (s *session) readFiles(ctx context.Context) error {
	info, err := os.Stat(s.in.Path)
	if err == nil && s.clock.mayWait(info.ModTime()) { // it was written just now
		s.clock.arrived = s.in.Watcher.Now()
	}
	s.fetch.prefetch(s.agents.leadThread)
	var changed []string
	for {
		s.findThreads()
		s.rereadChanged(changed)
		s.catchUp(ctx)
		if !s.clock.isLive() {
			s.apply.finish()
			return cmp.Or(s.out.Err, ctx.Err())
		}
		if changed, err = s.in.Await(ctx, s.out, s.order.deadline); err != nil {
			return err
		}
		s.clock.arrived = s.in.Watcher.Now()
	}
}

// readPipe shows all that it can before each read, since a read may block.
func (s *session) readPipe(ctx context.Context) error {
	t := s.agents.leadThread
	t.isPipe = true
	return s.in.Repeat(ctx, s.out, func() error {
		b := read(t, largeRead)
		s.fetch.accept(t, b)
		s.order.enqueue(t)
		s.catchUp(ctx)
		if errors.Is(b.err, io.EOF) {
			s.apply.finish()
		}
		return b.err
	})
}

// findThreads takes in the threads that are new, or of which more is now known.
func (s *session) findThreads() {
	if s.source.Find == nil {
		return
	}
	var threads, timed []*thread // timed ones join at the time of their first steps
	for _, found := range s.source.Find() {
		if found == nil || found.Reader == nil {
			s.out.Err = cmp.Or(s.out.Err, errors.New("a thread has no Reader"))
			return
		}
		t, isNew := s.link.noteThread(found)
		if isNew && s.clock.isLive() {
			s.byPath[t.Path] = append(s.byPath[t.Path], t)
		}
		if isNew && t.MayHaveNoCall {
			timed = append(timed, t)
		}
		threads = append(threads, t)
	}
	s.fetch.peekAll(timed)
	s.order.rereadAll(threads)
}

// rereadChanged looks for more in the files that changed. With none named, it looks in
// all but those of agents that have ended. A store's threads share one file, so any
// of them may have changed.
func (s *session) rereadChanged(changed []string) {
	s.order.reread(s.agents.leadThread)
	for _, path := range changed {
		s.order.rereadAll(s.byPath[filepath.Clean(path)])
	}
	if len(changed) > 0 && !s.source.IsConsistent {
		return
	}
	for _, t := range s.order.threads {
		if a := t.agent; s.source.IsConsistent || a == nil || !a.status.IsFinal() || a.resumeRequested {
			s.order.reread(t)
		}
	}
}

// catchUp applies every step that can be. It leaves the scheduler's deadline at
// when to try again even if nothing has changed, which is never if that is zero.
func (s *session) catchUp(ctx context.Context) {
	for {
		taken := s.order.taken
		s.order.retryWaiting()
		for t := s.order.pop(); t != nil; t = s.order.pop() {
			if s.out.Err != nil || ctx.Err() != nil {
				return
			}
			s.advance(t)
		}
		if s.order.taken > taken && len(s.order.waiting) > 0 {
			continue // what they wait for may have come
		}
		if !s.link.linkOrStart() && !s.order.breakDeadlock() {
			return
		}
	}
}

// advance applies a thread's next step, unless something must come before it.
func (s *session) advance(t *thread) {
	if t.needsLink() {
		s.link.linkWhenDue(t)
		return
	}
	t.state = current
	step := &t.steps[0]
	s.agents.now = cmp.Or(step.Time, s.agents.now)
	if step.Kind == Return {
		s.link.linkReturn(step) // its agent may start only now, and its steps come first
	}
	subject, mayWait := s.link.subjectOf(step), s.clock.mayWait(step.arrived)
	s.readRelated(t, step, subject, mayWait)
	switch {
	case mayWait && s.awaitsOtherFile(t, step, subject):
		s.order.wait(t, step.arrived)
	case s.order.hasEarlier(step): // in what was just read
		s.order.requeue(t)
	case !t.isForced && s.apply.isConclusive(subject, step) && subject.hasStepsBefore(t, step):
		s.order.block(t, subject)
	default:
		s.apply.apply(t, s.order.take(t), subject)
		s.order.requeue(t)
		s.order.unblock(t.agent)
	}
}

// readRelated reads what the rules of precedence need to know about a step.
func (s *session) readRelated(t *thread, step *Step, subject *agentState, mayWait bool) {
	if s.apply.isConclusive(subject, step) {
		s.order.rereadAll(subject.threads)
	}
	if !mayWait {
		return
	}
	if step.Kind == Spawn {
		s.link.readToResult(t, step)
	} else if source := s.causeOf(t, step); source != nil {
		s.order.rereadAll(source.threads)
	}
}
