package copilot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// An agent is what the parser must remember of the lead or of a sub-agent.
type agent struct {
	id, call string // older versions give no id, and then the call serves as one

	hasSpoken     bool
	hasAnswered   bool // its last reply made no call
	hasEnded      bool // its first task is over
	isFollowingUp bool // it has been given another task, whose end the host does not record
}

func (p *parser) speaker(e *event) *agent {
	key := cmp.Or(e.agent, e.parentCall)
	if key == "" {
		return &p.lead
	}
	return cmp.Or(p.agents[key], &agent{})
}

func (p *parser) addCall(e *event) {
	step := merge.Step{Kind: merge.Call, Call: e.call, Tool: e.tool, JSON: e.arguments}
	switch input := gjson.Parse(e.arguments); e.tool {
	case "task":
		step.Kind = merge.Spawn
		step.Task, step.Text = merge.ScanTask(e.arguments)
		step.Task.Type, step.Task.IsBackground = input.Get("agent_type").Str, input.Get("mode").Str == "background"
		if p.taskCalls == nil {
			p.taskCalls = map[string]bool{}
		}
		p.taskCalls[strings.Clone(e.call)] = true
	case "write_agent":
		step.Kind, step.Text, step.Name = merge.Send, input.Get("message").Str, input.Get("agent_id").Str
	}
	p.out.Add(step)
}

func (p *parser) addResult(e *event) {
	step := merge.Step{Kind: merge.Result, Call: e.call, JSON: e.result}
	if e.isUnsuccessful {
		step.Status = run.Failed
	}
	if p.taskCalls[e.call] {
		delete(p.taskCalls, e.call)
		step.Kind, step.JSON, step.Text = merge.Return, "", run.Content(e.result).Decode()
		// The call returns early if its agent began in the background, or was moved there.
		if a := p.agents[e.call]; a != nil && !a.hasEnded && !e.isUnsuccessful {
			step.Status, step.Text, step.Task = run.Running, "", &merge.Task{AgentInfo: run.AgentInfo{IsBackground: true}}
		}
	}
	p.out.Add(step)
	if e.usage != "" {
		p.addUsage(e)
	}
}

func (p *parser) addStart(e *event) {
	a := &agent{id: strings.Clone(cmp.Or(e.agent, e.call)), call: strings.Clone(e.call)}
	if p.agents == nil {
		p.agents = map[string]*agent{}
	}
	p.agents[a.id], p.agents[a.call], p.running = a, a, append(p.running, a)
	info := run.AgentInfo{Type: e.get("agentName").Str, Model: e.get("model").Str, Parent: e.get("parentId").Str}
	if !p.taskCalls[e.call] { // A workflow started it.
		info.Name, info.Description = e.get("agentDisplayName").Str, e.get("agentDescription").Str
	}
	p.out.Add(merge.Step{Kind: merge.Launch, Call: e.call, Agent: a.id, Task: &merge.Task{AgentInfo: info}})
}

func (p *parser) addEnd(e *event) {
	a := p.agents[cmp.Or(e.agent, e.call)]
	switch {
	case a == nil:
	case e.kind == "subagent.failed":
		p.end(a, run.Failed, e.get("error").Str)
	case e.get("cancelled").Bool():
		p.end(a, run.Stopped, "")
	default:
		p.end(a, run.Done, "")
	}
}

func (p *parser) endFollowUp(e *event, status run.Status, why string) {
	if a := p.speaker(e); a.isFollowingUp {
		p.end(a, status, why)
	}
}

func (p *parser) end(a *agent, status run.Status, why string) {
	a.hasEnded, a.isFollowingUp = true, false
	p.running = slices.DeleteFunc(p.running, func(other *agent) bool { return other == a })
	p.out.Add(merge.Step{Kind: merge.Report, Agent: a.id, Status: status, Text: why})
}

// stopAll ends the agents that were at work when the host exited.
func (p *parser) stopAll() {
	running := p.running
	p.running = nil
	for _, a := range running {
		p.end(a, run.Stopped, "")
	}
}
