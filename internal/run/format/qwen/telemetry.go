package qwen

import (
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A request is a ui_telemetry record of a request to a model. The lead's file has
// those of every agent, and some of those that Qwen Code 0.24 makes for itself.
type request struct {
	event, promptID, agentID, agentName, failure string
	status                                       int
	counts                                       counts
}

func scanRequest(payload string) (r request) {
	s := jsonscan.New(payload)
	for key := range s.Fields {
		if key != "uiEvent" {
			continue
		}
		for key := range s.Fields {
			switch key {
			case "event.name":
				r.event = s.Text()
			case "prompt_id":
				r.promptID = s.Text()
			case "subagent_id":
				r.agentID = s.Text()
			case "subagent_name":
				r.agentName = s.Text()
			case "error_message", "error":
				r.failure = s.Text()
			case "status_code":
				r.status = s.Int()
			default:
				r.counts.scan(s, key)
			}
		}
	}
	return r
}

// isOfLeadsTurn reports whether the request was made for one of the human's prompts.
func (r *request) isOfLeadsTurn() bool {
	return r.agentName == "" && strings.Contains(r.promptID, "########")
}

func (p *parser) addTelemetry(r *record) {
	switch request := scanRequest(r.payload); {
	case request.event == "qwen-code.api_error":
		p.addError(&request)
	case request.event != "qwen-code.api_response" || r.isInherited:
	case strings.HasPrefix(request.agentName, "managed-"), strings.HasPrefix(request.promptID, "compress-"):
		// The agents that keep the host's memory have no files, and /compress leaves no reply.
		p.addExtra(request.counts.tokens())
	case request.isOfLeadsTurn():
		p.unclaimed = p.unclaimed.Plus(request.counts.tokens())
	}
}

func (p *parser) addExtra(tokens run.Tokens) {
	p.out.Add(merge.Step{Kind: merge.Usage, Reply: &merge.Reply{Extra: tokens}})
}

// addError reads the only record of a model's error, the lead's or a sub-agent's.
func (p *parser) addError(r *request) {
	isFinal := r.status/100 == 4 && r.status != 429 // a rate limit or a server's error is tried again
	switch {
	case r.agentID != "" && isFinal:
		p.out.Add(merge.Step{Kind: merge.Report, Agent: r.agentID, Status: run.Failed, Text: r.failure, Key: string(run.Failed)})
	case r.isOfLeadsTurn():
		p.out.Add(merge.Step{Kind: merge.Fail, Text: r.failure})
	}
}

// noteUnrecorded is called at each sign of requests that are in no file.
func (p *parser) noteUnrecorded(r *record) {
	if !r.isInherited {
		p.out.Add(merge.Step{Kind: merge.Gap, Text: "the tokens of side requests, such as for suggestions or web pages, which Qwen Code does not record"})
	}
}
