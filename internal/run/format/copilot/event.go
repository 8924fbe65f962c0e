package copilot

import (
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
)

// An event is one line, with the common fields of its data. The rare ones are looked up with get.
type event struct {
	line                       string
	kind, id, timestamp, agent string

	call, parentCall, tool, source  string
	content, arguments, result      string // as JSON
	usage                           string // as JSON
	outputTokens                    int
	hasToolRequests, isUnsuccessful bool
}

func (e *event) scan(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "type":
			e.kind = s.Text()
		case "id":
			e.id = s.Text()
		case "timestamp":
			e.timestamp = s.Text()
		case "agentId":
			e.agent = s.Text()
		case "data":
			e.scanData(s)
		}
	}
}

func (e *event) scanData(s *jsonscan.Scanner) {
	for key := range s.Fields {
		switch key {
		case "toolCallId":
			e.call = s.Text()
		case "parentToolCallId":
			e.parentCall = s.Text()
		case "toolName":
			e.tool = s.Text()
		case "source":
			e.source = s.Text()
		case "content":
			e.content = s.Raw()
		case "arguments":
			e.arguments = s.Raw()
		case "usage", "toolUsage", "compactionTokensUsed":
			e.usage = s.Raw()
		case "outputTokens":
			e.outputTokens = s.Int()
		case "success":
			e.isUnsuccessful = !s.Bool()
		case "toolRequests":
			for range s.Items {
				e.hasToolRequests = e.hasToolRequests || s.IsObject()
			}
		case "result", "error":
			for key := range s.Fields {
				if key == "content" || key == "message" {
					e.result = s.Raw()
				}
			}
		}
	}
}

func (e *event) get(path string) gjson.Result { return gjson.Get(e.line, "data."+path) }

func (e *event) text() string { return run.Content(e.content).Decode() }

// scanUsage reads what a call of a model used. Its input count includes the cache's.
func scanUsage(usage string) (tokens run.Tokens, model, purpose string) {
	s := jsonscan.New(usage)
	for key := range s.Fields {
		switch key {
		case "model":
			model = s.Text()
		case "interactionType":
			purpose = s.Text()
		case "inputTokens":
			tokens.Input = s.Int()
		case "outputTokens":
			tokens.Output = s.Int()
		case "cacheReadTokens":
			tokens.CacheRead = s.Int()
		case "cacheWriteTokens":
			tokens.CacheWrite = s.Int()
		}
	}
	tokens.Input = max(tokens.Input-tokens.CacheRead-tokens.CacheWrite, 0)
	return tokens, model, purpose
}
