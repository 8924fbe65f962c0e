package gemini

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/parts"
	"github.com/agenthue/agenthue/internal/run/merge"
)

type call struct {
	id, tool, status, timestamp, agent string
	input, display                     string // as JSON
	response                           parts.Part
}

func scanCall(s *jsonscan.Scanner) (c call) {
	for key := range s.Fields {
		switch key {
		case "id":
			c.id = s.Text()
		case "name":
			c.tool = s.Text()
		case "status":
			c.status = s.Text()
		case "timestamp":
			c.timestamp = s.Text()
		case "agentId":
			c.agent = s.Text()
		case "args":
			c.input = s.Raw()
		case "resultDisplay":
			c.display = s.Raw()
		case "result":
			// It may hold the responses to all of the message's calls.
			var few [1]parts.Part
			for _, part := range parts.Scan(s, few[:0]) {
				if part.IsResponse && (!c.response.IsResponse || part.Call == c.id) {
					c.response = part
				}
			}
		}
	}
	return c
}

// isSpawn also knows older versions, in which each agent is a tool of its own.
func (c *call) isSpawn() bool {
	return c.tool == "invoke_agent" || c.tool == "delegate_to_agent" || c.tool == "codebase_investigator" || c.agent != ""
}

func (c *call) step() merge.Step {
	step := merge.Step{Kind: merge.Call, Call: c.id, Tool: c.tool, JSON: c.input}
	if c.isSpawn() {
		input := gjson.Parse(c.input)
		for _, key := range []string{"prompt", "objective", "request", "query", "question", "task"} {
			step.Text = cmp.Or(step.Text, input.Get(key).Str)
		}
		step.Kind, step.Task = merge.Spawn, &merge.Task{AgentInfo: run.AgentInfo{Type: cmp.Or(input.Get("agent_name").Str, c.tool)}}
	}
	return step
}

// outcome is empty while the call is under way.
func (c *call) outcome() run.Status {
	switch {
	case c.status == "cancelled":
		return run.Stopped
	case c.status == "error" || c.response.IsError:
		return run.Failed
	case c.status == "success":
		return run.Done
	}
	return ""
}

func (p *parser) addCalls(calls []call) {
	// A sub-agent answers by a call, which is shown as one only if it is refused.
	isAnswer := func(c *call) bool { return c.tool == "complete_task" && c.outcome() != run.Failed }
	for i := range calls {
		if c := &calls[i]; c.tool != "" && !isAnswer(c) && p.called.Add(c.id) {
			p.out.Add(c.step())
			if c.tool == "web_fetch" || c.tool == "google_web_search" { // Each asks a model.
				p.noteUnrecorded()
			}
		}
	}
	for i := range calls {
		c := &calls[i]
		if c.outcome() == "" || !p.returned.Add(c.id) {
			continue
		}
		switch at := run.ParseTime(c.timestamp); {
		case !isAnswer(c):
			step := c.result()
			step.Time = at
			p.out.Add(step)
		case c.outcome() == run.Done:
			p.out.Add(merge.Step{Kind: merge.Say, Time: at, Text: answerOf(gjson.Parse(c.input))})
			p.out.Add(merge.Step{Kind: merge.Stop, Time: at})
		}
	}
}

// answerOf unwraps an object with one field, such as {"result": {"response": text}}.
func answerOf(value gjson.Result) string {
	if fields := value.Get("@values").Array(); value.IsObject() && len(fields) == 1 {
		return answerOf(fields[0])
	} else if value.Type == gjson.JSON {
		return value.Get("@pretty").Raw
	}
	return value.String()
}

func (c *call) result() merge.Step {
	step := merge.Step{Kind: merge.Result, Call: c.id, Status: c.outcome(), JSON: c.response.JSON}
	if step.JSON == "" && strings.HasPrefix(c.display, `"`) {
		step.JSON = c.display
	}
	if inner, ok := strings.CutPrefix(step.JSON, `"<untrusted_context>\n`); ok {
		step.JSON = `"` + strings.TrimSuffix(inner[:len(inner)-1], `\n</untrusted_context>`) + `"`
	}
	switch {
	case c.isSpawn():
		return c.returnOf(step)
	case c.tool == "run_shell_command" && step.Status == run.Done && hasExitedBadly(step.JSON):
		step.Status = run.Failed
	}
	return step
}

// hasExitedBadly reads the lines that follow a command's output.
func hasExitedBadly(escaped string) bool {
	const label, trailerLength = `\nExit Code: `, 150
	trailer := escaped[max(len(escaped)-trailerLength, 0):]
	at := strings.LastIndex(trailer, label)
	return at >= 0 && !strings.ContainsAny(trailer[at+len(label):][:1], "0(")
}

// returnOf reads how an agent ended. Its call succeeds even if it has not.
func (c *call) returnOf(result merge.Step) merge.Step {
	text := run.Content(result.JSON).Decode()
	step := merge.Step{Kind: merge.Return, Call: c.id, Agent: c.agent, Status: result.Status, Text: text}
	heading, answer, _ := strings.Cut(text, "\nResult:\n")
	_, reason, hasFinished := strings.Cut(heading, "\nTermination Reason: ")
	switch state := gjson.Get(c.display, "state").Str; {
	case result.Status != run.Done:
	case hasFinished && reason == "GOAL":
		step.Text = answer
		if strings.HasPrefix(answer, "{") && gjson.Valid(answer) {
			step.Text = answerOf(gjson.Parse(answer))
		}
	case reason == "ABORTED" || state == "cancelled":
		step.Status, step.Text = run.Stopped, answer
	case hasFinished:
		step.Status, step.Text = run.Failed, cmp.Or(answer, reason)
	default:
		if _, why, hasFailed := strings.Cut(text, "' failed. Error: "); hasFailed || state == "error" {
			step.Status, step.Text = run.Failed, cmp.Or(why, text)
		}
	}
	return step
}
