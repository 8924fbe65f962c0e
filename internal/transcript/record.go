package transcript

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A record is one line of a Claude Code or pi session, in terms common to both.
// Parsing one needs no state.
type record struct {
	at   time.Time
	role string // "user", "assistant", or "" for neither

	// Whose line it is, where the file does not say.
	sidechain        bool
	agentID, ownCall string
	uuid, parentUUID string

	texts   []string
	calls   []toolCall
	reports []report
	model   string
	tokens  int
	endTurn bool
	failure string // why the turn failed

	// What the line says of the session's lead.
	leadName, leadColor string
}

type toolCall struct {
	id, tool, summary string
	spawn             *spawn // it starts an agent
	to, message       string // it writes to one
}

type spawn struct {
	name, agentType, description, prompt string
	background                           bool
}

// A report is news of a call or of the agent that it started.
type report struct {
	callID, agentID  string
	status           Status // empty for a tool result that says none
	isResult         bool   // the call itself has returned
	name, color      string
	tokens, toolUses int

	// content is the report's text, and whether it is an error. It is read late,
	// because most results belong to other tools and can be huge.
	content func() (text string, failed bool)
}

func said(text string) func() (string, bool) { return func() (string, bool) { return text, false } }

func readCall(id, tool string, input gjson.Result) toolCall {
	call := toolCall{id: id, tool: tool}
	switch tool {
	case "Agent", "Task":
		call.spawn = &spawn{
			name: keep(input.Get("name").Str), agentType: keep(input.Get("subagent_type").Str), description: keep(input.Get("description").Str),
			prompt: strings.Clone(input.Get("prompt").Str), background: input.Get("run_in_background").Bool(),
		}
		return call
	case "SendMessage", "steer_subagent":
		call.to = cmp.Or(input.Get("to").Str, input.Get("recipient").Str, input.Get("agent_id").Str)
		call.message = cmp.Or(input.Get("message").Str, input.Get("content").Str, input.Get("summary").Str)
	}
	if call.to != "" && call.message != "" {
		call.summary = keep(call.to + ": " + call.message)
	} else {
		call.summary = summarise(input)
	}
	return call
}

// readUserText keeps what someone said. Much on a user line is machinery.
func (r *record) readUserText(content string, injected bool) {
	trimmed := strings.TrimSpace(content)
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(trimmed, prefix) }
	switch {
	case hasLetters(content):
		r.texts = append(r.texts, content)
	case r.readNotices(content), injected:
	case hasPrefix("<command-") && strings.Contains(content, "<command-name>"):
		r.texts = append(r.texts, between(content, "command-name")+" "+between(content, "command-args"))
	case hasPrefix("<bash-input>"):
		r.texts = append(r.texts, "! "+between(content, "bash-input"))
	case hasPrefix("<system-reminder>"):
		var own strings.Builder
		for _, part := range strings.Split(content, "</system-reminder>") {
			outside, _, _ := strings.Cut(part, "<system-reminder>")
			own.WriteString(outside)
		}
		r.texts = append(r.texts, own.String())
	case hasPrefix("<local-command-"), hasPrefix("<bash-std"), hasPrefix("<ide_"):
	default:
		r.texts = append(r.texts, content)
	}
}

// readNotices reads the ends of background tasks.
func (r *record) readNotices(content string) (found bool) {
	if !strings.Contains(content, "<task-notification>") {
		return false
	}
	for _, notice := range strings.Split("\n"+content, "\n<task-notification>")[1:] {
		found = found || strings.Contains(notice, "</task-notification>")
		if status := statusOf(between(notice, "status")); status != "" {
			outcome := between(notice, "result")
			if status != Done {
				outcome = cmp.Or(between(notice, "summary"), outcome)
			}
			r.reports = append(r.reports, report{agentID: between(notice, "task-id"), callID: between(notice, "tool-use-id"), status: status, content: said(outcome)})
		}
	}
	return found
}
