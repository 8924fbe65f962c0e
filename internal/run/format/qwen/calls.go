package qwen

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/parts"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// calls maps each open call that starts an agent to that agent's type.
type calls map[string]string

func (c *calls) call(id, tool, arguments string) merge.Step {
	step := merge.Step{Kind: merge.Call, Call: id, Tool: tool, JSON: arguments}
	switch input := gjson.Parse(arguments); {
	case tool == "tool_call" && input.Get("name").Str != "": // how a tool that was searched for is called
		return c.call(id, input.Get("name").Str, input.Get("arguments").Raw)
	case tool == "agent" || tool == "task":
		step.Kind, step.Text = merge.Spawn, input.Get("prompt").Str
		step.Task = &merge.Task{AgentInfo: run.AgentInfo{
			Name: input.Get("name").Str, Type: input.Get("subagent_type").Str, Description: input.Get("description").Str,
			IsBackground: input.Get("run_in_background").Bool(),
		}}
		if *c == nil {
			*c = calls{}
		}
		(*c)[strings.Clone(id)] = strings.Clone(cmp.Or(step.Task.Type, "general-purpose"))
	case tool == "send_message":
		step.Kind, step.Text, step.Name = merge.Send, input.Get("message").Str, cmp.Or(input.Get("task_id").Str, input.Get("to").Str)
	}
	return step
}

// result reads a call's response. notes is the record's toolCallResult, as JSON.
func (c *calls) result(response parts.Part, notes string) merge.Step {
	step := merge.Step{Kind: merge.Result, Call: response.Call, JSON: response.JSON, Status: run.Done}
	if response.IsError {
		step.Status = run.Failed
		if strings.HasPrefix(response.JSON, `"[Operation Cancelled]`) {
			step.Status = run.Stopped
		}
	}
	agentType, isSpawn := (*c)[response.Call]
	if !isSpawn {
		return step
	}
	delete(*c, response.Call)
	step.Kind, step.JSON, step.Text = merge.Return, "", run.Content(response.JSON).Decode()
	display := gjson.Get(notes, "resultDisplay")
	step.Task = &merge.Task{AgentInfo: run.AgentInfo{Color: display.Get("subagentColor").Str}}
	step.Reply = &merge.Reply{ToolUses: int(display.Get("executionSummary.totalToolCalls").Int())}
	if !response.IsError {
		step.Agent = cmp.Or(display.Get("subagentName").Str, agentType) + "-" + response.Call
	}
	// The call succeeds even if its agent has not.
	switch status := merge.StatusOf(display.Get("status").Str); {
	case response.IsError:
	case strings.HasPrefix(step.Text, "Background agent launched"):
		_, rest, _ := strings.Cut(step.Text, "task_id: ")
		step.Agent, _, _ = strings.Cut(rest, " ")
		step.Status, step.Text, step.Task.IsBackground = run.Running, "", true
	case status == run.Failed || strings.HasPrefix(step.Text, "Subagent execution failed"):
		step.Status, step.Text = run.Failed, failureText(cmp.Or(display.Get("terminateReason").Str, step.Text))
	case status == run.Stopped || strings.HasPrefix(step.Text, "Agent was cancelled"):
		step.Status, step.Text = run.Stopped, ""
	default:
		step.Text = cmp.Or(display.Get("result").Str, step.Text)
	}
	return step
}
