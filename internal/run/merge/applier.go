package merge

import (
	"cmp"
	"slices"

	"github.com/agenthue/agenthue/internal/run"
)

// An applier is the fourth stage. It turns steps into events, and shows once what
// a host records in several places.
type applier struct {
	agents *roster
	link   *linker
	isLive bool

	messages, reports pairs
	earlyResults      []earlyResult
	counted           run.Tokens // over all agents
	gaps              []string   // the Text of each Gap that has been shown
	hasAgentsGap      bool       // one of them covers sub-agents' tokens
}

// apply turns a step into events. subject is the agent that it reports on.
func (p *applier) apply(t *thread, step *Step, subject *agentState) {
	switch out := p.agents.out; step.Kind {
	case damage:
		out.Sink.Damaged(t.Path, step.Serial, step.Text)
	case unreadable:
		out.Err = t.err
	case Open:
		out.Open(*step.Recording)
	case Folder:
		p.agents.emit(run.Event{Kind: run.Folder, Text: step.Text})
	case Title:
		p.agents.emit(run.Event{Kind: run.Title, Text: run.Brief(step.Text)})
	case Gap:
		p.gap(step.Text)
	case AgentsGap:
		p.agentsGap(step.Text)
	case Total:
		p.countTotal(step.Reply.Tokens)
	case Revise:
		p.agents.reviseLead(step.Task)
	case Restart:
		p.restart()
	case Launch:
		p.launch(t, step)
	case Report:
		if t.agent != nil && t.agent != subject {
			p.noteInput(t.agent) // news of its own sub-agent wakes it [Claude Code: "news of its own sub-agent wakes an agent"]
		}
		p.report(subject, step)
	default:
		t.hasActed = t.hasActed || step.isAction()
		a := p.link.ensureSpeaker(t, step)
		isRepeat := step.Serial != 0 && step.Serial <= a.serial // [pi/copies]
		if !isRepeat {
			a.serial = max(a.serial, step.Serial)
			p.applyOwn(t, a, step, subject)
		}
	}
}

// finish shows what is known only once a run has been read to its end.
func (p *applier) finish() {
	p.showUnansweredCalls()
	p.showUncounted()
}

// applyOwn applies a step that the agent itself hears or does.
func (p *applier) applyOwn(t *thread, a *agentState, step *Step, subject *agentState) {
	switch step.Kind { //nolint:exhaustive // apply has the rest
	case Prompt:
		p.prompt(t, a, step)
	case Say:
		p.say(t, a, step)
	case Call:
		p.noteAction(a)
		a.spokeLast = false
		p.call(t, a, step)
	case Spawn:
		p.noteAction(a)
		a.spokeLast = false
		p.spawn(t, a, step)
	case Send:
		p.noteAction(a)
		p.send(t, a, step)
	case Receive:
		p.receive(t, a, step)
	case Result:
		p.result(t, a, step)
	case Return:
		p.callReturned(a, subject, step)
	case Usage:
		p.count(a, step.Reply)
	case Fail:
		p.noteAction(a)
		p.agents.fail(a, step.Text)
	case Stop:
		p.stop(a, step)
	case Rewind:
		p.agents.emit(run.Event{Kind: run.Rewind, Agent: a.ID, Text: step.Text, Turns: step.Turns})
	case Ask:
		p.agents.emit(run.Event{Kind: run.Ask, Agent: a.ID, Call: step.Call, Text: step.Text})
	case Answered:
		p.agents.emit(run.Event{Kind: run.Answered, Agent: a.ID, Call: step.Call})
	}
}

func (p *applier) say(t *thread, a *agentState, step *Step) {
	start := startOf(step.Text)
	if start == "" {
		return
	}
	p.noteAction(a)
	a.lastSaid, a.spokeLast = start, true
	// A report has shown it [Claude Code: "an answer is shown from its report once the wait is over"].
	if at := slices.Index(a.relayed, start); at >= 0 {
		a.relayed = slices.Delete(a.relayed, at, at+1)
		return
	}
	p.agents.emit(run.Event{Kind: run.Message, Agent: a.ID, Text: step.Text, Origin: t.origin(step)})
}

// isAfterEnd is false for a step that was written before an agent's end was
// reported, but read after.
func (p *applier) isAfterEnd(a *agentState) bool {
	return p.agents.now.IsZero() || p.agents.now.After(a.endedAt)
}

// noteInput notes that an agent has heard something that it may act on. If it
// has ended, its next action then begins a new task [Claude Code: "a later task comes after the end of the first"].
func (p *applier) noteInput(a *agentState) {
	a.hasFailed = false
	if a.status.IsFinal() && p.isAfterEnd(a) {
		a.resumeRequested, a.resumedAt = true, p.agents.now
	}
}

// noteAction starts an agent that acts while it is queued [pi: "a queued agent"], or
// that acts on a new task after its end [claude/resume].
func (p *applier) noteAction(a *agentState) {
	hasNewTask := a.endsItself && a.isStopped || a.resumeRequested && p.isAfterEnd(a)
	switch {
	case a == p.agents.lead:
		a.status = run.Running
	case a.status == run.Queued, a.status.IsFinal() && hasNewTask:
		p.agents.begin(a, run.Running)
	}
	a.hasActed, a.isStopped = true, false
	a.hasFailed = a.hasFailed && a.status.IsFinal()
}

// stop ends an agent's turn, by its own account.
func (p *applier) stop(a *agentState, step *Step) {
	status, isLead := cmp.Or(step.Status, run.Done), a == p.agents.lead
	a.isStopped = true
	switch {
	case isLead && status == run.Failed && step.Text != "": // [gemini/stream]
		p.agents.end(a, status, step.Text)
	case isLead || a.isTeammate:
		p.agents.emit(run.Event{Kind: run.TurnEnd, Agent: a.ID})
	case a.endsItself, a.call == nil && status == run.Stopped:
		// No journal records an interruption [Claude Code: "a journal ends its agents"].
		p.agents.end(a, status, step.Text)
	}
}

// restart ends the agents that the host's exit cut off [claude/restart]. One that
// lived on in a process of its own starts again with its next action.
func (p *applier) restart() {
	for _, a := range p.agents.all {
		if a.Parent != "" && !a.status.IsFinal() {
			p.agents.end(a, run.Stopped, "the host was restarted")
			a.requestResume()
		}
	}
}
