package render

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
)

func appendField(line []byte, key, value string) []byte {
	return gjson.AppendJSONString(append(append(append(line, `,"`...), key...), `":`...), value)
}

// agentJSON is the fields that all of an agent's events share.
func agentJSON(id, label, accent, mark string, isBadge bool) []byte {
	fields := appendField(appendField(appendField(appendField(nil, "agent", text.Clean(id)), "label", label), "accent", accent), "mark", mark)
	if isBadge {
		fields = append(fields, `,"as_badge":true`...)
	}
	return fields
}

// appendEvent writes an event as a line of JSON.
func appendEvent(line, agent []byte, e *run.Event) []byte {
	said := e.Text
	if e.Kind == run.Tool {
		said = strings.TrimSpace(e.Tool + " " + said)
	} else if said == "" && e.Kind != run.Result {
		said = string(e.Status)
	}
	line = append(append(append(append(line, `{"kind":"`...), e.Kind...), '"'), agent...)
	line = appendField(appendField(line, "to", text.Clean(e.To)), "text", said)
	if e.Tool != "" {
		line = appendField(line, "tool", e.Tool)
	}
	if e.Call != "" {
		line = appendField(line, "call", text.Clean(e.Call))
	}
	if e.Status != "" {
		line = appendField(line, "status", string(e.Status))
	}
	if !e.Time.IsZero() {
		line = append(e.Time.AppendFormat(append(line, `,"time":"`...), time.RFC3339Nano), '"')
	}
	return append(line, "}\n"...)
}
