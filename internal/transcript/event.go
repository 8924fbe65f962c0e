// Package transcript turns a recorded or live run into one stream of events.
// docs/runs.md describes the formats.
package transcript

import (
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/text"
)

// Kind is what an event reports.
type Kind string

// What happens in a run.
const (
	Message  Kind = "message"
	Tool     Kind = "tool"
	Transfer Kind = "transfer" // Agent gives To a task, and will get its outcome
	Handoff  Kind = "handoff"  // Agent passes the conversation to To for good
	Start    Kind = "start"
	End      Kind = "end" // To is who gave the task
)

// What a view needs to know besides.
const (
	Meet  Kind = "meet" // comes before an agent's first event, and when its profile changes
	Usage Kind = "usage"
	Busy  Kind = "busy" // the agent has made a call that has yet to start anyone
	Idle  Kind = "idle" // the agent has finished its turn
)

// IsShown reports whether the kind is part of the run's story.
func (k Kind) IsShown() bool { return k != Meet && k != Usage && k != Busy && k != Idle }

// Status is how a task stands.
type Status string

// The statuses.
const (
	Queued  Status = "queued"
	Running Status = "running"
	Done    Status = "done"
	Failed  Status = "failed"
	Stopped Status = "stopped"
)

// Event is one step of a run. Its text is safe to print, but may be part of a
// much larger string: clone what you keep.
type Event struct {
	Kind      Kind
	Agent, To string // ids; an empty Agent is the human
	Text      string
	Time      time.Time // zero if the run has none

	Tool     string
	Status   Status
	Tokens   int // so far
	ToolUses int // so far, where the run reports it
	Profile  *Profile

	// In a plain log, Raw is the whole line with its line end. Its first Prefix
	// bytes name the agent.
	Raw    string
	Prefix int
}

// Profile is what a run says of an agent.
type Profile struct {
	ID, Name, Type, Description, Model, Color, Parent string
	Tags                                              []string
}

// Sink receives a run.
type Sink interface {
	// Event must not keep the pointer.
	Event(*Event) error

	// Damaged reports a line that was skipped.
	Damaged(path string, line int, cause string)

	// CaughtUp is called before any wait for more input.
	CaughtUp() error
}

// An emitter cleans events on their way to the sink, and keeps the first error
// so that decoders need not check each call.
type emitter struct {
	sink  Sink
	event Event
	err   error
}

func (e *emitter) send() {
	if e.err == nil {
		e.err = e.sink.Event(&e.event)
	}
}

func (e *emitter) emit(event Event) {
	event.Text, event.Tool = strings.TrimSpace(text.Clean(event.Text)), text.Line(event.Tool)
	if event.Kind != Message || event.Text != "" {
		e.event = event
		e.send()
	}
}

func (e *emitter) meet(p Profile) {
	for _, field := range []*string{&p.Name, &p.Type, &p.Description, &p.Model, &p.Color} {
		*field = keep(*field)
	}
	p.ID, p.Parent = strings.Clone(p.ID), strings.Clone(p.Parent)
	e.emit(Event{Kind: Meet, Agent: p.ID, Profile: &p})
}

// keep is a short, clean copy that does not hold on to the block it was read in.
func keep(s string) string { return strings.Clone(text.Line(text.Clip(s, 300))) }

// MaxAgents is how many agents a log's reader remembers. Past it, they are
// introduced again, so that memory stays flat on an endless log.
const MaxAgents = 10000

// names introduces agents whose name is their identity.
type names map[string]string

func (n names) meet(out *emitter, name string) string {
	id, known := n[name]
	if !known {
		if len(n) >= MaxAgents {
			clear(n)
		}
		id = strings.Clone(name)
		n[id] = id
		out.meet(Profile{ID: id, Name: id})
	}
	return id
}
