package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// open notes a call that may start an agent. The agent joins only once there is
// a sign of it, because a failed call adds nobody.
func (s *session) open(c *call) {
	if s.calls[c.id] != nil {
		return
	}
	s.calls[c.id], s.unlinked, c.brief, c.made = c, append(s.unlinked, c), keep(c.prompt), s.now
	if id := s.ahead.agentOf[c.id]; id != "" && s.files.catalog.has(id) {
		s.confirm(c, id, nil)
	} else if file := s.files.catalog.bestFor(c); file != nil {
		s.confirm(c, file.id, nil)
	} else {
		s.emit(Event{Kind: Busy, Agent: c.parent.ID, Text: "calls " + cmp.Or(c.name, c.agentType, "an agent")})
	}
}

// confirm starts the call's agent, if it has not started, and reads its files.
func (s *session) confirm(c *call, id string, news *report) *agent {
	if named := s.byID[id]; named != nil && named.call != nil && named.call != c && named.call.brief == c.brief && !named.call.returned && !named.status.isFinal() {
		// A file was given to another call with this prompt.
		s.trade(named, s.confirm(c, "", nil))
	}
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
	if calls := s.likeliestCalls(file); len(calls) > 0 {
		a := s.confirm(calls[0], file.id, nil)
		s.unlink(calls[0])
		return a
	}
	a := s.stranger(Profile{ID: file.id, Name: file.name, Type: file.agentType, Description: file.description, Color: file.color})
	s.files.attach(a, file.id)
	return a
}

// likeliestCalls is the open calls that fit a file best, the earliest first.
func (s *session) likeliestCalls(file *childFile) (calls []*call) {
	surest := 1
	for _, c := range s.unlinked {
		if fit := file.fit(c); fit > surest {
			calls, surest = []*call{c}, fit
		} else if fit == surest {
			calls = append(calls, c)
		}
	}
	return calls
}

// linkPatience is how long a new file may wait to be linked for certain. It and
// the lead's lines are written at nearly the same moment, in either order.
const linkPatience = 2 * time.Second

func (s *session) isWorthWaitingFor(file *childFile) bool {
	if time.Since(file.appeared) > linkPatience || s.byID[file.id] != nil {
		return false
	}
	file.readMeta()
	return len(s.likeliestCalls(file)) != 1
}

// trade undoes a wrong guess between two calls with the same prompt: each agent
// keeps its lines and colour, and takes the other's name.
func (s *session) trade(a, b *agent) {
	a.call, b.call = b.call, a.call
	a.call.agent, b.call.agent = a, b
	a.Name, b.Name, a.Type, b.Type, a.Description, b.Description = b.Name, a.Name, b.Type, a.Type, b.Description, a.Description
	if len(b.sources) == 0 && !slices.Contains(s.unlinked, b.call) {
		b.call.prompt, s.unlinked = a.call.prompt, append(s.unlinked, b.call) // its own file is yet to come
	}
	for _, traded := range []*agent{a, b} {
		if traded.call.name != "" {
			s.byName[traded.call.name] = traded
		}
		s.out.meet(traded.Profile)
	}
}

// reportUnanswered shows the calls that a finished run never saw through.
func (s *session) reportUnanswered() {
	for _, c := range s.unlinked {
		if c.agent == nil {
			s.emit(Event{Kind: Tool, Agent: c.parent.ID, Tool: c.tool, Text: keep(cmp.Or(c.description, c.prompt))})
		}
	}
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
			return 7
		}
	case f.name != "" && f.name == c.name:
		return 6
	case c.prompt == "":
	case strings.TrimSpace(f.prompt) == strings.TrimSpace(c.prompt):
		fit := 3
		for _, detail := range [...][2]string{{f.description, c.description}, {f.agentType, c.agentType}} {
			if detail[0] != "" && detail[0] == detail[1] {
				fit++
			}
		}
		return fit
	case hasLetters(f.prompt) && strings.Contains(f.prompt, c.prompt):
		return 2
	case f.prompt == "" && c.agent == nil && !f.appeared.IsZero() && f.began.After(c.made):
		return 1 // it opens with no prompt, but began while the call was open
	}
	return 0
}
