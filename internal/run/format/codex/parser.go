package codex

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A parser reads a rollout, or the output of exec --json. A rollout has most things
// twice: as the model saw them (response_item), and as the human did (event_msg).
type parser struct {
	isChild bool
	isAlone bool // its sub-agents' files are missing, so their ends are read from this thread

	out    *merge.Steps
	header header

	prompts *promptLog // shared by the files of the lead's thread; nil for any other
	ordinal int        // of the line at hand

	isInherited bool // the lines at hand are copied from its parent
	hasRecords  bool // it has token_usage_record lines, so token_count events are ignored
	counted     run.Tokens
	failure     string // the last error, if nothing has been said since

	streamID string // of the thread whose tokens have been counted
	isInTurn bool   // of a stream

	hasBegun     bool
	isHumansTurn bool // the human, and not another agent, began this sub-agent's turn
	isReviewing  bool

	user, assistant speech
	open            map[string]openCall
	reported        map[string]string // by agent
}

// A line wraps a payload. In a stream and in the oldest rollouts, the line itself has the payload's fields.
type line struct {
	text, timestamp string
	ordinal         int
	own, payload    payload
	item            payload
}

func (l *line) scan(s *jsonscan.Scanner, p *payload) {
	for key := range s.Fields {
		switch {
		case key == "item":
			for key := range s.Fields {
				l.item.scan(s, key)
			}
		case p != &l.own:
			p.scan(s, key)
		case key == "payload":
			l.scan(s, &l.payload)
		case key == "timestamp":
			l.timestamp = s.Text()
		case key == "ordinal":
			l.ordinal = s.Int()
		default:
			p.scan(s, key)
		}
	}
}

// get looks up a rare field of the payload, or of the line if it wraps none.
func (l *line) get(path string) gjson.Result {
	if l.payload.kind != "" {
		path = "payload." + path
	}
	return gjson.Get(l.text, path)
}

func (p *parser) Parse(text string, to *merge.Steps) bool {
	l, s := line{text: text}, jsonscan.New(text)
	l.scan(s, &l.own)
	if !s.Valid() {
		return false
	}
	p.isInherited = p.isInherited && !p.isOwn(&l)
	if p.isInherited && p.header.isSubagent || l.ordinal < p.header.firstOrdinal {
		return true
	}
	p.ordinal = l.ordinal
	first := len(*to)
	p.out = to
	p.addSteps(&l)
	p.out = nil
	if len(*to) > first {
		at := run.ParseTime(l.timestamp)
		for i := first; i < len(*to); i++ {
			(*to)[i].Time = at
		}
	}
	return true
}

// isOwn reports whether a line is the first after those that a fork copied from its parent.
func (p *parser) isOwn(l *line) bool {
	if l.payload.kind == "task_started" {
		return l.get("turn_id").Str >= p.header.ID // Ids sort by time.
	}
	// Older versions record no turns. They write all the copies as the person makes the fork.
	const copyTime = 2 * time.Second
	return !p.header.isSubagent && !p.header.began.IsZero() && run.ParseTime(l.timestamp).Sub(p.header.began) > copyTime
}

func (p *parser) addSteps(l *line) {
	switch l.own.kind {
	case "session_meta":
		h := scanHeader(jsonscan.New(gjson.Get(l.text, "payload").Raw))
		h.began = run.ParseTime(l.timestamp)
		p.addHeader(h)
	case "response_item":
		p.addResponseItem(l, &l.payload)
	case "event_msg":
		p.addEvent(l)
	case "turn_context":
		p.addUsage(l.payload.model, run.Tokens{})
	case "token_usage_record":
		p.hasRecords = true
		p.addUsage(l.payload.model, tokensOf(l.payload.usage))
	case "thread.started", "turn.started", "item.started", "item.completed", "turn.completed", "turn.failed", "error":
		p.addStreamEvent(l)
	default:
		p.addResponseItem(l, &l.own)
	}
}

func (p *parser) addHeader(h header) {
	if p.header.ID != "" {
		p.isInherited = h.ID != p.header.ID && p.header.firstOrdinal == 0
		return
	}
	p.header, p.user.hasEvents, p.assistant.hasEvents = h, h.hasItems, h.hasItems
	switch {
	case h.isRewound:
		p.out.Add(merge.RewindBy(p.prompts.rewindTo(h.baseEnd)))
	case p.prompts != nil && len(p.prompts.ordinals) > 0: // A later file that has no base goes back to the start.
		p.out.Add(merge.RewindBy(len(p.prompts.ordinals)))
		p.prompts.ordinals = nil
	case !p.isChild:
		p.out.Add(merge.Step{Kind: merge.Folder, Text: h.folder})
	case h.isSideChat: // It has no task. Otherwise the person's first words would be shown as the lead's.
		p.out.Add(merge.Step{Kind: merge.Prompt})
	}
}

func (p *parser) addResponseItem(l *line, item *payload) {
	switch item.kind {
	case "message":
		p.addMessage(item)
	case "agent_message":
		p.addAgentMessage(l.get("author").Str, item.content)
	case "function_call", "custom_tool_call", "local_shell_call":
		p.addCall(item)
	case "function_call_output", "custom_tool_call_output":
		p.addOutput(item)
	case "web_search_call":
		p.addFinishedCall(merge.Step{Call: item.id, Tool: "web_search", JSON: item.input}, item)
	}
}

func (p *parser) addEvent(l *line) {
	switch event := &l.payload; event.kind {
	case "item_completed":
		p.addItem(l)
	case "user_message":
		p.addSpeech(&p.user, merge.Prompt, event.text())
	case "agent_message":
		p.addSpeech(&p.assistant, merge.Say, event.text())
		p.addQuestions(event)
	case "thread_name_updated":
		if !p.isChild {
			p.out.Add(merge.Step{Kind: merge.Title, Text: l.get("thread_name").Str})
		}
	case "token_count":
		p.addCount(event.info)
	case "mcp_tool_call_end":
		if result := gjson.Parse(event.output); result.Get("Err").Exists() || result.Get("Ok.isError").Bool() {
			p.noteFailure(event.call)
		}
	case "task_started", "turn_started":
		p.failure = ""
		if p.isChild {
			cause := l.get("turn_attribution")
			p.isHumansTurn = p.header.isSideChat || p.hasBegun && cause.Exists() && cause.Get("parent_turn_id").Str == ""
			p.hasBegun = true
			p.out.Add(merge.Step{Kind: merge.Launch, Agent: p.header.ID, Status: run.Running})
		}
	case "error":
		p.addError(event.text())
	case "task_complete", "turn_complete":
		p.endTurn(l.get("error.message").Str)
	case "turn_aborted":
		if p.hasBegun || !p.header.isSideChat { // A side chat opens by aborting its copy of its parent's turn.
			p.out.Add(merge.Step{Kind: merge.Stop, Status: run.Stopped})
		}
	case "thread_rolled_back":
		p.out.Add(merge.RewindBy(int(l.get("num_turns").Int())))
	}
}

func (p *parser) addError(message string) {
	if message != "" && message != p.failure {
		p.failure = strings.Clone(message)
		p.out.Add(merge.Step{Kind: merge.Fail, Text: message})
	}
}

func (p *parser) endTurn(failure string) {
	p.addError(failure)
	stop := merge.Step{Kind: merge.Stop}
	if p.isChild && p.failure != "" {
		stop.Status, stop.Text = run.Failed, p.failure
	}
	p.failure, p.isReviewing = "", false
	p.out.Add(stop)
}

// addUsage leaves out the tokens of inherited lines, which the fork's parent spent.
func (p *parser) addUsage(model string, tokens run.Tokens) {
	if p.isInherited {
		tokens = run.Tokens{}
	}
	p.out.Add(merge.Step{Kind: merge.Usage, Reply: &merge.Reply{Model: jsonscan.Unquote(model), Tokens: tokens}})
}

// addCount passes over a count that is written again, as when rate limits change.
func (p *parser) addCount(info string) {
	if p.hasRecords {
		return
	}
	var total, last string
	s := jsonscan.New(info)
	for key := range s.Fields {
		switch key {
		case "total_token_usage":
			total = s.Raw()
		case "last_token_usage":
			last = s.Raw()
		}
	}
	if sum := tokensOf(cmp.Or(total, last)); sum != p.counted && sum.Total() > 0 {
		added := sum.Beyond(p.counted)
		p.counted = sum
		if last != "" {
			added = tokensOf(last)
		}
		p.addUsage("", added)
	}
}
