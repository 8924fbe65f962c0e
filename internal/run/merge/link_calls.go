package merge

import (
	"cmp"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
)

// A call is a Spawn that has been applied. Its agent joins only once there is a
// sign of it, because a call that fails adds nobody [claude/failures].
type call struct {
	Task
	id, tool, input string
	origin          run.Origin
	caller          *agentState
	agent           *agentState
	hasReturned     bool

	// A twin is another call that is alike in all but its id. isGuess says that
	// the agent may really be a twin's.
	hasTwin, isGuess bool

	// isContested says that the call's agent may have started with no call, because
	// calls that are not alike fitted its thread equally well.
	isContested bool
}

// settle gives the call its agent, and lets go of the texts that are no longer needed.
func (c *call) settle(a *agentState) {
	c.detach()
	c.agent, c.Prompt, c.input = a, "", ""
}

func (c *call) transfer() run.Event {
	return run.Event{Text: c.Prompt, Call: c.id, Origin: c.origin}
}

// wantsThread reports whether a thread that names no call may be this one's. A
// teammate's file can have an id that the lead's never mentions [claude/team-older],
// and an agent that no result names goes by its call's id [gemini/team].
func (c *call) wantsThread() bool {
	if c.agent == nil {
		return !c.hasReturned
	}
	return len(c.agent.threads) == 0 && (c.agent.isTeammate || c.agent.ID == c.id)
}

// noteBuffered tells a buffered Spawn what a later step says of its agent, and
// starts to read that agent's thread.
func (l *linker) noteBuffered(t *thread, step *Step) {
	switch {
	case t.isPipe: // it must read the same however its input is cut up, so it never looks ahead
	case step.Kind == Spawn:
		if t.spawns == nil {
			t.spawns = map[string]*Task{}
		}
		t.spawns[step.Call] = step.Task
		l.fetch.want(l.threadsByCall[step.Call])
	case step.Kind == Launch || step.Kind == Return:
		if task := t.spawns[step.Call]; task != nil {
			task.foundAgent, task.isAnswered = step.Agent, true
			task.complete(step.Task)
			delete(t.spawns, step.Call)
			l.fetch.want(l.unlinkedByID[step.Agent])
		}
	}
}

// agentOf is the id of the agent that a Spawn started, or "" if nothing read so far names it.
func (l *linker) agentOf(spawn *Step) string {
	if spawn.Task.ID != "" { // [codex/stream]
		return spawn.Task.ID
	}
	for _, named := range l.threadsByCall[spawn.Call] { // [Claude Code: "by the call that a thread names"]
		if named.agent == nil || named.agent.call == nil {
			return named.ID
		}
	}
	return spawn.Task.foundAgent // [claude/flat]
}

// readToResult reads ahead in a Spawn's thread until something names its agent, or its call returns.
func (l *linker) readToResult(t *thread, spawn *Step) {
	l.fetch.readAhead(t, func() bool { return spawn.Task.isAnswered || l.agentOf(spawn) != "" })
}

// addCall records a Spawn. It returns nil if the call is already open, as when a host
// writes it twice [Gemini CLI: "a call written twice"].
func (l *linker) addCall(t *thread, caller *agentState, step *Step) *call {
	if c := l.calls[step.Call]; c != nil && c.caller == caller && !c.hasReturned {
		return nil
	}
	c := &call{Task: *step.Task, id: strings.Clone(step.Call), tool: strings.Clone(step.Tool), caller: caller}
	c.Parent, c.Prompt, c.origin = caller.ID, step.Text, t.origin(step)
	l.calls[c.id] = c
	return c
}

// linkCall gives a new call its agent if that is known, or else has it wait for a thread.
func (l *linker) linkCall(t *thread, c *call, spawn *Step) {
	l.readToResult(t, spawn)
	switch id := l.agentOf(spawn); {
	case id != "":
		c.complete(spawn.Task) // with what was read ahead
		l.link(c, id)
	case !l.claimUncalled(c):
		l.unanswered = append(l.unanswered, c)
		c.detach()
		c.input = strings.Clone(spawn.JSON)
		l.agents.emit(run.Event{Kind: run.Busy, Agent: c.caller.ID, Text: "calls " + cmp.Or(c.Name, c.Type, "an agent")})
	}
	if c.wantsThread() {
		c.Prompt = strings.Clone(spawn.Text)
		l.awaitPrompt(c)
	}
}

// linkReturn gives a call the agent that its Return shows it to have had.
func (l *linker) linkReturn(step *Step) {
	c := l.calls[step.Call]
	if c == nil || c.hasReturned {
		return
	}
	c.complete(step.Task)
	if c.agent == nil && step.Agent == "" && l.clock.isLive() {
		// Its thread may have come since the call, with this result
		// [opencode: "in a store, a thread that comes with its call's result"].
		l.linkAll()
	}
	switch {
	case step.Agent == "":
		if c.agent == nil && !isFailure(step.Status) && !c.isContested { // [gemini/stream]
			l.link(c, "")
		}
	case c.agent == nil || c.isGuess || l.isAnother(step.Agent, c.agent): // [claude/folder]
		l.link(c, step.Agent)
	default: // the agent has a second id [Claude Code: "a result gives an agent a second id"]
		l.agents.byID[strings.Clone(step.Agent)] = c.agent
	}
}

func isFailure(status run.Status) bool { return status == run.Failed || status == run.Stopped }

// isAnother reports whether id is known, and is not this agent's.
func (l *linker) isAnother(id string, a *agentState) bool {
	isOtherAgent := l.agents.byID[id] != nil && l.agents.byID[id] != a
	isOtherThread := len(l.unlinkedByID[id]) > 0 && len(a.threads) > 0
	return isOtherAgent || isOtherThread
}
