package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/text"
)

// Hang wraps untrusted text after a prefix, and indents the later lines by the prefix's width.
func Hang(lead, body string, width int) []string {
	return HangLines(lead, Wrap(text.Line(body), width-ansi.StringWidth(lead)))
}

// HangLines puts lead before the first line, and indents the others as far.
func HangLines(lead string, lines []string) []string {
	if len(lines) == 0 {
		return []string{lead}
	}
	for i := range lines {
		lines[i], lead = lead+lines[i], strings.Repeat(" ", ansi.StringWidth(lead))
	}
	return lines
}
