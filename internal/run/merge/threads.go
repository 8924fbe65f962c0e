package merge

import (
	"cmp"
	"slices"
)

// findThreads takes in the threads that are new, or of which more is now known.
func (s *session) findThreads() {
	if s.Find == nil {
		return
	}
	var threads, timed []*thread // timed ones join at the time of their first steps
	for _, found := range s.Find() {
		t := s.known[found]
		if t == nil {
			t = s.newThread(found)
			s.known[found] = t
			if t.MayHaveNoCall {
				timed = append(timed, t)
			}
			if !t.IsJournal {
				s.unlinked = append(s.unlinked, t)
				s.unlinkedByID[t.ID] = append(s.unlinkedByID[t.ID], t)
			}
		}
		if t.agent != nil {
			s.describe(t.agent, &t.Task)
		} else if t.Call != "" {
			s.unlinkedByCall[t.Call] = append(s.unlinkedByCall[t.Call], t)
		}
		threads = append(threads, t)
	}
	s.peekAll(timed)
	for _, t := range threads {
		s.reread(t)
	}
}

// tryLink gives a thread the agent that it belongs to, if that can be told.
func (s *session) tryLink(t *thread) (isLinked, isAmbiguous bool) {
	if len(t.steps) > 0 {
		s.now = cmp.Or(t.steps[0].Time, s.now)
	}
	a, c := s.byID[t.ID], s.calls[t.Call]
	namesake := s.byName[t.Name]
	isTeammateWithoutThread := namesake != nil && namesake.isTeammate && len(namesake.threads) == 0
	if a == nil && t.Call == "" && isTeammateWithoutThread {
		a = namesake
	}
	switch {
	case a != nil && a != s.lead:
		s.describe(a, &t.Task)
		s.attach(t, a)
	case c != nil && c.agent == nil:
		s.link(c, t.ID)
	case t.Call != "" || t.IsJournaled || s.openingPrompt(t) == "": // it cannot be matched by its prompt
	case !s.CallsComeFirst && s.mayWait(t.arrived): // its own call may not be written yet
	default:
		c, isGuess := s.callFor(&t.Task, t.steps[0].Time)
		if c == nil {
			return false, isGuess
		}
		if c.agent != nil {
			s.attach(t, c.agent)
			break
		}
		a = s.link(c, t.ID)
		c.isGuess, a.endsItself = isGuess, a.endsItself || isGuess
	}
	return t.agent != nil, false
}

// linkWhenDue is for a thread with no agent whose first step is due. Once linked,
// the thread is in the queue again.
func (s *session) linkWhenDue(t *thread) {
	isLinked, isAmbiguous := s.tryLink(t)
	if isLinked {
		return
	}
	mayStartAlone := t.MayHaveNoCall || isAmbiguous
	switch {
	case t.IsJournaled, mayStartAlone && !s.mayWait(t.arrived):
		s.startUncalled(t.Task)
	case t.Call == "" && t.Prompt != "":
		key := promptKey(t.Prompt)
		s.unlinkedByPrompt[key] = append(s.unlinkedByPrompt[key], t) // a later call may be its own
	}
}

// linkAll links the threads that can be, and reports whether there were any.
func (s *session) linkAll() (changed bool) {
	now := s.now
	s.unlinked = slices.DeleteFunc(s.unlinked, func(t *thread) bool { return t.agent != nil })
	for _, t := range s.unlinked {
		if t.agent == nil {
			isLinked, _ := s.tryLink(t)
			changed = changed || isLinked
		}
	}
	s.now = now
	return changed
}

// linkOrStart is for when nothing else can be applied. It links the threads that
// it can, or else starts those that no call has claimed in time.
func (s *session) linkOrStart() (changed bool) {
	if s.linkAll() {
		return true
	}
	for _, t := range s.unlinked {
		switch {
		case !s.hasSteps(t):
		case s.mayWait(t.arrived):
			s.retryAfter(t.arrived)
		case len(s.waiting) == 0: // or its call may be behind a waiting step
			t.MayHaveNoCall, changed = true, true
			s.enqueue(t)
		}
	}
	return changed
}

// attach makes a thread one of an agent's, and queues it.
func (s *session) attach(t *thread, a *agentState) {
	t.agent, t.Prompt = a, ""
	a.threads = append(a.threads, t)
	s.held += t.bytes
	a.endsItself = a.endsItself || t.EndsItself
	s.revise(a, &a.Type, t.actualType())
	delete(s.unlinkedByID, t.ID)
	delete(s.unlinkedByCall, t.Call)
	if s.byID[t.ID] == nil {
		s.byID[t.ID] = a
	}
	s.enqueue(t)
}

// actualType is the type that the thread records. It outranks the call's, which the
// host may have replaced. Some versions record a teammate's name as its type.
func (t *thread) actualType() string {
	if t.Type == t.Name {
		return ""
	}
	return t.Type
}
