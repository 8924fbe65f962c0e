package merge

import (
	"slices"

	"github.com/agenthue/agenthue/internal/run"
)

// These rules say when a step must let another thread's steps go first, whatever
// their times. They change nothing.

// awaitsOtherFile reports whether a step of a live run implies lines that another
// file does not have yet. subject is the agent that the step reports on.
func (s *session) awaitsOtherFile(t *thread, step *Step, subject *agentState) bool {
	switch c := s.link.calls[step.Call]; {
	case step.Kind == Spawn: // nothing names its agent yet [claude/folder]
		return !s.source.CallsComeFirst && s.link.agentOf(step) == "" && !step.Task.isAnswered
	case step.Kind == Return && c != nil && c.agent == nil:
		// Its agent's file may be yet to appear [Gemini CLI: "a call that has failed waits only at its result"].
		return true
	case subject != nil: // the agent's last lines may be yet to come [claude/nested]
		return s.apply.isConclusive(subject, step) && subject.mayLag() && !subject.hasCaughtUp(step)
	}
	cause := s.causeOf(t, step)
	return cause != nil && cause.mayLag()
}

// causeOf is the agent whose thread should have a step that leads to this one, and
// that has not been applied. It is nil if no such step is missing.
func (s *session) causeOf(t *thread, step *Step) *agentState {
	a := s.link.speakerOf(t, step)
	if a == nil {
		return nil
	}
	switch step.Kind { //nolint:exhaustive // no other kind has a cause in another thread
	case Send: // the lead may be about to start the recipient [Claude Code: "a message waits for its reader to start"]
		if step.Name != everyone && s.agents.addressed(step) == nil && !t.isLead {
			return s.agents.lead
		}
	case Receive: // the sender's thread has the original [Claude Code: "a copy waits for its original"]
		sender := s.agents.addressed(step)
		if sender != nil && !a.isFirstTaskFrom(sender) && !s.apply.messages.hasOriginal(a.ID, step.Text) {
			return sender
		}
	case Prompt:
		// The caller's thread has the agent's last end, and this new task
		// [Claude Code: "a later task waits for its caller"].
		if t.hasActed && !step.IsFromHuman && !s.apply.messages.hasOriginal(a.ID, step.Text) {
			return s.agents.byID[a.Parent]
		}
	}
	return nil
}

// mayLag reports whether the agent's files may be behind: all their steps have
// been applied or are themselves waiting, so that earlier ones may yet come.
func (a *agentState) mayLag() bool {
	return !slices.ContainsFunc(a.threads, func(t *thread) bool { return t.state == queued || t.state == blocked })
}

// hasCaughtUp reports whether the agent's own steps have reached what a report says.
func (a *agentState) hasCaughtUp(report *Step) bool {
	switch {
	case a.hasSaid(report.Text) && report.Status != run.Failed:
		return true
	case a.status.IsFinal() && !a.resumeRequested:
		// A new answer is that of a task not yet seen [Claude Code: "only a new answer waits for an agent that has ended"].
		isOfLaterTask := report.isOriginal() && report.Status == run.Done && startOf(report.Text) != a.outcome
		return !isOfLaterTask
	}
	return a.isStopped
}

// hasStepsBefore reports whether the agent has steps at hand that come before a
// report of its end [claude/failures].
func (a *agentState) hasStepsBefore(reporter *thread, report *Step) bool {
	return slices.ContainsFunc(a.threads, func(t *thread) bool {
		return t != reporter && len(t.steps) > 0 && a.comesBefore(&t.steps[0], report)
	})
}

// comesBefore reports whether the agent's next step is part of the task that a report
// ends, rather than of a later task [claude/resume].
func (a *agentState) comesBefore(next, report *Step) bool {
	isInput := next.Kind == Prompt || next.Kind == Receive || next.Kind == Report
	mayOpenNextTask := isInput && a.hasActed && !report.IsLast
	isLater := next.Time.After(report.Time)
	switch {
	case !mayOpenNextTask:
		return !a.isBetweenTasks() || !isLater
	case next.Time.IsZero() || report.Time.IsZero(): // [a copy with no times: "with no times"]
		isMidTurn := !a.isStopped && !a.spokeLast
		return isMidTurn || a.isBetweenTasks()
	}
	return !isLater
}
