package merge

import (
	"cmp"
	"slices"
	"time"
)

// noteThread takes in a thread that Find has returned, for the first time or again.
func (l *linker) noteThread(found *Thread) (t *thread, isNew bool) {
	t = l.known[found]
	if isNew = t == nil; isNew {
		t = l.order.add(found)
		l.known[found] = t
		if !t.IsJournal {
			l.unlinked = append(l.unlinked, t)
			l.unlinkedByID[t.ID] = append(l.unlinkedByID[t.ID], t)
		}
	}
	if t.agent != nil { // its details were written after its lines [Claude Code: "a thread's details come after its lines"]
		l.agents.describe(t.agent, &t.Task)
	}
	if t.Call != "" {
		l.threadsByCall[t.Call] = append(l.threadsByCall[t.Call], t)
	}
	return t, isNew
}

// ownerOf is the agent, among those that have joined, that an unlinked thread belongs to, or nil.
func (l *linker) ownerOf(t *thread) *agentState {
	if a := l.agents.byID[t.ID]; a != nil && a != l.agents.lead {
		return a
	}
	// A teammate's file may share only a name with its call [Claude Code: "a teammate's thread is found by name"].
	if a := l.agents.byName[t.Name]; t.Call == "" && a != nil && a.isTeammate && len(a.threads) == 0 {
		return a
	}
	return nil
}

// tryLink gives a thread the agent that it belongs to, if that can be told. It
// reports whether it could not because several calls fit.
func (l *linker) tryLink(t *thread) (isAmbiguous bool) {
	l.agents.now = cmp.Or(t.nextTime(), l.agents.now)
	switch a, c := l.ownerOf(t), l.calls[t.Call]; {
	case a != nil:
		l.agents.describe(a, &t.Task)
		l.attach(t, a)
	case c != nil && c.agent == nil: // [Claude Code: "a thread that comes after its call's wait"]
		l.link(c, t.ID)
	case t.Call == "" && !t.IsJournaled:
		return l.linkByPrompt(t)
	}
	return false
}

// nextTime is the time of the thread's next step, or zero if none is buffered.
func (t *thread) nextTime() time.Time {
	if len(t.steps) == 0 {
		return time.Time{}
	}
	return t.steps[0].Time
}

// linkWhenDue links or starts the agent of a thread whose first step is due, if it
// can. The thread is then in the queue again.
func (l *linker) linkWhenDue(t *thread) {
	mayStartAlone := l.tryLink(t) || t.MayHaveNoCall
	switch {
	case t.agent != nil:
	case t.IsJournaled, mayStartAlone && !l.clock.mayWait(t.arrived): // [claude/workflow]
		l.startUncalled(t.Task)
	case t.Call == "" && t.Prompt != "": // a later call may be its own [pi: "a thread waits for a later call with its prompt"]
		key := promptKey(t.Prompt)
		l.unlinkedByPrompt[key] = append(l.unlinkedByPrompt[key], t)
	}
}

// linkAll links the threads that can be, and reports whether there were any.
func (l *linker) linkAll() (changed bool) {
	now := l.agents.now
	l.unlinked = slices.DeleteFunc(l.unlinked, func(t *thread) bool { return t.agent != nil })
	for _, t := range l.unlinked {
		if t.agent == nil {
			l.tryLink(t)
			changed = changed || t.agent != nil
		}
	}
	l.agents.now = now
	return changed
}

// linkOrStart links the threads that it can, or else queues those that no call has
// claimed in time, to start alone. Call it when no step can be applied. It reports
// whether one now can.
func (l *linker) linkOrStart() (changed bool) {
	if l.linkAll() {
		return true
	}
	for _, t := range l.unlinked {
		switch {
		case !l.fetch.fill(t):
		case l.clock.mayWait(t.arrived):
			l.order.retryAfter(t.arrived)
		case len(l.order.waiting) == 0: // or else its call may be behind a waiting step
			t.MayHaveNoCall, changed = true, true
			l.order.enqueue(t)
		}
	}
	return changed
}

// attach makes a thread one of an agent's, and queues it.
func (l *linker) attach(t *thread, a *agentState) {
	t.agent, t.Prompt = a, ""
	a.threads = append(a.threads, t)
	l.fetch.held += t.bytes
	a.endsItself = a.endsItself || t.EndsItself
	l.agents.revise(a, &a.Type, t.recordedType())
	delete(l.unlinkedByID, t.ID)
	if l.agents.byID[t.ID] == nil { // [Claude Code: "a teammate's thread is found by prompt"]
		l.agents.byID[t.ID] = a
	}
	l.order.enqueue(t)
}
