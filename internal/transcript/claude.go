package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// A claudeLine is the fields of a line that matter, which come in any order.
type claudeLine struct {
	record
	kind, subtype       string
	injected            bool
	blocks              []claudeBlock
	content, attachment string // as JSON
	outcome             report
}

type claudeBlock struct {
	kind, text, id, name string
	input, content       string // as JSON
	isError              bool
}

// parseClaude reads a line of a session file or of stream-json. It is nil for a
// damaged line. Nearly all of a run's bytes pass through here, once.
func parseClaude(line string) *record {
	l, s := &claudeLine{}, newScanner(line)
	if s.fields(func(key string) { l.readField(s, key) }); !s.isSound() {
		return nil
	}
	r := &l.record
	switch l.kind {
	case "user", "assistant":
		r.role = l.kind
		for _, block := range l.blocks {
			l.takeBlock(block)
		}
	case "queue-operation":
		r.readNotices(gjson.Parse(l.content).Str)
	case "attachment":
		if gjson.Get(l.attachment, "type").Str == "queued_command" {
			r.role = "user"
			r.readUserText(textOf(gjson.Get(l.attachment, "prompt")), false)
		}
	case "progress":
		if data := gjson.Get(line, "data"); data.Get("type").Str == "agent_progress" {
			r.reports = []report{{callID: gjson.Get(line, "parentToolUseID").Str, agentID: data.Get("agentId").Str, status: Running}}
		}
	case "system":
		r.endTurn = l.subtype == "turn_duration"
		if strings.HasPrefix(l.subtype, "task_") {
			r.readTask(gjson.Parse(line))
		}
	case "result":
		r.endTurn = true
		if result := gjson.Parse(line); result.Get("is_error").Bool() {
			r.failure = cmp.Or(result.Get("errors.0").Str, result.Get("result").Str, strings.ReplaceAll(l.subtype, "_", " "), "error")
		}
	}
	return r
}

func (l *claudeLine) readField(s *scanner, key string) {
	switch key {
	case "type":
		l.kind = s.text()
	case "subtype":
		l.subtype = s.text()
	case "timestamp":
		l.at = timeOf(gjson.Result{Str: s.text()})
	case "message":
		s.fields(func(key string) { l.readMessageField(s, key) })
	case "content":
		l.content = s.raw()
	case "attachment":
		l.attachment = s.raw()
	case "toolUseResult", "tool_use_result":
		s.fields(func(key string) { l.readOutcomeField(s, key) })
	case "isMeta", "isSynthetic", "isCompactSummary":
		l.injected = s.flag() || l.injected
	case "isSidechain":
		l.sidechain = s.flag()
	case "agentId":
		l.agentID = s.text()
	case "parent_tool_use_id":
		l.ownCall = s.text()
	case "uuid":
		l.uuid = s.text()
	case "parentUuid":
		l.parentUUID = s.text()
	case "agentName":
		l.leadName = s.text()
	case "agentColor":
		l.leadColor = s.text()
	default:
		s.skip()
	}
}

func (l *claudeLine) readMessageField(s *scanner, key string) {
	switch key {
	case "model":
		if l.model = s.text(); l.model == "<synthetic>" {
			l.model = ""
		}
	case "stop_reason":
		l.endTurn = s.text() == "end_turn"
	case "usage":
		s.fields(func(key string) {
			if count := s.number(); strings.HasSuffix(key, "put_tokens") {
				l.tokens += count
			}
		})
	case "content":
		s.items(func() { l.blocks = append(l.blocks, readClaudeBlock(s)) })
	default:
		s.skip()
	}
}

func (l *claudeLine) readOutcomeField(s *scanner, key string) {
	switch key {
	case "status":
		l.outcome.status = statusOf(s.text())
	case "agentId", "agent_id", "taskId":
		l.outcome.agentID = cmp.Or(l.outcome.agentID, s.text())
	case "name":
		l.outcome.name = s.text()
	case "color":
		l.outcome.color = s.text()
	case "totalTokens":
		l.outcome.tokens = s.number()
	case "totalToolUseCount":
		l.outcome.toolUses = s.number()
	default:
		s.skip()
	}
}

func readClaudeBlock(s *scanner) (b claudeBlock) {
	if !s.isAtObject() {
		return claudeBlock{kind: "text", text: s.text()}
	}
	s.fields(func(key string) {
		switch key {
		case "type":
			b.kind = s.text()
		case "text":
			b.text = s.text()
		case "id", "tool_use_id":
			b.id = s.text()
		case "name":
			b.name = s.text()
		case "input":
			b.input = s.raw()
		case "content":
			b.content = s.raw()
		case "is_error":
			b.isError = s.flag()
		default:
			s.skip()
		}
	})
	return b
}

func (l *claudeLine) takeBlock(b claudeBlock) {
	switch {
	case b.kind == "text" && l.role == "user":
		l.readUserText(b.text, l.injected)
	case b.kind == "text":
		l.texts = append(l.texts, b.text)
	case b.kind == "tool_use":
		l.calls = append(l.calls, readCall(b.id, b.name, gjson.Parse(b.input)))
	case b.kind == "tool_result":
		result := l.outcome
		result.callID, result.isResult = b.id, true
		result.content = func() (string, bool) { return textOf(gjson.Parse(b.content)), b.isError }
		l.reports = append(l.reports, result)
	}
}

const launchNotice = "Async agent launched"

// splitTrailer parts an agent's answer from the "agentId: …" line that follows it.
func splitTrailer(result string) (answer, agentID string) {
	at := strings.LastIndex("\n"+result, "\nagentId: ")
	if at < 0 {
		return result, ""
	}
	line, after, _ := strings.Cut(result[at+len("agentId: "):], "\n")
	id, remark, _ := strings.Cut(strings.TrimSpace(line), " ")
	// An answer may well hold such a line of its own, with more of the answer after it.
	after = strings.TrimSpace(after)
	isTrailer := after == "" || after[0] == '<' || strings.Contains(remark, "this agent") || strings.HasPrefix(result, launchNotice)
	if id == "" || !isTrailer {
		return result, ""
	}
	return result[:at], id
}

func (r *record) readTask(line gjson.Result) {
	r.reports = []report{{
		callID: line.Get("tool_use_id").Str, agentID: line.Get("task_id").Str,
		status: cmp.Or(statusOf(cmp.Or(line.Get("status").Str, line.Get("patch.status").Str)), Running),
		tokens: int(line.Get("usage.total_tokens").Int()), toolUses: int(line.Get("usage.tool_uses").Int()),
	}}
}
