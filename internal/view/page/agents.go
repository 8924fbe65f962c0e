package page

import (
	"slices"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/draw/timeaxis"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/report"
)

// A column is a number that the table gives for each agent.
type column struct {
	name, unit string // a narrow table has no names, and puts the unit before the number
	value      func(*run.Agent) string
}

// columns is the table's columns of numbers, without those that would be empty.
func (p *page) columns() []column {
	return slices.DeleteFunc([]column{
		{"Time", "", p.Duration},
		{"Lines", "lines", func(a *run.Agent) string { return draw.CompactOrBlank(p.LogLines(a)) }},
		{"Tools", "tools", func(a *run.Agent) string { return draw.CompactOrBlank(a.Tools) }},
		{"Failed", "failed", func(a *run.Agent) string { return draw.CompactOrBlank(a.FailedTools) }},
		{"Tokens", "tokens", func(a *run.Agent) string { return draw.CompactOrBlank(a.Tokens.Total()) }},
		{"Files", "files", func(a *run.Agent) string { return draw.CompactOrBlank(len(a.Edited)) }},
	}, func(c column) bool {
		return !slices.ContainsFunc(p.Agents, func(a *run.Agent) bool { return c.value(a) != "" })
	})
}

// writeAgents writes the table, which has the timeline as one of its columns.
func (p *page) writeAgents() {
	labels := p.scale.Labels(timeaxis.Clock{Origin: p.Timeline.Start.Local(), Counts: p.Timeline.IsUntimed})
	p.write(p.out, `<section>
<h2>Agents <small class="scripted">Choose one to filter the conversation, or a point in its lane to go there.</small></h2>
`)
	hasFolds := p.writeShapes(labels)
	columns, hasTasks := p.columns(), slices.ContainsFunc(p.Agents, func(a *run.Agent) bool { return a.Description != "" })
	p.write(p.out, `<div class="agents"><table id="agents">`+"\n<thead><tr><th>Agent</th>")
	if hasTasks {
		p.write(p.out, `<th class="task">Task</th>`)
	}
	p.writeAxis(labels)
	p.write(p.out, `<th>Status</th>`)
	for _, c := range columns {
		p.write(p.out, `<th class="number">%s</th>`, c.name)
	}
	p.write(p.out, "</tr></thead>\n<tbody>\n")
	for _, r := range p.rows {
		p.writeRow(r, columns, hasTasks)
	}
	p.write(p.out, `</tbody></table></div>
<p class="legend" aria-hidden="true">
<span><svg><path class="work" d="M3 8h12"/></svg>at work</span>
<span><svg><path class="tools" d="M5 2v12M9 2v12M13 2v12"/></svg>%s</span>
<span><svg><circle cx="9" cy="8" r="4.5"/></svg>calls an agent</span>
<span><svg><use href="#failure" x="9" y="8"/></svg>failure</span>
`, p.TickMeaning())
	if slices.ContainsFunc(p.rows, func(r *row) bool { return len(r.Waits) > 0 }) {
		p.write(p.out, `<span><svg><path class="waits" d="M4 8h10"/></svg>waits for you</span>`)
	}
	if hasFolds {
		p.write(p.out, `<span><svg><path class="folds" d="M5 0h8v16h-8z"/></svg>a long gap, folded</span>`)
	}
	p.write(p.out, "</p>\n</section>\n")
}

// writeShapes defines the sign of a failure, and the grid behind each lane. The grid,
// like a lane's own paths, is drawn in a box 100 wide and 32 high.
func (p *page) writeShapes(labels []timeaxis.Label) (hasFolds bool) {
	s := p.scale
	p.write(p.out, `<svg class="definitions" aria-hidden="true"><g id="grid"><path class="ticks" d="`)
	for _, label := range labels {
		if !label.IsFold {
			p.write(p.out, "M%g 0v32", s.x(label.At))
		}
	}
	p.write(p.out, `"/><path class="folds" d="`)
	for column := range s.Columns {
		if s.IsFold(column) {
			hasFolds = true
			p.write(p.out, "M%g 0H%gV32H%[1]gz", s.x(s.Time(column)), s.x(s.Time(column+1)))
		}
	}
	p.write(p.out, `"/></g>
<g id="failure"><circle class="disc" r="7"/><path class="cross" d="M-2.5-2.5l5 5m0-5l-5 5"/></g></svg>
`)
	return hasFolds
}

func (p *page) writeRow(r *row, columns []column, hasTasks bool) {
	const deepest = 4 // the most levels that the CSS indents
	p.write(p.out, `<tr class="%s" data-agent="%[1]s"><th scope="row" class="depth%d"><button class="badge" aria-pressed="false">%s</button></th>`,
		r.key, min(r.Depth, deepest), r.label)
	if hasTasks {
		p.write(p.out, `<td class="task" title="%s">%[1]s</td>`, p.task(r.Agent))
	}
	p.write(p.out, `<td class="lane"><div>`)
	p.writeLane(r)
	p.write(p.out, `</div></td><td class="status %s">%[1]s</td>`, r.Agent.Status)
	for _, c := range columns {
		p.write(p.out, `<td class="number" data-unit="%s">%s</td>`, c.unit, c.value(r.Agent))
	}
	p.write(p.out, "</tr>\n")
}

func (p *page) writeLane(r *row) {
	p.write(p.out, `<svg aria-hidden="true"><svg viewBox="0 0 100 32" preserveAspectRatio="none"><use href="#grid"/>`)
	if n := len(r.Work); n > 1 {
		p.writeSpans("idle", []timeaxis.Span{{Start: r.Work[0].End, End: r.Work[n-1].Start}}, false)
	}
	p.writeSpans("work", r.Work, r.Agent.Status == run.Running)
	p.writeSpans("waits", r.Waits, r.Agent.Status == run.Waiting)
	p.write(p.out, `<path class="tools" d="`)
	for _, x := range p.scale.xs(r.Tools) {
		p.write(p.out, "M%g 9v14", x)
	}
	p.write(p.out, `"/></svg>`)
	p.writeCalls(r)
	for _, x := range p.scale.xs(r.Failures) {
		p.write(p.out, `<use href="#failure" x="%g%%" y="50%%"/>`, x)
	}
	p.write(p.out, "</svg>")
}

// writeSpans draws a bar for each span. If isOpen, the last goes on to the end.
func (p *page) writeSpans(class string, spans []timeaxis.Span, isOpen bool) {
	if len(spans) == 0 {
		return
	}
	p.write(p.out, `<path class="%s" d="`, class)
	for i := 0; i < len(spans); i++ {
		from := p.scale.x(spans[i].Start)
		for i+1 < len(spans) && p.scale.x(spans[i+1].Start) == p.scale.x(spans[i].End) {
			i++
		}
		end := spans[i].End
		if isOpen && i == len(spans)-1 {
			end = p.Timeline.End
		}
		p.write(p.out, "M%g 16H%g", from, p.scale.x(end))
	}
	p.write(p.out, `"/>`)
}

// writeCalls draws a dot for each call in the colour of the agent called, and a
// line from there to its lane.
func (p *page) writeCalls(from *row) {
	const farthest = 24 // lines to farther lanes would only hide those between
	before := -1.0
	for _, call := range from.Calls {
		to, x := p.row(call.To), p.scale.x(call.At)
		if rows := to.index - from.index; max(rows, -rows) <= farthest {
			p.write(p.out, `<line class="%s" x1="%g%%" x2="%[2]g%%" y1="50%%" y2="%d%%"/>`, to.key, x, 50+100*rows)
		}
		if x != before {
			p.write(p.out, `<circle class="%s" cx="%g%%" cy="50%%" r="4.5"/>`, to.key, x)
		}
		before = x
	}
}

// writeFacts writes what the script shows above the conversation of one agent.
func (p *page) writeFacts(r *row) {
	a := r.Agent
	p.write(p.out, `<template id="about-%s"><dl class="about">`, r.key)
	p.writeIf(p.out, "<dt>Task</dt><dd>%s</dd>", p.task(a))
	p.writeIf(p.out, "<dt>Type</dt><dd>%s</dd>", a.Type)
	p.writeIf(p.out, "<dt>Model</dt><dd>%s</dd>", a.Model)
	p.writeIf(p.out, "<dt>Tokens</dt><dd>%s</dd>", report.Sum(a).TokenKinds())
	if len(a.Edited) > 0 {
		p.write(p.out, "<dt>Edited</dt><dd>")
		for _, path := range a.Edited {
			p.write(p.out, "<code>%s</code> ", p.ShortPath(path))
		}
		p.write(p.out, "</dd>")
	}
	p.write(p.out, "</dl></template>\n")
}
