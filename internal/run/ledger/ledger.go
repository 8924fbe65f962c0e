// Package ledger keeps a small record of each live run, so that its host, watch,
// cat and report agree on its agents' colours. A ledger holds ids, types and
// colours, and what only the host's hooks know. It holds nothing that was said.
//
// It has two files. RUN.json says how the run stands now, and does not grow with the
// run. RUN.jsonl has a line for each [Entry], and is only added to and searched.
package ledger

import (
	"slices"
	"time"

	"github.com/agenthue/agenthue"
)

// Entry is what one agent was given.
type Entry struct {
	// IDs has the entry's key, and then the agent's other ids. Those may be a later agent's
	// too, since some models give the same id to many calls.
	IDs []string `json:"ids"`

	ShimID string `json:"shim_id,omitempty"` // by which a shim asks about it, if one has
	Type   string `json:"type,omitempty"`
	Number int    `json:"number,omitempty"` // among its type, from 1; 0 if it has a name
	agenthue.Placement
}

// Key is the id that no other entry has.
func (e *Entry) Key() string { return e.IDs[0] }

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
	entries
	isLocked bool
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

// IsReadOnly reports whether changes will be lost.
func (l *Ledger) IsReadOnly() bool { return !l.isLocked || l.Version > version }

// Add records an entry, in place of any earlier one with its key.
func (l *Ledger) Add(e Entry) {
	l.addLine(e)
	if w := l.Worker(e); w != nil {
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

// Find returns the latest entry with the first of the ids that has one.
func (l *Ledger) Find(ids ...string) (Entry, bool) {
	for _, id := range ids {
		for _, w := range slices.Backward(l.Workers) {
			if w.Has(id) {
				return w.Entry, true
			}
		}
		if e, found := l.findLine(id); found {
			return e, true
		}
	}
	return Entry{}, false
}

// Worker returns an entry's agent, or nil if it holds no colour.
func (l *Ledger) Worker(e Entry) *Worker {
	if at := slices.IndexFunc(l.Workers, func(w Worker) bool { return w.Key() == e.Key() }); at >= 0 {
		return &l.Workers[at]
	}
	return nil
}

// Start has an agent hold its colour, unless it does already.
func (l *Ledger) Start(e Entry, at time.Time) *Worker {
	if w := l.Worker(e); w != nil {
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
	l.Workers = slices.DeleteFunc(l.Workers, func(w Worker) bool { return w.Key() == e.Key() })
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
	l.Continues, l.HasShim = id, l.HasShim || earlier.HasShim
	l.added, l.index = append(l.added, earlier.storedLines()...), nil
	own := slices.DeleteFunc(l.Workers, func(w Worker) bool {
		return slices.ContainsFunc(earlier.Workers, func(other Worker) bool { return other.Has(w.Key()) })
	})
	l.Workers, l.Waiting = slices.Concat(earlier.Workers, own), earlier.Waiting
	if len(l.Freed) < len(earlier.Freed) {
		l.Freed = earlier.Freed
	}
	for agentType, number := range earlier.Counts {
		l.count(agentType, number)
	}
}
