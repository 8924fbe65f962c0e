package opencode

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// decodeNote is [decoder.decode] for the messages of version 2 that are not replies.
// They have no parts.
func (d *decoder) decodeNote(m *message, to *merge.Steps) (isWhole bool) {
	at := run.UnixMilli(m.created)
	switch m.role {
	case "user", "shell":
		step := m.prompt()
		step.Time, step.At, step.IsFromHuman = at, m.key, m.role == "shell"
		if step.Text != "" {
			d.prompts++
			d.hasStopped, d.hasFailed = false, false
			to.Add(step)
		}
	case "synthetic": // the end of a background agent, or else the host's words, such as an editor's context
		if report := taskReport(m.text); report.Status.IsFinal() {
			report.Time = at
			to.Add(report)
		}
	case "compaction":
		if m.status == "running" {
			return false
		}
		d.count(m, "", at, to)
	case "idle":
		d.endTurn(m, to)
	}
	return true
}

// endTurn adds what the turn's last reply has not already said of its end.
func (d *decoder) endTurn(idle *message, to *merge.Steps) {
	steps := []merge.Step{{Kind: merge.Stop, Time: run.UnixMilli(idle.created)}}
	switch idle.status {
	case "failed":
		steps = failure(idle.failure, idle.created, d.isLead)
	case "interrupted":
		steps[0].Status = run.Stopped
	}
	if d.hasFailed {
		steps = steps[len(steps)-1:]
	}
	if !d.hasStopped {
		*to = append(*to, steps...)
	}
	d.hasStopped = true
}

// prompt is the words of a message of version 2, without what the host added to them.
func (m *message) prompt() merge.Step {
	if m.role == "shell" {
		return merge.Step{Kind: merge.Prompt, Text: "! " + m.command}
	}
	text := strings.TrimPrefix(m.text, "You are a subagent spawned by another session.\n")
	return merge.Step{Kind: merge.Prompt, Text: withoutFiles(text)}
}

// withoutFiles cuts off the text files that "opencode run --file" appends to a prompt.
func withoutFiles(prompt string) string {
	if !strings.HasSuffix(strings.TrimSpace(prompt), "\n</file>") {
		return prompt
	}
	typed, _, _ := strings.Cut("\n\n"+prompt, "\n\n<file name=\"")
	return strings.TrimPrefix(typed, "\n\n")
}
