package merge

import (
	"cmp"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
)

// subjectOf is the agent that a Return or a Report tells of, if it is known. An
// agent that a Return is the first to name starts here, so that its steps come first.
func (s *session) subjectOf(step *Step) *agentState {
	if step.Kind != Return && step.Kind != Report {
		return nil
	}
	c := s.calls[step.Call]
	if step.Kind == Report {
		a := s.addressed(step)
		if a == nil && c != nil && !c.isGuess {
			a = c.agent
		}
		if a == s.lead {
			return nil
		}
		return a
	}
	if c == nil || c.hasReturned {
		return nil
	}
	c.complete(step.Task)
	if c.agent == nil && step.Agent == "" && s.isLive() {
		s.linkAll() // its thread may have come since the call, with this result
	}
	switch {
	case step.Agent != "" && (c.agent == nil || c.isGuess || s.isAnother(step.Agent, c.agent)):
		return s.link(c, step.Agent)
	case c.isGuess && step.Status != run.Stopped:
		return nil // its agent ends itself, unless all the twins are stopped together
	case c.agent == nil && !isFailure(step.Status) && !c.isContested:
		return s.link(c, "")
	case step.Agent != "" && s.byID[step.Agent] == nil:
		s.byID[strings.Clone(step.Agent)] = c.agent
	}
	return c.agent
}

func isFailure(status run.Status) bool {
	return status == run.Failed || status == run.Stopped
}

// isAnother reports whether id is known, and is not this agent's.
func (s *session) isAnother(id string, a *agentState) bool {
	isOtherAgent := s.byID[id] != nil && s.byID[id] != a
	isOtherThread := len(s.unlinkedByID[id]) > 0 && len(a.threads) > 0
	return isOtherAgent || isOtherThread
}

// isConclusive reports whether a report has an answer or an end that is news.
func (s *session) isConclusive(a *agentState, report *Step) bool {
	if report.Status != "" && !report.Status.IsFinal() {
		return false
	}
	return report.Key == "" || !s.reports.isRepeat(a.ID, report.Key, report.IsCopy)
}

// hasStepsBefore reports whether an agent has steps at hand that come before a
// report of it, whatever the clocks say. Those of its next task do not.
func (s *session) hasStepsBefore(a *agentState, reporter *thread, report *Step) bool {
	if !s.isConclusive(a, report) {
		return false
	}
	for _, t := range a.threads {
		s.reread(t)
		if t != reporter && len(t.steps) > 0 && a.comesBefore(&t.steps[0], report) {
			return true
		}
	}
	return false
}

// comesBefore reports whether the agent's next step is part of the task that a report ends.
func (a *agentState) comesBefore(next, report *Step) bool {
	isInput := next.Kind == Prompt || next.Kind == Receive || next.Kind == Report
	mayOpenNextTask := isInput && a.hasActed && !report.IsLast
	isLater := next.Time.After(report.Time)
	switch {
	case !mayOpenNextTask:
		return !a.isBetweenTasks() || !isLater
	case next.Time.IsZero() || report.Time.IsZero():
		isMidTurn := !a.isStopped && !a.spokeLast
		return isMidTurn || a.isBetweenTasks()
	}
	return !isLater
}

// isBetweenTasks reports whether the agent has ended, and been given more that it has not begun.
func (a *agentState) isBetweenTasks() bool { return a.status.IsFinal() && a.resumeRequested }

// hasCaughtUp reports whether an agent's own steps have reached what a report says.
func (a *agentState) hasCaughtUp(report *Step) bool {
	switch {
	case a.hasSaid(report.Text) && report.Status != run.Failed:
		return true
	case a.status.IsFinal() && !a.resumeRequested:
		isOfLaterTask := report.isOriginal() && report.Status == run.Done && startOf(report.Text) != a.outcome
		return !isOfLaterTask
	}
	return a.isStopped
}

// hasSaid reports whether an answer, perhaps with a host's note, is what the agent said last.
func (a *agentState) hasSaid(answer string) bool {
	return a.lastSaid != "" && strings.Contains(answer, a.lastSaid)
}

// callReturned applies a Return. a is the call's agent, or nil if it has none.
func (s *session) callReturned(caller, a *agentState, step *Step) {
	c := s.calls[step.Call]
	if c == nil || c.hasReturned {
		return
	}
	c.hasReturned = true
	status := step.Status
	if status == "" && c.IsBackground {
		status = run.Running
	}
	status = cmp.Or(status, run.Done)
	startedNothing := a == nil || a.isBetweenTasks()
	if isFailure(status) && startedNothing {
		if c.agent == nil {
			s.showAsTool(c, status)
			s.keepInterruption(c, status)
		}
		s.emit(run.Event{Kind: run.Result, Agent: caller.ID, Call: c.id, Tool: c.tool, Status: status, Output: run.ContentOf(step.Text)})
	} else if a != nil {
		s.describe(a, step.Task)
		s.conclude(a, step, status, a.resumeRequested)
	}
	c.input, c.Prompt = "", ""
	if status.IsFinal() {
		delete(s.calls, c.id)
	}
}

// report applies a Report. a is nil if its agent has not joined.
func (s *session) report(a *agentState, step *Step) {
	if a == nil {
		s.keepEarlyReport(step)
		return
	}
	if step.Key != "" && !s.reports.add(a.ID, step.Key, step.IsCopy) {
		return
	}
	s.describe(a, step.Task)
	isDone, hasThread := step.Status == run.Done, len(a.threads) > 0
	mayBeStale := a.endsItself && hasThread && !step.IsLast && step.Key == ""
	callerAwaits := a.call != nil && !a.call.hasReturned && !a.call.IsBackground
	switch {
	case step.Status == run.Idle:
		if !hasThread {
			s.emit(run.Event{Kind: run.TurnEnd, Agent: a.ID})
		}
	case isDone && mayBeStale:
		// It may tell of an earlier task, and the agent's own thread will end this one.
	case isDone && callerAwaits && !hasThread:
		s.count(a, step.Reply) // the call's result comes next, with the whole answer
	default:
		s.conclude(a, step, step.Status, a.isOfNewTask(step))
	}
}

// isOfNewTask reports whether a report tells of a task after the agent's last end.
func (a *agentState) isOfNewTask(report *Step) bool {
	hasNewAnswer := report.Text != "" && startOf(report.Text) != a.outcome
	switch {
	case report.IsLast:
		return false
	case a.resumeRequested:
		return report.isOriginal() || hasNewAnswer
	}
	return report.isOriginal() && hasNewAnswer && report.Status == run.Done && !a.hasSaid(report.Text)
}

// keepEarlyReport saves a report for when its agent joins. Many are of no agent at
// all, but of a command that ran in the background.
func (s *session) keepEarlyReport(step *Step) {
	mayJoinLater := step.Agent != "" && s.Find != nil
	if mayJoinLater && step.Status.IsFinal() && len(s.earlyReports) < run.MaxAgents {
		kept := Step{
			Kind: Report, Time: step.Time, Agent: strings.Clone(step.Agent), Status: step.Status, Text: strings.Clone(step.Text),
			Key: strings.Clone(step.Key), IsCopy: step.IsCopy, IsLast: step.IsLast, arrived: step.arrived,
		}
		s.earlyReports[kept.Agent] = append(s.earlyReports[kept.Agent], kept)
	}
}

// conclude applies a report of how an agent stands. One with no status has only
// the answer. If isNewTask, an agent that has ended did another task unseen.
func (s *session) conclude(a *agentState, step *Step, status run.Status, isNewTask bool) {
	if !step.Time.IsZero() && step.Time.Before(a.resumedAt) {
		return // it tells of the task before
	}
	s.count(a, step.Reply)
	if status == run.Queued && !a.hasActed && a.status != status {
		s.begin(a, status)
	}
	if status != "" && !status.IsFinal() {
		return
	}
	if a.status.IsFinal() && isNewTask {
		s.begin(a, run.Running)
	}
	// Where the agent's own lines are missing, the report is all that it said.
	answer := startOf(step.Text)
	hasAnswer := answer != "" && (status == run.Done || status == "")
	lacksAnswer := !a.status.IsFinal() || a.status == run.Done && a.outcome == ""
	if hasAnswer && lacksAnswer && !a.spokeLast && !a.hasSaid(step.Text) {
		a.spokeLast, a.lastSaid = true, answer
		if s.isLive() {
			a.relayed = append(a.relayed, answer)
		}
		s.emit(run.Event{Kind: run.Message, Agent: a.ID, Text: step.Text})
	}
	if status != "" && !a.status.IsFinal() {
		a.outcome = answer
		s.end(a, status, step.Text)
	}
}
