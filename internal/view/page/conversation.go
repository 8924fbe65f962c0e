package page

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
)

// mostBytes is about how large a page may be. Browsers give up not far above it.
const mostBytes = 256 << 20

// Conversation collects what a page shows of a run's events.
type Conversation struct {
	// HasResults keeps tools' results and their whole inputs, such as the text of a
	// file. Without it, they are dropped as they arrive.
	HasResults bool

	turns []*turn
	calls map[callKey]*entry // those that await a result

	hasShownError map[string]bool // by agent, as the last thing that it did
	bytes         int
}

type callKey struct{ agent, id string }

// A turn is what one agent says and does, to one listener, before another does anything.
type turn struct {
	kind     run.Kind
	from, to string
	status   run.Status // of an end
	time     time.Time  // zero if the run has none
	at       time.Time  // on the timeline
	entries  []*entry
}

// An entry is a message, a tool call, an error or a line of a log.
type entry struct {
	kind       run.Kind
	tool, text string
	status     run.Status // of a call's result
	input      []argument
	result     string
}

// logLine is the kind of an entry that is shown just as it was written.
const logLine run.Kind = "log"

type argument struct{ name, value string }

// Add takes in an event, which lies at a time on the timeline.
func (c *Conversation) Add(e *run.Event, at time.Time) error {
	switch {
	case !e.Kind.IsShown(), e.Kind == run.Start:
	case e.Kind == run.Result:
		c.addResult(e, at)
	case e.Kind == run.Tool:
		c.addCall(e, at)
	case e.Kind == run.End && c.hasShownError[e.Agent]:
		c.add(e, at, &entry{}) // its text would say the same again
	case e.Raw != "":
		c.add(e, at, &entry{kind: logLine, text: c.keep(e.Text)})
	default:
		c.add(e, at, &entry{kind: e.Kind, text: c.keep(e.Text)})
	}
	if e.Kind == run.Error {
		if c.hasShownError == nil {
			c.hasShownError = map[string]bool{}
		}
		c.hasShownError[strings.Clone(e.Agent)] = true
	} else if e.Kind.IsShown() {
		delete(c.hasShownError, e.Agent)
	}
	if c.bytes > mostBytes {
		return fmt.Errorf("its page would be over %d MiB, which a browser cannot open", mostBytes>>20)
	}
	return nil
}

func (c *Conversation) keep(s string) string {
	c.bytes += len(s)
	return strings.Clone(s)
}

func (c *Conversation) add(e *run.Event, at time.Time, item *entry) {
	const markupBytes, mostEntries, longestPause = 100, 50, 5 * time.Minute
	c.bytes += markupBytes
	kind := e.Kind
	if kind == run.Tool || kind == run.Result || kind == run.Error {
		kind = run.Message
	}
	if len(c.turns) > 0 && kind == run.Message && e.To == "" {
		last := c.turns[len(c.turns)-1]
		if last.kind == kind && last.from == e.Agent && last.to == "" && len(last.entries) < mostEntries && at.Sub(last.at) < longestPause {
			last.entries = append(last.entries, item)
			return
		}
	}
	next := &turn{kind: kind, from: strings.Clone(e.Agent), to: strings.Clone(e.To), status: e.Status, time: e.Time, at: at}
	if item.text != "" || item.tool != "" {
		next.entries = []*entry{item}
	}
	c.turns = append(c.turns, next)
}

func (c *Conversation) addCall(e *run.Event, at time.Time) {
	call := &entry{kind: run.Tool, tool: c.keep(e.Tool), text: c.keep(e.Text), status: e.Status}
	if input := gjson.Parse(e.Input); c.HasResults && input.Exists() {
		input.ForEach(func(name, value gjson.Result) bool {
			if value := text.Clean(value.String()); value != e.Text {
				call.input = append(call.input, argument{c.keep(text.Line(name.Str)), c.keep(value)})
			}
			return true
		})
	}
	if c.calls == nil {
		c.calls = map[callKey]*entry{}
	}
	c.calls[callKey{strings.Clone(e.Agent), strings.Clone(e.Call)}] = call
	c.add(e, at, call)
}

func (c *Conversation) addResult(e *run.Event, at time.Time) {
	key := callKey{e.Agent, e.Call}
	call := c.calls[key]
	delete(c.calls, key)
	if call == nil {
		if e.Status == run.Done && !c.HasResults {
			return
		}
		// The call is shown as a message or a task, or the run does not have it.
		call = &entry{kind: run.Tool, tool: c.keep(cmp.Or(e.Tool, "tool"))}
		c.add(e, at, call)
	}
	call.status = e.Status
	if c.HasResults {
		call.result = c.keep(cmp.Or(e.Output.Text(), e.Text))
	}
}
