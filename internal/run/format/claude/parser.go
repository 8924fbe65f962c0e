package claude

import (
	"cmp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A parser reads one file, or a stream.
type parser struct {
	isChild bool // the file is a sub-agent's or a teammate's
	isPipe  bool
	ownIDs  []string // of the session, if known: a child's lines with another were copied by a fork

	// nameAhead is the name that the lead has had from the start, until the line that gives it.
	nameAhead string

	// A teammate's own session outlasts /clear. These bound the part that belongs to the run, unless zero.
	since, until time.Time

	// The line being read is large, so the parsers of a run's sub-agents share a few through spare.
	*line
	spare *sync.Pool

	out       *merge.Steps
	history   merge.LineTree
	tools     map[string]string // by call: those whose results need more than showing
	inline    map[string]string // by line: the agent of a sidechain that has no id
	early     []merge.Step      // Returns that were written before their calls
	stream    streamTokens
	lastTitle string
	tasks     map[string]string // a stream's agents: each one's description, or its last state

	lastSessionID, lastFolder string // of the lead's latest line

	hasID, hasFolder, hasPrompt, isTeammate bool
	wasClosed                               bool // the host has left the session since its last turn
	hasOpenCommand                          bool // the human's last message is a command, with no reply so far
	isForkOpening                           bool // its caller's lines, copied
}

func (p *parser) Parse(text string, to *merge.Steps) bool {
	p.takeLine()
	defer p.releaseLine()
	if !p.scan(text) {
		return false
	}
	first := len(*to)
	p.out = to
	if p.history.Add(p.uuid) { // compaction writes lines again
		p.addSteps(text)
	}
	speaker := p.speaker()
	if added := (*to)[first:]; len(added) > 0 {
		at := run.ParseTime(p.timestamp)
		if at.Before(p.since) || !p.until.IsZero() && at.After(p.until) {
			*to = (*to)[:first]
		}
		for i := range added {
			added[i].Time, added[i].Speaker, added[i].SpeakerCall = at, speaker, p.speakerCall
		}
	}
	return true
}

func (p *parser) takeLine() {
	if p.spare != nil {
		p.line, _ = p.spare.Get().(*line)
	}
	if p.line == nil {
		p.line = new(line)
	}
}

// releaseLine lets go of the line's text, and leaves the line empty for the next scan.
func (p *parser) releaseLine() {
	clear(p.blocks)
	*p.line, p.out = line{message: message{blocks: p.blocks[:0]}}, nil
	if p.spare != nil {
		p.spare.Put(p.line)
		p.line = nil
	}
}

// speaker is the id of the sub-agent whose line this is, among the lead's lines.
// In the oldest layout, that is the uuid of its sidechain's first line.
func (p *parser) speaker() string {
	if p.isChild || !p.isSidechain && p.speakerCall == "" {
		return ""
	} else if p.agentID != "" || p.speakerCall != "" {
		return p.agentID
	}
	id := cmp.Or(p.inline[p.parentUUID], strings.Clone(p.uuid), "sidechain")
	remember(&p.inline, p.uuid, id)
	return id
}

func remember(in *map[string]string, key, value string) {
	if *in == nil {
		*in = map[string]string{}
	}
	(*in)[strings.Clone(key)] = value
}

func (p *parser) isLead() bool { return !p.isChild && !p.isSidechain && p.speakerCall == "" }

// isStream reports whether the line is the host's output. A session's file has both ids.
func (p *parser) isStream() bool { return p.streamID != "" && p.sessionID == "" }

// addSession adds what a line is the first to say of the session as a whole.
func (p *parser) addSession() {
	if id := cmp.Or(p.sessionID, p.streamID); id != "" && !p.hasID && !p.isChild && (p.isStream() || p.isPipe) {
		p.hasID = true
		p.out.Add(merge.Step{Kind: merge.Open, Recording: &run.Recording{ID: strings.Clone(id), IsStream: p.isStream()}})
	}
	if p.cwd != "" && !p.hasFolder && !p.isChild {
		p.hasFolder = true
		p.out.Add(merge.Step{Kind: merge.Folder, Text: p.cwd})
	}
	if p.isLead() && p.agentName != "" && p.team != "" && !p.isTeammate {
		p.isTeammate = true
		p.revise(p.agentName, "")
	}
	if p.wasClosed && p.kind == "user" && p.isLead() {
		p.wasClosed = false
		p.out.Add(merge.Step{Kind: merge.Restart})
	}
}

func (p *parser) addSteps(text string) {
	p.addSession()
	p.addRewind(text)
	switch p.kind {
	case "assistant":
		p.addReply()
	case "user":
		p.addUserLine()
	case "attachment":
		if gjson.Get(p.attachment, "type").Str == "queued_command" {
			queued := gjson.Parse(p.attachment)
			p.origin, p.isInjected = queued.Get("origin").Raw, queued.Get("isMeta").Bool()
			p.addPrompt(p.readUserText(run.Content(queued.Get("prompt").Raw).Decode()))
		}
	case "queue-operation":
		if p.operation == "enqueue" || p.operation == "" {
			p.addNotifications(jsonscan.Unquote(p.content), false)
		}
	case "progress":
		if data := gjson.Get(text, "data"); data.Get("type").Str == "agent_progress" {
			p.out.Add(merge.Step{Kind: merge.Launch, Call: gjson.Get(text, "parentToolUseID").Str, Agent: data.Get("agentId").Str})
		}
	case "system":
		if p.subtype == "turn_duration" {
			p.out.Add(merge.Step{Kind: merge.Stop})
		} else if strings.HasPrefix(p.subtype, "task_") {
			p.addTaskNews(gjson.Parse(text))
		}
	case "result":
		p.addStreamResult(gjson.Parse(text))
	case "fork-context-ref":
		p.isForkOpening = true
	case "cost-state":
		p.wasClosed = true
	case "custom-title":
		if p.isLead() && p.title != p.lastTitle && p.title != "" {
			p.lastTitle = strings.Clone(p.title)
			p.out.Add(merge.Step{Kind: merge.Title, Text: p.title})
		}
	case "agent-name":
		if p.nameAhead == "" {
			p.revise(p.agentName, "")
		} else if run.Brief(p.agentName) == p.nameAhead {
			p.nameAhead = ""
		}
	case "agent-color":
		p.revise("", p.agentColor)
	}
}

func (p *parser) revise(name, color string) {
	if p.isLead() && name+color != "" {
		p.out.Add(merge.Step{Kind: merge.Revise, Task: &merge.Task{AgentInfo: run.AgentInfo{Name: name, Color: color}}})
	}
}

func (p *parser) addReply() {
	if p.isForkOpening {
		return
	}
	isSynthetic, saidLast := p.model == "<synthetic>", false
	for _, b := range p.blocks {
		switch said := jsonscan.Unquote(b.text); {
		case b.kind == "tool_use" && !p.isSpeakersCall(b):
			p.addCall(b)
			saidLast = false
		case b.kind != "text" || isSynthetic && said == "No response requested.":
		case p.isAPIError:
			p.out.Add(merge.Step{Kind: merge.Fail, Text: said})
			stop := merge.Step{Kind: merge.Stop, Status: run.Failed}
			if !p.isLead() {
				stop.Text = said
			}
			p.out.Add(stop)
			return
		default:
			p.out.Add(merge.Step{Kind: merge.Say, Text: said})
			saidLast = true
		}
	}
	if !isSynthetic {
		p.addUsage()
	}
	// Each line of a reply has its stop reason, also one that holds only thinking.
	if saidLast && p.stopReason == "end_turn" {
		p.out.Add(merge.Step{Kind: merge.Stop})
	}
}

// addUserLine joins the line's texts, since the human's words and what they pasted
// or attached may be blocks of their own.
func (p *parser) addUserLine() {
	var words []string
	for _, b := range p.blocks {
		switch {
		case b.kind == "tool_result" && !p.isForkOpening && !p.isSpeakersCall(b):
			p.addResult(b)
		case b.kind == "text" && !p.isSummary:
			if said := p.readUserText(jsonscan.Unquote(b.text)); said != "" {
				words = append(words, said)
			}
		}
	}
	p.addPrompt(strings.Join(words, "\n\n"))
}

// isSpeakersCall reports whether a block is of the call that started the sub-agent who speaks.
func (p *parser) isSpeakersCall(b block) bool { return b.id != "" && b.id == p.speakerCall }
