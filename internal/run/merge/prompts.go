package merge

import (
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

func promptKey(prompt string) string { return strings.TrimSpace(prompt) }

// openingPrompt is the task that a thread opens with, or "".
func (s *session) openingPrompt(t *thread) string {
	s.readAhead(t, func() bool {
		for i := 0; i < len(t.steps) && !t.isOpeningKnown; i++ {
			step := &t.steps[i]
			t.isOpeningKnown = step.isAction()
			if step.Kind == Prompt || step.Kind == Receive {
				t.Prompt, t.isOpeningKnown = step.Text, true
			}
		}
		return t.isOpeningKnown
	})
	return t.Prompt
}

// enqueueByPrompt queues the unlinked threads that open with a prompt. Each looks
// for its call when its first step is due, after all the calls that could be its own.
func (s *session) enqueueByPrompt(prompt string) {
	for ; s.indexed < len(s.threads); s.indexed++ {
		if t := s.threads[s.indexed]; s.needsLink(t) && t.Call == "" {
			key := promptKey(s.openingPrompt(t))
			s.unlinkedByPrompt[key] = append(s.unlinkedByPrompt[key], t)
		}
	}
	key := promptKey(prompt)
	for _, t := range s.unlinkedByPrompt[key] {
		s.enqueue(t)
	}
	delete(s.unlinkedByPrompt, key)
}

// callFor finds the call that gave a task, by its prompt. It is nil if there is
// none, or if calls that differ in what they would show fit equally well.
func (s *session) callFor(task *Task, began time.Time) (found *call, isGuess bool) {
	const mostCompared = 64
	key := promptKey(task.Prompt)
	calls := s.callsByPrompt[key]
	for len(calls) > 0 && !calls[0].wantsThread() {
		calls = calls[1:]
	}
	s.callsByPrompt[key] = calls
	if len(calls) == 0 {
		delete(s.callsByPrompt, key)
	}
	calls = calls[:min(len(calls), mostCompared)]
	best, isAmbiguous := 0, false
	for _, c := range calls {
		switch fit := c.fit(task, began); {
		case fit > best:
			found, best, isAmbiguous = c, fit, false
		case fit == best && fit > 0:
			c.hasTwin, found.hasTwin = true, true
			isAlike := c.Name == found.Name && c.Type == found.Type && c.caller == found.caller
			isAmbiguous = isAmbiguous || !isAlike || c.agent != nil
		}
	}
	if isAmbiguous {
		for _, c := range calls {
			c.isContested = true
		}
		return nil, true
	}
	return found, found != nil && found.hasTwin
}

// fit is how well a call with a thread's prompt matches the rest of it; 0 is not at all.
func (c *call) fit(task *Task, began time.Time) int {
	endedEarlier := c.agent != nil && c.agent.status.IsFinal() && began.After(c.agent.endedAt)
	namesAnother := c.agent == nil && c.foundAgent != "" && c.foundAgent != task.ID
	if endedEarlier || namesAnother || !c.wantsThread() {
		return 0
	}
	fit := 1
	for _, pair := range [...][2]string{{task.Name, c.Name}, {task.Type, c.Type}, {task.Description, c.Description}} {
		if pair[0] != "" && strings.EqualFold(pair[0], pair[1]) {
			fit++
		}
	}
	return fit
}

// claimUncalled is for a call that is seen after its agent, and does not name it.
// The agent only gains its parent, since a call with the same prompt may follow.
func (s *session) claimUncalled(c *call) bool {
	key := promptKey(c.Prompt)
	at := slices.IndexFunc(s.uncalled[key], func(a *agentState) bool { return a.call == nil && !a.joinedAt.Before(s.now) })
	if at < 0 {
		return false
	}
	a := s.uncalled[key][at]
	s.uncalled[key] = slices.Delete(s.uncalled[key], at, at+1)
	s.revise(a, &a.Parent, c.caller.ID)
	c.detach()
	c.agent, c.isGuess, c.Prompt = a, true, ""
	return true
}

// keepInterruption is for a live call that is stopped before its agent's file is
// seen. That file may not record the stop.
func (s *session) keepInterruption(c *call, status run.Status) {
	if status == run.Stopped && s.isLive() {
		s.interrupted[promptKey(c.Prompt)] = s.now
	}
}

// claimInterruption has an agent end after its steps, if it began before such a stop.
func (s *session) claimInterruption(task *Task) {
	if at, ok := s.interrupted[promptKey(task.Prompt)]; ok && !s.now.After(at) {
		s.keepEarlyReport(&Step{Time: at, Agent: task.ID, Status: run.Stopped, IsLast: true})
	}
}
