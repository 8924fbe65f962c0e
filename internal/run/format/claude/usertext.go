package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// addUserText keeps what somebody said. Much on a user line is the host's own.
func (p *parser) addUserText(content string) {
	origin := gjson.Get(p.origin, "kind").Str
	isTyped, isOpening := origin == "human", !p.hasPrompt && p.isChild
	trimmed := strings.TrimSpace(content)
	switch {
	case strings.HasPrefix(trimmed, "<fork-boilerplate>"):
		_, directive, _ := strings.Cut(trimmed, "</fork-boilerplate>")
		p.isForkOpening = false
		p.addPrompt(strings.TrimPrefix(strings.TrimSpace(directive), "Your directive: "), false)
	case p.isForkOpening:
	case isInterruption(trimmed):
		p.out.Add(merge.Step{Kind: merge.Stop, Status: run.Stopped})
	case !isTyped && (p.addNotifications(content, true) || p.addMessages(content)):
	case origin == "coordinator" || p.isChild && strings.HasPrefix(trimmed, coordinatorOpening):
		p.addPrompt(coordinatorMessage(trimmed), false)
	case p.isInjected && !isOpening && !isTyped:
	case p.isLead():
		p.addPrompt(typed(trimmed), false)
	default:
		p.addPrompt(unframe(typed(trimmed)), isTyped)
	}
}

func isInterruption(content string) bool {
	return strings.HasPrefix(content, "[Request interrupted by user")
}

// typed is what the human typed, out of the host's record of it.
func typed(content string) string {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(content, prefix) }
	switch {
	case !strings.Contains(content, "<"):
		return content
	case hasPrefix("<command-") && strings.Contains(content, "<command-name>"):
		return merge.Between(content, "command-name") + " " + merge.Between(content, "command-args")
	case hasPrefix("<bash-input>"):
		return "! " + merge.Between(content, "bash-input")
	case hasPrefix("<local-command-"), hasPrefix("<bash-std"):
		return ""
	}
	for _, tag := range []string{"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"} {
		content = merge.WithoutTag(content, tag)
	}
	return content
}

func (p *parser) addPrompt(text string, isFromHuman bool) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	p.hasPrompt = true
	if p.isLead() && p.kind == "user" && !run.IsCommand(text) {
		if rewind, ok := p.history.Prompt(p.uuid, p.parentUUID); ok {
			p.out.Add(rewind)
		}
	}
	p.out.Add(merge.Step{Kind: merge.Prompt, Text: text, IsFromHuman: isFromHuman})
}

const coordinatorOpening = "The coordinator sent a message"

func coordinatorMessage(content string) string {
	if !strings.HasPrefix(content, coordinatorOpening) {
		return content
	}
	_, body, _ := strings.Cut(content, "\n")
	if end := strings.LastIndex(body, "\n\nAddress this "); end >= 0 {
		return body[:end]
	}
	return body
}

// addNotifications reports whether the text tells of background tasks. The host
// writes one when it is queued, and a copy when it is delivered.
func (p *parser) addNotifications(content string, isCopy bool) bool {
	reports, found := merge.Notifications(content)
	for _, report := range reports {
		report.IsCopy, report.Text = isCopy, unframe(unescape(report.Text))
		if why := gjson.Get(p.origin, "failure.message").Str; why != "" && report.Status == run.Failed {
			report.Text = why
		}
		p.out.Add(report)
	}
	return found
}

// unescape undoes the little escaping that the host does inside its tags.
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(text)
}
