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
	isChild bool

	out     *merge.Steps
	history merge.LineTree
	serial  int

	hasParent, isSubagent bool // of a session that is read as the lead's
}

type entry struct {
	kind, id, parentID, timestamp, agentID string
	customType                             string
	message                                message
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
			e.parentID = s.Text()
		case "timestamp":
			e.timestamp = s.Text()
		case "agentId":
			e.agentID = shortID(s.Text())
		case "customType":
			e.customType = s.Text()
		case "message":
			e.message.scan(s)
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
	p.history.Branch(e.id, e.parentID)
	first := len(*to)
	p.out = to
	p.addSteps(&e, text)
	p.out = nil
	at := run.ParseTime(e.timestamp)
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
		if !p.isChild {
			p.out.Add(merge.Step{Kind: merge.Folder, Text: gjson.Get(text, "cwd").Str})
		}
	case "session_info":
		_, _, isNamedSo := subagentName(gjson.Get(text, "name").Str)
		p.isSubagent = p.isSubagent || p.hasParent && isNamedSo
	case "custom":
		if e.customType == "subagents:record" {
			p.addReport(gjson.Get(text, "data"), "result", false)
		}
	case "custom_message":
		if e.customType == "subagent-notification" {
			details := gjson.Get(text, "details")
			for _, agent := range append([]gjson.Result{details}, details.Get("others").Array()...) {
				p.addReport(agent, "resultPreview", true)
			}
		}
	case "message", "message_end", "user", "assistant", "toolResult": // other kinds of event repeat a message
		p.addMessage(e)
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
		p.out.Add(merge.Step{Kind: merge.Prompt, Text: "! " + m.command})
	case "assistant":
		p.addReply(m)
	case "toolResult":
		p.addResult(m)
	}
}

func (p *parser) addPrompt(e *entry, text string) {
	if strings.HasPrefix(text, "# Parent Conversation Context\n") {
		const heading = "\n# Your Task (below)\n"
		if at := strings.LastIndex(text, heading); at >= 0 {
			text = text[at+len(heading):]
		}
	}
	if name, rest, ok := strings.Cut(text, `" location="`); ok && strings.HasPrefix(name, `<skill name="`) && strings.Contains(rest, "</skill>") {
		text = "/skill:" + strings.TrimPrefix(name, `<skill name="`) + " " + strings.TrimSpace(rest[strings.LastIndex(rest, "</skill>")+len("</skill>"):])
	}
	if rewind, ok := p.history.Prompt(e.id, e.parentID); ok {
		p.out.Add(rewind)
	}
	p.out.Add(merge.Step{Kind: merge.Prompt, Text: text})
}
