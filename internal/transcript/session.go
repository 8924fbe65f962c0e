package transcript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// LeadID is the id of a session's main agent.
const LeadID = "lead"

// A session follows who is who in a Claude Code or pi run.
type session struct {
	out      *emitter
	files    *merger
	ahead    *foresight
	lead     *agent
	byID     map[string]*agent
	byName   map[string]*agent
	byLine   map[string]*agent // inline sidechains, by uuid
	labels   map[string]int
	calls    map[string]*call // those that start agents
	unlinked []*call          // those whose agent's lines have not been found
	mail     map[mail]int     // a letter shows in both the sender's and the reader's file
	finished []*agent
	now      time.Time
}

type agent struct {
	Profile
	call     *call
	sources  []*source
	status   Status
	tokens   int
	briefed  bool   // its opening prompt has gone by
	answered bool   // the last that it did was to speak
	prodded  bool   // it has been written to since it ended
	outcome  string // the start of what its last end reported
}

type call struct {
	spawn
	id, tool string
	brief    string // the start of its prompt, which outlasts the rest
	made     time.Time
	parent   *agent
	returned bool
	agent    *agent // nil until the call is seen to work
}

func newSession(out *emitter, files *merger, ahead *foresight) *session {
	return &session{
		out: out, files: files, ahead: ahead,
		byID: map[string]*agent{}, byName: map[string]*agent{}, byLine: map[string]*agent{},
		labels: map[string]int{}, calls: map[string]*call{}, mail: map[mail]int{},
	}
}

func (s *session) emit(event Event) {
	event.Time = s.now
	s.out.emit(event)
}

func (s *session) theLead() *agent {
	if s.lead == nil {
		s.lead = s.enrol(Profile{ID: LeadID, Name: cmp.Or(s.ahead.leadName, LeadID), Color: s.ahead.leadColor})
	}
	return s.lead
}

func (s *session) enrol(p Profile) *agent {
	a := &agent{Profile: p}
	a.ID, a.Name, a.Color = strings.Clone(p.ID), keep(p.Name), keep(cmp.Or(p.Color, s.ahead.colors[p.Name]))
	s.byID[a.ID] = a
	if a.Name != "" {
		s.byName[a.Name] = a
		if s.labels[a.Name]++; s.labels[a.Name] > 1 {
			a.Name += " " + strconv.Itoa(s.labels[a.Name])
		}
	} else if a.Type == "" {
		a.Type = "agent"
	}
	s.out.meet(a.Profile)
	return a
}

// revise changes a field of a's profile, and tells the sink if that is news.
func (s *session) revise(a *agent, field *string, value string) {
	if value != "" && *field != value {
		*field = strings.Clone(value)
		s.out.meet(a.Profile)
	}
}

func (s *session) apply(r *record, from *source) {
	if !r.at.IsZero() {
		s.now = r.at
	}
	if from.agent == nil && !r.sidechain && from.lines.number > s.ahead.lines && r.leadName+r.leadColor != "" {
		s.revise(s.theLead(), &s.theLead().Name, r.leadName)
		s.revise(s.lead, &s.lead.Color, r.leadColor)
	}
	if r.role != "" || r.sidechain && r.agentID == "" && r.parentUUID != "" {
		speaker := s.speaker(r, from)
		switch r.role {
		case "user":
			s.hear(speaker, r.texts)
		case "assistant":
			s.speak(speaker, r)
		}
		r.endTurn = r.endTurn && speaker == s.lead
	}
	for _, news := range r.reports {
		s.report(news)
	}
	switch {
	case from.agent != nil || r.sidechain:
	case r.failure != "":
		s.theLead().status = Failed
		s.emit(Event{Kind: End, Agent: s.lead.ID, Status: Failed, Text: keep(r.failure)})
	case r.endTurn:
		s.emit(Event{Kind: Idle, Agent: s.theLead().ID})
	}
}

func (s *session) speaker(r *record, from *source) *agent {
	switch {
	case from.agent != nil:
		return from.agent
	case r.ownCall != "":
		if c := s.calls[r.ownCall]; c != nil {
			return s.confirm(c, "", nil)
		}
		return s.stranger(Profile{ID: r.ownCall})
	case !r.sidechain:
		return s.theLead()
	}
	a := cmp.Or(s.byID[r.agentID], s.byLine[r.parentUUID])
	if a == nil {
		opening := &childFile{id: cmp.Or(r.agentID, r.uuid, "sidechain"), prompt: strings.Join(r.texts, "\n")}
		a = s.owner(opening)
	}
	if r.agentID == "" {
		s.byLine[strings.Clone(r.uuid)] = a
	}
	return a
}

func (s *session) speak(a *agent, r *record) {
	a.briefed = true
	if a.status.isFinal() || a.status == Queued {
		s.start(a, Running)
	}
	s.revise(a, &a.Model, r.model)
	for _, content := range r.texts {
		a.answered = a.answered || content != ""
		s.emit(Event{Kind: Message, Agent: a.ID, Text: content})
	}
	for _, c := range r.calls {
		a.answered = a.answered && c.to != ""
		switch reader := s.named(c.to); {
		case c.spawn != nil:
			s.open(&call{spawn: *c.spawn, id: strings.Clone(c.id), tool: strings.Clone(c.tool), parent: a})
		case reader != nil && c.message != "":
			reader.prodded = reader.status.isFinal()
			s.post(a, reader, c.message, 1)
		case c.to == "*" && c.message != "":
			s.broadcast(a, c.message)
		default:
			s.emit(Event{Kind: Tool, Agent: a.ID, Tool: c.tool, Text: c.summary})
		}
	}
	s.count(a, r.tokens, 0)
}

// count keeps the largest figure: each reply's usage includes all before it.
func (s *session) count(a *agent, tokens, toolUses int) {
	if tokens > a.tokens || toolUses > 0 {
		a.tokens = max(a.tokens, tokens)
		s.emit(Event{Kind: Usage, Agent: a.ID, Tokens: a.tokens, ToolUses: toolUses})
	}
}

func (s *session) start(a *agent, status Status) {
	a.status, a.answered = status, false
	s.emit(Event{Kind: Start, Agent: a.ID, Status: status, Text: a.Description})
}

func (s *session) report(news report) {
	c := s.calls[news.callID]
	a := s.byID[news.agentID]
	if c == nil && (a == nil || news.isResult) {
		return // another tool's result, or a background shell's end
	}
	var failed bool
	if news.content != nil {
		var content, trailerID string
		content, failed = news.content()
		if news.isResult {
			content, trailerID = splitTrailer(content)
		}
		news.agentID, news.content = cmp.Or(news.agentID, trailerID), said(content)
		if failed && c != nil && c.agent == nil {
			s.forget(c)
			s.emit(Event{Kind: Tool, Agent: c.parent.ID, Tool: c.tool, Status: Failed, Text: keep(cmp.Or(between(content, "tool_use_error"), content))})
			return
		}
		if news.status == "" && (c.background || strings.HasPrefix(content, launchNotice)) {
			news.status = Running
		}
	}
	if c != nil {
		c.name = cmp.Or(c.name, keep(news.name))
		a = s.confirm(c, news.agentID, &news)
	}
	s.revise(a, &a.Color, news.color)
	if failed {
		news.status = Failed
		if content, _ := news.content(); isInterruption(content) {
			news.status = Stopped
		}
	}
	news.status = cmp.Or(news.status, Done)
	if a.call != nil && news.isResult {
		a.call.returned = true
	}
	// In a stream, word of success comes just before the result that holds the answer.
	answerIsDue := news.status == Done && news.content == nil && a.call != nil && !a.call.returned && !a.answered
	if news.status.isFinal() && !answerIsDue {
		s.end(a, news)
	} else {
		s.count(a, news.tokens, news.toolUses)
	}
}

// end closes an agent's task once, however many times it is reported.
func (s *session) end(a *agent, news report) {
	now := s.now
	if !a.status.isFinal() {
		s.files.drain(a, s.apply)
	}
	s.now = now
	s.count(a, news.tokens, news.toolUses)
	outcome := ""
	if news.content != nil {
		outcome, _ = news.content()
	}
	// With no lines of its own, only a new outcome shows that it was resumed.
	if a.prodded && len(a.sources) == 0 && keep(outcome) != a.outcome {
		a.prodded = false
		s.start(a, Running)
	}
	a.outcome = cmp.Or(keep(outcome), a.outcome)
	// Where the agent's own lines are missing, the report is all that it said.
	if news.status == Done && !a.answered && outcome != "" {
		a.answered = true
		s.emit(Event{Kind: Message, Agent: a.ID, Text: outcome})
	}
	if a.status.isFinal() {
		return
	}
	event := Event{Kind: End, Agent: a.ID, To: a.Parent, Status: news.status}
	if a.status = news.status; news.status != Done {
		event.Text = keep(outcome)
	}
	s.emit(event)
	s.retire(a)
}

// retire forgets the longest-finished agents, so that memory stays flat.
func (s *session) retire(a *agent) {
	if a.call != nil && (s.files.final || s.files.catalog == nil) {
		s.unlink(a.call)
	}
	if s.finished = append(s.finished, a); len(s.finished) > MaxAgents {
		old := s.finished[0]
		s.finished = s.finished[1:]
		if old.status.isFinal() {
			delete(s.byID, old.ID)
			if old.call != nil {
				s.forget(old.call)
			}
		}
	}
}

func (s *session) forget(c *call) {
	delete(s.calls, c.id)
	s.unlink(c)
}

func (s *session) unlink(c *call) {
	s.unlinked = slices.DeleteFunc(s.unlinked, func(other *call) bool { return other == c })
	if c.agent != nil {
		c.prompt = ""
	}
}
