package merge

import (
	"cmp"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// A call is a Spawn that has been applied. Its agent joins only once there is a
// sign of it, because a call that fails adds nobody.
type call struct {
	Task
	id, tool, input string
	origin          run.Origin
	caller          *agentState
	agent           *agentState
	hasReturned     bool

	// isGuess says that the agent may be that of a twin: a call alike in all but id.
	isGuess bool
	hasTwin bool

	// isContested says that the agent may be one that started unlinked, because
	// calls that are not alike fitted it equally well.
	isContested bool
}

// A linker pairs calls with threads. In order of trust, it goes by the call that a
// thread names, the agent that a result names, a teammate's name, and the prompt.
type linker struct {
	calls         map[string]*call   // by id
	unanswered    []*call            // those that had no agent when made
	callsByPrompt map[string][]*call // those that may yet get a thread

	interrupted map[string]time.Time     // by prompt: when calls that had no agent yet were stopped
	uncalled    map[string][]*agentState // by prompt: agents that started with no call

	known            map[*Thread]*thread
	unlinked         []*thread // those that had no agent when last looked at
	unlinkedByID     map[string][]*thread
	unlinkedByCall   map[string][]*thread
	unlinkedByPrompt map[string][]*thread // filled only once a call needs it
	indexed          int                  // how many threads unlinkedByPrompt has considered
}

func newLinker() linker {
	return linker{
		calls: map[string]*call{}, callsByPrompt: map[string][]*call{}, uncalled: map[string][]*agentState{},
		interrupted: map[string]time.Time{}, known: map[*Thread]*thread{},
		unlinkedByID: map[string][]*thread{}, unlinkedByCall: map[string][]*thread{}, unlinkedByPrompt: map[string][]*thread{},
	}
}

// agentOf is the id of the agent that a Spawn started, if that can be known by now.
func (s *session) agentOf(t *thread, spawn *Step) string {
	task := spawn.Task
	if task.ID != "" {
		return task.ID
	}
	for _, named := range s.unlinkedByCall[spawn.Call] {
		if named.agent == nil || named.agent.call == nil {
			return named.ID
		}
	}
	s.readAhead(t, func() bool { return task.isAnswered })
	return task.foundAgent
}

// spawn records a call, and links it to its agent if that is known by now.
func (s *session) spawn(t *thread, caller *agentState, step *Step) {
	defer delete(t.spawns, step.Call)
	if c := s.calls[step.Call]; c != nil && c.caller == caller && !c.hasReturned {
		return // the same call, written again
	}
	c := &call{Task: *step.Task, id: strings.Clone(step.Call), tool: strings.Clone(step.Tool), caller: caller}
	c.Parent, c.Prompt, c.origin = caller.ID, step.Text, s.origin(t, step)
	s.calls[c.id] = c
	if a := s.byID[c.ID]; a != nil && a != s.lead {
		s.resume(a, c)
		return
	}
	if id := s.agentOf(t, step); id != "" {
		c.complete(step.Task) // with what was read ahead
		s.link(c, id)
		if !c.wantsThread() {
			return
		}
	} else {
		if s.claimUncalled(c) {
			return
		}
		s.unanswered = append(s.unanswered, c)
		c.input = strings.Clone(step.JSON)
		s.emit(run.Event{Kind: run.Busy, Agent: caller.ID, Text: "calls " + cmp.Or(c.Name, c.Type, "an agent")})
	}
	c.detach()
	c.Prompt = strings.Clone(step.Text)
	if c.Prompt != "" {
		key := promptKey(c.Prompt)
		s.callsByPrompt[key] = append(s.callsByPrompt[key], c)
		s.enqueueByPrompt(c.Prompt)
	}
}

// wantsThread reports whether a thread that names no call may be this one's. A
// teammate's file can have an id that the lead's never mentions, and an agent that
// no result names goes by its call's id.
func (c *call) wantsThread() bool {
	if c.agent == nil {
		return !c.hasReturned
	}
	return len(c.agent.threads) == 0 && (c.agent.isTeammate || c.agent.ID == c.id)
}

// link gives a call its agent, and starts that agent if it is new. id may be empty.
func (s *session) link(c *call, id string) *agentState {
	task := c.Task
	task.ID = cmp.Or(id, c.id)
	a := s.byID[task.ID]
	if a == s.lead && a != nil {
		task.ID, a = c.id, nil
	}
	if a == nil {
		a = s.start(task, c.transfer())
	} else {
		if a.call == nil {
			s.revise(a, &a.Parent, c.caller.ID)
			a.endsItself = len(a.threads) > 0 && a.threads[0].EndsItself
		}
		s.describe(a, &task)
		s.assign(a, c.transfer())
	}
	c.detach()
	c.agent, a.call = a, c
	c.isGuess, c.Prompt, c.input = false, "", ""
	return a
}

// start joins a new agent, shows its task, and reads its threads.
func (s *session) start(task Task, transfer run.Event) *agentState {
	threads := s.unlinkedByID[task.ID]
	for _, t := range threads {
		task.complete(&t.Task)
		task.Type = cmp.Or(t.actualType(), task.Type)
		if task.Prompt == "" {
			task.Prompt = s.openingPrompt(t)
		}
	}
	task.Parent = cmp.Or(s.byID[task.Parent], s.ensureLead()).ID
	a := s.join(task)
	if transfer.Text == "" {
		transfer.Text, transfer.Origin = task.Prompt, run.Origin{}
	}
	s.assign(a, transfer)
	s.begin(a, run.Running)
	for _, t := range threads {
		s.attach(t, a)
	}
	if reports := s.earlyReports[a.ID]; reports != nil {
		delete(s.earlyReports, a.ID)
		// As a journal of their own, which has nothing more to read, they take their turn in the merge.
		s.enqueue(&thread{Thread: &Thread{IsJournal: true}, buffer: buffer{steps: reports, hasFailed: true}, order: len(s.threads)})
	}
	return a
}

// startUncalled starts an agent that no known call did. As nobody would report
// its end, its own thread decides that.
func (s *session) startUncalled(task Task) *agentState {
	s.claimInterruption(&task)
	a := s.start(task, run.Event{})
	isJournaled := len(a.threads) > 0 && a.threads[0].IsJournaled
	a.endsItself = !a.isTeammate && !isJournaled
	if key := promptKey(task.Prompt); key != "" && s.isLive() {
		key = strings.Clone(key)
		s.uncalled[key] = append(s.uncalled[key], a)
	}
	return a
}

// assign shows an agent's first task, once.
func (s *session) assign(a *agentState, transfer run.Event) {
	if transfer.Text == "" {
		transfer.Text, transfer.Origin = a.Description, run.Origin{}
	}
	if !a.isAssigned && transfer.Text != "" {
		a.isAssigned = true
		transfer.Kind, transfer.Agent, transfer.To = run.Transfer, a.Parent, a.ID
		s.emit(transfer)
	}
}

func (c *call) transfer() run.Event {
	return run.Event{Text: c.Prompt, Call: c.id, Origin: c.origin}
}

// showUnansweredCalls shows the calls of a finished run that got neither an agent nor a result.
func (s *session) showUnansweredCalls() {
	for _, c := range s.unanswered {
		if c.agent == nil && !c.hasReturned && !c.isContested {
			s.showAsTool(c, run.Queued)
		}
	}
}

func (s *session) showAsTool(c *call, status run.Status) {
	s.emit(run.Event{
		Kind: run.Tool, Agent: c.caller.ID, Call: c.id, Tool: c.tool, Input: c.input, Status: status,
		Text: run.Brief(cmp.Or(c.Description, c.Prompt)),
	})
}
