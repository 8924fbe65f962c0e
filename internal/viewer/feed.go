package viewer

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/story"
	"github.com/agenthue/agenthue/palette"
)

// A feed is a window on one tab's entries. It is anchored to an entry rather than
// to a line number, so that only what is on screen is ever laid out.
type feed struct {
	history       *history
	tab           int
	width, height int
	query         string // in lower case
	paused        bool   // else the window sticks to the end
	top           position
	match         int // the entry last found, or -1

	drawn    map[int][]string
	drawnFor drawing
}

type position struct{ entry, line int }

func (p position) before(q position) bool {
	return p.entry < q.entry || p.entry == q.entry && p.line < q.line
}

// A drawing is everything that an entry's lines depend on.
type drawing struct {
	tab, width, revision int
	query                string
	palette              *palette.Palette
}

func (f *feed) length() int { return f.history.length(f.tab) }

func (f *feed) lines(i int) []string {
	const mostKept = 1000
	if now := (drawing{f.tab, f.width, f.history.revision, f.query, f.history.cast.Palette()}); now != f.drawnFor || len(f.drawn) > mostKept {
		f.drawn, f.drawnFor = map[int][]string{}, now
	}
	if f.drawn[i] == nil {
		f.drawn[i] = f.highlight(strings.Split(f.draw(i), "\n"))
	}
	return f.drawn[i]
}

func (f *feed) draw(i int) string {
	const foldedTask = 3
	e := f.history.at(f.tab, i)
	step := f.history.step(e)
	if int(e.to) != f.tab && !f.matches(e) {
		step.MaxLines = foldedTask
	}
	var before *story.Step
	if i > 0 {
		before = f.history.step(f.history.at(f.tab, i-1))
	}
	return step.View(f.history.cast.Team, before, f.width)
}

// move goes by lines, up if negative, and stops at either end.
func (f *feed) move(p position, by int) position {
	for p.line += by; p.line < 0; p.line += len(f.lines(p.entry)) {
		if p.entry == 0 {
			return position{}
		}
		p.entry--
	}
	for p.entry < f.length() && p.line >= len(f.lines(p.entry)) {
		p = position{p.entry + 1, p.line - len(f.lines(p.entry))}
	}
	return p
}

// lastPage is where the window starts when it shows the end.
func (f *feed) lastPage() position { return f.move(position{entry: f.length()}, -f.height) }

func (f *feed) start() position {
	if !f.paused {
		return f.lastPage()
	}
	return f.move(f.top, 0)
}

// scroll stops following, until the end is reached again.
func (f *feed) scroll(by int) { f.goTo(f.move(f.start(), by)) }

func (f *feed) goTo(top position) { f.top, f.paused = top, top.before(f.lastPage()) }

func (f *feed) view() []string {
	var visible []string
	for p := f.start(); p.entry < f.length() && len(visible) < f.height; p = (position{entry: p.entry + 1}) {
		lines := f.lines(p.entry)[p.line:]
		visible = append(visible, lines[:min(len(lines), f.height-len(visible))]...)
	}
	return visible
}

func (f *feed) matches(e *entry) bool {
	return f.query != "" && (strings.Contains(strings.ToLower(e.text), f.query) || strings.Contains(strings.ToLower(e.tool), f.query))
}

// find shows the next match in a direction, going round the ends.
func (f *feed) find(direction int) bool {
	n, from := f.length(), f.match
	if from < 0 {
		from = f.move(f.start(), f.height).entry
	}
	for step := 1; step <= n; step++ {
		if i := ((from+step*direction)%n + n) % n; f.matches(f.history.at(f.tab, i)) {
			line := slices.IndexFunc(f.lines(i), func(line string) bool { return strings.Contains(strings.ToLower(ansi.Strip(line)), f.query) })
			f.match = i
			f.goTo(f.move(position{i, max(line, 0)}, -f.height/3))
			return true
		}
	}
	return false
}

func (f *feed) highlight(lines []string) []string {
	for i := 0; f.query != "" && i < len(lines); i++ {
		var ranges []lipgloss.Range
		parts, column := strings.Split(strings.ToLower(ansi.Strip(lines[i])), f.query), 0
		for _, before := range parts[:len(parts)-1] {
			start := column + ansi.StringWidth(before)
			column = start + ansi.StringWidth(f.query)
			ranges = append(ranges, lipgloss.NewRange(start, column, lipgloss.NewStyle().Reverse(true)))
		}
		lines[i] = lipgloss.StyleRanges(lines[i], ranges...)
	}
	return lines
}
