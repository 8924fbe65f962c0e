package merge

import (
	"hash/maphash"

	"github.com/agenthue/agenthue/internal/text"
)

// LineTree follows a file whose lines form a tree, each with an id and its
// parent's. It finds lines that are written again, and rewinds.
type LineTree struct {
	seed  maphash.Seed
	turns map[uint64]int32 // by line: how many prompts lead to it
	turn  int32
}

// Add notes a line, and reports whether it is new. A line with no id always is.
func (h *LineTree) Add(id string) bool {
	if id == "" {
		return true
	}
	if h.turns == nil {
		h.seed, h.turns = maphash.MakeSeed(), map[uint64]int32{}
	}
	key := maphash.String(h.seed, id)
	if _, isRepeat := h.turns[key]; isRepeat {
		return false
	}
	h.turns[key] = h.turn
	return true
}

// Branch notes that the line just added goes on from parent, which may be on an
// earlier turn. It is for a host that writes such a line before the next prompt.
func (h *LineTree) Branch(id, parent string) {
	if id == "" {
		return
	}
	if turn, known := h.turns[maphash.String(h.seed, parent)]; known {
		h.turns[maphash.String(h.seed, id)] = turn
	}
}

// Prompt notes that the line just added is the human's. If it goes on from before
// an earlier one, it returns the Rewind step that comes first.
func (h *LineTree) Prompt(id, parent string) (rewind Step, ok bool) {
	if id == "" {
		return rewind, false
	}
	from, known := h.turns[maphash.String(h.seed, parent)]
	if abandoned := h.turn - from; abandoned > 0 && (known || parent == "") {
		rewind, ok = RewindBy(int(abandoned)), true
		h.turn = from
	}
	h.turn++
	h.turns[maphash.String(h.seed, id)] = h.turn
	return rewind, ok
}

// RewindBy is the step of going back by some turns, or by an unknown number if that is 0.
func RewindBy(turns int) Step {
	if turns <= 0 {
		return Step{Kind: Rewind, Text: "rewound"}
	}
	return Step{Kind: Rewind, Text: "rewound by " + text.Count(turns, "turn")}
}
