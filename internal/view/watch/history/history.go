// Package history keeps the feed of a run of any length. Memory holds 12 bytes for
// each entry: texts go to a temporary file, and the bodies of calls stay in the run.
package history

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
)

// History is a run's entries. Its zero value is empty, and it must be closed.
type History struct {
	spool   spool
	offsets list[int64] // in the spool. An entry that changes is written again.
	threads map[string]*thread
	words   table[string]
	stores  table[run.BodyReader]
	buffer  []byte

	badge string // the agent of the last message, if all entries since are that agent's
}

// A thread is what an agent said, did and was told.
type thread struct {
	entries  list[int32]
	open     []openCall
	started  time.Time // when its latest task began
	hasError bool      // its last entry is an error
}

type openCall struct {
	id    string
	entry int
}

// Close removes the temporary file.
func (h *History) Close() { h.spool.close() }

func (h *History) word(s string) int64 { return int64(h.words.number(s, strings.Clone)) }

func (h *History) thread(agent string) *thread {
	t := h.threads[agent]
	if t == nil {
		if h.threads == nil {
			h.threads = map[string]*thread{}
		}
		t = &thread{}
		h.threads[strings.Clone(agent)] = t
	}
	return t
}

// Add takes in an event, whose place on the timeline is at.
func (h *History) Add(e *run.Event, at time.Time) {
	if !e.Kind.IsShown() {
		return
	}
	t := h.thread(cmp.Or(e.Agent, run.LeadID)) // the human talks to the lead
	entry := Entry{Kind: e.Kind, Agent: e.Agent, To: e.To, Status: e.Status, Tool: e.Tool, Text: e.Text, At: at, IsTimed: !e.Time.IsZero(), IsLogLine: e.Raw != ""}
	switch e.Kind {
	case run.Start:
		t.started = e.Time
		return
	case run.Tool:
		entry.Status, entry.Input = "", h.keep(e.Origin, func() string { return e.Input }) // the status comes with the result
		t.await(e.Call, h.offsets.length())
	case run.Result:
		if h.answer(t, e, at) {
			return
		}
		entry.Text = ""
		h.setResult(&entry, e)
	case run.End:
		if entry.IsTimed && !t.started.IsZero() {
			entry.Took = e.Time.Sub(t.started)
		}
		if t.hasError {
			entry.Text = "" // the error just before has said why
		}
	default:
	}
	t.hasError = e.Kind == run.Error
	h.add(t, &entry)
}

func (h *History) add(t *thread, entry *Entry) {
	isCall := entry.Kind == run.Tool || entry.Kind == run.Result
	isSpeech := entry.To == "" && (entry.Kind == run.Message || entry.Kind == run.Error)
	entry.IsUnderBadge = (isCall || isSpeech) && entry.Agent != "" && entry.Agent == h.badge
	if !entry.IsUnderBadge {
		h.badge = ""
		if isSpeech {
			h.badge = h.words.value(int(h.word(entry.Agent)))
		}
	}
	index := int32(h.offsets.length())
	h.offsets.add(h.write(entry))
	if entry.Agent != "" || entry.To == "" {
		t.entries.add(index)
	}
	if entry.To != "" && entry.To != entry.Agent {
		h.thread(entry.To).entries.add(index)
	}
}

func (t *thread) await(call string, entry int) {
	const mostOpen = 256 // some hosts never record a result
	if len(t.open) == mostOpen {
		t.open = slices.Delete(t.open, 0, 1)
	}
	t.open = append(t.open, openCall{strings.Clone(call), entry})
}

// answer adds a result to its call, and reports whether that was found.
func (h *History) answer(t *thread, e *run.Event, at time.Time) bool {
	i := slices.IndexFunc(t.open, func(c openCall) bool { return c.id == e.Call })
	if i < 0 {
		return false
	}
	offset := h.offsets.at(t.open[i].entry)
	t.open = slices.Delete(t.open, i, i+1)
	call, err := h.read(*offset)
	if err != nil {
		return false
	}
	h.setResult(&call, e)
	if call.IsTimed && !e.Time.IsZero() {
		call.Took = at.Sub(call.At)
	}
	*offset = h.write(&call)
	return true
}

func (h *History) setResult(entry *Entry, e *run.Event) {
	const longestFailure = 400
	entry.Status, entry.Output = e.Status, h.keep(e.Origin, func() string { return cmp.Or(e.Output.Text(), e.Text) })
	if e.Status != run.Done {
		entry.Failure = text.Clip(e.Text, longestFailure)
	}
}

// keep notes where a body is. One that cannot be read again is copied.
func (h *History) keep(origin run.Origin, body func() string) Body {
	if origin.Bodies != nil {
		return Body{h.stores.number(origin.Bodies, func(s run.BodyReader) run.BodyReader { return s }), origin.At, int64(origin.Part)}
	}
	copied := body()
	return Body{inSpool, add(&h.spool, copied), int64(len(copied))}
}

// Read reads a body that exists.
func (h *History) Read(b Body) (string, error) {
	if b.store == inSpool {
		return h.text(b.at, b.part)
	}
	return h.stores.value(b.store).Body(b.at, uint32(b.part))
}

// Feed is the entries of one agent, or of all if Agent is empty.
type Feed struct {
	History *History
	Agent   string
}

// Len is how many entries the feed has.
func (f Feed) Len() int {
	if f.Agent == "" {
		return f.History.offsets.length()
	} else if t := f.History.threads[f.Agent]; t != nil {
		return t.entries.length()
	}
	return 0
}

// Place is where entry i is in the feed of all agents.
func (f Feed) Place(i int) int {
	if f.Agent == "" {
		return i
	}
	return int(*f.History.threads[f.Agent].entries.at(i))
}

// Entry is entry i. One that cannot be read back is an error that says so.
func (f Feed) Entry(i int) Entry {
	entry, err := f.History.read(*f.History.offsets.at(f.Place(i)))
	if err != nil {
		return Entry{Kind: run.Error, Text: text.Line(err.Error())}
	}
	return entry
}

// From is the first entry at or after a time, or else the last. It is -1 in an empty feed.
func (f Feed) From(at time.Time) int {
	return min(sort.Search(f.Len(), func(i int) bool { return !f.Entry(i).At.Before(at) }), f.Len()-1)
}
