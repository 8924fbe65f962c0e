package merge

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
)

// Hosts wrap what they tell a model in tags. The bodies are not valid XML.

// Between is the text inside the first <tag>…</tag>.
func Between(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inside)
}

// WithoutTag drops each <tag>…</tag> that opens or closes a text, or stands on
// lines of its own. One in the middle of a sentence is somebody's words.
func WithoutTag(s, tag string) string {
	opening, closing := "<"+tag+">", "</"+tag+">"
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(s, opening)
		_, after, found := strings.Cut(rest, closing)
		if !found && kept.Len() == 0 {
			return s
		}
		if !found {
			return kept.String() + s
		}
		lineStart := before[strings.LastIndexByte(before, '\n')+1:]
		isMidSentence := strings.TrimSpace(lineStart) != "" && strings.TrimSpace(after) != ""
		if isMidSentence {
			before = s[:len(s)-len(after)]
		}
		kept.WriteString(before)
		s = after
	}
}

// StatusOf reads the words that hosts use for how a task stands.
func StatusOf(word string) run.Status {
	switch word {
	case "completed", "steered", "done":
		return run.Done
	case "failed", "error", "errored":
		return run.Failed
	case "stopped", "killed", "aborted", "cancelled", "interrupted":
		return run.Stopped
	case "queued", "pending":
		return run.Queued
	case "":
		return ""
	}
	return run.Running
}

// Notifications reads the <task-notification>s in a text, which tell of the ends
// of background tasks. It reports whether the text is such a notification.
func Notifications(content string) (reports []Step, found bool) {
	const opening, closing = "<task-notification>", "</task-notification>"
	if !strings.Contains(content, closing) {
		return nil, false
	}
	notices := strings.Split(strings.TrimSpace(content), "\n"+opening)
	if !strings.HasPrefix(notices[0], opening) {
		notices = notices[1:]
	}
	for _, notice := range notices {
		// An answer may quote any tag, so the others are looked for before it.
		head, answer, _ := strings.Cut(notice, "<result>")
		end := max(strings.LastIndex(answer, "</result>"), 0)
		answer, usage := answer[:end], Between(answer[end:], "usage")
		found = found || strings.Contains(head, "<task-id>")
		report := Step{Kind: Report, Status: StatusOf(Between(head, "status")), Call: Between(head, "tool-use-id"), Text: answer}
		if usage != "" {
			count := func(tag string) int {
				n, _ := strconv.Atoi(Between(usage, tag))
				return n
			}
			report.Reply = &Reply{Context: count("subagent_tokens") + count("total_tokens"), ToolUses: count("tool_uses")}
		}
		if report.Status != run.Done {
			report.Text = cmp.Or(Between(head, "summary"), answer)
		}
		for _, id := range strings.Split(head, "<task-id>")[1:] {
			report.Agent, _, _ = strings.Cut(id, "</task-id>")
			if report.Status.IsFinal() {
				report.Key = report.Call + string(report.Status) + startOf(report.Text)
				reports = append(reports, report)
			}
		}
	}
	return reports, found
}
