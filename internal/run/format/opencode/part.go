package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A part is one piece of a message: a text, a tool's call with its result, or
// something that only the host needs.
type part struct {
	kind, text, command    string
	start, end             int64
	isSynthetic, isIgnored bool
	isOverflow             bool // of a compaction

	tool, call, status     string
	input, output, failure string // as JSON
	exit, child, model     string
	isBackground           bool
	isStillRunning         bool // the call has returned, but its agent or command goes on
	isAborted              bool
	isRunByProvider        bool

	reason string // of a step's finish
	tokens run.Tokens
}

func (p *part) scan(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "type":
			p.kind = s.Text()
		case "text":
			p.text = s.Raw()
		case "command":
			p.command = s.Text()
		case "time":
			p.start, _, p.end = scanTimes(s)
		case "synthetic":
			p.isSynthetic = s.Bool()
		case "ignored":
			p.isIgnored = s.Bool()
		case "overflow":
			p.isOverflow = s.Bool()
		case "tool", "name":
			p.tool = s.Text()
		case "callID":
			p.call = s.Text()
		case "id": // in version 2; version 1 has a callID
			p.call = cmp.Or(p.call, s.Text())
		case "executed":
			p.isRunByProvider = s.Bool()
		case "state":
			p.scanState(s)
		case "metadata":
			p.isRunByProvider = gjson.Get(s.Raw(), "providerExecuted").Bool()
		case "reason":
			p.reason = s.Text()
		case "tokens":
			p.tokens = scanTokens(s)
		}
	}
	if p.kind == "text" {
		p.text = jsonscan.Unquote(p.text) // a reasoning part's is long and never shown, so it stays encoded
	}
}

func (p *part) scanState(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "status":
			p.status = s.Text()
		case "input":
			p.input = s.Raw()
		case "output", "content":
			p.output = s.Raw()
		case "error":
			if p.failure = s.Raw(); strings.HasPrefix(p.failure, "{") { // version 2
				kind := gjson.Get(p.failure, "type").Str
				p.failure, p.isAborted = gjson.Get(p.failure, "message").Raw, kind == "aborted" || kind == "tool.interrupted"
			}
		case "time":
			p.start, _, p.end = scanTimes(s)
		case "metadata":
			p.scanMetadata(s)
		}
	}
}

func (p *part) scanMetadata(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "exit":
			p.exit = s.Raw()
		case "sessionId", "sessionID":
			p.child = s.Text()
		case "model":
			p.model = gjson.Get(s.Raw(), "modelID").Str
		case "background":
			p.isBackground = s.Bool()
		case "status":
			p.isStillRunning = s.Text() == "running"
		case "metadata": // the stream of version 2 nests it
			if inner := s.Raw(); !gjson.Get(inner, "metadata").Exists() {
				p.scanMetadata(jsonscan.New(inner))
			}
		}
	}
}

// scanTimes reads when a message or a part began, when the model stopped writing it, and when it ended.
func scanTimes(s *jsonscan.Scanner) (start, streamed, end int64) {
	for key := range s.Fields {
		switch key {
		case "start", "created":
			start = s.Int64()
		case "streamed":
			streamed = s.Int64()
		case "end", "completed":
			end = s.Int64()
		}
	}
	return start, streamed, end
}

func scanTokens(s *jsonscan.Scanner) (tokens run.Tokens) {
	total, reasoning := 0, 0
	for key := range s.Fields {
		switch key {
		case "total":
			total = s.Int()
		case "input":
			tokens.Input = s.Int()
		case "output":
			tokens.Output = s.Int()
		case "reasoning":
			reasoning = s.Int()
		case "cache":
			for key := range s.Fields {
				switch key {
				case "read":
					tokens.CacheRead = s.Int()
				case "write":
					tokens.CacheWrite = s.Int()
				}
			}
		}
	}
	if total != tokens.Total() { // some providers count reasoning as output, and others apart
		tokens.Output += reasoning
	}
	return tokens
}

// isSpeech reports whether a part is somebody's words, and not the host's.
func (p *part) isSpeech() bool {
	return p.kind == "text" && p.text != "" && !p.isSynthetic && !p.isIgnored
}

// delegates reports whether a call gives work to an agent. Version 2 renamed the tool.
func (p *part) delegates() bool { return p.tool == "task" || p.tool == "subagent" }

func (p *part) hasReturned() bool { return p.status == "completed" || p.status == "error" }

// isRefused reports whether the human turned the call down, which ends the turn.
func (p *part) isRefused() bool {
	return p.failure == `"The user rejected permission to use this specific tool call."` || p.failure == `"The user dismissed this question"`
}

// outcome is how a call that has returned went. To the host, a command that
// fails and a call of a tool that does not exist are both "completed".
func (p *part) outcome() run.Status {
	switch {
	case p.isAborted, strings.HasPrefix(p.failure, `"Subagent cancelled`), strings.HasSuffix(p.failure, `Task cancelled"`), p.failure == `"Tool execution aborted"`, p.failure == `"Cancelled"`,
		p.exit == "null" && strings.Contains(p.output, "User aborted the command"):
		return run.Stopped
	case p.status == "error", p.tool == "invalid", (p.tool == "bash" || p.tool == "shell") && p.exit != "" && p.exit != "0":
		return run.Failed
	}
	return run.Done
}

// beginning is the step of a text or a call.
func (p *part) beginning() merge.Step {
	step := merge.Step{Kind: merge.Call, Time: run.UnixMilli(p.start), Call: p.call, Tool: p.tool, JSON: p.input}
	switch {
	case p.kind == "text":
		step = merge.Step{Kind: merge.Say, Time: step.Time, Text: p.text}
	case p.tool == "invalid":
		step.Tool = cmp.Or(gjson.Get(p.input, "tool").Str, p.tool)
	case p.delegates():
		asked, prompt := merge.ScanTask(p.input)
		if p.tool == "subagent" {
			input := gjson.Parse(p.input)
			asked.Type, asked.ID, asked.IsBackground = input.Get("agent").Str, input.Get("sessionID").Str, input.Get("background").Bool()
		}
		step.Kind, step.Text = merge.Spawn, prompt
		step.Task = &merge.Task{AgentInfo: run.AgentInfo{
			ID: cmp.Or(p.child, asked.ID), Type: asked.Type, Description: asked.Description, Model: p.model, IsBackground: p.isBackground || asked.IsBackground,
		}}
	}
	return step
}

// result is the step of a call that has returned.
func (p *part) result() merge.Step {
	step := merge.Step{Kind: merge.Result, Time: run.UnixMilli(p.end), Call: p.call, Status: p.outcome(), JSON: cmp.Or(p.failure, p.output)}
	if p.delegates() {
		report := taskReport(run.Content(step.JSON).Decode())
		if p.isStillRunning && step.Status == run.Done {
			report.Status, report.Text = run.Running, ""
		}
		step.Kind, step.JSON, step.Agent, step.Text = merge.Return, "", cmp.Or(p.child, report.Agent), report.Text
		if step.Status == run.Done {
			step.Status = cmp.Or(report.Status, step.Status)
		}
	}
	return step
}

// prompt is the step of a part of a user's message, if it is anybody's words.
func (p *part) prompt() (step merge.Step, ok bool) {
	switch {
	case p.kind == "subtask":
		return merge.Step{Kind: merge.Prompt, Text: "/" + cmp.Or(p.command, "task")}, true
	case p.kind == "tool": // the host files a command that the human ran under a reply
		return merge.Step{Kind: merge.Prompt, Text: "! " + gjson.Get(p.input, "command").Str, IsFromHuman: true}, true
	case p.isSynthetic:
		step = taskReport(p.text)
		return step, step.Status.IsFinal()
	}
	return merge.Step{Kind: merge.Prompt, Text: p.text}, p.isSpeech()
}

// failure is the steps for an error that ends a turn, given as JSON.
func failure(raw string, at int64, isLead bool) []merge.Step {
	problem := gjson.Parse(raw)
	name := cmp.Or(problem.Get("name").Str, problem.Get("type").Str)
	stop := merge.Step{Kind: merge.Stop, Time: run.UnixMilli(at), Status: run.Stopped}
	if name == "MessageAbortedError" || name == "aborted" {
		return []merge.Step{stop}
	}
	fail := merge.Step{Kind: merge.Fail, Time: stop.Time, Text: cmp.Or(problem.Get("data.message").Str, problem.Get("message").Str, name, problem.Str)}
	if stop.Status = run.Failed; !isLead { // the lead stays for another turn
		stop.Text = fail.Text
	}
	return []merge.Step{fail, stop}
}

// endsTurn reports whether the model's reason to finish a reply is that it is done.
func endsTurn(reason string) bool {
	return reason != "" && reason != "tool-calls" && reason != "unknown"
}
