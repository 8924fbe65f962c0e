package widget

import (
	"image/color"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/draw/timeaxis"
	"github.com/agenthue/agenthue/palette"
)

// A lanePainter draws the lanes of one frame. It finds what a column holds by
// searching, and so never reads a whole lane.
type lanePainter struct {
	team    *agenthue.Team
	tones   palette.Tones
	axis    timeaxis.Axis
	edges   []time.Time // when each column begins, and when the last ends
	cursor  int         // its column, or -1
	current string
	frame   int
}

func newLanePainter(t Timeline, team *agenthue.Team, axis timeaxis.Axis) *lanePainter {
	p := &lanePainter{team: team, tones: team.Palette().Tones(), axis: axis, cursor: -1, current: t.Current, frame: t.Frame}
	for column := range axis.Columns + 1 {
		p.edges = append(p.edges, axis.Time(column))
	}
	if !t.Cursor.IsZero() {
		p.cursor = axis.Column(t.Cursor)
	}
	return p
}

// A pen is a cell's colour: an agent's, or else a tone.
type pen struct {
	agent         string
	tone          color.Color
	isHighlighted bool
}

type cell struct {
	glyph string
	pen
}

func (p *lanePainter) paint(lane *Lane) string {
	cells := make([]cell, p.axis.Columns+1)
	first, last := -1, -1
	tools, failures := counter{rest: lane.Tools}, counter{rest: lane.Failures}
	tools.until(p.edges[0])
	failures.until(p.edges[0])
	for column, end := range p.edges[1:] {
		cells[column] = p.cell(lane, column, tools.until(end), failures.until(end))
		if cells[column].glyph != "" {
			last = column
			if first < 0 {
				first = column
			}
		}
	}
	if last >= 0 || lane.Status != Idle {
		cells[last+1] = p.sign(lane)
	}
	for column := range cells {
		switch c := &cells[column]; {
		case column == p.cursor && c.glyph == "":
			c.glyph = "│"
		case column == p.cursor && lane.Name == p.current:
			c.pen = pen{agent: lane.Name, isHighlighted: true}
		case c.glyph != "":
		case column < p.axis.Columns && p.axis.IsFold(column):
			*c = cell{"┊", pen{tone: p.tones.Rule}}
		case column > first && column < last:
			*c = cell{"·", pen{agent: lane.Name}}
		default:
			c.glyph = " "
		}
	}
	return p.join(cells)
}

// cell is the most notable thing that a lane has in a column, if it has any.
func (p *lanePainter) cell(lane *Lane, column, tools, failures int) cell {
	const several = 3
	from, to, own := p.edges[column], p.edges[column+1], pen{agent: lane.Name}
	call := sort.Search(len(lane.Calls), func(i int) bool { return !lane.Calls[i].At.Before(from) })
	switch {
	case failures > 0:
		return cell{"✗", pen{tone: p.tones.Error}}
	case call < len(lane.Calls) && lane.Calls[call].At.Before(to):
		called := lane.Calls[call].To
		mark, _ := utf8.DecodeRuneInString(p.team.Identity(called).Mark())
		return cell{string(mark), pen{agent: called}}
	case overlaps(lane.Waits, lane.Status == Waiting, from, to):
		return cell{"?", pen{tone: p.tones.Warning}}
	case tools >= several:
		return cell{"╋", own}
	case tools > 0:
		return cell{"┿", own}
	case !overlaps(lane.Work, lane.Status == Running || lane.Status == Silent, from, to):
		return cell{}
	case p.axis.IsFold(column):
		return cell{"┅", own}
	}
	return cell{"━", own}
}

func (p *lanePainter) sign(lane *Lane) cell {
	switch {
	case lane.Status == Idle:
		return cell{}
	case lane.Status == Running && p.frame != NoSpinner:
		return cell{spinner(p.frame), pen{agent: lane.Name}}
	default:
		return cell{lane.Status.look().sign, pen{tone: lane.Status.tone(p.tones)}}
	}
}

// A counter goes through sorted times, a column at a time.
type counter struct {
	rest []time.Time
	last int
}

// until passes the times before end, and counts them. It searches outwards from
// the last count, since a column tends to hold about as many as the one before.
func (c *counter) until(end time.Time) int {
	isPast := func(i int) bool { return i >= len(c.rest) || i >= 0 && !c.rest[i].Before(end) }
	low, high := c.last-1, c.last
	for step := 1; isPast(low); step *= 2 {
		low, high = low-step, low
	}
	for step := 1; !isPast(high); step *= 2 {
		low, high = high, high+step
	}
	c.last = low + 1 + sort.Search(high-low-1, func(i int) bool { return isPast(low + 1 + i) })
	c.rest = c.rest[c.last:]
	return c.last
}

// overlaps reports whether a span reaches into a column. If isOpen, the last has no end.
func overlaps(spans []Span, isOpen bool, from, to time.Time) bool {
	begun := sort.Search(len(spans), func(i int) bool { return !spans[i].Start.Before(to) })
	return begun > 0 && (isOpen && begun == len(spans) || !spans[begun-1].End.Before(from))
}

// join colours each stretch of cells that share a pen at once.
func (p *lanePainter) join(cells []cell) string {
	var line, stretch strings.Builder
	for i, c := range cells {
		stretch.WriteString(c.glyph)
		if i+1 < len(cells) && cells[i+1].pen == c.pen {
			continue
		}
		switch {
		case c.isHighlighted:
			line.WriteString(p.team.Identity(c.agent).Highlight(stretch.String()))
		case c.agent != "":
			line.WriteString(p.team.Identity(c.agent).Render(stretch.String()))
		default:
			line.WriteString(draw.Paint(c.tone, stretch.String()))
		}
		stretch.Reset()
	}
	return line.String()
}
