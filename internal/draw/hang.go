package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/text"
)

// Hang wraps untrusted text after a prefix, and indents the later lines by the prefix's width.
func Hang(lead, body string, width int) []string {
	indent := ansi.StringWidth(lead)
	lines := Wrap(text.Line(body), width-indent)
	for i, line := range lines {
		lines[i], lead = lead+line, strings.Repeat(" ", indent)
	}
	return lines
}
