package hook

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/shim"
	"github.com/agenthue/agenthue/internal/text"
)

// pidVariable holds the host's process id, which is the parent of the shell that runs a hook.
const pidVariable = "AGENTHUE_HOST_PID"

// Event is a hook's input.
type Event struct {
	gjson.Result

	Name    string // such as "SessionStart"; empty in the input of a status line
	AgentID string // of the agent in which the hook fired, or run.LeadID

	// Question names the run, and has no agents.
	Question shim.Question

	ask func(shim.Question) (shim.Answer, error)
}

// Parse reads the input that a host gives to a hook.
func Parse(hostName string, input []byte, env project.Env, ask func(shim.Question) (shim.Answer, error)) (Event, error) {
	input = text.TrimBOM(input)
	e := Event{Result: gjson.ParseBytes(input), ask: ask}
	if !gjson.ValidBytes(input) || !e.IsObject() {
		return e, errors.New("the input is not a JSON object")
	}
	e.Name, e.AgentID = e.Get("hook_event_name").Str, cmp.Or(e.Get("agent_id").Str, run.LeadID)
	pid, _ := strconv.Atoi(env(pidVariable)) // It is not set on Windows.
	e.Question = shim.Question{Host: hostName, Folder: e.Get("cwd").Str, Run: e.Get("session_id").Str, PID: pid}
	if e.AgentID == run.LeadID {
		e.Question.Path = e.Get("transcript_path").Str
	}
	// Unlike agenthue, these hosts trust COLORTERM inside tmux too.
	if colors := env("COLORTERM"); colors == "truecolor" || colors == "24bit" {
		e.Question.Depth = 24
	}
	return e, nil
}

// Ask tells the news of some agents, and returns their badges among those of the agents at work.
func (e Event) Ask(agents ...shim.Agent) (shim.Answer, error) {
	q := e.Question
	q.Agents = agents
	return e.ask(q)
}

// Report gives a status to the agent in which the hook fired.
func (e Event) Report(status run.Status) error {
	_, err := e.Ask(shim.Agent{ID: e.AgentID, Status: string(status)})
	return err
}

// StopWaiting reports that the agent runs again, if it was waiting. It adds no agent,
// since hooks also fire in those that a host starts for its own chores.
func (e Event) StopWaiting() error {
	if e.AgentID != run.LeadID {
		answer, err := e.Ask()
		if badge, ok := Find(answer, e.AgentID); !ok || badge.Status != string(run.Waiting) {
			return err
		}
	}
	return e.Report(run.Running)
}

// End reports that the host has closed the run.
func (e Event) End() error {
	e.Question.HasEnded = true
	_, err := e.Ask()
	return err
}

// Find returns the badge of the agent that has an id or alias.
func Find(answer shim.Answer, id string) (shim.Badge, bool) {
	for _, badge := range answer.Agents {
		if badge.ID == id || slices.Contains(badge.Aliases, id) {
			return badge, true
		}
	}
	return shim.Badge{}, false
}
