package docker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// The tools that give work to another agent.
const (
	transferTool   = "transfer_task"        // and waits for it
	backgroundTool = "run_background_agent" // and goes on
	handoffTool    = "handoff"              // for good
)

// How the host words the results of calls that went wrong. It does not always flag them.
const (
	failurePrefix = "Error calling tool: "
	cancellation  = "The tool call was canceled by the user."
)

// A call is one use of a tool. An agent that it names may not exist, so the agent
// joins only once it is seen to work.
type call struct {
	id, tool, input string
	origin          run.Origin

	from, to, task     string
	taskID             string // by which the host reports a background agent
	hasBegun, hasEnded bool
	hasOwnWords        bool // the agent's own messages are recorded
}

func scanCall(s *jsonscan.Scanner) (c call) {
	for key := range s.Fields {
		switch key {
		case "id":
			c.id = s.Text()
		case "function":
			for key := range s.Fields {
				switch key {
				case "name":
					c.tool = s.Text()
				case "arguments":
					c.input = s.Text()
				}
			}
		}
	}
	return c
}

func (c *call) delegates() bool {
	return c.tool == transferTool || c.tool == backgroundTool || c.tool == handoffTool
}

func (t *team) call(agent string, c call) {
	const mostOpen = 256 // a host that is killed leaves calls unanswered
	if len(t.calls) == mostOpen {
		t.calls = slices.Delete(t.calls, 0, 1)
	}
	c.from, t.calls = t.act(agent), append(t.calls, &c)
	if !c.delegates() {
		t.emit(run.Event{
			Kind: run.Tool, Agent: c.from, Call: c.id, Tool: c.tool, Input: c.input, Origin: c.origin,
		})
		return
	}
	s := jsonscan.New(c.input)
	for key := range s.Fields {
		switch key {
		case "agent":
			c.to = s.Text()
		case "task":
			c.task = s.Text()
		}
	}
	t.emit(run.Event{Kind: run.Busy, Agent: c.from, Text: run.Brief("calls " + c.to)})
}

// open is the place of the latest call with an id, or -1. Some models use an id again.
func (t *team) open(id string) int {
	for at, c := range slices.Backward(t.calls) {
		if c.id == id {
			return at
		}
	}
	return -1
}

// begin shows a task, and starts its agent, unless that is done.
func (t *team) begin(c *call) {
	if c.hasBegun {
		return
	}
	m := t.member(c.to)
	info := m.AgentInfo
	if info.IsBackground = c.tool == backgroundTool; !t.isAbove(c.to, c.from) { // agents can call each other
		info.Parent = c.from
	}
	t.revise(m, info)
	c.hasBegun, m.hasEnded, m.hasFailed = true, false, false
	if c.tool == backgroundTool {
		t.background = append(t.background, c)
	} else {
		t.current = m.ID
	}
	t.emit(run.Event{Kind: run.Transfer, Agent: c.from, To: m.ID, Text: c.task, Call: c.id})
	t.emit(run.Event{Kind: run.Start, Agent: m.ID, Status: run.Running})
}

// end ends a call's agent, given its answer or why it failed.
func (t *team) end(c *call, status run.Status, text string) {
	if c.hasEnded {
		return
	}
	t.begin(c)
	m := t.member(c.to)
	event := run.Event{Kind: run.End, Agent: m.ID, To: c.from, Status: status}
	switch {
	case status == run.Failed:
		if event.Text = run.Brief(run.ErrorText(text)); !m.hasFailed {
			t.showError(m, text)
		}
	case status == run.Done && !c.hasOwnWords:
		t.emit(run.Event{Kind: run.Message, Agent: m.ID, Text: text})
	}
	t.emit(event)
	if c.hasEnded = true; !c.hasOwnWords {
		t.noteGap()
	}
	t.background = slices.DeleteFunc(t.background, func(other *call) bool { return other == c })
	// The agent is still at work if it called itself, or has a call of its own open.
	m.hasEnded = c.to != c.from && !slices.ContainsFunc(t.calls, func(other *call) bool { return other.from == c.to })
}

// noteGap says that an agent has worked whose own messages are not recorded. A store
// gets a sub-session only if that succeeds, and a stream never gets a background agent's.
func (t *team) noteGap() {
	if !t.hasGap {
		t.hasGap = true
		t.emit(run.Event{Kind: run.Gap, Text: "the tokens and calls of agents whose work the host did not record"})
	}
}

func statusOf(output run.Content, isError bool) run.Status {
	switch {
	case output == `"`+cancellation+`"`:
		return run.Stopped
	case isError || strings.HasPrefix(string(output), `"`+failurePrefix):
		return run.Failed
	}
	return run.Done
}

func (t *team) result(id string, output run.Content, isError bool, origin run.Origin) {
	at := t.open(id)
	if at < 0 {
		return
	}
	c, status := t.calls[at], statusOf(output, isError)
	t.calls = slices.Delete(t.calls, at, at+1)
	if !c.delegates() || !t.conclude(c, status, output.Decode()) {
		t.emit(run.Event{Kind: run.Result, Agent: c.from, Call: c.id, Tool: c.tool, Status: status, Output: output, Origin: origin})
	}
	if c.tool != handoffTool || status != run.Done {
		t.current = c.from
	}
	if status == run.Done && len(t.background) > 0 && strings.Contains(c.tool, "_background_agent") {
		t.readReports(c, output.Decode())
	}
}

// conclude applies the result of a call to an agent. It reports false if there
// was no such agent, in which case the call is shown as any other.
func (t *team) conclude(c *call, status run.Status, text string) bool {
	// A transfer whose agent ran and failed has the prefix. So do two refusals, which name their cause.
	why, hasRun := strings.CutPrefix(text, failurePrefix)
	hasRun = hasRun && c.tool == transferTool && !strings.HasPrefix(why, "agent not found") && !strings.HasPrefix(why, "invalid arguments")
	switch {
	case c.to == "" || status != run.Done && !c.hasBegun && !hasRun:
		t.showAsTool(c, status)
		return false
	case c.tool == handoffTool:
		t.emit(run.Event{Kind: run.Handoff, Agent: c.from, To: c.to, Call: c.id})
		t.act(c.to)
	case c.tool == backgroundTool:
		if t.begin(c); t.isStream {
			t.noteGap()
		}
		c.taskID = field(text, "Background agent task started with ID:")
	default:
		if t.current != c.to && t.current != c.from && c.hasBegun { // it handed the task on
			t.endTurn(t.current)
		}
		t.end(c, status, why)
	}
	return true
}

func (t *team) showAsTool(c *call, status run.Status) {
	t.emit(run.Event{
		Kind: run.Tool, Agent: c.from, Call: c.id, Tool: c.tool, Input: c.input, Status: status, Origin: c.origin,
		Text: run.Brief(strings.TrimSuffix(c.to+": "+c.task, ": ")),
	})
}

// showUnanswered shows the calls to agents that a run never saw through.
func (t *team) showUnanswered() {
	for _, c := range t.calls {
		if c.delegates() && !c.hasBegun {
			t.showAsTool(c, run.Queued)
		}
	}
}

// callOf is the call that an agent's session most likely answers, or nil. No id
// links them, but a session's brief quotes its task.
func (t *team) callOf(agent, brief string) *call {
	var first, quoted *call
	for _, c := range slices.Concat(t.calls, t.background) {
		if c.to != agent || c.hasOwnWords || c.tool == handoffTool {
			continue
		}
		if first == nil || first.tool == backgroundTool && c.tool == transferTool {
			first = c
		}
		if quoted == nil && strings.Contains(brief, "<task>\n"+c.task+"\n</task>") {
			quoted = c
		}
	}
	return cmp.Or(quoted, first)
}
