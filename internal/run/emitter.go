package run

import (
	"strings"
	"unicode"

	"github.com/agenthue/agenthue/internal/text"
)

// An Emitter cleans events on their way to a sink. It keeps the first error, so
// that a format need not check each call.
type Emitter struct {
	Sink  Sink
	Err   error
	tools Tools
	event Event
}

// Open says which run is being read. Call it before the first event, since the
// recording's format names the tools that edit and ask. Call it again when more is
// known, such as a stream's id: the fields left empty keep their values.
func (e *Emitter) Open(recording Recording) { e.Emit(Event{Kind: Open, Recording: &recording}) }

// Emit sends an event, unless it is a message with nothing in it.
func (e *Emitter) Emit(event Event) {
	if event.Kind == Open && event.Recording.Format != nil {
		e.tools = event.Recording.Format.Tools()
	}
	if event.Kind == Tool {
		e.tools.explain(&event)
	}
	event.Text, event.Tool = CleanText(event.Text), text.Line(event.Tool)
	if event.Kind == Result && event.Status != Done && event.Text == "" {
		event.Text = event.Output.Text()
	}
	if e.Err == nil && (event.Kind != Message || event.Text != "") {
		e.event = event
		e.Err = e.Sink.Event(&e.event)
	}
}

// Join introduces an agent, or tells of a change in its details.
func (e *Emitter) Join(p AgentInfo) {
	p.Detach()
	p.Worktree = strings.Clone(text.Line(p.Worktree))
	e.Emit(Event{Kind: Join, Agent: p.ID, Info: &p})
}

// Detach shortens and copies what a host says of an agent, so that keeping it does not keep the input.
func (p *AgentInfo) Detach() {
	for _, field := range []*string{&p.Name, &p.Type, &p.Description, &p.Model, &p.Color} {
		*field = Brief(*field)
	}
	p.ID, p.Parent, p.Call = strings.Clone(p.ID), strings.Clone(p.Parent), strings.Clone(p.Call)
}

// CleanText is s as an event's Text holds it: safe to print, and trimmed.
func CleanText(s string) string { return TrimText(text.Clean(s)) }

// TrimText drops the space at either end, but a text of several lines keeps the indentation of its first.
func TrimText(s string) string {
	s = strings.TrimRightFunc(s, unicode.IsSpace)
	trimmed := strings.TrimLeftFunc(s, unicode.IsSpace)
	if len(trimmed) == len(s) || !strings.Contains(trimmed, "\n") {
		return trimmed
	}
	return s[strings.LastIndexByte(s[:len(s)-len(trimmed)], '\n')+1:]
}

// Brief is a short, clean line that does not keep the rest of s in memory.
func Brief(s string) string { return strings.Clone(text.Line(text.Clip(s, 300))) }
