package copilot

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A parser reads a session or a stream. Its rules are from Copilot CLI 1.0.102.
type parser struct {
	out     *merge.Steps
	history *history // nil unless the session is followed

	// A fork begins with its parent's events, which keep their times. inheritedUntil is
	// when the session began, until an event of its own comes.
	inheritedUntil time.Time

	hasUsage  bool
	lead      agent
	agents    map[string]*agent // by id, and by the call that started each
	running   []*agent
	taskCalls map[string]bool // calls of the task tool that have not returned
}

func (p *parser) Parse(line string, to *merge.Steps) bool {
	e, s := event{line: line}, jsonscan.New(line)
	e.scan(s)
	if !s.Valid() {
		return false
	}
	at := run.ParseTime(e.timestamp)
	if p.history != nil {
		if isNew, abandoned := p.history.add(&e); !isNew {
			return true
		} else if abandoned > 0 {
			rewind := merge.RewindBy(abandoned)
			rewind.Time = at
			to.Add(rewind)
		}
	}
	first := len(*to)
	if e.kind == "session.start" {
		p.inheritedUntil = at
	} else if !at.Before(p.inheritedUntil) {
		p.inheritedUntil = time.Time{}
	}
	p.out = to
	p.addSteps(&e)
	p.out = nil
	for i := first; i < len(*to); i++ {
		step := &(*to)[i]
		step.Time = at
		if p.history != nil && step.Kind == merge.Prompt && e.agent+e.parentCall == "" {
			p.history.addPrompt(e.id)
		}
		if step.Kind != merge.Launch && step.Kind != merge.Report {
			step.Speaker, step.SpeakerCall = e.agent, e.parentCall
		}
	}
	return true
}

func (p *parser) addSteps(e *event) {
	switch e.kind {
	case "session.start":
		p.out.Add(merge.Step{Kind: merge.Folder, Text: e.get("context.cwd").Str})
	case "user.message":
		p.addPrompt(e)
	case "tool.user_requested":
		p.out.Add(merge.Step{Kind: merge.Prompt, Text: "! " + e.get("arguments.command").Str})
	case "assistant.message":
		p.addMessage(e)
	case "session.task_complete":
		p.out.Add(merge.Step{Kind: merge.Say, Text: e.get("summary").Str})
		p.speaker(e).hasAnswered = true
	case "assistant.turn_end":
		p.addTurnEnd(e)
	case "abort":
		p.out.Add(merge.Step{Kind: merge.Stop, Status: run.Stopped})
		p.endFollowUp(e, run.Stopped, "")
	case "session.error":
		p.out.Add(merge.Step{Kind: merge.Fail, Text: e.get("message").Str})
		p.endFollowUp(e, run.Failed, e.get("message").Str)
	case "session.usage_record":
		p.hasUsage = true
		p.addUsage(e)
	case "session.compaction_complete":
		p.addUsage(e)
	case "model.model_call_success":
		p.addAside(e)
	case "tool.execution_start":
		p.addCall(e)
	case "tool.execution_complete":
		p.addResult(e)
	case "permission.requested":
		if !e.get("resolvedByHook").Bool() {
			p.out.Add(merge.Step{Kind: merge.Ask, Call: e.get("requestId").Str, Text: permissionQuestion(e.get("permissionRequest"))})
		}
	case "permission.completed":
		p.out.Add(merge.Step{Kind: merge.Answered, Call: e.get("requestId").Str})
	case "subagent.started":
		p.addStart(e)
	case "subagent.completed", "subagent.failed":
		p.addEnd(e)
	case "session.shutdown", "session.resume":
		p.stopAll()
	}
}

// addPrompt takes the content, which is what was typed. The time and attached files are in other fields.
func (p *parser) addPrompt(e *event) {
	step, to := merge.Step{Kind: merge.Prompt, Text: withoutPasteTags(e.text())}, p.speaker(e)
	switch sender, isFromAgent := strings.CutPrefix(e.source, "agent-"); {
	case strings.HasPrefix(e.source, "skill-"), e.source == "system", e.get("isAutopilotContinuation").Bool():
		return
	case isFromAgent && to == &p.lead:
		step.Kind, step.Agent = merge.Receive, sender
	case !isFromAgent:
		step.IsFromHuman = to.hasSpoken
	}
	if to.hasEnded && !to.isFollowingUp {
		to.isFollowingUp, p.running = true, append(p.running, to)
	}
	p.out.Add(step)
}

func (p *parser) addMessage(e *event) {
	p.out.Add(merge.Step{Kind: merge.Say, Text: e.text()})
	speaker := p.speaker(e)
	speaker.hasSpoken, speaker.hasAnswered = true, !e.hasToolRequests
	if p.hasUsage {
		return
	}
	// A stream has no usage records, nor have the sessions of older versions.
	p.out.Add(merge.Step{Kind: merge.AgentsGap, Text: "the tokens that Copilot CLI did not record here"})
	p.addReply(merge.Reply{Tokens: run.Tokens{Output: e.outputTokens}})
}

// addTurnEnd reads the event that follows every reply. Only one after a reply with no calls ends a turn.
func (p *parser) addTurnEnd(e *event) {
	if speaker := p.speaker(e); speaker.hasAnswered {
		speaker.hasAnswered = false
		p.out.Add(merge.Step{Kind: merge.Stop})
		p.endFollowUp(e, run.Done, "")
	}
}

// addUsage counts a reply, or else what a tool or the host spent on the side, as for a summary.
func (p *parser) addUsage(e *event) {
	tokens, model, purpose := scanUsage(e.usage)
	switch {
	case purpose == "conversation-compaction": // The event that ends the compaction has these tokens.
	case e.kind == "session.usage_record" && (purpose == "" || purpose == "conversation-user" || strings.HasSuffix(purpose, "agent")):
		p.addReply(merge.Reply{Model: model, Tokens: tokens})
	default:
		p.addReply(merge.Reply{Extra: tokens})
	}
}

// addAside counts a request outside the conversation, as for /ask. Those that the
// human or an agent initiated are counted by other events.
func (p *parser) addAside(e *event) {
	if usage := e.get("responseUsage"); e.get("modelCall.initiator").Raw == "null" {
		count := func(path string) int { return int(usage.Get(path).Int()) }
		cached := count("prompt_tokens_details.cached_tokens")
		p.addReply(merge.Reply{Extra: run.Tokens{Input: max(count("prompt_tokens")-cached, 0), Output: count("completion_tokens"), CacheRead: cached}})
	}
}

// addReply leaves out the tokens of inherited events, which the fork's parent spent.
func (p *parser) addReply(reply merge.Reply) {
	if !p.inheritedUntil.IsZero() {
		reply = merge.Reply{Model: reply.Model}
	}
	p.out.Add(merge.Step{Kind: merge.Usage, Reply: &reply})
}

func permissionQuestion(request gjson.Result) string {
	verb, object := request.Get("kind").Str, ""
	for _, key := range []string{"fullCommandText", "fileName", "path", "url", "toolName", "intention"} {
		object = cmp.Or(object, request.Get(key).Str)
	}
	return "Allow " + run.Brief(cmp.Or(verb, "a tool call")+" "+object) + "?"
}
