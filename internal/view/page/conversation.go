package page

import (
	"fmt"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// mostBytes is about how large a page may be. Browsers give up not far above it.
const mostBytes = 256 << 20

// Conversation collects what a page shows of a run's events.
type Conversation struct {
	// HasResults keeps tools' results and their whole inputs, such as a command or the
	// text of a file. Without it, they are dropped as they arrive.
	HasResults bool

	// Homes are the home folder's paths, which the page shows as ~.
	Homes []string

	turns  []*turn
	calls  map[callKey]*entry // those that lack either their call or their result
	latest map[string]place   // by agent: its last entry
	bytes  int
	masked int

	prompts    []int           // where in turns the human's prompts to the lead are
	tasked     map[string]bool // the agents that have been given a task
	abandoned  map[string]bool // the agents that were started in a rewound turn
	hasRewound bool
	opening    string // the start of the first request, even if that was rewound

	// An agent in the background may go on with its task after that was rewound.
	isAtRewoundTask map[string]bool
}

// A turn is what one agent says and does, to one listener, before another agent acts.
type turn struct {
	kind     run.Kind
	from, to string
	status   run.Status // of an end
	time     time.Time  // zero if the run has none
	at       time.Time  // on the timeline
	entries  []*entry

	isFirstTask bool // it starts the agent that it is to
	isUncalled  bool // it is a task that no call gave

	// If the turn's last entry answers a task, caller is who gave that task.
	isAnswered bool
	caller     string
}

// An entry is a message, a tool call, an error or a line of a log.
type entry struct {
	kind run.Kind
	text string
	at   time.Time
	call *call
}

type place struct {
	turn  *turn
	entry *entry
}

// logLine is the kind of an entry that is shown just as it was written.
const logLine run.Kind = "log"

// Masked is how many different credentials [Write] masked.
func (c *Conversation) Masked() int { return c.masked }

// Add takes in an event, which lies at a time on the timeline.
func (c *Conversation) Add(e *run.Event, at time.Time) error {
	if c.calls == nil {
		c.calls, c.latest = map[callKey]*entry{}, map[string]place{}
		c.tasked, c.abandoned, c.isAtRewoundTask = map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	if e.Kind == run.Transfer || e.Kind == run.Message {
		c.noteAddressee(e)
	}
	switch {
	case c.isAtRewoundTask[e.Agent]:
	case e.Kind == run.TurnEnd && e.Agent == run.LeadID:
		c.markAnswer(e.Agent, "")
	case !e.Kind.IsShown(), e.Kind == run.Start:
	case e.Kind == run.Result:
		c.addResult(e, at)
	case e.Kind == run.Tool:
		c.addCall(e, at)
	case e.Kind == run.End:
		c.addEnd(e, at)
	case e.Kind == run.Rewind:
		c.rewind(e, at)
	case e.Raw != "":
		c.add(e, &entry{kind: logLine, text: c.keep(e.Text), at: at})
	default:
		c.add(e, &entry{kind: e.Kind, text: c.keep(e.Text), at: at})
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

// add puts an entry in the last turn if it goes on from that, or else in a new turn.
func (c *Conversation) add(e *run.Event, item *entry) {
	const markupBytes = 100
	c.bytes += markupBytes
	kind := e.Kind
	if kind == run.Tool || kind == run.Result || kind == run.Error {
		kind = run.Message
	}
	isPrompt := item.kind == run.Message && e.Agent == "" && e.To == ""
	if isPrompt {
		c.prompts = append(c.prompts, len(c.turns))
		if c.opening == "" && !run.IsCommand(item.text) {
			c.opening = run.Brief(item.text)
		}
	}
	if isPrompt || kind != run.Message || e.To != "" || !c.goesOn(e.Agent, item.at) {
		c.turns = append(c.turns, &turn{kind: kind, from: strings.Clone(e.Agent), to: strings.Clone(e.To), status: e.Status, time: e.Time, at: item.at})
	}
	last := c.turns[len(c.turns)-1]
	last.isUncalled = kind == run.Transfer && e.Call == ""
	if kind == run.Transfer && !c.tasked[last.to] {
		last.isFirstTask, c.tasked[last.to] = true, true
	}
	if item.text != "" || item.call != nil {
		last.entries = append(last.entries, item)
	}
	c.latest[last.from] = place{last, item}
}

// goesOn reports whether what an agent does at a time belongs in the last turn.
func (c *Conversation) goesOn(agent string, at time.Time) bool {
	const mostEntries, longestPause = 50, 5 * time.Minute
	if len(c.turns) == 0 {
		return false
	}
	last := c.turns[len(c.turns)-1]
	isOpen := last.kind == run.Message && last.to == "" && !last.isAnswered && len(last.entries) < mostEntries
	return isOpen && last.from == agent && at.Sub(last.at).Abs() < longestPause
}

func (c *Conversation) addEnd(e *run.Event, at time.Time) {
	end := &entry{kind: run.End, at: at}
	if last := c.latest[e.Agent].entry; last == nil || last.kind != run.Error { // an error has given the cause already
		end.text = c.keep(e.Text)
	}
	if e.To != "" {
		c.markAnswer(e.Agent, e.To)
	}
	c.add(e, end)
}

// markAnswer makes an agent's last words, or its last error, an answer to its caller.
func (c *Conversation) markAnswer(agent, caller string) {
	last := c.latest[agent]
	if last.entry != nil && last.turn.to == "" && (last.entry.kind == run.Message || last.entry.kind == run.Error) {
		last.turn.isAnswered, last.turn.caller = true, strings.Clone(caller)
	}
}
