package watch

import (
	"iter"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/render"
)

// A rowCursor is the chosen row of a list, and how far that is scrolled.
type rowCursor struct{ at, first int }

func (c *rowCursor) move(by, count int) { c.at = max(0, min(c.at+by, count-1)) }

// visible scrolls as little as keeps the cursor in view.
func (c *rowCursor) visible(count, height int) iter.Seq[int] {
	c.move(0, count)
	c.first = max(0, min(max(c.first, c.at-height+1), c.at, count-height))
	return func(yield func(int) bool) {
		for i := c.first; i < min(count, c.first+height); i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// click moves to the row that is drawn so far down, if there is one.
func (c *rowCursor) click(y, count int) bool {
	isRow := y >= 0 && c.first+y < count
	if isRow {
		c.at = c.first + y
	}
	return isRow
}

// A column is as wide as its widest cell, up to a limit. The last takes what is left.
type column struct {
	title    string
	most     int // 0 for no limit
	from     int // the narrowest table that has room for it
	isNumber bool
}

// table draws a heading and rows. The first cell of a row keeps its colours when chosen.
func (m *model) table(columns []column, rows [][]string, chosen, width int) []string {
	const gap = "  "
	widths, titles := make([]int, len(columns)), make([]string, len(columns))
	for c, col := range columns {
		for _, row := range rows {
			widths[c] = max(widths[c], ansi.StringWidth(row[c]))
		}
		titles[c] = col.title
		if width < col.from {
			widths[c] = 0
		} else if widths[c] > 0 {
			widths[c] = max(widths[c], len(col.title))
		}
		if col.most > 0 {
			widths[c] = min(widths[c], col.most)
		}
	}
	join := func(row []string) (first, rest string) {
		var line strings.Builder
		for c := 1; c < len(row); c++ {
			switch cell := row[c]; {
			case widths[c] == 0:
			case c == len(row)-1:
				line.WriteString(gap + cell)
			case columns[c].isNumber:
				line.WriteString(gap + strings.Repeat(" ", max(0, widths[c]-ansi.StringWidth(cell))) + cell)
			default:
				line.WriteString(gap + draw.Pad(cell, widths[c]))
			}
		}
		return draw.Pad(row[0], widths[0]), draw.Fit(line.String(), width-widths[0]-1)
	}
	first, rest := join(titles)
	lines := []string{" " + m.muted(first+rest)}
	for i, row := range rows {
		first, rest = join(row)
		if i == chosen {
			lines = append(lines, "›"+first+" "+render.Selected(m.palette(), strings.TrimPrefix(rest, " "), width-widths[0]-2))
		} else {
			lines = append(lines, " "+first+rest)
		}
	}
	return lines
}

// status is a status with its sign, in its tone. Running is worded as working.
func (m *model) status(status run.Status, more string) string {
	s := render.Status(status)
	tones, word := m.tones(), s.Sign()+" "+s.String()
	if status == run.Running {
		word = "▸ working"
	}
	word = strings.TrimRight(word+" "+more, " ")
	if status == run.Running {
		return word
	}
	return draw.Paint(s.Tone(tones), word)
}
