package merge

import "time"

// maxWait is how long a step of a live run waits for the lines, in another
// file, that should come before it. Hosts flush their files one by one.
const maxWait = 2 * time.Second

// mayWait reports whether something that arrived at that time may still wait.
func (s *session) mayWait(arrived time.Time) bool {
	filesMayLag := s.isLive() && !s.IsConsistent && s.Find != nil
	return filesMayLag && !arrived.IsZero() && s.in.Watcher.Now().Sub(arrived) < maxWait
}

// awaitsOtherFile reports whether a step implies lines that another file does not
// have yet. subject is the agent that the step reports on.
func (s *session) awaitsOtherFile(t *thread, step *Step, subject *agentState) bool {
	switch step.Kind {
	case Spawn: // nothing names its agent yet
		return !s.CallsComeFirst && s.agentOf(t, step) == "" && !step.Task.isAnswered
	case Return, Report:
		if c := s.calls[step.Call]; step.Kind == Return && c != nil && c.agent == nil {
			return true // it may have had an agent, whose file is yet to appear
		}
		isNews := subject != nil && s.isConclusive(subject, step)
		return isNews && s.mayLag(subject) && !subject.hasCaughtUp(step)
	case Send: // the lead's thread may be about to start the recipient
		isToUnknown := step.Name != "*" && s.addressed(step) == nil
		return isToUnknown && s.mayLag(s.lead) && t != s.leadThread
	case Receive: // the sender's thread has the original
		sender := s.addressed(step)
		if sender == nil || t.agent.isFirstTaskFrom(sender) {
			return false
		}
		return !s.messages.hasOriginal(s.speaker(t, step).ID, step.Text) && s.mayLag(sender)
	case Prompt: // the caller's thread has the agent's last end, and this new task
		a := t.agent
		isLaterTask := a != nil && a != s.lead && t.hasActed && !step.IsFromHuman
		return isLaterTask && !s.messages.hasOriginal(a.ID, step.Text) && s.mayLag(s.byID[a.Parent])
	}
	return false
}

// mayLag reports whether an agent's files may be behind: all their steps have
// been applied or are themselves waiting, so that earlier ones may yet come.
func (s *session) mayLag(a *agentState) bool {
	if a == nil {
		return false
	}
	for _, t := range a.threads {
		s.reread(t)
		if t.state == queued || t.state == blocked {
			return false
		}
	}
	return true
}
