package agenthue

import (
	"slices"
	"unicode/utf16"

	"github.com/agenthue/agenthue/palette"
)

// Assignment is how an agent without a preferred colour gets one.
type Assignment int

const (
	// ByOrder takes a free slot among the first 8, else the first 16, 32 or 64:
	// the lowest never used, else the one free longest. A small team thus keeps
	// the best-separated colours however many agents come and go.
	ByOrder Assignment = iota

	// ByHash lets the name pick one of the first 16 slots, so that separate
	// programs agree. A name whose slot is taken moves to a free one.
	ByHash

	// Classic is the hash that many agent tools use, over blue, green, yellow,
	// magenta, cyan, red, white and dim. Agents may share a colour, and only
	// those eight names count as preferences.
	Classic
)

var classicNames = [...]string{"blue", "green", "yellow", "magenta", "cyan", "red", "white", "dim"}

func (a Assignment) preference(color string) (palette.Preference, bool) {
	if color == "" {
		return palette.Preference{}, false
	}
	pref, err := palette.ParsePreference(color)
	return pref, err == nil && (a != Classic || slices.Contains(classicNames[:], pref.Name))
}

func classicColor(name string) palette.Preference {
	var hash int32
	for _, unit := range utf16.Encode([]rune(name)) {
		hash = 31*hash + int32(unit)
	}
	wide := int64(hash) // the lowest int32 has no opposite
	pref, _ := palette.ParsePreference(classicNames[max(wide, -wide)%int64(len(classicNames))])
	return pref
}

// hashSlot is FNV-1a with a final mix, so that "agent-1" and "agent-2" land
// independently. Users' colours depend on it: it must never change.
func hashSlot(name string) int {
	hash := uint64(0xcbf29ce484222325)
	for i := range len(name) {
		hash = (hash ^ uint64(name[i])) * 0x100000001b3
	}
	return int((hash ^ hash>>32) * 0x9e3779b97f4a7c15 >> 60)
}
