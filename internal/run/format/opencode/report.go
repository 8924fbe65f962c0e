package opencode

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// taskReport unwraps what a caller is told of an agent, in its call's result or later.
func taskReport(text string) merge.Step {
	report := merge.Step{Kind: merge.Report, Text: text}
	if tag, ok := strings.CutPrefix(text, `<subagent sessionID="`); ok { // version 2
		report.Agent, report.Status = agentAndState(tag)
		_, inside, _ := strings.Cut(tag, "\">\n")
		report.Text = strings.TrimSpace(strings.TrimSuffix(inside, "</subagent>"))
		return report
	}
	if tag, ok := strings.CutPrefix(text, `<task id="`); ok {
		report.Agent, report.Status = agentAndState(tag)
	}
	if report.Status != "" || strings.HasPrefix(text, "task_id: ") { // as earlier versions begin
		name := "task_result>"
		if report.Status == run.Failed {
			name = "task_error>"
		}
		// An answer may quote the closing tag.
		_, inside, _ := strings.Cut(text, "<"+name)
		report.Text = strings.TrimSpace(inside[:max(strings.LastIndex(inside, "</"+name), 0)])
	}
	for _, prefix := range []string{"Subagent failed (task_id: ", "Subagent failed (sessionID: "} {
		if rest, ok := strings.CutPrefix(report.Text, prefix); ok {
			report.Agent, report.Text, _ = strings.Cut(rest, "): ")
		}
	}
	return report
}

// agentAndState reads a report's tag from after the quote that opens the agent's id.
func agentAndState(tag string) (agent string, status run.Status) {
	agent, tag, _ = strings.Cut(tag, `" state="`)
	state, _, _ := strings.Cut(tag, `"`)
	return agent, merge.StatusOf(state)
}
