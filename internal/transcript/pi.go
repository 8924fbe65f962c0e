package transcript

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// parsePi reads a line of a pi session, or of a pi-subagents output file.
func parsePi(text string) *record {
	if !isJSON(text) {
		return nil
	}
	line := gjson.Parse(text)
	r := &record{at: timeOf(line.Get("timestamp")), sidechain: line.Get("isSidechain").Bool(), agentID: line.Get("agentId").Str}
	switch line.Get("customType").Str {
	case "subagents:record":
		r.readPiOutcome(line.Get("data"), "result")
	case "subagent-notification":
		r.readPiOutcome(line.Get("details"), "resultPreview")
		r.readNotices(textOf(line.Get("content")))
	}
	message := line.Get("message")
	switch role, content := message.Get("role").Str, message.Get("content"); role {
	case "user":
		r.role = role
		r.readUserText(textOf(content), false)
	case "assistant":
		r.role, r.model, r.tokens = role, message.Get("model").Str, int(message.Get("usage.totalTokens").Int())
		r.endTurn, r.texts = message.Get("stopReason").Str == "stop", []string{textOf(content)}
		if message.Get("stopReason").Str == "error" {
			r.failure = cmp.Or(message.Get("errorMessage").Str, "error")
		}
		for _, block := range content.Array() {
			if block.Get("type").Str == "toolCall" {
				r.calls = append(r.calls, readCall(block.Get("id").Str, block.Get("name").Str, block.Get("arguments")))
			}
		}
	case "toolResult":
		details := message.Get("details")
		r.reports = append(r.reports, report{
			callID: message.Get("toolCallId").Str, isResult: true, agentID: details.Get("agentId").Str,
			status: statusOf(details.Get("status").Str), toolUses: int(details.Get("toolUses").Int()),
			content: func() (string, bool) { return textOf(content), message.Get("isError").Bool() },
		})
	}
	return r
}

func (r *record) readPiOutcome(data gjson.Result, resultKey string) {
	if status := statusOf(data.Get("status").Str); status != "" {
		r.reports = append(r.reports, report{agentID: data.Get("id").Str, status: status, content: said(cmp.Or(data.Get("error").Str, data.Get(resultKey).Str))})
	}
}
