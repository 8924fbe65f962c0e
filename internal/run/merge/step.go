package merge

import (
	"errors"
	"fmt"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// Kind is what a step records.
type Kind uint8

// What an agent hears and does, and what its thread says of the run as a whole.
const (
	Prompt    Kind = iota + 1 // it is given Text, by the human if it is the lead
	Say                       // it says Text
	Call                      // it calls Tool with JSON; Call is the call's id
	Result                    // Call returns JSON, with Status
	Send                      // a Call that sends Text to Agent or Name, where "*" is everyone
	Receive                   // it gets Text from Agent or Name
	Usage                     // it used what Reply says; with no Reply, this is only a sign of life
	Fail                      // the model or the host failed it, with Text
	Stop                      // its turn is over, with Status and perhaps why
	Rewind                    // the human went back to an earlier turn; see [RewindBy]
	Revise                    // Task has the lead's new Name or Color; the colour "default" is none
	Folder                    // Text is the folder that the run works in
	Title                     // Text is the name that the human gave the run
	Ask                       // it needs the human for Text, with no call that blocks; Call pairs it with Answered
	Answered                  // the Ask with this Call is settled
	Gap                       // the totals lack something; Text says what, and is shown once
	AgentsGap                 // a Gap that covers sub-agents' tokens, so that nothing more need be said of those
	Open                      // Recording has more of which run this is, such as a stream's id
	Total                     // Reply has the host's own count of all the run's tokens so far
	Restart                   // the host was started again, which cut off the agents that were at work
)

// What a thread says of other agents.
const (
	Spawn  Kind = iota + 32 // a Call that gives the prompt Text to a new agent, or to the agent Task.ID
	Launch                  // Agent exists, started by Call or else as Task says; Status Running resumes it, and a new one may be Idle
	Return                  // a Spawn's Call returns; otherwise as Report
	Report                  // Agent or Name has Status; Text is its answer, or why it failed

	damage     // line Serial could not be read, for the cause in Text
	unreadable // the thread can be read no further, and the run ends with its error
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
	Recording   *run.Recording
	Turns       int // of a Rewind, as in [run.Event]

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

	// At is where the thread's Bodies finds the step again. A thread from [Files] sets it.
	At int64

	arrived time.Time // by the follower's clock; zero if it was written long before
}

// check returns an error if the step lacks a field that its kind needs.
func (s *Step) check() error {
	switch {
	case s.Kind == Spawn && s.Task == nil:
		return errors.New("a Spawn step has no Task")
	case s.Kind == Revise && s.Task == nil:
		return errors.New("a Revise step has no Task")
	case s.Kind == Total && s.Reply == nil:
		return errors.New("a Total step has no Reply")
	case s.Kind == Open && s.Recording == nil:
		return errors.New("an Open step has no Recording")
	case s.Kind < Prompt, s.Kind > Restart && s.Kind < Spawn, s.Kind > damage:
		return fmt.Errorf("a step has the unknown kind %d", s.Kind)
	}
	return nil
}

// isAction reports whether the step is something that its agent does, rather than hears.
func (s *Step) isAction() bool {
	return s.Kind == Say || s.Kind == Call || s.Kind == Spawn || s.Kind == Send || s.Kind == Stop
}

// isOriginal reports whether the step is the first of a Report that is recorded twice.
func (s *Step) isOriginal() bool { return s.Key != "" && !s.IsCopy }

// Reply is what one reply of the model used.
type Reply struct {
	// ID is for hosts that repeat a reply's usage on several lines. The largest
	// figures among them count, once.
	ID     string
	Model  string
	Tokens run.Tokens

	// Extra is what the reply spent on a second model. It counts, but is no part of the agent's context.
	Extra run.Tokens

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
