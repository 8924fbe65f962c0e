package claude

import (
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A journalParser reads a workflow's journal, which has its agents' ends.
type journalParser struct{}

func (journalParser) Parse(text string, to *merge.Steps) bool {
	if !jsonscan.Valid(text) {
		return false
	}
	line := gjson.Parse(text)
	report := merge.Step{Kind: merge.Report, Agent: line.Get("agentId").Str, IsLast: true}
	switch line.Get("type").Str {
	case "result":
		report.Status, report.Text = run.Done, line.Get("result").Str
	case "failed":
		report.Status = run.Failed
	default:
		return true
	}
	to.Add(report)
	return true
}
