// Package draw fits and colours text for a terminal, in cells.
package draw

import (
	"image/color"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/displaywidth"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/text"
)

// Paint colours s. A nil colour leaves it as it is.
func Paint(c color.Color, s string) string {
	if c == nil || s == "" {
		return s
	}
	return ansi.Style{}.ForegroundColor(c).Styled(s)
}

// Fit cuts s to width, between characters, with an ellipsis.
func Fit(s string, width int) string {
	if width <= 0 {
		return ""
	}
	if len(s) <= width {
		return s // no character takes more cells than bytes
	}
	// ansi.Truncate takes an ASCII byte for a whole character, and so splits a keycap.
	return displaywidth.Options{ControlSequences: true}.TruncateString(s, width, "…")
}

// Line is untrusted text as one line of at most width.
func Line(s string, width int) string {
	const mostBytesPerCell = 32
	return Fit(text.Line(text.Clip(s, max(width, 0)*mostBytesPerCell)), width)
}

// Pad fits s to exactly width.
func Pad(s string, width int) string {
	s = Fit(s, width)
	return s + strings.Repeat(" ", max(0, width-ansi.StringWidth(s)))
}

// Badge is the agent's badge, its label shortened if need be to fit width.
func Badge(id agenthue.Identity, width int) string {
	if len(id.Badge()) <= width {
		return id.Badge()
	}
	excess := ansi.StringWidth(id.Badge()) - width
	if excess <= 0 {
		return id.Badge()
	}
	return Fit(id.Relabel(Label(id, ansi.StringWidth(id.Label())-excess)).Badge(), width)
}

// Label is the agent's label in at most width. It keeps the number at the end, which
// may be all that tells two agents of one type apart.
func Label(id agenthue.Identity, width int) string {
	label := id.Label()
	if ansi.StringWidth(label) <= width {
		return label
	}
	stem := strings.TrimRight(label, "0123456789")
	if number := label[len(stem):]; len(number) < width-2 {
		return Fit(label, width-len(number)) + number
	}
	return Fit(label, width)
}

// Duration is "42s", "3m 07s" or "2h 05m".
func Duration(d time.Duration) string {
	seconds := int(max(d, 0).Seconds())
	twoDigits := func(n int) string { return strconv.Itoa(100 + n)[1:] }
	switch {
	case seconds < 60:
		return strconv.Itoa(seconds) + "s"
	case seconds < 3600:
		return strconv.Itoa(seconds/60) + "m " + twoDigits(seconds%60) + "s"
	}
	return strconv.Itoa(seconds/3600) + "h " + twoDigits(seconds/60%60) + "m"
}
