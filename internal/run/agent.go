package run

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/text"
)

// Agent is what one agent's events add up to. A [Standing] corrects it for the present.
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
	if heading, ok := strings.CutPrefix(strings.TrimLeft(question, "#"), " "); ok {
		question = heading
	}
	return strings.Clone(question)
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

// work notes a sign of life. A sub-agent that has ended stays so until its next Start,
// whatever lines come late. The lead gets no Start, so any line sets it to work.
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
		if !isRooted(path) && isRooted(folder) {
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

// isRooted also holds, on Windows, for a path in a run from another system.
func isRooted(path string) bool { return filepath.IsAbs(path) || strings.HasPrefix(path, "/") }
