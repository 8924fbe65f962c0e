package widget

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/draw/timeaxis"
)

// Timeline draws a lane for each agent, over a time axis.
//
//	━  at work       ┿ ╋  a tool call; several    ✗  a failure
//	·  idle          ?    waiting for the human   ┊  a long gap, folded
//
// Where an agent calls another, its lane has the other's mark. A lane ends with
// the sign of its status.
type Timeline struct {
	Lanes []Lane

	// Start and End bound the axis, which tells times in Start's location. Gaps are
	// when nothing happened: those that would take much room are folded. If Start
	// is zero, each call works out all three by reading every lane. Otherwise it
	// only searches them, and a million events cost about as much as a thousand.
	Start, End time.Time
	Gaps       []Span

	// Untimed is for events that have an order but no times. Put them a second
	// apart, and the axis counts them.
	Untimed bool

	Height  int       // with the axis; 0 for no limit
	Offset  int       // how many lanes are scrolled off the top
	Current string    // marked, and kept in view
	Cursor  time.Time // zero for none
	Frame   int       // the spinner's, or NoSpinner
}

// NoSpinner is the Frame of a [Timeline] that is printed once, and so cannot move.
const NoSpinner = -1

// Lane is what a [Timeline] shows of one agent. Each list is in order of time.
type Lane struct {
	Name   string // as the team knows it
	Depth  int    // 1 more than the lane above that started it, or 0
	Status Status // while it is Running, Silent or Waiting, its last span goes on to the end

	Work, Waits     []Span // at work; waiting for the human
	Tools, Failures []time.Time
	Calls           []Call
}

// Span is a stretch of time.
type Span = struct{ Start, End time.Time }

// Call is the moment at which an agent gives work to the agent named To.
type Call = struct {
	At time.Time
	To string
}

// A timelineLayout is where a Timeline's parts go at one width.
type timelineLayout struct {
	first, shown int // of the lanes
	deepest      int // how many levels of the tree there is room for
	gutter       int // the columns before the axis
	axis         timeaxis.Axis
	clock        timeaxis.Clock
}

func (t Timeline) layout(team *agenthue.Team, width int) timelineLayout {
	width = min(max(width, 0), mostColumns)
	l := timelineLayout{first: t.Scrolled(), shown: t.shown(), deepest: max(width-6, 0) / 16}
	widest := 0
	if l.shown < len(t.Lanes) {
		// The team's widest label keeps the axis still while the lanes scroll.
		const forBranchAndMark, forCounts = 6, 9
		label, _ := team.LabelWidths()
		widest = max(label+forBranchAndMark, forCounts)
	}
	for _, lane := range t.Lanes[l.first : l.first+l.shown] {
		id := team.Identity(lane.Name)
		widest = max(widest, 2*min(lane.Depth, l.deepest)+ansi.StringWidth(id.Mark()+" "+id.Label()))
	}
	const forUsualNames = 18
	l.gutter = min(len(t.pointer(""))+widest+1, max(width/3, min(width/2, forUsualNames)))
	if t.Start.IsZero() {
		t.Start, t.End, t.Gaps = extent(t.Lanes)
	}
	l.axis = timeaxis.New(Span{t.Start, t.End}, t.Gaps, width-l.gutter-1) // the last column is for a sign
	l.clock = timeaxis.Clock{Origin: t.Start, Counts: t.Untimed}
	return l
}

func (t Timeline) shown() int {
	if t.Height <= 0 {
		return len(t.Lanes)
	}
	return min(len(t.Lanes), max(t.Height-1, 1))
}

// Scrolled is the index of the first lane drawn: Offset, moved as little as keeps
// Current in view. Store it in Offset after Current changes.
func (t Timeline) Scrolled() int {
	first := t.Offset
	if current := t.current(); current >= 0 {
		first = min(max(first, current-t.shown()+1), current)
	}
	return min(max(first, 0), len(t.Lanes)-t.shown())
}

func (t Timeline) current() int {
	for i := 0; t.Current != "" && i < len(t.Lanes); i++ {
		if t.Lanes[i].Name == t.Current {
			return i
		}
	}
	return noAgent
}

// extent is the first and last times in lanes, and the gaps between all of them.
func extent(lanes []Lane) (start, end time.Time, gaps []Span) {
	var times []time.Time
	for _, lane := range lanes {
		times = append(append(times, lane.Tools...), lane.Failures...)
		for _, span := range slices.Concat(lane.Work, lane.Waits) {
			times = append(times, span.Start, span.End)
		}
		for _, call := range lane.Calls {
			times = append(times, call.At)
		}
	}
	times = slices.DeleteFunc(times, time.Time.IsZero)
	if len(times) == 0 {
		return start, end, nil
	}
	slices.SortFunc(times, time.Time.Compare)
	for i, at := range times[1:] {
		if at.Sub(times[i]) >= timeaxis.ShortestGap {
			gaps = append(gaps, Span{times[i], at})
		}
	}
	return times[0], times[len(times)-1], gaps
}

// View draws the timeline.
func (t Timeline) View(team *agenthue.Team, width int) string { return within(width, team, t.view) }

func (t Timeline) view(team *agenthue.Team, width int) string {
	if len(t.Lanes) == 0 {
		return ""
	}
	l := t.layout(team, width)
	painter := newLanePainter(t, team, l.axis)
	var lines []string
	for i := l.first; i < l.first+l.shown; i++ {
		lines = append(lines, draw.Fit(strings.TrimRight(t.name(team, l, i)+painter.paint(&t.Lanes[i]), " "), width))
	}
	if t.Height != 1 {
		lines = append(lines, draw.Fit(t.axisLine(team, l), width))
	}
	return strings.Join(lines, "\n")
}

func (t Timeline) pointer(name string) string {
	switch t.Current {
	case "":
		return ""
	case name:
		return "›"
	}
	return " "
}

func (t Timeline) name(team *agenthue.Team, l timelineLayout, i int) string {
	id := team.Identity(t.Lanes[i].Name)
	before := t.pointer(t.Lanes[i].Name) + draw.Paint(team.Palette().Tones().Rule, t.branch(i, l.deepest))
	label := shortLabel(team, id, l.gutter-2-ansi.StringWidth(before+id.Mark()), l.shown, func(n int) string { return t.Lanes[l.first+n].Name })
	return draw.Pad(before+id.Render(id.Mark()+" "+label), l.gutter-1) + " "
}

// branch is the lines that lead to a lane. It is dotted where levels are left out.
func (t Timeline) branch(i, deepest int) (branch string) {
	depth := t.Lanes[i].Depth
	for level := max(depth-deepest, 0) + 1; level <= depth; level++ {
		next := i + 1
		for next < len(t.Lanes) && t.Lanes[next].Depth > level {
			next++
		}
		stem, twig := "  ", "└"
		if next < len(t.Lanes) && t.Lanes[next].Depth == level {
			stem, twig = "│ ", "├"
		}
		switch {
		case level < depth:
			branch += stem
		case depth > deepest:
			branch += twig + "┄"
		default:
			branch += twig + " "
		}
	}
	return branch
}

// axisLine counts the hidden lanes in the gutter, and then tells the times.
func (t Timeline) axisLine(team *agenthue.Team, l timelineLayout) string {
	tones, hidden := team.Palette().Tones(), ""
	if l.first > 0 {
		hidden = "↑" + strconv.Itoa(l.first) + " "
	}
	if below := len(t.Lanes) - l.first - l.shown; below > 0 {
		hidden += "↓" + strconv.Itoa(below)
	}
	line, column := draw.Pad(draw.Paint(tones.Muted, hidden), l.gutter), 0
	if l.clock.Origin.IsZero() {
		return strings.TrimRight(line, " ")
	}
	var given []timeaxis.Label
	cursor := ""
	if !t.Cursor.IsZero() {
		label := timeaxis.Label{Column: l.axis.Column(t.Cursor), Text: l.clock.Format(t.Cursor, true)}
		cursor = "▲" + label.Text
		if label.Column+len(label.Text) > l.axis.Columns && label.Column >= len(label.Text) {
			cursor, label.Column = label.Text+"▲", label.Column-len(label.Text)
		}
		given = append(given, label)
	}
	for _, label := range l.axis.Labels(l.clock, given...) {
		text := draw.Paint(tones.Muted, "╵"+label.Text)
		if label.IsFold {
			text = draw.Paint(tones.Muted, "┊"+label.Text)
		} else if slices.Contains(given, label) {
			text = cursor
		}
		line += strings.Repeat(" ", label.Column-column) + text
		column = label.Column + 1 + len(label.Text)
	}
	return line
}

// At maps a click at column x of row y, both from 0, to the index of a lane and
// the time at which that column begins. The lane is -1 on the axis, and the time
// is zero on a name.
func (t Timeline) At(team *agenthue.Team, width, x, y int) (lane int, at time.Time) {
	l := t.layout(team, width)
	if x < 0 || x >= width || y < 0 || y > l.shown {
		return noAgent, at
	}
	lane = l.first + y
	if y == l.shown {
		lane = noAgent
	}
	if x >= l.gutter {
		at = l.axis.Time(min(x-l.gutter, l.axis.Columns-1))
	}
	return lane, at
}

// Step is the time that lies some columns to the right of Cursor, or to its left
// if columns is negative. Use it for the arrow keys. Without a cursor, it counts
// from the end.
func (t Timeline) Step(team *agenthue.Team, width, columns int) time.Time {
	axis := t.layout(team, width).axis
	from := axis.Columns - 1
	if !t.Cursor.IsZero() {
		from = axis.Column(t.Cursor)
	}
	return axis.Time(min(max(from+columns, 0), axis.Columns-1))
}
