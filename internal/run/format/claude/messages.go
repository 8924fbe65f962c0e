package claude

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// address names the other end of a message. The lead goes by two names.
func address(step *merge.Step, name string) {
	step.Name = name
	if name == "team-lead" || name == "main" {
		step.Agent = run.LeadID
	}
}

// addSend reads a SendMessage call. Of a protocol message, only its reason is words.
func (p *parser) addSend(step merge.Step) {
	input := gjson.Parse(step.JSON)
	message, to := input.Get("message"), cmp.Or(input.Get("to").Str, input.Get("recipient").Str)
	kind := cmp.Or(message.Get("type").Str, input.Get("type").Str)
	if !message.IsObject() {
		kind = input.Get("type").Str
	}
	if kind == "broadcast" {
		to = "*"
	}
	words := cmp.Or(message.Str, message.Get("reason").Str, message.Get("feedback").Str, input.Get("content").Str)
	isLeaving := kind == "shutdown_response" && (message.Get("approve").Bool() || input.Get("approve").Bool())
	if to == "" || words == "" || isLeaving {
		step.Text = run.Brief(to + ": " + strings.ReplaceAll(kind, "_", " "))
	} else {
		step.Kind, step.Text = merge.Send, words
		address(&step, to)
	}
	p.out.Add(step)
	if isLeaving {
		p.out.Add(merge.Step{Kind: merge.Stop})
	}
}

// addMessages reports whether the text is messages from other agents.
func (p *parser) addMessages(content string) (found bool) {
	if !strings.Contains(content, "-message ") {
		return false
	}
	for _, tag := range []string{"teammate-message", "agent-message", "cross-session-message"} {
		opening, closing := "<"+tag+" ", "</"+tag+">"
		// Somebody may mention the tag in the middle of a sentence.
		if trimmed := strings.TrimSpace(content); !strings.Contains("\n"+trimmed, "\n"+opening) && !strings.HasSuffix(trimmed, closing) {
			continue
		}
		for _, part := range strings.Split(content, opening)[1:] {
			attributes, body, _ := strings.Cut(part, `">`)
			if end := strings.LastIndex(body, closing); end >= 0 {
				p.addMessage(" "+attributes, strings.TrimSpace(body[:end]))
				found = true
			}
		}
		if found {
			return true
		}
	}
	return false
}

func (p *parser) addMessage(attributes, body string) {
	attribute := func(name string) string {
		_, rest, _ := strings.Cut(attributes, " "+name+`="`)
		value, _, _ := strings.Cut(rest, `"`)
		return value
	}
	origin := gjson.Parse(p.origin)
	step := merge.Step{Kind: merge.Receive, Agent: origin.Get("senderTaskId").Str, Text: cmp.Or(origin.Get("body").Str, body)}
	step.Task = &merge.Task{AgentInfo: run.AgentInfo{Color: attribute("color")}}
	address(&step, cmp.Or(attribute("teammate_id"), attribute("from-name"), attribute("from")))
	p.hasPrompt = true
	switch {
	case origin.Get("handback").Bool() || strings.HasPrefix(body, "[Subagent hand-back]"):
		step.Kind, step.Text = merge.Report, unframe(step.Text)
	case step.Name == "system":
		p.addTermination(body)
		return
	case strings.HasPrefix(body, "{"):
		if !readProtocol(&step, gjson.Parse(body)) {
			return
		}
	}
	p.out.Add(step)
}

// readProtocol handles the JSON that teammates' hosts send each other, which the
// host's own advice may follow. It reports whether the step is of any use.
func readProtocol(step *merge.Step, message gjson.Result) bool {
	kind := message.Get("type").Str
	isProtocol := strings.Contains(kind, "_") && (message.Get("from").Exists() || message.Get("timestamp").Exists() || message.Get("requestId").Exists())
	switch {
	case kind == "idle_notification":
		step.Kind, step.Status, step.Text = merge.Report, run.Idle, ""
	case kind == "shutdown_approved":
		step.Kind, step.Status, step.Text, step.IsLast = merge.Report, run.Done, "", true
	case isProtocol || strings.HasPrefix(kind, "shutdown_"):
		step.Text = cmp.Or(message.Get("reason").Str, message.Get("feedback").Str, message.Get("planContent").Str)
		return step.Text != ""
	}
	return true
}

// addTermination reads the host's word that a teammate is gone.
func (p *parser) addTermination(body string) {
	_, after, found := strings.Cut(body, "teammate_terminated")
	if strings.HasPrefix(body, "{") {
		after = gjson.Get(body, "message").Str
	}
	if words := strings.Fields(strings.TrimLeft(after, ": ")); found && len(words) > 0 {
		p.out.Add(merge.Step{Kind: merge.Report, Name: words[0], Status: run.Done, IsLast: true})
	}
}
