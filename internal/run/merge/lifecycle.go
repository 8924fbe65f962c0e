package merge

import (
	"cmp"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
)

// begin shows that an agent starts a task, its first or a later one.
func (s *session) begin(a *agentState, status run.Status) {
	next := ending{outcome: a.outcome, relayed: a.relayed}
	if a.status.IsFinal() {
		next.resumedAt = s.now
	}
	a.status, a.ending = status, next
	s.emit(run.Event{Kind: run.Start, Agent: a.ID, Status: status, Text: a.Description})
}

// requestResume notes that an agent has been sent something, so that it may go on.
func (a *agentState) requestResume() {
	a.isStopped = false
	if a.status.IsFinal() {
		a.resumeRequested, a.lastSaid = true, ""
	}
}

// isAfterEnd is false for a line that was written before an agent's end was
// reported, but read after.
func (s *session) isAfterEnd(a *agentState) bool { return s.now.IsZero() || s.now.After(a.endedAt) }

// notePrompt is for anything in an agent's own thread that it may act on.
func (s *session) notePrompt(a *agentState) {
	a.hasFailed = false
	if !s.isAfterEnd(a) {
		return
	}
	a.resumeRequested = a.status.IsFinal()
	if a.resumeRequested {
		a.resumedAt = s.now
	}
}

// noteAction starts an agent that acts while it is queued, or after its end.
func (s *session) noteAction(a *agentState) {
	hasNewTask := a.endsItself && a.isStopped || a.resumeRequested && s.isAfterEnd(a)
	switch {
	case a == s.lead:
		a.status = run.Running
	case a.status == run.Queued, a.status.IsFinal() && hasNewTask:
		s.begin(a, run.Running)
	}
	a.hasActed, a.isStopped = true, false
	a.hasFailed = a.hasFailed && a.status.IsFinal()
}

// resume gives an agent that exists another task.
func (s *session) resume(a *agentState, c *call) {
	if s.messages.add(a.ID, c.Prompt, false) {
		s.emit(run.Event{Kind: run.Transfer, Agent: c.caller.ID, To: a.ID, Text: cmp.Or(c.Prompt, c.Description), Call: c.id, Origin: c.origin})
		a.requestResume()
	}
	c.detach()
	c.agent, c.Prompt, a.call = a, "", c
}

// launch applies the news that an agent exists, or runs again.
func (s *session) launch(t *thread, step *Step) {
	a, c := s.byID[step.Agent], s.calls[step.Call]
	callNeedsAgent := c != nil && !c.hasReturned && (c.agent == nil || c.isGuess)
	switch {
	case callNeedsAgent:
		c.complete(step.Task)
		s.link(c, step.Agent)
	case c != nil && c.agent != nil && a == nil: // another id for the call's agent
		s.byID[strings.Clone(step.Agent)] = c.agent
	case a == nil && step.Task != nil:
		task := *step.Task
		task.ID, task.Parent = step.Agent, cmp.Or(task.Parent, s.speaker(t, step).ID)
		s.start(task, run.Event{})
	case a != nil && a.status.IsFinal() && step.Status == run.Running:
		s.begin(a, run.Running)
	case a != nil:
		s.describe(a, step.Task)
		s.count(a, step.Reply)
	}
}

// stop ends an agent's turn, by its own account.
func (s *session) stop(a *agentState, step *Step) {
	status := cmp.Or(step.Status, run.Done)
	a.isStopped = true
	switch {
	case a == s.lead && status == run.Failed && step.Text != "":
		s.end(a, status, step.Text)
	case a == s.lead || a.isTeammate:
		s.emit(run.Event{Kind: run.TurnEnd, Agent: a.ID})
	case a.endsItself, a.call == nil && status == run.Stopped:
		s.end(a, status, step.Text)
	}
}

func (s *session) end(a *agentState, status run.Status, why string) {
	if a.status.IsFinal() {
		return
	}
	event := run.Event{Kind: run.End, Agent: a.ID, To: a.Parent, Status: status}
	if status != run.Done {
		event.Text = run.Brief(run.ErrorText(why))
	}
	if status == run.Failed {
		s.fail(a, why)
	}
	a.status, a.endedAt, a.resumeRequested, a.open = status, s.now, false, nil
	s.emit(event)
}
