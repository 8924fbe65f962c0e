package watch

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/palette"
)

// A document is blocks of text that can be laid out one at a time.
type document interface {
	blocks() int
	draw(block, width int) []string // at least one line

	// says reports whether a block has the query, even in a part that is not drawn.
	says(block int) bool
}

// A pager is a window on a document. It is anchored to a block rather than to a
// line number, so that only what is on screen is ever laid out.
type pager struct {
	document      document
	width, height int
	top           position
	follows       bool // the window sticks to the end

	query string    // in lower case
	match *position // the line last found

	drawn   map[int][]string
	palette *palette.Palette // the palette that the cached lines were drawn in
}

type position struct{ block, line int }

func (p position) before(q position) bool {
	return p.block < q.block || p.block == q.block && p.line < q.line
}

// fit sets the window's size and colours.
func (p *pager) fit(colors *palette.Palette, width, height int) {
	if width != p.width || colors != p.palette {
		p.forget()
	}
	p.palette, p.width, p.height = colors, width, height
}

// forget empties the cache of drawn blocks.
func (p *pager) forget() { p.drawn = nil }

func (p *pager) lines(block int) []string {
	const mostKept = 500
	if p.drawn == nil || len(p.drawn) > mostKept {
		p.drawn = map[int][]string{}
	}
	if p.drawn[block] == nil {
		p.drawn[block] = p.highlight(p.document.draw(block, p.width))
	}
	return p.drawn[block]
}

// offset is the position some lines from another, up if negative. It stops at either end.
func (p *pager) offset(at position, by int) position {
	for at.line += by; at.line < 0; at.line += len(p.lines(at.block)) {
		if at.block == 0 {
			return position{}
		}
		at.block--
	}
	for at.block < p.document.blocks() && at.line >= len(p.lines(at.block)) {
		at = position{at.block + 1, at.line - len(p.lines(at.block))}
	}
	return at
}

// lastPage is where the window starts when it shows the end.
func (p *pager) lastPage() position { return p.offset(position{block: p.document.blocks()}, -p.height) }

func (p *pager) start() position {
	if p.follows {
		return p.lastPage()
	}
	top := p.offset(p.top, 0)
	if p.offset(top, p.height).block >= p.document.blocks() {
		return p.lastPage()
	}
	return top
}

// end is the first line below the window.
func (p *pager) end() position { return p.offset(p.start(), p.height) }

func (p *pager) isAtEnd() bool { return p.end().block >= p.document.blocks() }

func (p *pager) goTo(top position) { p.top, p.follows = top, false }

func (p *pager) scrollBy(lines int) {
	switch {
	case lines <= -far:
		p.goTo(position{})
	case lines >= far:
		p.goTo(p.lastPage())
	default:
		p.goTo(p.offset(p.start(), lines))
	}
}

// visible is the position of each line in the window.
func (p *pager) visible() (shown []position) {
	for at := p.start(); at.block < p.document.blocks() && len(shown) < p.height; at = p.offset(at, 1) {
		shown = append(shown, at)
	}
	return shown
}

func (p *pager) line(at position) string { return p.lines(at.block)[at.line] }

func (p *pager) search(query string) {
	p.query, p.match = strings.ToLower(query), nil
	p.forget()
}

func (p *pager) has(s string) bool {
	return p.query != "" && strings.Contains(strings.ToLower(s), p.query)
}

// find shows the next match in a direction, going round the ends.
func (p *pager) find(direction int) bool {
	n, from := p.document.blocks(), p.offset(p.start(), 0)
	switch {
	case p.match != nil:
		from = *p.match
	case direction < 0:
		from = p.end()
	default:
		from.line--
	}
	for step := 0; step <= n && n > 0; step++ {
		block := ((from.block+step*direction)%n + n) % n
		if step == 0 && from.block == n || !p.document.says(block) {
			continue
		}
		for _, line := range p.matchingLines(block, direction) {
			if step > 0 || (line-from.line)*direction > 0 {
				p.match = &position{block, line}
				p.goTo(p.offset(*p.match, -p.height/3))
				return true
			}
		}
	}
	return false
}

// matchingLines lists a block's matches in the order of the search. One that is
// wrapped over two lines, or not drawn, counts as on the first line.
func (p *pager) matchingLines(block, direction int) (found []int) {
	for n, line := range p.lines(block) {
		if p.has(ansi.Strip(line)) {
			found = append(found, n)
		}
	}
	if found == nil {
		return []int{0}
	}
	if direction < 0 {
		slices.Reverse(found)
	}
	return found
}

func (p *pager) highlight(lines []string) []string {
	for i := 0; p.query != "" && i < len(lines); i++ {
		var ranges []lipgloss.Range
		parts, column := strings.Split(strings.ToLower(ansi.Strip(lines[i])), p.query), 0
		for _, before := range parts[:len(parts)-1] {
			start := column + ansi.StringWidth(before)
			column = start + ansi.StringWidth(p.query)
			ranges = append(ranges, lipgloss.NewRange(start, column, lipgloss.NewStyle().Reverse(true)))
		}
		lines[i] = lipgloss.StyleRanges(lines[i], ranges...)
	}
	return lines
}
