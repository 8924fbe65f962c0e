// Package ledger keeps a small record of each live run, so that its host, watch,
// cat and report agree on its agents' colours. A ledger holds ids, types and
// colours, and what only the host's hooks know. It holds nothing that was said.
//
// It has two files. RUN.json says how the run stands now, and does not grow with the
// run. RUN.jsonl has a line for each [Entry], and is only added to and searched.
package ledger

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"github.com/agenthue/agenthue"
)

// Entry is what one agent was given.
type Entry struct {
	IDs    []string `json:"ids"` // its own, and others by which its host knows it
	Type   string   `json:"type,omitempty"`
	Number int      `json:"number,omitempty"` // among its type, from 1; 0 if it has a name
	agenthue.Placement
}

// Has reports whether the entry has any of the ids.
func (e *Entry) Has(ids ...string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(e.IDs, id) })
}

// Worker is an agent that holds its colour.
type Worker struct {
	Entry
	Status string    `json:"status,omitempty"` // as a shim last gave it
	Since  time.Time `json:"since,omitzero"`   // when it last started
}

// Ledger is one run's record.
type Ledger struct {
	head
	stored func() []byte // the lines of entries, read when first needed
	added  []byte

	lookups int
	index   map[string]Entry
}

type head struct {
	Version int `json:"version"`
	Presence

	// HasShim says that the host reports its agents, so readers of the run need not.
	HasShim bool `json:"shim,omitempty"`

	// Continues is the earlier run that this ledger has taken over from, if any.
	Continues string `json:"continues,omitempty"`

	Workers []Worker             `json:"workers,omitempty"` // in the order that they started
	Freed   []agenthue.Placement `json:"freed,omitempty"`   // the colour free longest first
	Counts  map[string]int       `json:"counts,omitempty"`  // the highest number of each type
}

// IsEmpty reports whether no agent has ever held a colour.
func (l *Ledger) IsEmpty() bool { return len(l.Workers) == 0 && len(l.Freed) == 0 }

func (l *Ledger) storedLines() []byte {
	if l.stored == nil {
		return nil
	}
	return l.stored()
}

// Find returns the latest entry with the first of the ids that has one.
func (l *Ledger) Find(ids ...string) (Entry, bool) {
	for _, id := range ids {
		if e, found := l.find(id); found {
			return e, true
		}
	}
	return Entry{}, false
}

func (l *Ledger) find(id string) (e Entry, found bool) {
	if id == "" {
		return e, false
	}
	if w := l.Worker(id); w != nil {
		return w.Entry, true
	}
	// A shim asks about a few agents, for which a search is cheapest. cat asks about all.
	const fewLookups = 64
	if l.lookups++; l.lookups > fewLookups && l.index == nil {
		l.index = map[string]Entry{}
		for line := range bytes.Lines(slices.Concat(l.storedLines(), l.added)) {
			l.addToIndex(parseEntry(line))
		}
	}
	if l.index != nil {
		e, found = l.index[id]
		return e, found
	}
	if e, found = search(l.added, id); found {
		return e, true
	}
	return search(l.storedLines(), id)
}

// search parses only the lines that have the id in them.
func search(lines []byte, id string) (e Entry, found bool) {
	quoted, _ := json.Marshal(id) // A string always encodes.
	for rest := lines; ; {
		at := bytes.Index(rest, quoted[1:]) // quotes are too common to search for
		if at < 0 {
			return e, found
		}
		var line []byte
		line, rest, _ = bytes.Cut(rest[bytes.LastIndexByte(rest[:at], '\n')+1:], []byte("\n"))
		if later := parseEntry(line); later.Has(id) {
			e, found = later, true
		}
	}
}

// parseEntry gives an entry with no ids for a damaged line.
func parseEntry(line []byte) (e Entry) {
	if json.Unmarshal(line, &e) != nil {
		return Entry{}
	}
	return e
}

func (l *Ledger) addToIndex(e Entry) {
	for _, id := range e.IDs {
		l.index[id] = e
	}
}

// Add records an entry, in place of any earlier one with its ids.
func (l *Ledger) Add(e Entry) {
	line, _ := json.Marshal(e) // It holds only strings and numbers.
	l.added = append(append(l.added, line...), '\n')
	if l.index != nil {
		l.addToIndex(e)
	}
	if w := l.Worker(e.IDs...); w != nil {
		w.Entry = e
	}
	l.count(e.Type, e.Number)
}

func (l *Ledger) count(agentType string, number int) {
	if number > l.Counts[agentType] {
		if l.Counts == nil {
			l.Counts = map[string]int{}
		}
		l.Counts[agentType] = number
	}
}

// Worker returns the agent with any of the ids, or nil if it holds no colour.
func (l *Ledger) Worker(ids ...string) *Worker {
	if at := slices.IndexFunc(l.Workers, func(w Worker) bool { return w.Has(ids...) }); at >= 0 {
		return &l.Workers[at]
	}
	return nil
}

// Start has an agent hold its colour, unless it does already.
func (l *Ledger) Start(e Entry, at time.Time) *Worker {
	if w := l.Worker(e.IDs...); w != nil {
		return w
	}
	if len(l.Workers) >= maxWorkers {
		l.End(l.Workers[1].Entry) // the oldest but the lead
	}
	l.Workers = append(l.Workers, Worker{Entry: e, Since: at.UTC()})
	return &l.Workers[len(l.Workers)-1]
}

// End frees an agent's colour.
func (l *Ledger) End(e Entry) {
	l.Workers = slices.DeleteFunc(l.Workers, func(w Worker) bool { return w.Has(e.IDs...) })
	for _, id := range e.IDs {
		delete(l.Waiting, id)
	}
	e.Mark = 0
	l.Freed = append(slices.DeleteFunc(l.Freed, func(p agenthue.Placement) bool { return p == e.Placement }), e.Placement)
	l.Freed = l.Freed[max(0, len(l.Freed)-maxFreed):]
}

// Continue takes over from an earlier run, whose agents work on in this one. They keep
// what they had there, whatever a reader of this run has given them meanwhile.
func (l *Ledger) Continue(id string, earlier *Ledger) {
	l.Continues, l.HasShim, l.index = id, l.HasShim || earlier.HasShim, nil
	l.added = append(l.added, earlier.storedLines()...)
	own := slices.DeleteFunc(l.Workers, func(w Worker) bool { return earlier.Worker(w.IDs...) != nil })
	l.Workers, l.Waiting = slices.Concat(earlier.Workers, own), earlier.Waiting
	if len(l.Freed) < len(earlier.Freed) {
		l.Freed = earlier.Freed
	}
	for agentType, number := range earlier.Counts {
		l.count(agentType, number)
	}
}
