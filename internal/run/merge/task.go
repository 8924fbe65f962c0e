package merge

import (
	"cmp"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// Task describes an agent, and what it is asked.
type Task struct {
	run.AgentInfo
	Prompt string

	// A teammate is idle between its turns, and ends when it leaves.
	IsTeammate bool

	// What reading ahead in the caller's thread has found.
	foundAgent string // the agent that the call's Launch or Return names
	isAnswered bool   // the call has a Launch or a Return
}

// complete fills in the task's empty fields from another account of it.
func (t *Task) complete(from *Task) {
	if from != nil {
		t.Name, t.Type, t.Description = cmp.Or(t.Name, from.Name), cmp.Or(t.Type, from.Type), cmp.Or(t.Description, from.Description)
		t.Model, t.Color, t.Parent = cmp.Or(t.Model, from.Model), cmp.Or(t.Color, from.Color), cmp.Or(t.Parent, from.Parent)
		t.Worktree, t.StartedIn, t.Call = cmp.Or(t.Worktree, from.Worktree), cmp.Or(t.StartedIn, from.StartedIn), cmp.Or(t.Call, from.Call)
		t.IsBackground, t.IsTeammate = t.IsBackground || from.IsBackground, t.IsTeammate || from.IsTeammate
	}
}

// detach copies the task's strings, so that keeping it does not keep the whole
// block of input that they are part of.
func (t *Task) detach() {
	t.Detach()
	t.foundAgent = strings.Clone(t.foundAgent)
}

// ScanTask reads the input of a call that starts an agent. Several hosts give its
// fields the same names.
func ScanTask(input string) (task *Task, prompt string) {
	task = &Task{}
	s := jsonscan.New(input)
	for key := range s.Fields {
		switch key {
		case "prompt":
			prompt = s.Text()
		case "name":
			task.Name = s.Text()
		case "subagent_type":
			task.Type = s.Text()
		case "description":
			task.Description = s.Text()
		case "resume":
			task.ID = s.Text()
		case "run_in_background":
			task.IsBackground = s.Bool()
		}
	}
	return task, prompt
}
