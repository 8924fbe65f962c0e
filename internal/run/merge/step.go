package merge

import (
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// Kind is what a step records.
type Kind uint8

// What an agent hears and does, in its own thread.
const (
	Prompt   Kind = iota + 1 // it is given Text, by the human if it is the lead
	Say                      // it says Text
	Call                     // it calls Tool with JSON; Call is the call's id
	Result                   // Call returns JSON, with Status
	Send                     // a Call that sends Text to Agent or Name, where "*" is everyone
	Receive                  // it gets Text from Agent or Name
	Usage                    // a reply used Tokens; see [Step.Reply]
	Fail                     // the model or the host failed it, with Text
	Stop                     // its turn is over, with Status and perhaps why
	Rewind                   // the human went back to an earlier turn; Text says how far
	Revise                   // Task has the lead's new Name or Color; the colour "default" is none
	Folder                   // Text is the folder that the run works in
	Title                    // Text is the name that the human gave the run
	Ask                      // it needs the human for Text, with no call that blocks; Call pairs it with Answered
	Answered                 // the Ask with this Call is settled
	Gap                      // the totals lack something; Text says what
)

// What a thread says of other agents.
const (
	Spawn  Kind = iota + 32 // a Call that gives the prompt Text to a new agent, or to the agent Task.ID
	Launch                  // Agent exists, started by Call or else as Task says; Status Running resumes it
	Return                  // a Spawn's Call returns; otherwise as Report
	Report                  // Agent or Name has Status; Text is its answer, or why it failed

	damage     // line Serial could not be read, for the cause in Text
	unreadable // the lead's thread can be read no further
)

// Step is one thing that a line records.
type Step struct {
	Kind Kind
	Time time.Time // zero takes the time of the step before

	// Where a thread holds several agents' steps, whose this is: the agent's id, or
	// the call that started it. If neither is set, it is the thread's own agent.
	Speaker, SpeakerCall string

	Text        string
	Call, Tool  string
	JSON        string
	Status      run.Status
	Agent, Name string // another agent: its id, or else what others call it
	Task        *Task
	Reply       *Reply

	// IsFromHuman marks a Prompt that the human gave to a sub-agent.
	IsFromHuman bool

	// A host may record a Report twice, once as it is sent and once as it arrives.
	// Key then pairs the two, and IsCopy marks the second.
	Key    string
	IsCopy bool

	// IsLast marks a Report of an agent that cannot be resumed.
	IsLast bool

	// Serial numbers an agent's steps, where two threads may both hold them.
	Serial int

	// At is where the thread's Store finds the step. A Feed of lines sets it.
	At int64

	arrived time.Time // by the follower's clock; zero if it was written long before
}

// isAction reports whether the step is something that its agent does, rather than hears.
func (s *Step) isAction() bool {
	return s.Kind == Say || s.Kind == Call || s.Kind == Spawn || s.Kind == Send || s.Kind == Stop
}

// isOriginal reports whether the step is the first of a Report that is recorded twice.
func (s *Step) isOriginal() bool { return s.Key != "" && !s.IsCopy }

// Task describes an agent, and what it is asked.
type Task struct {
	run.AgentInfo
	Prompt string

	// A teammate is idle between its turns, and ends when it leaves.
	IsTeammate bool

	// What reading ahead in the caller's thread has found.
	foundAgent string // the agent that the call's Launch or Return names
	isAnswered bool   // the call has a Launch or a Return
}

// Reply is what one reply of the model used.
type Reply struct {
	// ID is for hosts that repeat a reply's usage on several lines. The largest
	// figures among them count, once.
	ID     string
	Model  string
	Tokens run.Tokens

	// Context and ToolUses are a report's figures for an agent whose lines are missing.
	Context, ToolUses int
}

// Steps is what a parser adds to.
type Steps []Step

// Add appends a step.
func (s *Steps) Add(step Step) { *s = append(*s, step) }

// Parser reads the lines of one thread, in order.
type Parser interface {
	// Parse adds a line's steps, and reports whether the line is valid JSON.
	Parse(line string, to *Steps) bool
}

// StepReader yields the steps of one thread. Its calls may come from any goroutine, but
// never overlap.
type StepReader interface {
	// Next reads about size bytes, and says how many it read. It returns io.EOF,
	// perhaps with steps, when it has no more for now.
	Next(size int) (steps []Step, read int, err error)
}

// Thread is the steps of one agent.
type Thread struct {
	Task // as far as it is known without the call

	Reader StepReader
	Path   string         // the file whose change means that there is more
	Bodies run.BodyReader // may be nil
	Call   string         // that started the agent, if known

	// MayHaveNoCall has the agent join at its own time if no call claims it by then.
	// Otherwise it would join only after all else is read.
	MayHaveNoCall bool

	// EndsItself says that each Stop is an end of the agent. Otherwise the agent
	// ends when it is reported to, unless it has no call and nobody would report it.
	EndsItself bool

	// IsJournaled says that a journal reports the agent, which never has a call.
	IsJournaled bool

	// IsJournal marks a thread that has no agent, only reports.
	IsJournal bool
}

// Threads is a run's threads.
type Threads struct {
	Lead *Thread

	// Find returns the threads that have appeared since its last call. It may
	// return one again, once it knows more of it. It is nil if there are no others.
	Find func() []*Thread

	// CallsComeFirst says that a host writes all of a reply's calls before it starts
	// any of their agents. A live thread can then be matched by its prompt at once.
	CallsComeFirst bool

	// IsConsistent says that the threads are never seen out of step, as in a
	// database, so that nothing is worth waiting for.
	IsConsistent bool
}
