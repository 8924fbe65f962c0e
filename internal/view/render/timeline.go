package render

import (
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/widget"
)

// Timeline is a run's timeline as a widget, in local time. Lanes[i] is
// t.Lanes()[i], and shares its lists: call it again after t has changed.
func Timeline(t *run.Timeline) widget.Timeline {
	w := widget.Timeline{Start: t.Start.Local(), End: t.End, Gaps: t.Gaps, Untimed: t.IsUntimed}
	w.Lanes = make([]widget.Lane, len(t.Lanes()))
	for i, l := range t.Lanes() {
		w.Lanes[i] = widget.Lane{
			Name: l.Agent.ID, Depth: l.Depth, Status: Status(l.Agent.Status),
			Work: l.Work, Waits: l.Waits, Tools: l.Tools, Failures: l.Failures, Calls: l.Calls,
		}
	}
	return w
}
