package pi

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A parser reads a session, a sub-agent's output file, or --mode json.
type parser struct {
	isChild    bool
	isDelegate bool // it is a child that the unscoped extension started
	hasOutputs bool // the output files of its sub-agents are at hand

	out     *merge.Steps
	history merge.LineTree
	serial  int

	// A fork begins with its parent's entries, which keep their times. inheritedUntil is
	// when the fork was made, until an entry of its own comes.
	inheritedUntil time.Time

	hasParent, isSubagent bool // of a session that is read as the lead's
	isStream              bool

	// The calls of the unscoped extension whose agents have not been reported: by the
	// call's id, and for a workflow in the background by the id of its run.
	delegations map[string]delegation
}

type entry struct {
	kind, id, parentID, timestamp, agentID string
	customType                             string
	hasParent                              bool // it has a parentId, which is null for a first entry
	message                                message
	tokens                                 run.Tokens // spent on something other than a reply, such as a summary
}

func (p *parser) Parse(text string, to *merge.Steps) bool {
	var e entry
	s := jsonscan.New(text)
	for key := range s.Fields {
		switch key {
		case "type":
			e.kind = s.Text()
		case "id":
			e.id = s.Text()
		case "parentId":
			e.parentID, e.hasParent = s.Text(), true
		case "timestamp":
			e.timestamp = s.Text()
		case "agentId":
			e.agentID = shortID(s.Text())
		case "customType":
			e.customType = s.Text()
		case "message":
			e.message.scan(s)
		case "usage":
			e.tokens = scanUsage(s)
		}
	}
	switch {
	case !s.Valid():
		return false
	case e.kind == "entry_appended":
		p.Parse(gjson.Get(text, "entry").Raw, to)
		return true
	case !p.history.Add(e.id):
		return true
	}
	at := run.ParseTime(e.timestamp)
	if !at.Before(p.inheritedUntil) || at.IsZero() {
		p.inheritedUntil = time.Time{}
	} else if p.isChild {
		return true
	}
	first := len(*to)
	p.out = to
	if e.hasParent {
		if rewind, ok := p.history.GoOn(e.id, e.parentID); ok {
			to.Add(rewind)
		}
	}
	p.addSteps(&e, text)
	p.out = nil
	// An output file's lines have the time at which a whole turn was written.
	if began := run.UnixMilli(e.message.began); !began.IsZero() && (at.IsZero() || e.agentID != "") {
		at = began
		if e.message.role == "assistant" {
			at = began.Add(time.Duration(e.message.duration) * time.Millisecond)
		}
	}
	for i := first; i < len(*to); i++ {
		step := &(*to)[i]
		step.Time, step.Speaker = at, e.agentID
		// From its first reply on, an agent's two files have the same messages.
		if p.isChild && (e.message.role == "assistant" || e.message.role != "" && p.serial > 0) {
			p.serial++
			step.Serial = p.serial
		}
	}
	return true
}

func (p *parser) addSteps(e *entry, text string) {
	switch e.kind {
	case "session":
		p.hasParent = gjson.Get(text, "parentSession").Exists()
		if p.hasParent {
			p.inheritedUntil = run.ParseTime(e.timestamp)
		}
		if !p.isChild {
			p.out.Add(merge.Step{Kind: merge.Folder, Text: gjson.Get(text, "cwd").Str})
		}
	case "agent_start":
		p.isStream = true
	case "session_info":
		name := gjson.Get(text, "name").Str
		_, _, isNamedSo := subagentName(name)
		p.isSubagent = p.isSubagent || p.hasParent && isNamedSo
		if !p.isChild && !p.isSubagent && name != "" {
			p.out.Add(merge.Step{Kind: merge.Title, Text: name})
		}
	case "usage", "compaction", "branch_summary":
		p.addUsage(merge.Reply{Extra: e.tokens})
	case "custom":
		if e.customType == "subagents:record" {
			p.addReport(gjson.Get(text, "data"), "result", false)
		}
	case "custom_message":
		p.addNotice(e.customType, gjson.Get(text, "content").Str, gjson.Get(text, "details"))
	case "message", "message_end", "user", "assistant", "toolResult": // other kinds of event repeat a message
		p.addMessage(e)
	}
}

// addUsage leaves out the tokens of inherited entries, which the fork's parent spent.
func (p *parser) addUsage(reply merge.Reply) {
	if !p.inheritedUntil.IsZero() {
		reply = merge.Reply{Model: reply.Model}
	}
	p.out.Add(merge.Step{Kind: merge.Usage, Reply: &reply})
}

// noteSubagent is called for each call that starts agents.
func (p *parser) noteSubagent() {
	if p.isStream && !p.hasOutputs && p.inheritedUntil.IsZero() {
		p.out.Add(merge.Step{Kind: merge.AgentsGap, Text: "the tokens of sub-agents, which a stream leaves out"})
	}
}

// addNotice reads what an extension tells the model when an agent in the background ends.
func (p *parser) addNotice(kind, content string, details gjson.Result) {
	switch kind {
	case "subagent-notification":
		for _, agent := range append([]gjson.Result{details}, details.Get("others").Array()...) {
			p.addReport(agent, "resultPreview", true)
		}
	case "subagent-notify":
		p.addBackgroundEnds(content, details.Get("runs").Array())
	}
}

func (p *parser) addReport(agent gjson.Result, answerKey string, isCopy bool) {
	report := merge.Step{Kind: merge.Report, Agent: shortID(agent.Get("id").Str), Status: merge.StatusOf(agent.Get("status").Str), IsCopy: isCopy}
	report.Key, report.Text = string(report.Status), agent.Get("error").Str
	if report.Status == run.Done {
		report.Text = agent.Get(answerKey).Str
	}
	if report.Status.IsFinal() && !strings.HasPrefix(report.Agent, "wf_") {
		p.out.Add(report)
	}
}

func (p *parser) addMessage(e *entry) {
	switch m := &e.message; m.role {
	case "user":
		p.addPrompt(e, m.text())
	case "bashExecution":
		p.addTurn(e, "! "+m.command)
	case "assistant":
		p.addReply(m)
	case "toolResult":
		p.addResult(m)
	case "custom": // as a stream has it
		if m.customType == "subagent-notify" {
			p.addNotice(m.customType, m.text(), gjson.Parse(m.details))
		}
	}
}

func (p *parser) addPrompt(e *entry, text string) {
	text = typedText(text)
	if p.isDelegate {
		text = delegatedTask(text)
	}
	p.addTurn(e, text)
}

func (p *parser) addTurn(e *entry, text string) {
	if rewind, ok := p.history.Prompt(e.id, e.parentID); ok {
		p.out.Add(rewind)
	}
	p.out.Add(merge.Step{Kind: merge.Prompt, Text: text})
}
