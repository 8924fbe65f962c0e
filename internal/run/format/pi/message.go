package pi

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

type message struct {
	role, model, stopReason, errorMessage string
	call, tool, command, customType       string
	content, details                      string // as JSON
	tokens                                run.Tokens
	began, duration                       int64 // in milliseconds
	isError                               bool
}

func (m *message) scan(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "role":
			m.role = s.Text()
		case "model":
			m.model = s.Text()
		case "stopReason":
			m.stopReason = s.Text()
		case "errorMessage":
			m.errorMessage = s.Text()
		case "toolCallId":
			m.call = s.Text()
		case "toolName":
			m.tool = s.Text()
		case "command":
			m.command = s.Text()
		case "customType":
			m.customType = s.Text()
		case "content":
			m.content = s.Raw()
		case "details":
			m.details = s.Raw()
		case "timestamp":
			m.began = s.Int64()
		case "durationMs":
			m.duration = s.Int64()
		case "isError":
			m.isError = s.Bool()
		case "usage":
			m.tokens = scanUsage(s)
		}
	}
}

func scanUsage(s *jsonscan.Scanner) (tokens run.Tokens) {
	for key := range s.Fields {
		switch key {
		case "input":
			tokens.Input = s.Int()
		case "output":
			tokens.Output = s.Int()
		case "cacheRead":
			tokens.CacheRead = s.Int()
		case "cacheWrite":
			tokens.CacheWrite = s.Int()
		}
	}
	return tokens
}

func (m *message) text() string { return run.Content(m.content).Decode() }

func (p *parser) addReply(m *message) {
	s := jsonscan.New(m.content)
	for range s.Items {
		if !s.IsObject() {
			p.out.Add(merge.Step{Kind: merge.Say, Text: s.Text()})
			continue
		}
		var kind string
		var step merge.Step
		for key := range s.Fields {
			switch key {
			case "type":
				kind = s.Text()
			case "text":
				step.Text = s.Text()
			case "id":
				step.Call = s.Text()
			case "name":
				step.Tool = s.Text()
			case "arguments":
				step.JSON = s.Raw()
			}
		}
		switch kind {
		case "text":
			step.Kind = merge.Say
			p.out.Add(step)
		case "toolCall":
			p.addCall(step)
		}
	}
	p.addUsage(merge.Reply{Model: m.model, Tokens: m.tokens})
	switch m.stopReason {
	case "stop", "length":
		p.out.Add(merge.Step{Kind: merge.Stop})
	case "aborted":
		p.out.Add(merge.Step{Kind: merge.Stop, Status: run.Stopped})
	case "error":
		p.out.Add(merge.Step{Kind: merge.Fail, Text: m.errorMessage})
		if p.isChild && !isRetried(m.errorMessage) {
			p.out.Add(merge.Step{Kind: merge.Stop, Status: run.Failed, Text: m.errorMessage})
		}
	}
}

// isRetried reports whether pi asks the model again after this error. Such an error
// ends an agent only if the lead's session says so.
func isRetried(message string) bool {
	message = strings.ToLower(message)
	for _, sign := range []string{"429", "500", "502", "503", "504", "529", "overloaded", "rate limit", "rate_limit", "timed out", "timeout", "connection", "fetch failed", "unavailable"} {
		if strings.Contains(message, sign) {
			return true
		}
	}
	return false
}

func (p *parser) addCall(step merge.Step) {
	step.Kind = merge.Call
	switch input := gjson.Parse(step.JSON); step.Tool {
	case delegateTool:
		p.addDelegation(step, input)
		return
	case "SubagentWorkflow":
		p.noteSubagent()
	case "Agent":
		p.noteSubagent()
		step.Kind = merge.Spawn
		step.Task, step.Text = merge.ScanTask(step.JSON)
		step.Task.ID = shortID(step.Task.ID)
		step.Task.IsBackground = input.Get("run_in_background").Bool() // which, unlike the scanner, takes "true" too
	case "steer_subagent":
		step.Kind, step.Text, step.Name = merge.Send, input.Get("message").Str, input.Get("agent_id").Str
		if step.Name != run.LeadID {
			step.Agent = shortID(step.Name)
		}
	}
	p.out.Add(step)
}

func (p *parser) addResult(m *message) {
	step := merge.Step{Kind: merge.Result, Call: m.call, JSON: m.content}
	if m.isError {
		step.Status = run.Failed
	}
	switch m.tool {
	case delegateTool:
		p.addDelegationResult(step, m)
		return
	case "get_subagent_result", "SubagentWorkflow", "bg_wait": // Their usage is that of sub-agents, whose own files count it.
	case "Agent":
		details, text := gjson.Parse(m.details), m.text()
		step.Kind, step.JSON, step.Agent = merge.Return, "", shortID(details.Get("agentId").Str)
		step.Status, step.Text = cmp.Or(merge.StatusOf(details.Get("status").Str), step.Status), cmp.Or(details.Get("error").Str, answerOf(text))
		step.Reply = &merge.Reply{ToolUses: int(details.Get("toolUses").Int())}
		// A nested call has no details.
		if first, _, _ := strings.Cut(text, "\n"); strings.Contains(first, " in background.") {
			_, id, _ := strings.Cut(text, "Agent ID: ")
			step.Agent, step.Status, step.Text = cmp.Or(step.Agent, shortID(id)), cmp.Or(step.Status, run.Running), ""
			step.Task = &merge.Task{AgentInfo: run.AgentInfo{IsBackground: true}}
		} else if step.Status == "" && strings.HasPrefix(first, "Agent failed: ") {
			step.Status = run.Failed
		}
	default:
		if m.tokens.Total() > 0 { // The tool asked a model.
			p.addUsage(merge.Reply{Extra: m.tokens})
		}
	}
	p.out.Add(step)
}

// answerOf drops the paragraphs that the extension puts before an answer.
func answerOf(result string) string {
	for _, opening := range []string{"Note: Unknown agent type ", "Agent completed in "} {
		if strings.HasPrefix(result, opening) {
			_, result, _ = strings.Cut(result, "\n\n")
		}
	}
	return result
}
