package transcript

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
)

// foresight is what a first pass over the lead's file learns early: a result
// names its agent, and a letter its colour, only after the agent has spoken.
type foresight struct {
	agentOf             map[string]string // by call id
	order               []string          // those agents, as they come
	colors              map[string]string // by teammate's name
	leadName, leadColor string
	teammates           []string // as name@team
	lines               int
}

func foresee(lead io.Reader, parse func(string) *record) (*foresight, error) {
	f := &foresight{agentOf: map[string]string{}, colors: map[string]string{}}
	lines := lineReader{from: lead, final: true}
	for {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return f, nil
		} else if err != nil {
			return nil, err
		}
		if !lines.unfinished {
			f.lines++
		}
		if namesAnAgent(line) {
			f.learn(parse(line))
		}
	}
}

// namesAnAgent spares parsing most lines, in two quick searches.
func namesAnAgent(line string) bool {
	for rest, found := line, true; found; {
		if _, rest, found = strings.Cut(rest, "gent"); found && slices.ContainsFunc([]string{"Id", "_id", "Name", "Color"}, func(ending string) bool { return strings.HasPrefix(rest, ending) }) {
			return true
		}
	}
	return strings.Contains(line, `_id=\"`)
}

func (f *foresight) learn(r *record) {
	if r == nil {
		return // damaged, and reported in its turn
	}
	if !r.sidechain {
		f.leadName, f.leadColor = keep(cmp.Or(r.leadName, f.leadName)), keep(cmp.Or(r.leadColor, f.leadColor))
	}
	for _, news := range r.reports {
		if news.agentID == "" && news.content != nil {
			content, _ := news.content()
			_, news.agentID = splitTrailer(content)
		}
		if news.color != "" {
			f.colors[keep(news.name)] = keep(news.color)
		}
		if strings.Contains(news.agentID, "@") {
			f.teammates = append(f.teammates, strings.Clone(news.agentID))
		} else if news.agentID != "" && news.callID != "" && f.agentOf[news.callID] == "" {
			f.order = append(f.order, strings.Clone(news.agentID))
			f.agentOf[strings.Clone(news.callID)] = f.order[len(f.order)-1]
		}
	}
	for _, content := range r.texts {
		if r.role == "user" && hasLetters(content) {
			for _, l := range readLetters(content) {
				f.colors[keep(l.from)] = keep(cmp.Or(f.colors[l.from], l.color))
			}
		}
	}
}

// open notes a call that may start an agent. The agent joins only once there is
// a sign of it, because a failed call adds nobody.
func (s *session) open(c *call) {
	if s.calls[c.id] != nil {
		return
	}
	s.calls[c.id], s.unlinked = c, append(s.unlinked, c)
	if id := s.ahead.agentOf[c.id]; id != "" && s.files.catalog.has(id) {
		s.confirm(c, id, nil)
	} else if file := s.files.catalog.bestFor(c); file != nil {
		s.confirm(c, file.id, nil)
	}
}

// confirm starts the call's agent, if it has not started, and reads its files.
func (s *session) confirm(c *call, id string, news *report) *agent {
	if c.agent == nil {
		id = cmp.Or(id, s.ahead.agentOf[c.id], c.id)
		if c.agent = s.byID[id]; c.agent == nil {
			c.agent = s.enrol(s.profileOf(c, id, news))
		}
		c.agent.call, c.agent.briefed = c, false
		s.emit(Event{Kind: Transfer, Agent: c.parent.ID, To: c.agent.ID, Text: cmp.Or(c.prompt, c.description)})
		if news != nil && news.status == Queued {
			s.start(c.agent, Queued)
		} else {
			s.start(c.agent, Running)
		}
	}
	if s.files.catalog != nil && strings.Contains(id, "@") {
		s.files.catalog.teammates[strings.Clone(id)] = true
	}
	if id != "" && s.byID[id] == nil {
		s.byID[strings.Clone(id)] = c.agent
	}
	if s.files.attach(c.agent, id) {
		s.unlink(c)
	}
	return c.agent
}

func (s *session) profileOf(c *call, id string, news *report) Profile {
	file := s.files.catalog.describe(id)
	p := Profile{
		ID: id, Parent: c.parent.ID, Name: cmp.Or(c.name, file.name), Type: cmp.Or(c.agentType, file.agentType),
		Description: cmp.Or(c.description, file.description), Model: file.model, Color: file.color,
	}
	if news != nil {
		p.Color = cmp.Or(p.Color, news.color)
	}
	if c.background {
		p.Tags = []string{"background"}
	}
	return p
}

// owner is the agent whose lines a file holds, started now if need be.
func (s *session) owner(file *childFile) *agent {
	if a := s.byID[file.id]; a != nil {
		s.files.attach(a, file.id)
		return a
	}
	if len(s.unlinked) > 0 {
		if c := slices.MaxFunc(s.unlinked, func(a, b *call) int { return file.fit(a) - file.fit(b) }); file.fit(c) > 0 {
			a := s.confirm(c, file.id, nil)
			s.unlink(c)
			return a
		}
	}
	a := s.stranger(Profile{ID: file.id, Name: file.name, Type: file.agentType, Description: file.description, Color: file.color})
	s.files.attach(a, file.id)
	return a
}

// stranger is an agent that no known call started.
func (s *session) stranger(p Profile) *agent {
	if a := s.byID[p.ID]; a != nil {
		return a
	}
	p.Parent = s.theLead().ID
	a := s.enrol(p)
	s.start(a, Running)
	return a
}

// fit is how sure it is that the call started this file's agent; 0 is not at all.
func (f *childFile) fit(c *call) int {
	switch {
	case f.callID != "":
		if f.callID == c.id {
			return 4
		}
	case f.name != "" && f.name == c.name:
		return 3
	case c.prompt == "":
	case strings.TrimSpace(f.prompt) == strings.TrimSpace(c.prompt):
		return 2
	case hasLetters(f.prompt) && strings.Contains(f.prompt, c.prompt):
		return 1
	}
	return 0
}
