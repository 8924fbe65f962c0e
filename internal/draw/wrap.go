package draw

import (
	"iter"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"github.com/agenthue/agenthue/internal/text"
)

// Wrap is untrusted text as lines of at most width. ansi.Wrap will not do: it
// separates a letter from its accent, and overshoots at hyphens and keycaps.
func Wrap(s string, width int) []string {
	s = expandTabs(text.Clean(s))
	lines := make([]string, 0, strings.Count(s, "\n")+1)
	for start, end := range lineSpans(s, width) {
		lines = append(lines, s[start:end])
	}
	return lines
}

func expandTabs(s string) string { return strings.ReplaceAll(s, "\t", "    ") }

// lineSpans yields where each wrapped line of clean text starts and ends, without
// the spaces at a break.
func lineSpans(s string, width int) iter.Seq2[int, int] {
	width = max(width, 2) // the widest character
	return func(yield func(start, end int) bool) {
		lineEnd := -1
		for rest := range strings.SplitSeq(s, "\n") {
			lineEnd += 1 + len(rest)
			for more := true; more; more = rest != "" {
				start, length := lineEnd-len(rest), breakAt(rest, width)
				if !yield(start, start+len(strings.TrimRight(rest[:length], " "))) {
					return
				}
				rest = strings.TrimLeft(rest[length:], " ")
			}
		}
	}
}

// breakAt is where the first line of s ends: at a space, after a hyphen or beside
// a wide character, or else at the last character that fits.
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
		cells += size
		if cells > width {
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
