package text

import (
	"fmt"
	"strconv"
	"strings"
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
		if edits := editDistance(word, strings.ToLower(candidate)); edits < fewest {
			best, fewest = candidate, edits
		}
	}
	return best
}

// editDistance is the Levenshtein distance. It is written here because the public
// packages import text, and a module for it would become every user's dependency.
func editDistance(a, b string) int {
	target := []rune(b)
	row := make([]int, len(target)+1)
	for j := range row {
		row[j] = j
	}
	for _, r := range a {
		diagonal := row[0]
		row[0]++
		for j, other := range target {
			if r != other {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(target)]
}

// Unknown is the error for a name outside a known set.
func Unknown(kind, name string, known []string) error {
	hint := ""
	if likely := Likely(name, known); likely != "" {
		hint = fmt.Sprintf(" (did you mean %q?)", likely)
	}
	return fmt.Errorf("unknown %s %q%s: use one of %s", kind, Clip(name, 80), hint, Clip(strings.Join(known, ", "), 400))
}

// HasWord reports whether a word is in a list of words with spaces between them.
func HasWord(list, word string) bool {
	for known := range strings.FieldsSeq(list) {
		if known == word {
			return true
		}
	}
	return false
}
