package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/widget"
)

// A column is one fact about each agent, under its name.
type column struct {
	cells  []string
	isLeft bool
	width  int // with the gap before it
}

// agents draws the timeline and the table in so many rows. If the screen is
// narrow and has lines to spare, the table goes below the timeline and not beside
// it. used is how many of those lines that took.
func (s screen) agents(rows, spare int) (lines []string, used int) {
	timeline, shown, hidden := s.choose(rows)
	const roomyWidth = 120
	used = rows + 2 // with a blank line and the axis
	if s.width < roomyWidth && used <= spare {
		names, nameWidth := s.nameColumn(len(shown), func(i int) string { return shown[i].ID })
		columns := s.columns(shown, hidden, "failed")
		table := joinColumns(append([]string{""}, names...), nameWidth, fitColumns(columns, s.width-nameWidth))
		return slices.Concat(table, []string{""}, strings.Split(timeline.View(s.Team, s.width), "\n")), used
	}
	// The task comes last, and only a wide screen has room for it.
	const leastForLanes, leastBesideTask = 32, 84
	failed := "failed"
	if s.width < roomyWidth {
		failed = "✗"
	}
	columns := s.columns(shown, hidden, failed)
	facts := fitColumns(columns[:len(columns)-1], s.width-leastForLanes)
	columns = slices.Concat(facts, fitColumns(columns[len(columns)-1:], min(s.width-widthOf(facts)-leastBesideTask, s.width/4)))
	left := s.width - widthOf(columns)
	lanes := strings.Split(timeline.View(s.Team, left), "\n")
	starts := append([]string{""}, lanes[:len(shown)]...)
	if len(hidden) > 0 {
		starts = append(starts, s.muted(flow([]string{"+" + Statuses(hidden), "--full shows all"}, "; ", left)[0]))
	}
	// The axis takes the empty corner, on the line of the columns' names, and points down.
	starts[0] = strings.ReplaceAll(lanes[len(shown)], "╵", "╷")
	return joinColumns(starts, left, columns), 0
}

// choose is the timeline of the agents that get a row. If that is not all of
// them, one row is kept for the rest.
func (s screen) choose(rows int) (timeline widget.Timeline, shown, hidden []*run.Agent) {
	timeline = render.Timeline(&s.Timeline)
	timeline.Frame = widget.NoSpinner
	lanes := s.Timeline.Lanes()
	ranked := slices.Clone(lanes)
	if rows < len(lanes) {
		slices.SortStableFunc(ranked, compareInterest)
		ranked = ranked[:max(rows-1, 1)]
	}
	isShown := map[*run.Lane]bool{}
	for _, lane := range ranked {
		isShown[lane] = true
	}
	all, below := timeline.Lanes, []int{0} // below[d] is the depth to draw a lane of depth d at
	timeline.Lanes = nil
	for i, lane := range lanes {
		all[i].Depth = below[lane.Depth]
		below = append(below[:lane.Depth+1], all[i].Depth)
		if isShown[lane] {
			below[lane.Depth+1]++
			timeline.Lanes, shown = append(timeline.Lanes, all[i]), append(shown, lane.Agent)
		} else {
			hidden = append(hidden, lane.Agent)
		}
	}
	return timeline, shown, hidden
}

// compareInterest puts first the lead, the agents that need the human or are at
// work, and then those that did the most.
func compareInterest(a, b *run.Lane) int {
	rank := func(a *run.Agent) int {
		if a.ID == run.LeadID {
			return urgency(run.Waiting) + 1
		}
		return max(urgency(a.Status), urgency(run.Queued))
	}
	return cmp.Or(rank(b.Agent)-rank(a.Agent), b.Agent.Tokens.Total()-a.Agent.Tokens.Total(), b.Agent.Tools-a.Agent.Tools, b.Lines-a.Lines)
}

// columns has a cell for each agent that is shown, and one for all that are hidden.
func (s screen) columns(shown, hidden []*run.Agent, failed string) []column {
	columns := []column{{isLeft: true}, {}, {}, {}, {}, {}, {}, {isLeft: true}}
	addRow := func(cells ...string) {
		for i, cell := range cells {
			columns[i].cells = append(columns[i].cells, cell)
		}
	}
	addAgents := func(agents []*run.Agent, status, duration, task string) {
		total, files := Sum(agents...), map[string]bool{}
		for _, a := range agents {
			for _, path := range a.Edited {
				files[path] = true
			}
		}
		addRow(status, duration, draw.CompactOrBlank(s.LogLines(agents...)), draw.CompactOrBlank(total.Tools), draw.Paint(s.tones.Error, draw.CompactOrBlank(total.FailedTools)),
			draw.CompactOrBlank(total.Tokens.Total()), draw.CompactOrBlank(len(files)), task)
	}
	addRow(s.muted("status"), s.muted("time"), s.muted("lines"), s.muted("tools"), s.muted(failed), s.muted("tokens"), s.muted("files"), s.muted("task"))
	for i, a := range shown {
		addAgents(shown[i:i+1], s.status(a.Status), s.Duration(a), s.muted(a.Description))
	}
	if len(hidden) > 0 {
		addAgents(hidden, "", "", "")
	}
	for i := range columns {
		if c := &columns[i]; strings.Join(c.cells[1:], "") != "" {
			for _, cell := range c.cells {
				c.width = max(c.width, 2+ansi.StringWidth(cell))
			}
		}
	}
	return columns
}

func (s screen) status(status run.Status) string {
	switch status {
	case run.Done:
		return draw.Paint(s.tones.Success, string(status))
	case run.Failed:
		return draw.Paint(s.tones.Error, string(status))
	case run.Waiting, run.Stopped:
		return draw.Paint(s.tones.Warning, string(status))
	default:
		return string(status)
	}
}

// fitColumns is the columns that have something in them, as far as they fit. One of words may be cut.
func fitColumns(columns []column, room int) (fitted []column) {
	const leastForWords = 14
	for _, c := range columns {
		if c.isLeft && room >= leastForWords {
			c.width = min(c.width, room)
		}
		if c.width > 0 && c.width <= room {
			fitted, room = append(fitted, c), room-c.width
		}
	}
	return fitted
}

func widthOf(columns []column) (width int) {
	for _, c := range columns {
		width += c.width
	}
	return width
}

// joinColumns pads each line to width, and adds its cells.
func joinColumns(lines []string, width int, columns []column) []string {
	for row := range lines {
		lines[row] = draw.Pad(lines[row], width)
		for _, c := range columns {
			if cell := c.cells[row]; c.isLeft {
				lines[row] += "  " + draw.Pad(cell, c.width-2)
			} else {
				lines[row] += strings.Repeat(" ", c.width-ansi.StringWidth(cell)) + cell
			}
		}
	}
	return lines
}
