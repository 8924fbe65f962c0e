package merge

import (
	"container/heap"
	"slices"
	"time"
)

// A thread is a Thread as it is being read.
type thread struct {
	*Thread
	buffer
	agent *agentState // nil until it is linked
	state threadState
	order int // in which it was found; the lead's is 0

	arrived        time.Time // when it was found
	isPipe         bool
	isForced       bool // its next step must not be blocked again
	hasActed       bool // it has gone past its opening prompts
	isOpeningKnown bool // its opening prompt has been found, or it has none
}

// A threadState is where a thread stands in the merge.
type threadState uint8

const (
	idle    threadState = iota // it has no steps, or no agent
	queued                     // its next step can be applied in its turn
	current                    // its next step is being looked at
	blocked                    // behind another agent's steps, which are at hand
	waiting                    // for lines that may yet be written
)

// A merger orders threads by the time of their next steps. Each keeps its own
// order, since times can be absent or go backwards.
type merger struct {
	fetcher
	threads          []*thread
	byPath           map[string][]*thread
	queue            queue
	blocked, waiting []*thread
	applied          int       // steps, so far
	deadline         time.Time // when the first wait runs out
}

func (s *session) newThread(from *Thread) *thread {
	t := &thread{Thread: from, order: len(s.threads), arrived: s.arrived}
	t.mayHaveMore = true
	s.threads = append(s.threads, t)
	if s.isLive() && from.Path != "" {
		if s.byPath == nil {
			s.byPath = map[string][]*thread{}
		}
		s.byPath[from.Path] = append(s.byPath[from.Path], t)
	}
	return t
}

// isLinked reports whether it is known whose thread this is.
func (s *session) isLinked(t *thread) bool { return t.agent != nil || t == s.leadThread }

// needsLink reports whether a thread must get its agent before its steps are applied.
func (s *session) needsLink(t *thread) bool { return !s.isLinked(t) && !t.IsJournal }

// reread has a thread look for more, if it is live.
func (s *session) reread(t *thread) {
	if s.isLive() && !t.hasFailed {
		t.mayHaveMore, t.isStale = true, t.pending != nil
	}
	if t.state == waiting {
		s.readAhead(t, func() bool { return false }) // so that each step's wait runs from its arrival
	}
	if !s.needsLink(t) || t.MayHaveNoCall {
		s.enqueue(t)
	}
}

// enqueue queues an idle thread, if it has a step.
func (s *session) enqueue(t *thread) {
	if t.state == idle && s.hasSteps(t) {
		t.state = queued
		heap.Push(&s.queue, t)
	}
}

func (s *session) pop() *thread {
	if len(s.queue) == 0 {
		return nil
	}
	t := heap.Pop(&s.queue).(*thread)
	t.state = idle
	return t
}

// block holds a thread back until an agent's next step has been applied.
func (s *session) block(t *thread, on *agentState) {
	t.state = blocked
	on.blocks = append(on.blocks, t)
	s.blocked = append(s.blocked, t)
}

// unblock lets the threads that an agent held up try again.
func (s *session) unblock(a *agentState) {
	if a == nil || len(a.blocks) == 0 {
		return
	}
	for _, t := range a.blocks {
		if t.state == blocked {
			t.state = idle
			s.enqueue(t)
		}
	}
	a.blocks = a.blocks[:0]
	s.blocked = slices.DeleteFunc(s.blocked, func(t *thread) bool { return t.state != blocked })
}

// breakDeadlock forces a step when agents report each other's ends, which only
// a damaged run can have.
func (s *session) breakDeadlock() bool {
	if len(s.blocked) == 0 || len(s.waiting) > 0 {
		return false
	}
	t := s.blocked[0]
	s.blocked = s.blocked[1:]
	t.state, t.isForced = idle, true
	s.enqueue(t)
	return true
}

func (s *session) wait(t *thread, since time.Time) {
	t.state = waiting
	s.waiting = append(s.waiting, t)
	s.retryAfter(since)
}

// retryAfter has the merge run again when a wait that began at since runs out.
func (s *session) retryAfter(since time.Time) {
	if until := since.Add(maxWait); s.deadline.IsZero() || until.Before(s.deadline) {
		s.deadline = until
	}
}

func (s *session) retryWaiting() {
	for _, t := range s.waiting {
		t.state = idle
		s.enqueue(t)
	}
	s.waiting = s.waiting[:0]
}

// A queue is a heap of threads, by the time of their next steps.
type queue []*thread

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(t any)   { *q = append(*q, t.(*thread)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (q queue) Less(i, j int) bool {
	a, b := q[i], q[j]
	if order := a.steps[0].Time.Compare(b.steps[0].Time); order != 0 {
		return order < 0
	}
	// At a tie, a reply's calls all come before their agents' steps.
	if isCall := a.steps[0].Kind == Spawn; isCall != (b.steps[0].Kind == Spawn) {
		return isCall
	}
	// Then the lead comes last, unless the other thread may yet be claimed by its call.
	if isLead := a.order == 0; isLead != (b.order == 0) {
		isLeadFirst := a.MayHaveNoCall && a.agent == nil || b.MayHaveNoCall && b.agent == nil
		return isLead == isLeadFirst
	}
	return a.order < b.order
}
