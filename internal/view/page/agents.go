package page

import (
	"math"
	"slices"
	"time"

	"github.com/agenthue/agenthue/internal/draw/timeaxis"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/report"
)

// A scale places times across a lane, in percent.
type scale struct{ timeaxis.Axis }

func newScale(t *run.Timeline) scale {
	const columns = 72 // about as many characters of the axis as a lane is wide
	return scale{timeaxis.New(timeaxis.Span{Start: t.Start, End: t.End}, t.Gaps, columns)}
}

// x is rounded to about a pixel, so that moments on one pixel can be drawn once.
func (s scale) x(at time.Time) float64 {
	return math.Round(s.Position(at)/float64(s.Columns)*1000) / 10
}

func (s scale) xs(moments []time.Time) (xs []float64) {
	for _, at := range moments {
		xs = append(xs, s.x(at))
	}
	return slices.Compact(xs)
}

// A column is a number that the table gives for each agent.
type column struct {
	name, unit string // a narrow table has no names, and puts the unit before the number
	value      func(*run.Agent) string
}

// columns leaves out those that would be empty.
func (p *page) columns() []column {
	return slices.DeleteFunc([]column{
		{"Time", "", p.Duration},
		{"Lines", "lines", func(a *run.Agent) string { return report.Number(p.LogLines(a)) }},
		{"Tools", "tools", func(a *run.Agent) string { return report.Number(a.Tools) }},
		{"Failed", "failed", func(a *run.Agent) string { return report.Number(a.FailedTools) }},
		{"Tokens", "tokens", func(a *run.Agent) string { return report.Number(a.Tokens.Total()) }},
		{"Files", "files", func(a *run.Agent) string { return report.Number(len(a.Edited)) }},
	}, func(c column) bool {
		return !slices.ContainsFunc(p.Agents, func(a *run.Agent) bool { return c.value(a) != "" })
	})
}

// writeAgents writes the table, which has the timeline as one of its columns.
func (p *page) writeAgents() {
	labels := p.scale.Labels(timeaxis.Clock{Origin: p.Timeline.Start.Local(), Counts: p.Timeline.IsUntimed})
	writef(p.out, `<section>
<h2>Agents <small class="scripted">Choose one to filter the conversation, or a point in its lane to go there.</small></h2>
`)
	hasFolds := p.writeShapes(labels)
	columns, hasTasks := p.columns(), slices.ContainsFunc(p.Agents, func(a *run.Agent) bool { return a.Description != "" })
	writef(p.out, `<div class="agents"><table id="agents">`+"\n<thead><tr><th>Agent</th>")
	if hasTasks {
		writef(p.out, `<th class="task">Task</th>`)
	}
	writef(p.out, `<th class="lane" aria-label="Timeline"><svg aria-hidden="true">`)
	for _, label := range labels {
		writef(p.out, `<text x="%g%%" y="20">%s</text>`, p.scale.x(label.At), label.Text)
	}
	writef(p.out, `</svg></th><th>Status</th>`)
	for _, c := range columns {
		writef(p.out, `<th class="number">%s</th>`, c.name)
	}
	writef(p.out, "</tr></thead>\n<tbody>\n")
	for _, r := range p.rows {
		p.writeRow(r, columns, hasTasks)
	}
	writef(p.out, `</tbody></table></div>
<p class="legend" aria-hidden="true">
<span><svg><path class="work" d="M3 8h12"/></svg>at work</span>
<span><svg><path class="tools" d="M5 2v12M9 2v12M13 2v12"/></svg>%s</span>
<span><svg><circle cx="9" cy="8" r="4.5"/></svg>calls an agent</span>
<span><svg><use href="#failure" x="9" y="8"/></svg>failure</span>
`, p.TickMeaning())
	if slices.ContainsFunc(p.rows, func(r *row) bool { return len(r.Waits) > 0 }) {
		writef(p.out, `<span><svg><path class="waits" d="M4 8h10"/></svg>waits for you</span>`)
	}
	if hasFolds {
		writef(p.out, `<span><svg><path class="folds" d="M5 0h8v16h-8z"/></svg>a long gap, folded</span>`)
	}
	writef(p.out, "</p>\n</section>\n")
}

// writeShapes defines the sign of a failure, and the grid behind each lane. That,
// like a lane's own paths, is drawn in a box 100 wide and 32 high.
func (p *page) writeShapes(labels []timeaxis.Label) (hasFolds bool) {
	s := p.scale
	writef(p.out, `<svg class="definitions" aria-hidden="true"><g id="grid"><path class="ticks" d="`)
	for _, label := range labels {
		if !label.IsFold {
			writef(p.out, "M%g 0v32", s.x(label.At))
		}
	}
	writef(p.out, `"/><path class="folds" d="`)
	for column := range s.Columns {
		if s.IsFold(column) {
			hasFolds = true
			writef(p.out, "M%g 0H%gV32H%[1]gz", s.x(s.Time(column)), s.x(s.Time(column+1)))
		}
	}
	writef(p.out, `"/></g>
<g id="failure"><circle class="disc" r="7"/><path class="cross" d="M-2.5-2.5l5 5m0-5l-5 5"/></g></svg>
`)
	return hasFolds
}

func (p *page) writeRow(r *row, columns []column, hasTasks bool) {
	const deepest = 4 // that the CSS indents
	writef(p.out, `<tr class="%s" data-agent="%[1]s"><th scope="row" class="depth%d"><button class="badge" aria-pressed="false">%s</button></th>`,
		r.key, min(r.Depth, deepest), r.label)
	if hasTasks {
		writef(p.out, `<td class="task" title="%s">%[1]s</td>`, r.Agent.Description)
	}
	writef(p.out, `<td class="lane"><div>`)
	p.writeLane(r)
	writef(p.out, `</div></td><td class="status %s">%[1]s</td>`, r.Agent.Status)
	for _, c := range columns {
		writef(p.out, `<td class="number" data-unit="%s">%s</td>`, c.unit, c.value(r.Agent))
	}
	writef(p.out, "</tr>\n")
}

func (p *page) writeLane(r *row) {
	writef(p.out, `<svg aria-hidden="true"><svg viewBox="0 0 100 32" preserveAspectRatio="none"><use href="#grid"/>`)
	if n := len(r.Work); n > 1 {
		p.writeSpans("idle", []timeaxis.Span{{Start: r.Work[0].End, End: r.Work[n-1].Start}}, false)
	}
	p.writeSpans("work", r.Work, r.Agent.Status == run.Running)
	p.writeSpans("waits", r.Waits, r.Agent.Status == run.Waiting)
	writef(p.out, `<path class="tools" d="`)
	for _, x := range p.scale.xs(r.Tools) {
		writef(p.out, "M%g 9v14", x)
	}
	writef(p.out, `"/></svg>`)
	p.writeCalls(r)
	for _, x := range p.scale.xs(r.Failures) {
		writef(p.out, `<use href="#failure" x="%g%%" y="50%%"/>`, x)
	}
	writef(p.out, "</svg>")
}

// writeSpans draws a bar for each span. If isOpen, the last goes on to the end.
func (p *page) writeSpans(class string, spans []timeaxis.Span, isOpen bool) {
	if len(spans) == 0 {
		return
	}
	writef(p.out, `<path class="%s" d="`, class)
	for i := 0; i < len(spans); i++ {
		from := p.scale.x(spans[i].Start)
		for i+1 < len(spans) && p.scale.x(spans[i+1].Start) == p.scale.x(spans[i].End) {
			i++
		}
		end := spans[i].End
		if isOpen && i == len(spans)-1 {
			end = p.Timeline.End
		}
		writef(p.out, "M%g 16H%g", from, p.scale.x(end))
	}
	writef(p.out, `"/>`)
}

// writeCalls draws a dot for each call in the colour of the agent called, and a
// line from there to its lane.
func (p *page) writeCalls(from *row) {
	const farthest = 24 // lines to farther lanes would only hide those between
	before := -1.0
	for _, call := range from.Calls {
		to, x := p.row(call.To), p.scale.x(call.At)
		if rows := to.index - from.index; max(rows, -rows) <= farthest {
			writef(p.out, `<line class="%s" x1="%g%%" x2="%[2]g%%" y1="50%%" y2="%d%%"/>`, to.key, x, 50+100*rows)
		}
		if x != before {
			writef(p.out, `<circle class="%s" cx="%g%%" cy="50%%" r="4.5"/>`, to.key, x)
		}
		before = x
	}
}

// writeFacts writes what the script shows above the conversation of one agent.
func (p *page) writeFacts(r *row) {
	a := r.Agent
	writef(p.out, `<template id="about-%s"><dl class="about">`, r.key)
	writeIf(p.out, "<dt>Task</dt><dd>%s</dd>", a.Description)
	writeIf(p.out, "<dt>Type</dt><dd>%s</dd>", a.Type)
	writeIf(p.out, "<dt>Model</dt><dd>%s</dd>", a.Model)
	writeIf(p.out, "<dt>Tokens</dt><dd>%s</dd>", report.Sum(a).TokenKinds())
	if len(a.Edited) > 0 {
		writef(p.out, "<dt>Edited</dt><dd>")
		for _, path := range a.Edited {
			writef(p.out, "<code>%s</code> ", p.ShortPath(path))
		}
		writef(p.out, "</dd>")
	}
	writef(p.out, "</dl></template>\n")
}
