package merge

import (
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// Where no id ties a thread to its call, the linker goes by the prompt that both record.

func promptKey(prompt string) string { return strings.TrimSpace(prompt) }

// readOpening sets a thread's Prompt to the task that it opens with, if it has one.
func (l *linker) readOpening(t *thread) {
	l.fetch.readAhead(t, func() bool {
		for i := 0; i < len(t.steps) && !t.isOpeningKnown; i++ {
			step := &t.steps[i]
			t.isOpeningKnown = step.isAction()
			if step.Kind == Prompt || step.Kind == Receive {
				t.Prompt, t.isOpeningKnown = step.Text, true
			}
		}
		return t.isOpeningKnown
	})
}

// awaitPrompt has a call wait for a thread that opens with its prompt, and queues the
// unlinked threads that do. Each looks for its call when its first step is due, after
// all the calls that could be its own [Claude Code: "by prompt, and the closest details"].
func (l *linker) awaitPrompt(c *call) {
	key := promptKey(c.Prompt)
	if key == "" {
		return
	}
	l.callsByPrompt[key] = append(l.callsByPrompt[key], c)
	for ; l.indexed < len(l.order.threads); l.indexed++ {
		if t := l.order.threads[l.indexed]; t.needsLink() && t.Call == "" {
			l.readOpening(t)
			l.unlinkedByPrompt[promptKey(t.Prompt)] = append(l.unlinkedByPrompt[promptKey(t.Prompt)], t)
		}
	}
	for _, t := range l.unlinkedByPrompt[key] {
		l.order.enqueue(t)
	}
	delete(l.unlinkedByPrompt, key)
}

// linkByPrompt links a thread to the call that has its prompt. It reports whether
// it could not because several calls fit.
func (l *linker) linkByPrompt(t *thread) (isAmbiguous bool) {
	l.readOpening(t)
	// Its own call may not be written yet [Claude Code: "a live thread waits for its own call"].
	if !l.callsComeFirst && l.clock.mayWait(t.arrived) {
		return false
	}
	switch c, isGuess := l.matchCall(&t.Task, t.nextTime()); {
	case c == nil:
		return isGuess
	case c.agent != nil: // [claude/team-older]
		l.attach(t, c.agent)
	default:
		a := l.link(c, t.ID)
		c.isGuess, a.endsItself = isGuess, a.endsItself || isGuess
	}
	return false
}

// matchCall picks the call that gave a task, by its prompt, and marks the calls that
// fit equally well. Among twins it guesses the first [gemini/team]. It picks none if
// such calls differ in what they would show [Claude Code: "unlike calls with one prompt"].
func (l *linker) matchCall(task *Task, began time.Time) (found *call, isGuess bool) {
	const mostCompared = 64 // keeps the time linear among thousands of twins
	key := promptKey(task.Prompt)
	calls := l.callsByPrompt[key]
	for len(calls) > 0 && !calls[0].wantsThread() {
		calls = calls[1:]
	}
	if len(calls) == 0 {
		delete(l.callsByPrompt, key)
		return nil, false
	}
	l.callsByPrompt[key] = calls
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

// fit is how well a call that has a thread's prompt matches the thread's other
// details [pi: "a better call outranks two that tie"]. It is 0 if the thread cannot be the call's.
func (c *call) fit(task *Task, began time.Time) int {
	endedEarlier := c.agent != nil && c.agent.status.IsFinal() && began.After(c.agent.endedAt)
	if endedEarlier || !c.wantsThread() {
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

// claimUncalled guesses the agent of a live call that was written after the agent had
// started alone, and reports whether there was one [Claude Code: "a late call claims an agent by its prompt"]. The agent gains
// only its parent, since another call with the same prompt may follow.
func (l *linker) claimUncalled(c *call) bool {
	key := promptKey(c.Prompt)
	at := slices.IndexFunc(l.uncalled[key], func(a *agentState) bool { return a.call == nil && !a.joinedAt.Before(l.agents.now) })
	if at < 0 {
		return false
	}
	a := l.uncalled[key][at]
	l.uncalled[key] = slices.Delete(l.uncalled[key], at, at+1)
	l.agents.revise(a, &a.Parent, c.caller.ID)
	c.settle(a)
	c.isGuess = true
	return true
}

// keepInterruption remembers that a live call was stopped before its agent's file was
// seen, because that file may not record the stop [gemini/cancelled].
func (l *linker) keepInterruption(c *call) {
	if l.clock.isLive() {
		l.interrupted[promptKey(c.Prompt)] = l.agents.now
	}
}

// claimInterruption has an agent end after its steps, if it began before such a stop.
func (l *linker) claimInterruption(task *Task) {
	if at, ok := l.interrupted[promptKey(task.Prompt)]; ok && !l.agents.now.After(at) {
		l.keepEarlyReport(&Step{Time: at, Agent: task.ID, Status: run.Stopped, IsLast: true})
	}
}
