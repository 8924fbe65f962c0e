package copilot

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/shim"
)

// team is how the agents stand, by the latest events of a session.
type team struct {
	agents  []shim.Agent      // in the order that they joined
	waiting map[string]bool   // for permission, by id. agenthue is not told, since it reads that from the run.
	names   map[string]string // by the call that starts an agent. For a project's own agent, only the call has its name.
}

// readTeam reads back as far as the start of the agents at work, which has their names. So a refresh does not grow with the run.
func readTeam(path string, atWork []shim.Badge) team {
	const (
		leastSize = 1 << 20 // far more than a session writes between two refreshes
		mostSize  = 64 << 20
	)
	for size := int64(leastSize); ; size *= 4 {
		t, tail, starts := team{waiting: map[string]bool{}, names: map[string]string{}}, fileio.ReadTail(path, size), 0
		for line := range bytes.Lines(tail) {
			if bytes.HasSuffix(line, []byte("\n")) {
				t.add(line)
			}
		}
		for _, agent := range t.agents {
			if agent.Aliases != nil && isAmong(agent, atWork) {
				starts++
			}
		}
		if starts == len(atWork) || int64(len(tail)) < size || size == mostSize {
			return t
		}
	}
}

func isAmong(agent shim.Agent, badges []shim.Badge) bool {
	return slices.ContainsFunc(append([]string{agent.ID}, agent.Aliases...), func(id string) bool {
		_, found := hook.Find(shim.Answer{Agents: badges}, id)
		return found
	})
}

// news returns the agents at work, and those among wereAtWork that have ended.
func (t *team) news(wereAtWork []shim.Badge) (agents []shim.Agent) {
	for _, agent := range t.agents {
		if agent.Status == string(run.Running) || isAmong(agent, wereAtWork) {
			agents = append(agents, agent)
		}
	}
	return agents
}

func (t *team) add(line []byte) {
	get := func(path string) gjson.Result { return gjson.GetBytes(line, path) }
	switch kind := get("type").Str; kind {
	case "tool.execution_start":
		if get("data.toolName").Str == "task" {
			t.names[get("data.toolCallId").Str] = get("data.arguments.name").Str
		}
	case "subagent.started":
		call := get("data.toolCallId").Str
		agent := t.set(get("agentId").Str, run.Running)
		agent.Aliases, agent.Name = []string{call}, cmp.Or(t.names[call], get("data.agentDisplayName").Str)
		agent.Type = cmp.Or(get("data.agentType").Str, get("data.agentName").Str)
	case "user.message": // It may give a finished agent more work.
		t.set(get("agentId").Str, run.Running)
	case "permission.requested", "permission.completed":
		t.waiting[get("agentId").Str] = kind == "permission.requested"
	case "assistant.message": // The end of that further work has no event of its own.
		if !get("data.toolRequests.0").Exists() {
			t.set(get("agentId").Str, run.Done)
		}
	case "subagent.completed":
		t.set(get("agentId").Str, run.Done)
	case "subagent.failed":
		t.set(get("agentId").Str, run.Failed)
	case "session.resume": // Agents do not outlive the process.
		clear(t.waiting)
		for i, agent := range t.agents {
			if agent.Status == string(run.Running) {
				t.agents[i].Status = string(run.Stopped)
			}
		}
	}
}

// set gives an agent a status, and returns it. The lead, whose events have no id, is not kept.
func (t *team) set(id string, status run.Status) *shim.Agent {
	if id == "" {
		return &shim.Agent{}
	}
	i := slices.IndexFunc(t.agents, func(a shim.Agent) bool { return a.ID == id })
	if i < 0 {
		i, t.agents = len(t.agents), append(t.agents, shim.Agent{ID: id})
	}
	t.agents[i].Status = string(status)
	return &t.agents[i]
}
