package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
)

const (
	maxOpenCalls    = 256 // of one agent, since some hosts never record a result
	maxEarlyResults = 16  // of the run, since most never get a call
	nearSteps       = 64  // how far ahead a result looks for its call, and a call for its result
)

// An openCall awaits its result.
type openCall struct {
	id, tool string
	isHidden bool // it was shown as a message
}

// An earlyResult is a Result that awaits its call.
type earlyResult struct {
	agent  *agentState
	thread *thread
	step   Step
}

// call shows a call of a tool.
func (p *applier) call(t *thread, a *agentState, step *Step) {
	event := run.Event{Kind: run.Tool, Agent: a.ID, Call: step.Call, Tool: step.Tool, Input: step.JSON, Text: step.Text}
	if step.Kind == Call { // a Send's body would be read again as its words, not as its input
		event.Origin = t.origin(step)
	}
	p.agents.emit(event)
	p.await(t, a, openCall{id: step.Call, tool: step.Tool})
}

// await remembers a call until its result comes, or shows the result if that was
// written first [claude/early-results].
func (p *applier) await(t *thread, a *agentState, c openCall) {
	if len(a.open) == maxOpenCalls {
		a.open = slices.Delete(a.open, 0, 1)
	}
	both := c.id + c.tool // one copy, which does not keep the block that they were read in
	c.id, c.tool = both[:len(c.id)], both[len(c.id):]
	a.open = append(a.open, c)

	at := slices.IndexFunc(p.earlyResults, func(r earlyResult) bool { return r.agent == a && r.step.Call == c.id })
	if at < 0 {
		return
	}
	early := p.earlyResults[at]
	p.earlyResults = slices.Delete(p.earlyResults, at, at+1)
	if !t.hasNear(Result, c.id) { // or else the id is used again, and the early result was another call's
		p.result(early.thread, a, &early.step)
	}
}

// hasNear reports whether one of the thread's next steps has this kind and call.
func (t *thread) hasNear(kind Kind, call string) bool {
	near := t.steps[:min(len(t.steps), nearSteps)]
	return slices.ContainsFunc(near, func(step Step) bool { return step.Kind == kind && step.Call == call })
}

// result shows a call's result. A failure is shown even if its call is not.
func (p *applier) result(t *thread, a *agentState, step *Step) {
	status := cmp.Or(step.Status, run.Done)
	var c openCall
	if at := slices.IndexFunc(a.open, func(c openCall) bool { return c.id == step.Call }); at >= 0 {
		c = a.open[at]
		a.open = slices.Delete(a.open, at, at+1)
	} else if step.Call != "" && (status == run.Done || t.hasNear(Call, step.Call)) {
		if len(p.earlyResults) == maxEarlyResults {
			p.earlyResults = slices.Delete(p.earlyResults, 0, 1)
		}
		p.earlyResults = append(p.earlyResults, earlyResult{a, t, *step})
		return
	}
	if wasShown := c.tool != "" && !c.isHidden; wasShown || status != run.Done {
		p.agents.emit(run.Event{
			Kind: run.Result, Agent: a.ID, Call: step.Call, Tool: c.tool, Status: status,
			Output: run.Content(step.JSON), Origin: t.origin(step),
		})
	}
}

// spawn applies a call that gives an agent a task.
func (p *applier) spawn(t *thread, caller *agentState, step *Step) {
	defer delete(t.spawns, step.Call)
	c := p.link.addCall(t, caller, step)
	if c == nil {
		return
	}
	a := p.agents.byID[c.ID]
	if a == nil || a == p.agents.lead {
		p.link.linkCall(t, c, step)
		return
	}
	// The agent exists, and this is a later task [pi/team].
	if p.messages.add(a.ID, c.Prompt, false) {
		p.agents.emit(run.Event{Kind: run.Transfer, Agent: caller.ID, To: a.ID, Text: cmp.Or(c.Prompt, c.Description), Call: c.id, Origin: c.origin})
		a.requestResume()
	}
	c.settle(a)
	a.call = c
}

// launch applies the news that an agent exists, or runs again.
func (p *applier) launch(t *thread, step *Step) {
	switch a, c := p.agents.byID[step.Agent], p.link.calls[step.Call]; {
	case c != nil && !c.hasReturned && (c.agent == nil || c.isGuess): // [claude/stream]
		c.complete(step.Task)
		p.link.link(c, step.Agent)
	case a == nil && c != nil && c.agent != nil:
		// Another id for the call's agent [Qwen Code: "a result gives an agent a second id"].
		p.agents.byID[strings.Clone(step.Agent)] = c.agent
	case a == nil && step.Task != nil: // its call is not in this run [claude/stream-depth]
		task := *step.Task
		task.ID, task.Parent = step.Agent, cmp.Or(task.Parent, p.link.ensureSpeaker(t, step).ID)
		task.Call = cmp.Or(task.Call, step.Call)
		a = p.link.start(task, run.Event{})
		a.hasActed = a.StartedIn != "" // its first task was in that run [Claude Code: "agents that work on from an earlier run"]
		if step.Status == run.Idle {
			p.stop(a, &Step{})
		}
	case a == nil:
	case a.status.IsFinal() && step.Status == run.Running: // [codex/nicknames]
		p.agents.begin(a, run.Running)
	default:
		p.agents.describe(a, step.Task)
		p.count(a, step.Reply)
	}
}

// callReturned applies a Return. a is the call's agent, or nil if it has none.
func (p *applier) callReturned(caller, a *agentState, step *Step) {
	c := p.link.calls[step.Call]
	if c == nil || c.hasReturned {
		return
	}
	c.hasReturned = true
	status := step.Status
	if status == "" && c.IsBackground { // [codex/stream]
		status = run.Running
	}
	status = cmp.Or(status, run.Done)
	if startedNothing := a == nil || a.isBetweenTasks(); isFailure(status) && startedNothing { // [claude/failures]
		if c.agent == nil {
			p.showAsTool(c, status)
		}
		if c.agent == nil && status == run.Stopped {
			p.link.keepInterruption(c)
		}
		p.agents.emit(run.Event{Kind: run.Result, Agent: caller.ID, Call: c.id, Tool: c.tool, Status: status, Output: run.ContentOf(step.Text)})
	} else if a != nil {
		p.agents.describe(a, step.Task)
		p.conclude(a, step, status, a.resumeRequested)
	}
	c.input, c.Prompt = "", ""
	if status.IsFinal() {
		delete(p.link.calls, c.id)
	}
}

// showUnansweredCalls shows the calls of a finished run that got neither an agent
// nor a result [claude/words].
func (p *applier) showUnansweredCalls() {
	for _, c := range p.link.unanswered {
		if c.agent == nil && !c.hasReturned && !c.isContested {
			p.showAsTool(c, run.Queued)
		}
	}
}

func (p *applier) showAsTool(c *call, status run.Status) {
	p.agents.emit(run.Event{
		Kind: run.Tool, Agent: c.caller.ID, Call: c.id, Tool: c.tool, Input: c.input, Status: status,
		Text: run.Brief(cmp.Or(c.Description, c.Prompt)),
	})
}
