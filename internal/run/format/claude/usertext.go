package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// readUserText returns what somebody said in a text of a user line. Much there is the
// host's own: for that it adds the steps, if any, and returns "".
func (p *parser) readUserText(content string) string {
	origin := gjson.Get(p.origin, "kind").Str
	isTyped, isOpening := origin == "human", !p.hasPrompt && p.isChild
	trimmed, said := strings.TrimSpace(content), ""
	switch {
	case strings.HasPrefix(trimmed, "<fork-boilerplate>"):
		_, directive, _ := strings.Cut(trimmed, "</fork-boilerplate>")
		p.isForkOpening, p.origin = false, ""
		said = strings.TrimPrefix(strings.TrimSpace(directive), "Your directive: ")
	case p.isForkOpening:
	case isInterruption(trimmed):
		p.out.Add(merge.Step{Kind: merge.Stop, Status: run.Stopped})
	case !isTyped && (p.addNotifications(content, true) || p.addMessages(content)):
	case origin == "coordinator" || p.isChild && strings.HasPrefix(trimmed, coordinatorOpening):
		said = coordinatorMessage(trimmed)
	case p.isInjected && !isOpening && !isTyped:
	case p.isLead():
		said = typed(run.TrimText(content))
	default:
		said = unframe(typed(run.TrimText(content)))
	}
	said = run.TrimText(said)
	p.hasPrompt = p.hasPrompt || said != ""
	return said
}

func isInterruption(content string) bool {
	return strings.HasPrefix(content, "[Request interrupted by user")
}

func (p *parser) addPrompt(text string) {
	switch {
	case text == "":
		return
	case !p.isLead():
	case p.kind != "user" || run.IsCommand(text):
		p.hasOpenCommand = p.kind == "user"
		p.history.Aside(p.uuid)
	default:
		p.hasOpenCommand = false
		if rewind, ok := p.history.Prompt(p.uuid, p.parentUUID); ok {
			p.out.Add(rewind)
		}
	}
	p.out.Add(merge.Step{Kind: merge.Prompt, Text: text, IsFromHuman: !p.isLead() && gjson.Get(p.origin, "kind").Str == "human"})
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
	// A host that was killed wrote no costs, so this notice is the only sign that it was.
	if isCopy && found && p.isLead() && strings.Contains(merge.Between(content, "summary"), "before the previous session ended") {
		p.out.Add(merge.Step{Kind: merge.Restart})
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
