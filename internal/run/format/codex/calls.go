package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// An openCall awaits its output.
type openCall struct {
	tool      string
	hasFailed bool // as an item has said
}

func (p *parser) await(call, tool string) {
	const mostOpen = 4096 // a crash leaves calls open for good
	if p.open == nil || len(p.open) == mostOpen {
		p.open = map[string]openCall{}
	}
	p.open[call] = openCall{tool: tool}
}

func (p *parser) noteFailure(call string) {
	if c, ok := p.open[call]; ok {
		p.open[call] = openCall{c.tool, true}
	}
}

func (p *parser) addCall(item *payload) {
	step := merge.Step{Kind: merge.Call, Call: cmp.Or(item.call, item.id), Tool: cmp.Or(item.tool, "shell"), JSON: item.input}
	if item.kind == "function_call" {
		// A model's arguments need not be JSON.
		if arguments := jsonscan.Unquote(item.input); jsonscan.Valid(arguments) {
			step.JSON = arguments
		}
	}
	if strings.HasPrefix(item.namespace, "mcp__") {
		step.Tool = strings.TrimSuffix(item.namespace, "__") + "__" + step.Tool
	}
	p.await(step.Call, step.Tool)
	switch step.Tool {
	case "spawn_agent", "send_input", "send_message", "followup_task", "assign_task":
		p.addAgentCall(step)
	case "exec_command", "shell", "shell_command", "container.exec":
		p.out.Add(asCommand(step))
	case "request_user_input_async":
		step.Text = run.Brief(questionText(gjson.Get(step.JSON, "questions")))
		p.out.Add(step)
	default:
		p.out.Add(step)
	}
}

// asCommand sums up a command that is a list of words. Codex applies a patch
// itself, even one that is given to the shell.
func asCommand(step merge.Step) merge.Step {
	if !strings.Contains(step.JSON, "apply_patch") && !strings.Contains(step.JSON, `"command"`) {
		return step
	}
	input := gjson.Parse(step.JSON)
	command := cmp.Or(input.Get("cmd").Str, input.Get("command").Str)
	if words := input.Get("command"); words.IsArray() {
		command = commandOf(words)
		step.Text = run.Brief(command)
	}
	if strings.HasPrefix(strings.TrimSpace(command), "apply_patch") && strings.Contains(command, "*** Begin Patch") {
		step.Tool, step.JSON, step.Text = "apply_patch", string(run.ContentOf(command)), ""
	}
	return step
}

// commandOf joins a command's words, less the shell that runs them.
func commandOf(command gjson.Result) string {
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	if len(words) == 3 && (words[1] == "-c" || words[1] == "-lc" || words[1] == "-Command") {
		return words[2]
	}
	return strings.Join(words, " ")
}

func (p *parser) addOutput(item *payload) {
	c := p.open[item.call]
	delete(p.open, item.call)
	step := merge.Step{Kind: merge.Result, Call: item.call}
	step.JSON, step.Status = readOutput(c.tool, item.output)
	if c.hasFailed {
		step.Status = run.Failed
	}
	switch c.tool {
	case "spawn_agent":
		p.addSpawnOutput(step)
	case "wait", "wait_agent", "close_agent":
		p.out.Add(step)
		for id, status := range gjson.Get(run.Content(step.JSON).Decode(), "status").ForEach {
			p.addReport(id.Str, status)
		}
	default:
		p.out.Add(step)
	}
}

// addFinishedCall is for a call that is recorded only once it is over.
func (p *parser) addFinishedCall(step merge.Step, item *payload) {
	step.Kind = merge.Call
	p.out.Add(step)
	p.addItemResult(item)
}

func (p *parser) addItemResult(item *payload) {
	result := merge.Step{Kind: merge.Result, Call: item.id, JSON: item.output}
	if strings.HasPrefix(item.output, "{") {
		result.JSON = cmp.Or(gjson.Get(item.output, "content").Raw, item.output)
	}
	if item.hasFailed() {
		result.Status = run.Failed
	}
	p.out.Add(result)
}

// addItem reads what the human was shown. Most items repeat a call that the model made.
// Newer models write a script that makes the calls, and those calls are recorded only as items.
func (p *parser) addItem(l *line) {
	item := &l.item
	switch isScripted := strings.HasPrefix(item.id, "exec-"); {
	case item.kind == "EnteredReviewMode":
		p.isReviewing = true
		p.addSpeech(&p.user, merge.Prompt, "/review "+l.get("item.user_facing_hint").Str)
	case item.kind == "ExitedReviewMode":
		p.isReviewing = false
	case p.isReviewing: // these are the reviewer's, which has a file of its own
	case item.kind == "UserMessage":
		p.addSpeech(&p.user, merge.Prompt, item.text())
	case item.kind == "AgentMessage":
		p.addSpeech(&p.assistant, merge.Say, item.text())
		p.addQuestions(item)
	case item.kind == "Plan":
		p.addSpeech(&p.assistant, merge.Say, item.text())
		if !p.isChild { // The turn ends, and Codex asks whether to implement the plan.
			p.out.Add(merge.Step{Kind: merge.Ask, Call: item.id, Text: item.text()})
		}
	case item.kind == "SubAgentActivity":
		p.addActivity(l.get("item"))
	case item.kind == "CollabAgentToolCall":
		p.addCollaboration(l.get("item"), isScripted)
	case item.source == "user_shell":
		p.prompts.add(p.ordinal)
		p.out.Add(merge.Step{Kind: merge.Prompt, Text: "! " + commandOf(gjson.Parse(item.input)), IsFromHuman: true})
	case isScripted:
		if step, ok := itemCall(l); ok {
			p.addFinishedCall(step, item)
		}
	case item.hasFailed() && item.kind != "CommandExecution": // a command's output says more
		p.noteFailure(item.id)
	}
}

// itemCall is the call that an item of a rollout or of a stream tells of.
func itemCall(l *line) (step merge.Step, ok bool) {
	item := &l.item
	step = merge.Step{Kind: merge.Call, Call: item.id}
	switch item.kind {
	case "CommandExecution", "command_execution":
		step.Tool, step.JSON = "exec_command", `{"cmd":`+string(run.ContentOf(commandOf(gjson.Parse(item.input))))+"}"
	case "FileChange", "file_change":
		step.Tool, step.JSON = "apply_patch", string(run.ContentOf(patchOf(l.get("item.changes"))))
	case "McpToolCall", "mcp_tool_call":
		step.Tool, step.JSON = "mcp__"+item.namespace+"__"+item.tool, item.input
		item.output = cmp.Or(l.get("item.error.message").Raw, item.output)
	case "WebSearch", "web_search":
		step.Tool, step.JSON = "web_search", l.get("item.{query}").Raw
	default:
		return step, false
	}
	return step, true
}

// patchOf writes changes as a patch. A rollout has them by path, and a stream in a list.
func patchOf(changes gjson.Result) string {
	var patch strings.Builder
	for path, change := range changes.ForEach {
		verb := map[string]string{"add": "Add", "delete": "Delete"}[cmp.Or(change.Get("type").Str, change.Get("kind").Str)]
		patch.WriteString("*** " + cmp.Or(verb, "Update") + " File: " + cmp.Or(path.Str, change.Get("path").Str) + "\n")
		if moved := change.Get("move_path").Str; moved != "" {
			patch.WriteString("*** Move to: " + moved + "\n")
		}
		for line := range strings.Lines(change.Get("unified_diff").Str) {
			patch.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
		for line := range strings.Lines(change.Get("content").Str) {
			patch.WriteString(map[string]string{"Add": "+", "Delete": "-"}[verb] + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return patch.String()
}
