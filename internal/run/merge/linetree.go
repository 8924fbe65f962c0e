package merge

import (
	"hash/maphash"

	"github.com/agenthue/agenthue/internal/text"
)

// LineTree follows a file whose lines form a tree, each with an id and its
// parent's. It finds lines that are written again, and rewinds.
type LineTree struct {
	seed   maphash.Seed
	depths map[uint64]depth // by line
	depth  depth            // of the latest line
}

// A depth counts what the human has said on the way to a line.
type depth struct {
	turns    int32 // prompts that began a turn
	messages int32 // those, and commands and the like
}

// Add notes a line, and reports whether it is new. A line with no id always is.
func (t *LineTree) Add(id string) bool {
	if id == "" {
		return true
	}
	if t.depths == nil {
		t.seed, t.depths = maphash.MakeSeed(), map[uint64]depth{}
	}
	key := maphash.String(t.seed, id)
	if _, isRepeat := t.depths[key]; isRepeat {
		return false
	}
	t.depths[key] = t.depth
	return true
}

// GoOn notes that the line just added goes on from parent, or from the start if that is
// empty. If that lies before an earlier prompt, it returns the Rewind step that comes
// first [claude/history].
func (t *LineTree) GoOn(id, parent string) (rewind Step, ok bool) {
	if id == "" || t.depth.turns == 0 {
		return rewind, false
	}
	from, known := t.depths[maphash.String(t.seed, parent)]
	if abandoned := t.depth.turns - from.turns; abandoned > 0 && (known || parent == "") {
		rewind, ok = RewindBy(int(abandoned)), true
		rewind.Turns = int(t.depth.messages - from.messages)
		t.depth = from
		t.note(id)
	}
	return rewind, ok
}

// Prompt is GoOn for a line of the human's, which begins a turn.
func (t *LineTree) Prompt(id, parent string) (rewind Step, ok bool) {
	if id == "" {
		return rewind, false
	}
	rewind, ok = t.GoOn(id, parent)
	t.depth.messages++
	t.BeginTurn(id)
	return rewind, ok
}

// StartOver notes that the line just added begins another session, and so abandons nothing.
func (t *LineTree) StartOver(id string) {
	t.depth = depth{}
	t.note(id)
}

// BeginTurn notes that a turn begins at the line just added, as when a command gets a reply.
func (t *LineTree) BeginTurn(id string) {
	t.depth.turns++
	t.note(id)
}

// Aside notes that the line just added has a message of the human's that begins no
// turn, such as a command. A Rewind's Turns counts these too.
func (t *LineTree) Aside(id string) {
	t.depth.messages++
	t.note(id)
}

func (t *LineTree) note(id string) {
	if id != "" {
		t.depths[maphash.String(t.seed, id)] = t.depth
	}
}

// RewindBy is the step of going back by some turns. That may be 0 for an unknown
// number, or [run.NoTurns].
func RewindBy(turns int) Step {
	if turns <= 0 {
		return Step{Kind: Rewind, Text: "rewound", Turns: turns}
	}
	return Step{Kind: Rewind, Text: "rewound by " + text.Count(turns, "turn"), Turns: turns}
}
