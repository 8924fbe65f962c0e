package merge

import (
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// An agentState is an agent that has joined the run.
type agentState struct {
	run.AgentInfo
	name    string // what others call it; Name is this, with a number if it was taken
	status  run.Status
	call    *call // the latest that gave it a task; nil if none did
	threads []*thread
	blocks  []*thread // those whose next step reports on this agent, and must follow its own steps
	open    []openCall
	serial  int // the highest Serial among its steps so far

	joinedAt time.Time

	isTeammate  bool
	endsItself  bool // a Stop in its own thread ends it, with no report
	isAssigned  bool // its first task has been shown
	hasReadTask bool // its own thread has gone past that task
	hasActed    bool
	isCounted   bool // some of its tokens are in the totals

	ending
	reply Reply // its last, as counted so far
}

// An ending holds what decides how the end of an agent's task is shown.
type ending struct {
	lastSaid        string // the start of its last message
	spokeLast       bool   // it has called no tool since
	hasFailed       bool   // its error has been shown
	isStopped       bool   // its own thread says that its turn is over
	resumeRequested bool   // it has been given more to do since it ended

	endedAt, resumedAt time.Time
	outcome            string   // the start of what its last end reported
	relayed            []string // answers shown from reports, whose own lines may yet come
}

// requestResume notes that the agent has been sent something, so that it may go on.
func (a *agentState) requestResume() {
	a.isStopped = false
	if a.status.IsFinal() {
		a.resumeRequested, a.lastSaid = true, ""
	}
}

// isBetweenTasks reports whether the agent has ended, and been given more that it has not begun.
func (a *agentState) isBetweenTasks() bool { return a.status.IsFinal() && a.resumeRequested }

// isFirstTaskFrom reports whether a message from sender would be the agent's first task.
func (a *agentState) isFirstTaskFrom(sender *agentState) bool {
	return !a.hasActed && !a.hasReadTask && sender.ID == a.Parent
}

// hasSaid reports whether an answer, perhaps with a host's note, is what the agent said last.
func (a *agentState) hasSaid(answer string) bool {
	return a.lastSaid != "" && strings.Contains(answer, a.lastSaid)
}

// startOf is enough of a text to know it again.
func startOf(text string) string {
	const length = 200
	text = strings.TrimSpace(text)
	return strings.Clone(text[:min(len(text), length)])
}
