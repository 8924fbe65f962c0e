package merge

import (
	"cmp"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// A linker is the third stage. It pairs calls with threads, and starts their agents.
// In order of trust, it goes by the call that a thread names, the agent that a result
// names, a teammate's name, and the prompt.
type linker struct {
	clock  *clock
	fetch  *fetcher
	order  *scheduler
	agents *roster

	callsComeFirst bool // see [Threads]
	findsThreads   bool // the run may have other threads than the lead's

	calls         map[string]*call   // by id
	unanswered    []*call            // those that had no agent when made
	callsByPrompt map[string][]*call // those that may yet get a thread

	interrupted  map[string]time.Time     // by prompt: when calls that had no agent yet were stopped
	uncalled     map[string][]*agentState // by prompt: agents that started with no call
	earlyReports map[string][]Step        // by agent: reports of those that are yet to join

	known            map[*Thread]*thread
	threadsByCall    map[string][]*thread // by the call that each names
	unlinked         []*thread            // those that had no agent when last looked at
	unlinkedByID     map[string][]*thread
	unlinkedByPrompt map[string][]*thread // filled only once a call needs it
	indexed          int                  // how many threads unlinkedByPrompt has considered
}

func newLinker(order *scheduler, agents *roster, source Threads) *linker {
	return &linker{
		clock: order.clock, fetch: order.fetch, order: order, agents: agents,
		callsComeFirst: source.CallsComeFirst, findsThreads: source.Find != nil,
		calls: map[string]*call{}, callsByPrompt: map[string][]*call{}, uncalled: map[string][]*agentState{},
		interrupted: map[string]time.Time{}, earlyReports: map[string][]Step{}, known: map[*Thread]*thread{},
		unlinkedByID: map[string][]*thread{}, threadsByCall: map[string][]*thread{}, unlinkedByPrompt: map[string][]*thread{},
	}
}

// link gives a call its agent, and starts that agent if it is new. An agent whose
// id is unknown goes by its call's [gemini/stream].
func (l *linker) link(c *call, id string) *agentState {
	task := c.Task
	task.ID, task.Call = cmp.Or(id, c.id), c.id
	a := l.agents.byID[task.ID]
	if a == l.agents.lead { // [a damaged run: "a result that names the lead"]
		task.ID, a = c.id, c.agent
	}
	if a == nil {
		a = l.start(task, c.transfer())
	} else {
		if a.call == nil { // it started alone, before its call was written [Claude Code: "a thread that starts before its call"]
			l.agents.revise(a, &a.Parent, c.caller.ID)
			a.endsItself = len(a.threads) > 0 && a.threads[0].EndsItself
		} else if a.call.hasTwin { // [Gemini CLI: "a result corrects a guess"]
			l.agents.revise(a, &a.Call, c.id)
		}
		l.agents.describe(a, &task)
		l.agents.assign(a, c.transfer())
	}
	c.settle(a)
	a.call, c.isGuess = c, false
	return a
}

// start joins a new agent, shows its task, and queues its threads.
func (l *linker) start(task Task, transfer run.Event) *agentState {
	threads := l.unlinkedByID[task.ID]
	for _, t := range threads {
		task.complete(&t.Task)
		task.Type, task.Call = cmp.Or(t.recordedType(), task.Type), cmp.Or(task.Call, t.Call)
		if task.Prompt == "" {
			l.readOpening(t)
			task.Prompt = t.Prompt
		}
	}
	task.Parent = cmp.Or(l.agents.byID[task.Parent], l.agents.ensureLead()).ID
	a := l.agents.join(task)
	if transfer.Text == "" {
		transfer.Text, transfer.Origin = task.Prompt, run.Origin{}
	}
	l.agents.assign(a, transfer)
	l.agents.begin(a, run.Running)
	for _, t := range threads {
		l.attach(t, a)
	}
	l.order.addReports(l.earlyReports[a.ID])
	delete(l.earlyReports, a.ID)
	return a
}

// startUncalled starts an agent that no known call did. As nobody would report
// its end, its own thread decides that [claude/wrappers].
func (l *linker) startUncalled(task Task) *agentState {
	l.claimInterruption(&task)
	a := l.start(task, run.Event{})
	isJournaled := len(a.threads) > 0 && a.threads[0].IsJournaled
	a.endsItself = !a.isTeammate && !isJournaled
	if key := promptKey(task.Prompt); key != "" && l.clock.isLive() {
		key = strings.Clone(key)
		l.uncalled[key] = append(l.uncalled[key], a)
	}
	return a
}

// keepEarlyReport saves a report for when its agent joins [claude/workflow]. Many are
// of no agent at all, but of a command that ran in the background, so they are bounded.
func (l *linker) keepEarlyReport(step *Step) {
	mayJoinLater := step.Agent != "" && l.findsThreads
	if mayJoinLater && step.Status.IsFinal() && len(l.earlyReports) < run.MaxAgents {
		kept := Step{
			Kind: Report, Time: step.Time, Agent: strings.Clone(step.Agent), Status: step.Status, Text: strings.Clone(step.Text),
			Key: strings.Clone(step.Key), IsCopy: step.IsCopy, IsLast: step.IsLast, arrived: step.arrived,
		}
		l.earlyReports[kept.Agent] = append(l.earlyReports[kept.Agent], kept)
	}
}

// speakerOf is the agent whose step this is, or nil if that agent has not joined.
// Only the lead's thread can hold other agents' steps [claude/stream].
func (l *linker) speakerOf(t *thread, step *Step) *agentState {
	if !namesSpeaker(t, step) {
		return cmp.Or(t.agent, l.agents.lead)
	}
	a := cmp.Or(l.agents.byID[step.Speaker], l.agents.byID[step.SpeakerCall])
	if c := l.calls[step.SpeakerCall]; a == nil && c != nil {
		return c.agent
	}
	return a
}

func namesSpeaker(t *thread, step *Step) bool {
	return t.isLead && (step.Speaker != "" || step.SpeakerCall != "")
}

// ensureSpeaker has the agent whose step this is join if it has not yet, and returns it.
func (l *linker) ensureSpeaker(t *thread, step *Step) *agentState {
	if a := l.speakerOf(t, step); a != nil {
		return a
	}
	if !namesSpeaker(t, step) {
		return l.agents.ensureLead()
	}
	if c := l.calls[step.SpeakerCall]; c != nil { // [Qwen Code: "agents in the lead's thread"]
		return l.link(c, step.Speaker)
	}
	task := Task{AgentInfo: run.AgentInfo{ID: cmp.Or(step.Speaker, step.SpeakerCall), Call: step.SpeakerCall}}
	if step.Kind == Prompt { // only its prompt tells which call started it [claude/inline]
		task.Prompt = step.Text
	}
	if c, isGuess := l.matchCall(&task, step.Time); c != nil && c.agent == nil {
		a := l.link(c, task.ID)
		c.isGuess = isGuess
		return a
	}
	return l.startUncalled(task)
}

// subjectOf is the agent that a Return or a Report tells of, or nil if that is unknown.
func (l *linker) subjectOf(step *Step) *agentState {
	if step.Kind != Report && step.Kind != Return {
		return nil
	}
	switch c := l.calls[step.Call]; {
	case step.Kind == Report:
		a := l.agents.addressed(step)
		if a == nil && c != nil && !c.isGuess { // [Claude Code: "a report that names only the call"]
			a = c.agent
		}
		if a != l.agents.lead {
			return a
		}
	case c == nil || c.hasReturned:
	case !c.isGuess || step.Status == run.Stopped:
		// A guessed agent ends itself [pi/team], unless all the twins are stopped together [gemini/cancelled].
		return c.agent
	}
	return nil
}
