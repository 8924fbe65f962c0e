package text

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Count is "1 agent" or "2 agents".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Likely is the known word that word is probably a misspelling of, or "".
func Likely(word string, known []string) string {
	word = strings.ToLower(word)
	best, fewest := "", min(2, len(word)/3)+1
	for _, candidate := range known {
		if len(word) > len(candidate)+fewest {
			continue
		}
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); edits < fewest {
			best, fewest = candidate, edits
		}
	}
	return best
}

// Unknown is the error for a name outside a known set.
func Unknown(kind, name string, known []string) error {
	hint := ""
	if likely := Likely(name, known); likely != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", likely)
	}
	return fmt.Errorf("unknown %s %q%s: use one of %s", kind, Clip(name, 80), hint, Clip(strings.Join(known, ", "), 400))
}
