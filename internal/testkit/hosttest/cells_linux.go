package hosttest

import (
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
)

// Row is a line of the screen.
type Row struct {
	Text  string
	cells []uv.Cell
}

// Rows returns the screen's lines with their colours.
func (s *Screen) Rows() []Row { return RowsOf(s.Capture()) }

// RowsOf returns the lines of a program's output with their colours.
func RowsOf(output string) (rows []Row) {
	styled := uv.NewStyledString(output)
	buffer := uv.NewScreenBuffer(styled.UnicodeWidth(), styled.Height())
	buffer.Method = ansi.GraphemeWidth
	styled.Draw(buffer, buffer.Bounds())
	for _, line := range buffer.Lines {
		rows = append(rows, Row{line.String(), line})
	}
	return rows
}

// Colors returns the colours of a word's first occurrence, as "#rrggbb".
// Each is "" if it is the terminal's own, or is not the same all through the word.
func (r Row) Colors(word string) (text, background string) {
	before, _, found := strings.Cut(r.Text, word)
	if !found {
		return "", ""
	}
	cells := r.cells[ansi.StringWidth(before):][:ansi.StringWidth(word)]
	common := func(of func(uv.Cell) color.Color) string {
		for _, cell := range cells {
			if of(cell) == nil || of(cell) != of(cells[0]) {
				return ""
			}
		}
		return colormath.ToRGB(of(cells[0])).String()
	}
	return common(func(c uv.Cell) color.Color { return c.Style.Fg }), common(func(c uv.Cell) color.Color { return c.Style.Bg })
}
