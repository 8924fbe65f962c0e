package opencode

import (
	"slices"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A history notices when the human renames the lead's session or goes back in it.
//
// A revert is pending until the next prompt, which deletes the abandoned messages.
// After that, version 1 tells of them in its log of events. Version 2 shows them only by
// the sub-agents that they started, whose sessions stay.
type history struct {
	// What the store said at the last load.
	header  header
	kept    int      // how many of the messages still exist
	removed []string // the ids of deleted messages, sorted

	hasChildBetween func(after, before int64) bool // only in a store

	messages  []seen // those that have been read and not abandoned, in order
	name      string // the last that was given as a step
	isRewound bool   // no message has been read since the last Rewind
}

// seen is a message, with the number of the human's prompts in it.
type seen struct {
	id       string
	prompts  int
	sequence int64
	idleAt   int64 // its time, if it says that the lead is idle
}

func (h *history) load(c *sqlite.Conn, l *layout, session string) {
	h.header, h.removed, h.kept = l.header(c, session), l.removedMessages(c, session), len(h.messages)
	slices.Sort(h.removed)
	for h.kept > 0 && !l.hasMessage(c, h.messages[h.kept-1].id) {
		h.kept--
	}
}

// addChanges adds the steps for a new name, and for messages that were read and
// have since been deleted.
func (h *history) addChanges(to *merge.Steps) {
	if name := h.header.name(); name != "" && name != h.name {
		h.name = name
		to.Add(merge.Step{Kind: merge.Title, Text: name})
	}
	if h.kept < len(h.messages) {
		h.rewindTo(h.kept, to)
	}
}

// begin notes a message as it is first read. If the messages before it were deleted
// unread, it adds a Rewind.
func (h *history) begin(e entry, role string, to *merge.Steps) {
	previous := seen{idleAt: h.header.created}
	if len(h.messages) > 0 {
		previous = h.messages[len(h.messages)-1]
	}
	if !h.isRewound && h.wasRevertedBetween(previous, e) {
		to.Add(rewind(run.NoTurns, e.created))
	}
	next := seen{id: e.id, sequence: e.sequence}
	if role == "idle" {
		next.idleAt = e.created
	}
	h.messages, h.isRewound = append(h.messages, next), false
}

func (h *history) wasRevertedBetween(previous seen, next entry) bool {
	// The ids of version 1 sort by time.
	if at, _ := slices.BinarySearch(h.removed, previous.id); at < len(h.removed) && h.removed[at] < next.id {
		return true
	}
	// In a store of version 2, each event takes a sequence number.
	// A command that starts an agent uses fewer than a turn that calls one.
	const leastEventsInTurn = 10
	return previous.idleAt > 0 && next.sequence-previous.sequence >= leastEventsInTurn && h.hasChildBetween(previous.idleAt, next.created)
}

// countPrompts notes how many more prompts a message has given.
func (h *history) countPrompts(id string, prompts int) {
	for i := len(h.messages) - 1; i >= 0 && prompts > 0; i-- {
		if h.messages[i].id == id {
			h.messages[i].prompts += prompts
			return
		}
	}
}

// addPending adds the Rewind of a pending revert, once. Call it after all the
// session's messages have been read.
func (h *history) addPending(to *merge.Steps) {
	id := h.header.revertedTo
	if id == "" {
		return
	}
	if at := slices.IndexFunc(h.messages, func(m seen) bool { return m.id == id }); at >= 0 {
		h.rewindTo(at, to)
	} else if !h.isRewound {
		h.isRewound = true
		to.Add(rewind(0, h.header.updated))
	}
}

func (h *history) rewindTo(kept int, to *merge.Steps) {
	turns := 0
	for _, m := range h.messages[kept:] {
		turns += m.prompts
	}
	if turns == 0 {
		turns = run.NoTurns
	}
	h.messages, h.isRewound = h.messages[:kept], true
	to.Add(rewind(turns, h.header.updated))
}

func rewind(turns int, at int64) merge.Step {
	step := merge.RewindBy(turns)
	step.Time = run.UnixMilli(at)
	return step
}
