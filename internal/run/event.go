// Package run defines the events of a run, the interface that each
// host's format implements, and the state that the events add up to.
package run

import "time"

// Kind is what an event reports.
type Kind string

// What happens in a run.
const (
	Message  Kind = "message"  // somebody said Text, to To or to nobody in particular
	Tool     Kind = "tool"     // Agent called Tool; Text sums up its Input
	Result   Kind = "result"   // a call returned Output; Text is that too, if it failed
	Error    Kind = "error"    // the model or the host failed Agent
	Transfer Kind = "transfer" // Agent gives To a task, and will get its outcome
	Handoff  Kind = "handoff"  // Agent passes the conversation to To for good
	Start    Kind = "start"
	End      Kind = "end"    // To is who gave the task
	Rewind   Kind = "rewind" // the human went back, and abandoned the turns before this
)

// What a view needs to know besides.
const (
	Join    Kind = "join"    // comes before an agent's first event, and when its Info changes
	Folder  Kind = "folder"  // Text is the folder that the run works in; it comes before any Join, if known by then
	Usage   Kind = "usage"   // the tokens of a reply; with no Agent, tokens that the run gives only as a sum
	Busy    Kind = "busy"    // the agent is at work on Text, with nothing to show yet
	TurnEnd Kind = "turnend" // the agent has finished its turn, and stays for another

	Open     Kind = "open"     // comes first in a host's run, with its Recording as far as that is known
	Title    Kind = "title"    // Text is the name that the human gave the run
	Ask      Kind = "ask"      // Agent needs the human for Text, until Call is Answered or the human next speaks
	Answered Kind = "answered" // the Ask with this Call is settled
	Gap      Kind = "gap"      // the run's totals lack something; Text says what
)

// IsShown reports whether the kind is printed when a run is.
func (k Kind) IsShown() bool {
	switch k {
	case Join, Folder, Usage, Busy, TurnEnd, Open, Title, Ask, Answered, Gap:
		return false
	default:
		return true
	}
}

// IsActivity reports whether the kind is something that happened at a moment of the
// run. The others describe the run, and are no sign of life.
func (k Kind) IsActivity() bool {
	return k != Join && k != Folder && k != Open && k != Title && k != Gap
}

// Status is how an agent or a call stands.
type Status string

// The statuses.
const (
	Queued  Status = "queued"
	Running Status = "running"
	Waiting Status = "waiting" // for the human
	Idle    Status = "idle"
	Done    Status = "done"
	Failed  Status = "failed"
	Stopped Status = "stopped"

	// Silent is Running with no sign of life for a while. No event has it: see [Standing].
	Silent Status = "silent"
)

// IsFinal reports whether the status is a way to end.
func (s Status) IsFinal() bool { return s == Done || s == Failed || s == Stopped }

// LeadID is the id of a session's main agent.
const LeadID = "lead"

// DamageGap is the Text of the Gap that a damaged line leaves.
const DamageGap = "whatever the damaged lines held"

// NoTurns is the Turns of a Rewind whose abandoned turns the host has deleted.
const NoTurns = -1

// Event is one step of a run. Text and Tool are safe to print. Any of its
// strings may be part of a much larger one: clone what you keep.
type Event struct {
	Kind      Kind
	Agent, To string // ids; an empty Agent is the human
	Text      string
	Time      time.Time // zero if the run has none
	Status    Status
	Info      *AgentInfo // of a Join
	Recording *Recording // of an Open

	Call   string // pairs a Tool with its Result; a Transfer or a Message has it if a call made it
	Tool   string
	Input  string // a call's arguments, as JSON
	Output Content
	Origin Origin

	// What a Tool asks the human, and the files that it writes to. The Emitter finds
	// them, and the Text, by the format's Tools, unless the format has set them.
	Question string
	Edits    []string

	// Turns is how many of the human's prompts a Rewind abandons: 0 if that is unknown, or NoTurns.
	Turns int

	Tokens   Tokens // used by this reply, to be added up
	Context  int    // the size of the agent's context now, in tokens
	ToolUses int    // so far, as the host counts them for an agent whose own lines are missing

	// In a plain log, Raw is the whole line with its line end. Its first Prefix
	// bytes name the agent, but for the first NameAt, which may hold a time.
	Raw            string
	Prefix, NameAt int
}

// AgentInfo is what a run says of an agent.
type AgentInfo struct {
	ID, Name, Type, Description, Model, Color, Parent string
	Worktree                                          string // where it works, if not in the run's folder
	StartedIn                                         string // the id of an earlier run that it works on from, as after /clear
	Call                                              string // the call that started it, if any
	IsBackground                                      bool
}

// Tokens counts what a model read and wrote. Input leaves out what the cache
// counts hold, and Output includes reasoning.
type Tokens struct{ Input, Output, CacheRead, CacheWrite int }

// Total is the sum of the four counts.
func (t Tokens) Total() int { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Plus adds two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Beyond is by how much each of t's counts exceeds u's.
func (t Tokens) Beyond(u Tokens) Tokens {
	return Tokens{max(t.Input-u.Input, 0), max(t.Output-u.Output, 0), max(t.CacheRead-u.CacheRead, 0), max(t.CacheWrite-u.CacheWrite, 0)}
}

// Origin says where an event's body is stored, so that a view need not keep it.
// The body is a Tool's Input, a Result's Output as text, or else the Text.
type Origin struct {
	Bodies BodyReader // nil if the body cannot be read again, as from a pipe
	At     int64
	Part   uint32
}

// BodyReader reads bodies again, on any goroutine and also after the run was read.
type BodyReader interface {
	Body(at int64, part uint32) (string, error)
}

// Body reads the body again. The origin must have Bodies.
func (o Origin) Body() (string, error) { return o.Bodies.Body(o.At, o.Part) }

// Sink receives a run.
type Sink interface {
	// Event must not keep the pointer.
	Event(*Event) error

	// Damaged reports a line or a row that was skipped.
	Damaged(path string, line int, cause string)

	// CaughtUp is called before any wait for more input, and at the end.
	CaughtUp() error
}
