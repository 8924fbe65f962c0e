package merge

import (
	"container/heap"
	"slices"
	"time"
)

// A threadState is where a thread stands with the scheduler.
type threadState uint8

const (
	idle    threadState = iota // it has no steps, or no agent
	queued                     // its next step can be applied in its turn
	current                    // its next step is being looked at
	blocked                    // behind another agent's steps, which are at hand
	waiting                    // for lines that may yet be written
)

// A scheduler is the second stage. It orders threads by the time of their next steps.
// Each thread keeps its own order, since times can be absent or go backwards.
type scheduler struct {
	clock *clock
	fetch *fetcher

	threads          []*thread
	queue            queue
	blocked, waiting []*thread
	taken            int       // steps, so far
	deadline         time.Time // when the first wait runs out
}

// add takes in a thread that has been found.
func (s *scheduler) add(from *Thread) *thread {
	t := &thread{Thread: from, order: len(s.threads), arrived: s.clock.arrived}
	t.mayHaveMore = true
	s.threads = append(s.threads, t)
	return t
}

// addReports has reports take their turn, as a journal with nothing more to read.
func (s *scheduler) addReports(reports []Step) {
	s.enqueue(&thread{Thread: &Thread{IsJournal: true}, buffer: buffer{steps: reports}, order: len(s.threads)})
}

// reread has a thread look for more steps, and queues it if they can be applied.
func (s *scheduler) reread(t *thread) {
	s.fetch.refresh(t)
	if t.state == waiting {
		s.fetch.readAhead(t, func() bool { return false }) // so that each step's wait runs from its arrival
	}
	if !t.needsLink() || t.MayHaveNoCall {
		s.enqueue(t)
	}
}

func (s *scheduler) rereadAll(threads []*thread) {
	for _, t := range threads {
		s.reread(t)
	}
}

// enqueue queues an idle thread, if it has a step.
func (s *scheduler) enqueue(t *thread) {
	if t.state == idle && s.fetch.fill(t) {
		t.state = queued
		heap.Push(&s.queue, t)
	}
}

// requeue queues a thread again that was current, blocked or waiting.
func (s *scheduler) requeue(t *thread) {
	t.state = idle
	s.enqueue(t)
}

// pop removes the thread whose turn it is from the queue. It is nil if there is none.
func (s *scheduler) pop() *thread {
	if len(s.queue) == 0 {
		return nil
	}
	t := heap.Pop(&s.queue).(*thread)
	t.state = idle
	return t
}

// hasEarlier reports whether a queued thread has a step from before this one.
func (s *scheduler) hasEarlier(step *Step) bool {
	return len(s.queue) > 0 && s.queue[0].steps[0].Time.Before(step.Time)
}

// take removes a thread's next step, to be applied.
func (s *scheduler) take(t *thread) *Step {
	t.isForced = false
	s.taken++
	return s.fetch.take(t)
}

// block holds a thread back until an agent's next step has been applied.
func (s *scheduler) block(t *thread, on *agentState) {
	t.state = blocked
	on.blocks = append(on.blocks, t)
	s.blocked = append(s.blocked, t)
}

// unblock lets the threads that an agent held up try again.
func (s *scheduler) unblock(a *agentState) {
	if a == nil || len(a.blocks) == 0 {
		return
	}
	for _, t := range a.blocks {
		if t.state == blocked {
			s.requeue(t)
		}
	}
	a.blocks = nil
	s.blocked = slices.DeleteFunc(s.blocked, func(t *thread) bool { return t.state != blocked })
}

// breakDeadlock forces a step when agents report each other's ends, and reports
// whether it did [a damaged run: "agents that report each other's ends"].
func (s *scheduler) breakDeadlock() bool {
	if len(s.blocked) == 0 || len(s.waiting) > 0 {
		return false
	}
	t := s.blocked[0]
	s.blocked, t.isForced = s.blocked[1:], true
	s.requeue(t)
	return true
}

// wait holds a thread back until more is written, or its wait runs out.
func (s *scheduler) wait(t *thread, since time.Time) {
	t.state = waiting
	s.waiting = append(s.waiting, t)
	s.retryAfter(since)
}

// retryAfter has the merge run again when a wait that began at since runs out.
func (s *scheduler) retryAfter(since time.Time) {
	if until := since.Add(maxWait); s.deadline.IsZero() || until.Before(s.deadline) {
		s.deadline = until
	}
}

// retryWaiting ends every wait. A thread that must wait on will do so at its turn.
func (s *scheduler) retryWaiting() {
	for _, t := range s.waiting {
		s.requeue(t)
	}
	s.waiting, s.deadline = nil, time.Time{}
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
	// At a tie, a reply's calls all come before their agents' steps [pi: "at a tie, calls come first and the lead last"].
	if isCall := a.steps[0].Kind == Spawn; isCall != (b.steps[0].Kind == Spawn) {
		return isCall
	}
	// Then the lead comes last, unless its call may yet claim the other thread [pi/copies].
	if a.isLead != b.isLead {
		isLeadFirst := a.MayHaveNoCall && a.agent == nil || b.MayHaveNoCall && b.agent == nil
		return a.isLead == isLeadFirst
	}
	return a.order < b.order
}
