package watch

import (
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/draw/timeaxis"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/widget"
)

// lanesOf is a run's timeline with the snapshot's statuses. It reaches to now while
// anyone works or waits.
func lanesOf(monitor *live.Monitor, snapshot run.Snapshot) widget.Timeline {
	t := render.Timeline(&monitor.Timeline)
	for i := range snapshot.Agents {
		t.Lanes[snapshot.Agents[i].Lane].Status = render.Status(snapshot.Agents[i].Now)
	}
	if !t.Untimed && snapshot.Busy() > 0 {
		last := t.End
		t.End = last.Add(snapshot.Quiet)
		if snapshot.Quiet >= timeaxis.ShortestGap {
			t.Gaps = append(slices.Clip(t.Gaps), widget.Span{Start: last, End: t.End})
		}
	}
	return t
}

// A timeline has a cursor on one lane at one time, and below it the feed at that point.
type timeline struct {
	*model
	preview *feed
	current string
	cursor  time.Time
	offset  int

	drawnWidth, drawnHeight int // of the lanes
}

func newTimeline(m *model) *timeline {
	return &timeline{model: m, preview: newFeed(m), drawnWidth: m.width}
}

func (t *timeline) widget() widget.Timeline {
	w := t.lanes
	w.Height, w.Offset, w.Current, w.Cursor, w.Frame = t.drawnHeight, t.offset, t.current, t.cursor, t.frame
	return w
}

func (t *timeline) view(width, height int) []string {
	if len(t.lanes.Lanes) == 0 {
		return t.placeholder("No agents yet.", width)
	}
	if t.current == "" {
		t.current = t.lanes.Lanes[0].Name
	}
	t.drawnWidth, t.drawnHeight = width, min(len(t.lanes.Lanes)+1, max(height*2/3, 2))
	t.offset = t.widget().Scrolled()
	lines := append(strings.Split(t.widget().View(t.team, width), "\n"), t.legend(width))
	return append(lines, t.preview.view(width, max(1, height-len(lines)))...)
}

func (t *timeline) legend(width int) string {
	legend := draw.Fit(" ━ at work  ┿ tool call  ✗ failure  ? waiting  ┊ gap  ● calls that agent ", width-1)
	return t.rule(1) + t.muted(legend) + t.rule(width-1-len([]rune(legend)))
}

func (t *timeline) point(lane int, at time.Time) {
	if lane >= 0 && lane < len(t.lanes.Lanes) {
		t.current = t.lanes.Lanes[lane].Name
	}
	if !at.IsZero() {
		t.cursor = at
	}
	t.goThere(t.preview)
}

// goThere scrolls a feed to the cursor's time or, if no time is chosen, to the start of the lane.
func (t *timeline) goThere(f *feed) {
	f.jumpTo(t.current, t.columnAt(t.widget(), t.drawnWidth, t.cursor))
}

// columnAt is the time that one column of a timeline stands for, or none for a zero time.
func (m *model) columnAt(w widget.Timeline, width int, start time.Time) widget.Span {
	if start.IsZero() {
		return widget.Span{}
	}
	w.Cursor = start
	if next := w.Step(m.team, width, 1); next.After(start) {
		return widget.Span{Start: start, End: next}
	}
	return widget.Span{Start: start, End: w.End}
}

func (t *timeline) move(rows int) {
	current := slices.IndexFunc(t.lanes.Lanes, func(l widget.Lane) bool { return l.Name == t.current })
	t.point(max(0, min(current+rows, len(t.lanes.Lanes)-1)), time.Time{})
}

func (t *timeline) scroll(rows int) { t.move(rows) }

func (t *timeline) sideways(steps int) {
	if len(t.lanes.Lanes) > 0 {
		t.point(-1, t.widget().Step(t.team, t.drawnWidth, steps))
	}
}

func (t *timeline) choose() {
	t.showAgent("")
	t.goThere(t.feed)
}

func (t *timeline) click(x, y int) {
	if y > t.drawnHeight {
		t.preview.click(x, y-t.drawnHeight-1)
	} else if lane, at := t.widget().At(t.team, t.drawnWidth, x, y); lane >= 0 || !at.IsZero() {
		t.point(lane, at)
		if !at.IsZero() {
			t.choose()
		}
	}
}

func (t *timeline) hints() string { return "enter open|←→ time|↑↓ agent|H L faster" }

// panel is the timeline below the feed. It shows the latest lanes, and where the feed is.
func (m *model) panel(height int) widget.Timeline {
	w := m.lanes
	w.Height, w.Offset, w.Current, w.Frame = height, len(w.Lanes)-height+1-m.panelScroll, m.feed.agent, m.frame
	if f := m.feed; !f.pager.follows && f.blocks() > 0 {
		entry := f.entries().Entry(min(max(f.cursor, f.pager.start().block), f.blocks()-1))
		w.Cursor = entry.At
	}
	return w
}
