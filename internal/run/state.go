package run

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/text"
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

// Agent is how one agent stands.
type Agent struct {
	AgentInfo
	Status   Status
	Activity string // what it is doing, or why it failed
	Question string // what it asks the human, while it is Waiting

	// Ended is zero unless it has ended. Updated is its last sign of life.
	Started, Ended, Updated time.Time

	Tools, FailedTools int    // calls, with those that start or write to an agent
	Tokens             Tokens // over all its replies
	Context            int    // the size of its context at its last reply
	Edited             []string

	lastError string // for an End that does not say why it failed
	hasEnded  bool
	isAwaited bool // a call returns when it ends
	calls     int  // seen in its own lines, which may be fewer than the host reports
	edited    map[string]bool
	open      []openCall
	asks      []openCall // from Ask events; unlike a call's question, these outlast the turn
	isResting bool       // its turn is over, though it may still be Waiting
}

// An openCall is a question or an edit that awaits its result.
type openCall struct {
	id, question string
	edits        []string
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

func (s *State) applyTo(a *Agent, e *Event) {
	if e.Kind == Tool || e.Call != "" && e.Kind != Result && e.Kind != Ask && e.Kind != Answered {
		a.calls++
		a.Tools = max(a.Tools, a.calls)
	}
	switch e.Kind {
	case Start:
		a.Status, a.Ended, a.hasEnded, a.isResting, a.Activity = e.Status, time.Time{}, false, false, ""
		a.lastError = ""
		a.review()
	case Message, Transfer:
		if to := s.byID[e.To]; to != nil && e.Kind == Transfer {
			to.isAwaited = e.Call != "" && !to.IsBackground
		}
		// A log's line says nothing of how its agent stands, and neither does a task
		// that a workflow gives out in its name.
		if e.Raw == "" && (e.Kind == Message || e.Call != "") {
			a.work("")
		}
	case Busy:
		a.work(strings.Clone(e.Text))
	case Tool:
		a.call(e)
	case Result:
		s.applyResult(a, e)
	case Ask:
		s.ask(a, e)
	case Answered:
		a.asks = slices.DeleteFunc(a.asks, func(c openCall) bool { return c.id == e.Call })
		a.review()
	case Usage:
		a.Tokens, a.Context, a.Tools = a.Tokens.Plus(e.Tokens), cmp.Or(e.Context, a.Context), max(a.Tools, e.ToolUses)
	case Error:
		if !a.hasEnded {
			a.lastError = Brief(e.Text)
			a.settle(Failed, a.lastError)
		}
	case Handoff, TurnEnd, Rewind:
		if e.Kind == Rewind {
			a.asks = nil
		}
		if !a.Status.IsFinal() {
			a.settle(Idle, "")
			a.review()
		}
		if to := s.byID[e.To]; to != nil {
			to.work("")
		}
	case End:
		if caller := s.byID[e.To]; caller != nil && a.isAwaited && e.Status == Failed {
			caller.FailedTools++
		}
		if a.settle(e.Status, Brief(e.Text)); e.Status == Failed {
			a.lastError = cmp.Or(a.Activity, a.lastError)
			a.Activity = a.lastError
		}
		a.Ended, a.hasEnded, a.asks = cmp.Or(e.Time, a.Updated), true, nil
	case Join, Folder, Open, Title, Gap: // see describe
	}
}

func (s *State) ask(a *Agent, e *Event) {
	const mostAsks = 32 // nobody may ever answer
	if !slices.Contains(s.askers, a) {
		s.askers = append(s.askers, a)
	}
	a.asks = append(a.asks[max(0, len(a.asks)-mostAsks):], openCall{id: strings.Clone(e.Call), question: withoutHeading(cmp.Or(e.Text, "A question"))})
	a.review()
}

// withoutHeading is a copy of a question without the "#" that a plan opens with.
func withoutHeading(question string) string {
	return strings.Clone(cmp.Or(strings.TrimLeft(question, "# "), question))
}

// review makes the agent Waiting if it has an open question, and ends the wait if it has none.
func (a *Agent) review() {
	if a.Status.IsFinal() {
		return
	}
	a.Question = ""
	for _, open := range [...][]openCall{a.asks, a.open} {
		for _, c := range open {
			a.Question = cmp.Or(c.question, a.Question)
		}
	}
	switch {
	case a.Question != "":
		a.Status = Waiting
	case a.Status == Waiting && a.isResting:
		a.Status = Idle
	case a.Status == Waiting:
		a.Status = Running
	}
}

// work notes a sign of life. Lines that come after an agent's end do not undo
// it: only a Start does. The lead has none.
func (a *Agent) work(activity string) {
	if a.hasEnded && a.Parent != "" {
		return
	}
	a.Status, a.Activity, a.Ended, a.hasEnded, a.isResting = Running, activity, time.Time{}, false, false
	a.review()
}

func (a *Agent) settle(status Status, activity string) {
	a.Status, a.Activity, a.Question, a.isResting = status, activity, "", true
	a.open = slices.DeleteFunc(a.open, func(c openCall) bool { return c.question != "" })
}

func (a *Agent) call(e *Event) {
	if e.Status != "" {
		return // a call to an agent that never began, shown late
	}
	if e.Question != "" || len(e.Edits) > 0 {
		edits := make([]string, len(e.Edits))
		for i, path := range e.Edits {
			edits[i] = strings.Clone(text.Line(path))
		}
		a.open = append(a.open, openCall{strings.Clone(e.Call), withoutHeading(e.Question), edits})
	}
	a.work(e.Tool + " " + e.Text)
}

func (s *State) applyResult(a *Agent, e *Event) {
	if e.Status == Failed {
		a.FailedTools++
	}
	if at := slices.IndexFunc(a.open, func(c openCall) bool { return c.id == e.Call }); at >= 0 {
		if e.Status == Done {
			s.noteEdits(a, a.open[at].edits)
		}
		a.open = slices.Delete(a.open, at, at+1)
	}
	if a.Status == Waiting && !a.isResting {
		a.work("")
	}
}

// noteEdits makes paths absolute, so that two ways to name a file are one file.
func (s *State) noteEdits(a *Agent, paths []string) {
	folder := cmp.Or(a.Worktree, s.Folder)
	for _, path := range paths {
		if !filepath.IsAbs(path) && filepath.IsAbs(folder) {
			path = filepath.Join(folder, path)
		}
		path = filepath.Clean(path)
		if !a.edited[path] {
			if a.edited == nil {
				a.edited = map[string]bool{}
			}
			a.edited[path], a.Edited = true, append(a.Edited, path)
		}
	}
}
