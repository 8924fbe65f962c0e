package merge

import (
	"cmp"

	"github.com/agenthue/agenthue/internal/run"
)

// everyone is the Name of a Send to the whole team.
const everyone = "*"

// prompt applies what an agent is told by the human or by its caller.
func (p *applier) prompt(t *thread, a *agentState, step *Step) {
	event := run.Event{Kind: run.Message, Text: step.Text, Origin: t.origin(step)}
	switch {
	case a == p.agents.lead: // from the human, to nobody in particular
	case step.IsFromHuman: // [claude/team]
		event.To = a.ID
	case !a.hasActed || !t.hasActed && a.StartedIn == "":
		// Each of its threads may open with its first task [pi: "an agent's second thread"].
		a.hasReadTask = true
		p.agents.assign(a, run.Event{Text: step.Text, Origin: event.Origin})
		return
	case !p.messages.add(a.ID, step.Text, true): // it was shown when it was sent [claude/resume]
		event.Text = ""
	default:
		event.Agent, event.To = a.Parent, a.ID
	}
	p.noteInput(a)
	p.agents.emit(event)
}

// send applies a call that sends a message, unless the reader's copy has been shown.
func (p *applier) send(t *thread, from *agentState, step *Step) {
	event := run.Event{Kind: run.Message, Agent: from.ID, Text: step.Text, Call: step.Call, Origin: t.origin(step)}
	switch to := p.agents.addressed(step); {
	case to != nil && to != from:
		event.To = to.ID
		if p.messages.add(to.ID, step.Text, false) {
			to.requestResume()
			p.agents.emit(event)
		}
	case step.Name == everyone: // the lead and each named agent get a copy [claude/words]
		for _, reader := range p.agents.all {
			isTeam := reader == p.agents.lead || p.agents.byName[reader.name] == reader && !reader.status.IsFinal()
			if isTeam && reader != from {
				p.messages.add(reader.ID, step.Text, false)
			}
		}
		p.agents.emit(event)
	default: // to somebody outside this run [claude/tools]
		asCall := *step
		asCall.Text = run.Brief(cmp.Or(step.Name, step.Agent) + ": " + step.Text)
		p.call(t, from, &asCall)
		return
	}
	p.await(t, from, openCall{id: step.Call, tool: step.Tool, isHidden: true})
}

// receive applies a message that an agent reads, unless the sender's original has been shown.
func (p *applier) receive(t *thread, to *agentState, step *Step) {
	from := p.agents.addressed(step)
	if from == nil || from == to {
		from = p.ensurePeer(step)
	}
	p.agents.describe(from, step.Task)
	if to.isFirstTaskFrom(from) { // [claude/team]
		to.hasReadTask = true
		p.agents.assign(to, run.Event{Text: step.Text, Origin: t.origin(step)})
		return
	}
	p.noteInput(to)
	if p.messages.add(to.ID, step.Text, true) {
		p.agents.emit(run.Event{Kind: run.Message, Agent: from.ID, To: to.ID, Text: step.Text, Origin: t.origin(step)})
		if from.Parent == "" && from != p.agents.lead { // nothing else would end a peer's turn
			p.agents.emit(run.Event{Kind: run.TurnEnd, Agent: from.ID})
		}
	}
}

// ensurePeer has a sender from outside the run join if it has not yet, and returns it [claude/wrappers].
func (p *applier) ensurePeer(step *Step) *agentState {
	name := cmp.Or(step.Name, step.Agent, "teammate")
	if peer := p.agents.byID["peer:"+name]; peer != nil {
		return peer
	}
	task := Task{AgentInfo: run.AgentInfo{ID: "peer:" + name, Name: name}, IsTeammate: true}
	task.complete(step.Task)
	return p.agents.join(task)
}
