package run

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// MaxAgents is how many agents of a plain log are remembered. Past it, the
// oldest are introduced again, so that memory stays flat on an endless log.
const MaxAgents = 10000

// State is what a run's events add up to. Its zero value is an empty run.
type State struct {
	Recording        Recording // as far as its Open events say; zero for a log
	Folder           string
	Title            string    // the name that the human gave the run, or else what they first asked
	IsNamed          bool      // the Title is a name that the human gave
	Agents           []*Agent  // in the order that they joined
	Started, Updated time.Time // of the earliest and the latest event
	Missing          []string  // what the totals lack, from the Gap events
	Unassigned       Tokens    // that the run has used, where it does not say by which agent

	byID    map[string]*Agent
	command string   // the last command that the human typed, kept until there is a title
	askers  []*Agent // the agents that have had an Ask since the human last spoke
}

// Agent is the agent with this id, or nil.
func (s *State) Agent(id string) *Agent { return s.byID[id] }

// Caveat is a sentence that says what the totals lack, or "".
func (s *State) Caveat() string {
	if len(s.Missing) == 0 {
		return ""
	}
	return "The totals lack " + strings.Join(s.Missing, "; and ") + "."
}

// Apply folds in an event. It returns the event's agent, or nil for the human.
func (s *State) Apply(e *Event) *Agent {
	if !e.Kind.IsActivity() {
		s.describe(e)
		return s.byID[e.Agent]
	}
	if e.Agent == "" && e.Kind == Message && !IsCommand(e.Text) {
		s.answerAsks()
	}
	if s.Title == "" {
		s.noteTitle(e)
	}
	a := s.byID[e.Agent]
	if !e.Time.IsZero() {
		extend(&s.Started, &s.Updated, e.Time)
		if a != nil {
			extend(&a.Started, &a.Updated, e.Time)
		}
	}
	if a != nil {
		s.applyTo(a, e)
	} else if e.Kind == Usage {
		s.Unassigned = s.Unassigned.Plus(e.Tokens)
	} else if lead := s.byID[LeadID]; lead != nil && e.Kind == Message && e.To == "" && !IsCommand(e.Text) {
		// The lead is at work from when it is asked.
		lead.open = nil
		lead.work("")
		extend(&lead.Started, &lead.Updated, cmp.Or(e.Time, lead.Updated))
	}
	return a
}

// describe folds in an event that is no activity.
func (s *State) describe(e *Event) {
	const mostMissing = 8
	switch {
	case e.Kind == Open:
		known, more := &s.Recording, e.Recording
		known.Format = cmp.Or(more.Format, known.Format)
		known.ID, known.Path = strings.Clone(cmp.Or(more.ID, known.ID)), cmp.Or(more.Path, known.Path)
		known.IsStream = known.IsStream || more.IsStream
		known.Folder = strings.Clone(cmp.Or(more.Folder, known.Folder))
	case e.Kind == Folder:
		s.Folder = strings.Clone(e.Text)
	case e.Kind == Join:
		s.join(e.Info)
	case e.Kind == Title && e.Text != "":
		s.Title, s.IsNamed = Brief(e.Text), true
	case e.Kind == Gap && len(s.Missing) < mostMissing && !slices.Contains(s.Missing, Brief(e.Text)):
		s.Missing = append(s.Missing, Brief(e.Text))
	}
}

// answerAsks settles every Ask, since the human has spoken.
func (s *State) answerAsks() {
	for _, a := range s.askers {
		a.asks = nil
		a.review()
	}
	s.askers = nil
}

// noteTitle takes the first request as the title. A command counts as one only if
// an agent answers it, as with a skill.
func (s *State) noteTitle(e *Event) {
	switch {
	case !e.Kind.IsShown() || e.Raw != "":
	case e.Agent != "":
		s.Title = s.command
	case e.Kind == Message && IsCommand(e.Text):
		s.command = Brief(e.Text)
	case e.Kind == Message:
		s.Title = Brief(e.Text)
	}
}

func extend(first, last *time.Time, at time.Time) {
	if first.IsZero() || at.Before(*first) {
		*first = at
	}
	if at.After(*last) {
		*last = at
	}
}

func (s *State) join(p *AgentInfo) {
	if a := s.byID[p.ID]; a != nil {
		a.AgentInfo = *p
		return
	}
	if s.byID == nil {
		s.byID = map[string]*Agent{}
	}
	a := &Agent{AgentInfo: *p, Status: Idle, isResting: true}
	s.byID[p.ID], s.Agents = a, append(s.Agents, a)
}

// DropOldest forgets the agent that joined first, and returns it.
func (s *State) DropOldest() *Agent {
	a := s.Agents[0]
	s.Agents = s.Agents[1:]
	delete(s.byID, a.ID)
	return a
}
