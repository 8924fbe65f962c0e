package draw

import (
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/agenthue/agenthue/internal/text"
)

// Wrap is untrusted text as lines of at most width. ansi.Wrap will not do: it
// parts a letter from its accent, and overshoots at hyphens and keycaps.
func Wrap(s string, width int) []string {
	width = max(width, 2) // the widest character
	lines := make([]string, 0, strings.Count(s, "\n")+1)
	for rest := range strings.SplitSeq(strings.ReplaceAll(text.Clean(s), "\t", "    "), "\n") {
		for more := true; more; more = rest != "" {
			end := breakAt(rest, width)
			lines, rest = append(lines, strings.TrimRight(rest[:end], " ")), strings.TrimLeft(rest[end:], " ")
		}
	}
	return lines
}

// breakAt is where the first line of s ends: at a space, after a hyphen or beside
// a wide character, or failing those wherever the room does.
func breakAt(s string, width int) int {
	if len(s) <= width {
		return len(s)
	}
	at, cells, lastBreak, inText, mayBreak := 0, 0, 0, false, false
	for characters := displaywidth.StringGraphemes(s); characters.Next(); {
		c, size := characters.Value(), characters.Width()
		if inText && (mayBreak || c == " " || size > 1) {
			lastBreak = at
		}
		if cells += size; cells > width {
			if lastBreak > 0 {
				return lastBreak
			}
			return at
		}
		mayBreak = c == " " || size > 1 || c == "-" && !mayBreak && inText
		at, inText = at+len(c), inText || c != " "
	}
	return len(s)
}
