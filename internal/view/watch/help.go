package watch

import (
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/render"
)

// help is a page of one block: the keys, in two columns if they fit, and the signs.
type help struct{ page }

func (m *model) toggleHelp() {
	if _, isOpen := m.overlay.(*help); isOpen {
		m.overlay = nil
		return
	}
	h := &help{page{model: m}}
	h.pager.document, m.overlay = h, h
}

func (h *help) blocks() int { return 1 }

func (h *help) says(int) bool { return false }

func (h *help) draw(_, width int) (lines []string) {
	const keyWidth, columnWidth = 9, 39
	var keys []string
	for _, a := range h.actions {
		if help := a.Help(); help.Key != "" {
			keys = append(keys, render.Bold(h.palette(), draw.Pad(help.Key, keyWidth))+help.Desc)
		}
	}
	rows := len(keys)
	if width >= 2*columnWidth {
		rows = (rows + 1) / 2
	}
	for i, line := range keys[:rows] {
		if rows+i < len(keys) {
			line = draw.Pad(line, columnWidth) + keys[rows+i]
		}
		lines = append(lines, draw.Fit(line, width))
	}
	lines = append(append(lines, ""), draw.Wrap("Click a tab, an agent, a call or a point in time. Shift selects text.", width)...)
	lines = append(lines, "")
	for _, sign := range []struct {
		status  run.Status
		meaning string
	}{
		{run.Waiting, "for you to answer, approve or allow something"},
		{run.Silent, "at work, but nothing has come from it for a minute or more"},
		{run.Failed, "by an error of the model or the host"},
		{run.Stopped, "interrupted, or its run is over and it never ended"},
	} {
		lines = append(lines, draw.Fit(draw.Pad(h.status(sign.status, ""), 11)+h.muted(sign.meaning), width))
	}
	return lines
}
