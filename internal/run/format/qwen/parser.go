package qwen

import (
	"cmp"
	"html"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/parts"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A parser reads a session, or a sub-agent's file.
type parser struct {
	isChild   bool
	agentID   string
	hasFolder bool

	out   *merge.Steps
	parts []parts.Part
	calls calls

	promptParents []string // of the human's prompts that no rewind has abandoned

	// unclaimed is what the lead's requests have used since its last reply. The next
	// reply repeats that figure, but the summary of an automatic compaction does not.
	unclaimed run.Tokens
}

type record struct {
	kind, subtype, timestamp, folder, model, agentID, inputKind, parent string
	usage, result, payload                                              string // as JSON
	isInherited                                                         bool   // /branch copied it from another session
}

func (p *parser) Parse(line string, to *merge.Steps) bool {
	var r record
	p.parts = p.parts[:0]
	s := jsonscan.New(line)
	for key := range s.Fields {
		switch key {
		case "type":
			r.kind = s.Text()
		case "subtype":
			r.subtype = s.Text()
		case "timestamp":
			r.timestamp = s.Text()
		case "parentUuid":
			r.parent = s.Text()
		case "forkedFrom":
			r.isInherited = s.IsObject()
		case "cwd":
			r.folder = s.Text()
		case "model":
			r.model = s.Text()
		case "agentId":
			r.agentID = s.Text()
		case "externalInputKind":
			r.inputKind = s.Text()
		case "usageMetadata":
			r.usage = s.Raw()
		case "toolCallResult":
			r.result = s.Raw()
		case "systemPayload":
			r.payload = s.Raw()
		case "message":
			for key := range s.Fields {
				if key == "parts" {
					p.parts = parts.Scan(s, p.parts)
				}
			}
		}
	}
	defer clear(p.parts)
	if !s.Valid() {
		return false
	}
	first := len(*to)
	p.out = to
	p.addSteps(&r)
	p.out = nil
	at := run.ParseTime(r.timestamp)
	for i := first; i < len(*to); i++ {
		(*to)[i].Time = at
	}
	return true
}

func (p *parser) addSteps(r *record) {
	if !p.hasFolder && !p.isChild && r.folder != "" {
		p.hasFolder, p.agentID = true, strings.Clone(r.agentID)
		p.out.Add(merge.Step{Kind: merge.Folder, Text: r.folder})
	}
	switch r.kind {
	case "user":
		p.addPrompt(r)
	case "assistant":
		p.addReply(r)
	case "tool_result":
		for _, part := range p.parts {
			if part.IsResponse {
				p.out.Add(p.calls.result(part, r.result))
			}
		}
	case "system":
		p.addSystem(r)
	}
}

func (p *parser) addPrompt(r *record) {
	text := parts.Text(p.parts)
	switch {
	case r.subtype == "notification" || r.inputKind == "notification":
		reports, _ := merge.Notifications(text)
		for _, report := range reports {
			// The agent's own thread may have told of this end long before.
			report.Key, report.IsCopy, report.Text = string(report.Status), true, html.UnescapeString(report.Text)
			p.out.Add(report)
		}
	case r.subtype == "goal_runtime":
	default:
		text = cmp.Or(gjson.Get(r.payload, "displayText").Str, merge.WithoutTag(text, "system-reminder"))
		p.addTyped(r, text)
	}
}

func (p *parser) addTyped(r *record, text string) {
	if !p.isChild && strings.TrimSpace(text) != "" {
		p.promptParents = append(p.promptParents, strings.Clone(r.parent))
	}
	p.out.Add(merge.Step{Kind: merge.Prompt, Text: text})
}

// addRewind counts the abandoned prompts. The record has the parent of the first of them.
func (p *parser) addRewind(r *record) {
	turns := 0
	if at := slices.Index(p.promptParents, r.parent); at >= 0 {
		turns, p.promptParents = len(p.promptParents)-at, p.promptParents[:at]
	}
	p.out.Add(merge.RewindBy(turns))
}

func (p *parser) addReply(r *record) {
	if text := parts.Text(p.parts); text != "" {
		p.out.Add(merge.Step{Kind: merge.Say, Text: text})
	}
	p.unclaimed = run.Tokens{}
	hasCalls := false
	for _, part := range p.parts {
		if part.IsCall {
			hasCalls = true
			call := p.calls.call(part.Call, part.Tool, part.JSON)
			p.out.Add(call)
			if call.Tool == "web_fetch" { // A model reads the page.
				p.noteUnrecorded(r)
			}
		}
	}
	if r.usage != "" && !r.isInherited {
		p.out.Add(merge.Step{Kind: merge.Usage, Reply: &merge.Reply{Model: r.model, Tokens: tokensOf(r.usage)}})
	}
	// A sub-agent's calls follow its words on lines of their own.
	if !hasCalls && r.agentID == "" {
		p.out.Add(merge.Step{Kind: merge.Stop})
	}
}

// givenName returns the name in a custom_title record, unless a model chose it.
func givenName(payload gjson.Result) string {
	if payload.Get("titleSource").Str == "auto" {
		return ""
	}
	return payload.Get("customTitle").Str
}

func (p *parser) addSystem(r *record) {
	switch payload := gjson.Parse(r.payload); r.subtype {
	case "rewind":
		p.addRewind(r)
	case "custom_title":
		if name := givenName(payload); name != "" && !p.isChild {
			p.out.Add(merge.Step{Kind: merge.Title, Text: name})
		}
	case "slash_command":
		if payload.Get("phase").Str == "invocation" && !payload.Get("hiddenInvocation").Bool() && !payload.Get("sentToModel").Bool() {
			p.addTyped(r, payload.Get("rawCommand").Str)
		}
	case "ui_telemetry":
		p.addTelemetry(r)
	case "chat_compression":
		p.addExtra(p.unclaimed)
		p.unclaimed = run.Tokens{}
	case "file_history_snapshot": // Only the terminal interface writes these. It asks a model what to suggest next.
		p.noteUnrecorded(r)
	}
}
