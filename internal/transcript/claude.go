package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// parseClaude reads a line of a session file or of stream-json.
func parseClaude(line string) *record {
	r := &record{}
	var kind, subtype, content string
	var message, outcome, attachment gjson.Result
	injected := false
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			kind = value.Str
		case "subtype":
			subtype = value.Str
		case "timestamp":
			r.at = timeOf(value)
		case "message":
			message = value
		case "content":
			content = value.Str
		case "attachment":
			attachment = value
		case "toolUseResult", "tool_use_result":
			outcome = value
		case "isMeta", "isSynthetic", "isCompactSummary":
			injected = injected || value.Bool()
		case "isSidechain":
			r.sidechain = value.Bool()
		case "agentId":
			r.agentID = value.Str
		case "parent_tool_use_id":
			r.ownCall = value.Str
		case "uuid":
			r.uuid = value.Str
		case "parentUuid":
			r.parentUUID = value.Str
		case "agentName":
			r.leadName = value.Str
		case "agentColor":
			r.leadColor = value.Str
		}
		return true
	})
	switch kind {
	case "user", "assistant":
		r.role = kind
		r.readClaudeMessage(message, outcome, injected)
	case "queue-operation":
		r.readNotices(content)
	case "attachment":
		if attachment.Get("type").Str == "queued_command" {
			r.role = "user"
			r.readUserText(textOf(attachment.Get("prompt")), false)
		}
	case "progress":
		if data := gjson.Get(line, "data"); data.Get("type").Str == "agent_progress" {
			r.reports = []report{{callID: gjson.Get(line, "parentToolUseID").Str, agentID: data.Get("agentId").Str, status: Running}}
		}
	case "system":
		r.endTurn = subtype == "turn_duration"
		if strings.HasPrefix(subtype, "task_") {
			r.readTask(gjson.Parse(line))
		}
	case "result":
		r.endTurn = true
	}
	return r
}

func (r *record) readClaudeMessage(message, outcome gjson.Result, injected bool) {
	message.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "model":
			if value.Str != "<synthetic>" {
				r.model = value.Str
			}
		case "stop_reason":
			r.endTurn = value.Str == "end_turn"
		case "usage":
			value.ForEach(func(key, count gjson.Result) bool {
				if strings.HasSuffix(key.Str, "put_tokens") {
					r.tokens += int(count.Num)
				}
				return true
			})
		case "content":
			value.ForEach(func(_, block gjson.Result) bool {
				r.readClaudeBlock(block, outcome, injected)
				return true
			})
		}
		return true
	})
}

func (r *record) readClaudeBlock(block, outcome gjson.Result, injected bool) {
	kind, said := "text", block.Str
	if block.IsObject() {
		if kind = block.Get("type").Str; kind == "text" {
			said = block.Get("text").Str
		}
	}
	switch {
	case kind == "text" && r.role == "user":
		r.readUserText(said, injected)
	case kind == "text":
		r.texts = append(r.texts, said)
	case kind == "tool_use":
		r.calls = append(r.calls, readCall(block.Get("id").Str, block.Get("name").Str, block.Get("input")))
	case kind == "tool_result":
		r.reports = append(r.reports, readClaudeResult(block, outcome))
	}
}

func readCall(id, tool string, input gjson.Result) toolCall {
	call := toolCall{id: id, tool: tool}
	switch tool {
	case "Agent", "Task":
		call.spawn = &spawn{
			name: keep(input.Get("name").Str), agentType: keep(input.Get("subagent_type").Str), description: keep(input.Get("description").Str),
			prompt: strings.Clone(input.Get("prompt").Str), background: input.Get("run_in_background").Bool(),
		}
	case "SendMessage", "steer_subagent":
		call.to = cmp.Or(input.Get("to").Str, input.Get("recipient").Str, input.Get("agent_id").Str)
		call.message = cmp.Or(input.Get("message").Str, input.Get("content").Str, input.Get("summary").Str)
	}
	call.summary = summarise(input)
	return call
}

func readClaudeResult(block, outcome gjson.Result) report {
	result := report{callID: block.Get("tool_use_id").Str, isResult: true}
	result.content = func() (string, bool) { return textOf(block.Get("content")), block.Get("is_error").Bool() }
	// An agent's outcome has a status. Other tools' are often huge, and seldom have one.
	if strings.Contains(outcome.Raw, `"status"`) {
		result.status = statusOf(outcome.Get("status").Str)
		result.agentID = cmp.Or(outcome.Get("agentId").Str, outcome.Get("agent_id").Str, outcome.Get("taskId").Str)
		result.name, result.color = outcome.Get("name").Str, outcome.Get("color").Str
		result.tokens, result.toolUses = int(outcome.Get("totalTokens").Int()), int(outcome.Get("totalToolUseCount").Int())
	}
	return result
}

// splitTrailer parts an agent's answer from the "agentId: …" line that follows it.
func splitTrailer(result string) (answer, agentID string) {
	at := strings.LastIndex("\n"+result, "\nagentId: ")
	if at < 0 {
		return result, ""
	}
	for id := range strings.FieldsSeq(result[at+len("agentId: "):]) {
		return result[:at], id
	}
	return result, ""
}

func (r *record) readTask(line gjson.Result) {
	r.reports = []report{{
		callID: line.Get("tool_use_id").Str, agentID: line.Get("task_id").Str,
		status: cmp.Or(statusOf(cmp.Or(line.Get("status").Str, line.Get("patch.status").Str)), Running),
		tokens: int(line.Get("usage.total_tokens").Int()), toolUses: int(line.Get("usage.tool_uses").Int()),
	}}
}

// readUserText keeps what someone said. Much on a user line is machinery.
func (r *record) readUserText(content string, injected bool) {
	trimmed := strings.TrimSpace(content)
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(trimmed, prefix) }
	switch {
	case hasLetters(content):
		r.texts = append(r.texts, content)
	case r.readNotices(content), injected:
	case hasPrefix("<command-"):
		r.texts = append(r.texts, between(content, "command-name")+" "+between(content, "command-args"))
	case hasPrefix("<bash-input>"):
		r.texts = append(r.texts, "! "+between(content, "bash-input"))
	case hasPrefix("<system-reminder>"):
		const closing = "</system-reminder>"
		if end := strings.LastIndex(content, closing); end >= 0 {
			r.texts = append(r.texts, content[end+len(closing):])
		}
	case hasPrefix("<local-command-"), hasPrefix("<bash-std"), hasPrefix("<ide_"):
	default:
		r.texts = append(r.texts, content)
	}
}

// readNotices reads the ends of background tasks.
func (r *record) readNotices(content string) (found bool) {
	for _, notice := range strings.Split("\n"+content, "\n<task-notification>")[1:] {
		found = true
		if status := statusOf(between(notice, "status")); status != "" {
			r.reports = append(r.reports, report{
				agentID: between(notice, "task-id"), callID: between(notice, "tool-use-id"), status: status,
				content: said(cmp.Or(between(notice, "result"), between(notice, "summary"))),
			})
		}
	}
	return found
}
