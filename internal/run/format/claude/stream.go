package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// addTaskNews reads a stream's task_ lines, the only sign of deeply nested agents.
func (p *parser) addTaskNews(line gjson.Result) {
	step := merge.Step{Agent: line.Get("task_id").Str, Call: line.Get("tool_use_id").Str}
	if usage := line.Get("usage"); usage.Exists() {
		step.Reply = &merge.Reply{Context: int(usage.Get("total_tokens").Int()), ToolUses: int(usage.Get("tool_uses").Int())}
	}
	switch kind := line.Get("task_type").Str; p.subtype {
	case "task_started":
		isTeammate := strings.HasSuffix(kind, "_teammate")
		step.Kind, step.Status = merge.Launch, run.Running
		if strings.HasSuffix(kind, "_agent") || isTeammate {
			step.Task = &merge.Task{Prompt: line.Get("prompt").Str, IsTeammate: isTeammate, AgentInfo: run.AgentInfo{
				Type: line.Get("subagent_type").Str, Description: line.Get("description").Str,
				Parent: line.Get("parent_task_id").Str, IsBackground: line.Get("is_backgrounded").Bool(),
			}}
		}
		remember(&p.tasks, step.Agent, strings.Clone(line.Get("description").Str))
	case "task_progress":
		step.Kind = merge.Launch
		for _, entry := range line.Get("workflow_progress").Array() {
			p.addWorkflowAgent(entry)
		}
	case "task_notification":
		step.Kind, step.Status = merge.Report, merge.StatusOf(line.Get("status").Str)
		// Older versions give the description here, and newer ones the answer.
		if summary := line.Get("summary").Str; summary != p.tasks[step.Agent] && !strings.HasPrefix(summary, `Agent "`) {
			step.Text = cmp.Or(line.Get("failure.message").Str, unframe(summary))
		}
		delete(p.tasks, step.Agent)
	default:
		return
	}
	p.out.Add(step)
}

func (p *parser) addWorkflowAgent(entry gjson.Result) {
	id, state := entry.Get("agentId").Str, entry.Get("state").Str
	if id == "" || p.tasks[id] == state {
		return
	}
	remember(&p.tasks, id, strings.Clone(state))
	p.out.Add(merge.Step{Kind: merge.Launch, Agent: id, Task: &merge.Task{
		Prompt:    entry.Get("promptPreview").Str,
		AgentInfo: run.AgentInfo{Name: entry.Get("label").Str, Type: entry.Get("agentType").Str, Model: entry.Get("model").Str},
	}})
	if status := merge.StatusOf(state); status.IsFinal() {
		p.out.Add(merge.Step{
			Kind: merge.Report, Agent: id, Status: status, IsLast: true, Text: cmp.Or(entry.Get("error").Str, entry.Get("resultPreview").Str),
			Reply: &merge.Reply{Context: int(entry.Get("tokens").Int()), ToolUses: int(entry.Get("toolCalls").Int())},
		})
	}
}

// addStreamResult reads the line that ends each of a stream's turns.
func (p *parser) addStreamResult(line gjson.Result) {
	p.addTurnTokens(line)
	stop := merge.Step{Kind: merge.Stop}
	if line.Get("is_error").Bool() {
		stop.Status, stop.Text = run.Failed, cmp.Or(line.Get("errors.0").Str, line.Get("result").Str, strings.ReplaceAll(p.subtype, "_", " "), "error")
	}
	p.out.Add(stop)
}
