package docker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run/merge"
)

// readReports ends the background agents that a tool's output says have ended.
// Events never have such an agent's own words, and a store has them only if it
// succeeds.
func (t *team) readReports(c *call, output string) {
	switch c.tool {
	case "view_background_agent":
		head, text, _ := strings.Cut(output, "\n--- Output ---\n")
		t.report(field(head, "Task ID:"), field(head, "Status:"), strings.TrimPrefix(strings.TrimPrefix(text, "<no output>"), "<task failed>\nError: "))
	case "stop_background_agent":
		t.report(gjson.Get(c.input, "task_id").Str, "stopped", "")
	case "wait_background_agents":
		for _, task := range gjson.Get(output, "tasks").Array() {
			t.report(task.Get("task_id").Str, task.Get("status").Str, cmp.Or(task.Get("error").Str, task.Get("output").Str))
		}
	}
}

func (t *team) report(taskID, word, text string) {
	at := slices.IndexFunc(t.background, func(c *call) bool { return c.taskID == taskID })
	if status := merge.StatusOf(word); at >= 0 && status.IsFinal() {
		t.end(t.background[at], status, text)
	}
}

// field is the rest of the line that has a label.
func field(text, label string) string {
	_, rest, _ := strings.Cut(text, label)
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}
