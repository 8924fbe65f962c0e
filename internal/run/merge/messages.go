package merge

import (
	"cmp"
	"hash/maphash"

	"github.com/agenthue/agenthue/internal/run"
)

// pairs matches what is recorded twice: an original, such as a message in its
// sender's thread, and a copy, such as the same in its reader's. Either may be
// seen first, or never.
type pairs struct {
	seed      maphash.Seed
	unmatched map[uint64]int // originals less copies
}

// key also makes the table, and empties one that has grown too large.
func (p *pairs) key(agent, text string) uint64 {
	if p.unmatched == nil || len(p.unmatched) > 10*run.MaxAgents {
		p.seed, p.unmatched = maphash.MakeSeed(), map[uint64]int{}
	}
	return maphash.Comparable(p.seed, [2]string{agent, startOf(text)})
}

func (p *pairs) count(agent, text string) int {
	key := p.key(agent, text) // first, since it may replace the table
	return p.unmatched[key]
}

func (p *pairs) hasOriginal(agent, text string) bool { return p.count(agent, text) > 0 }

// isRepeat reports whether the other of a pair has been added.
func (p *pairs) isRepeat(agent, text string, isCopy bool) bool {
	n := p.count(agent, text)
	return isCopy && n > 0 || !isCopy && n < 0
}

// add reports whether this is the first of its pair.
func (p *pairs) add(agent, text string, isCopy bool) (isFirst bool) {
	isFirst = !p.isRepeat(agent, text, isCopy)
	key, change := p.key(agent, text), 1
	if isCopy {
		change = -1
	}
	p.unmatched[key] += change
	if p.unmatched[key] == 0 {
		delete(p.unmatched, key)
	}
	return isFirst
}

// prompt takes in what an agent is told by the human or by its caller.
func (s *session) prompt(t *thread, a *agentState, step *Step) {
	event := run.Event{Kind: run.Message, Text: step.Text, Origin: s.origin(t, step)}
	switch {
	case a == s.lead: // from the human, to nobody in particular
	case step.IsFromHuman:
		event.To = a.ID
	case !a.hasActed || !t.hasActed:
		a.hasReadTask = true
		s.assign(a, run.Event{Text: step.Text, Origin: event.Origin})
		return
	case !s.messages.add(a.ID, step.Text, true):
		event.Text = "" // it was shown when it was sent
	default:
		event.Agent, event.To = a.Parent, a.ID
	}
	s.notePrompt(a)
	s.emit(event)
}

func (s *session) send(t *thread, from *agentState, step *Step) {
	event := run.Event{Kind: run.Message, Agent: from.ID, Text: step.Text, Call: step.Call, Origin: s.origin(t, step)}
	switch to := s.addressed(step); {
	case to != nil && to != from:
		event.To = to.ID
		if s.messages.add(to.ID, step.Text, false) {
			to.requestResume()
			s.emit(event)
		}
	case step.Name == "*":
		for _, reader := range append(s.teammates(), s.lead) {
			if reader != from {
				s.messages.add(reader.ID, step.Text, false)
			}
		}
		s.emit(event)
	default: // to somebody outside this run
		asCall := *step
		asCall.Text = run.Brief(cmp.Or(step.Name, step.Agent) + ": " + step.Text)
		s.call(t, from, &asCall)
		return
	}
	from.await(openCall{id: step.Call, tool: step.Tool, isHidden: true})
}

// teammates is the named agents that have not ended.
func (s *session) teammates() (active []*agentState) {
	for _, a := range s.byName {
		if !a.status.IsFinal() {
			active = append(active, a)
		}
	}
	return active
}

// isFirstTaskFrom reports whether a message from sender would be the agent's first task.
func (a *agentState) isFirstTaskFrom(sender *agentState) bool {
	return a != nil && !a.hasActed && !a.hasReadTask && sender.ID == a.Parent
}

func (s *session) receive(t *thread, to *agentState, step *Step) {
	from := s.addressed(step)
	isOutsider := from == nil || from == to
	if isOutsider {
		name := cmp.Or(step.Name, step.Agent, "teammate")
		from = s.byID["peer:"+name]
		if from == nil {
			task := Task{AgentInfo: run.AgentInfo{ID: "peer:" + name, Name: name}, IsTeammate: true}
			task.complete(step.Task)
			from = s.join(task)
		}
	}
	s.describe(from, step.Task)
	if to.isFirstTaskFrom(from) {
		to.hasReadTask = true
		s.assign(to, run.Event{Text: step.Text, Origin: s.origin(t, step)})
		return
	}
	s.notePrompt(to)
	if s.messages.add(to.ID, step.Text, true) {
		s.emit(run.Event{Kind: run.Message, Agent: from.ID, To: to.ID, Text: step.Text, Origin: s.origin(t, step)})
		if from.Parent == "" && from != s.lead { // it is outside the run, so nothing else would end its turn
			s.emit(run.Event{Kind: run.TurnEnd, Agent: from.ID})
		}
	}
}
