package watch

import (
	"cmp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/internal/view/watch/history"
)

func isCall(e *history.Entry) bool { return e.Kind == run.Tool || e.Kind == run.Result }

func (f *feed) says(i int) bool {
	e, p := f.entries().Entry(i), &f.pager
	if isCall(&e) {
		e.Text = e.Tool + " " + e.Text + "\n" + e.Failure
	}
	isNamed := func(id string) bool { return id != "" && p.has(f.team.Identity(id).Label()) }
	return p.has(e.Text) || isNamed(e.To) || (e.IsLogLine || !e.IsUnderBadge) && isNamed(e.Agent)
}

func (f *feed) draw(i, width int) []string {
	const timeWidth = len(time.TimeOnly) + 1
	e := f.entries().Entry(i)
	if e.Kind == run.Tool && e.Status == "" {
		f.unanswered = append(f.unanswered, i)
	}
	if f.hasTimes {
		width -= timeWidth
	}
	// In one agent's feed, repeat the badge only when the previous entry was another agent's.
	isUnderBadge, needsGap := e.IsUnderBadge, i > 0 && !e.IsLogLine
	if needsGap {
		before := f.entries().Entry(i - 1)
		if f.agent != "" {
			item, itemBefore := itemOf(&e), itemOf(&before)
			isUnderBadge = item.Speaker() != "" && item.Speaker() == itemBefore.Speaker() && (isCall(&e) || !isCall(&before) || e.IsUnderBadge)
		}
		needsGap = !isUnderBadge && (!isCall(&e) || !isCall(&before) || before.IsUnderBadge && before.Agent != e.Agent)
	}
	lines := f.drawEntry(&e, isUnderBadge && i > 0, i == f.cursor, width)
	for n := 0; f.hasTimes && n < len(lines); n++ {
		stamp := strings.Repeat(" ", timeWidth)
		if n == 0 && e.IsTimed {
			stamp = f.muted(e.At.Local().Format(time.TimeOnly)) + " "
		}
		lines[n] = stamp + lines[n]
	}
	if needsGap {
		return append([]string{""}, lines...)
	}
	return lines
}

func itemOf(e *history.Entry) render.Item {
	return render.Item{Kind: e.Kind, From: e.Agent, To: e.To, Text: e.Text, Status: e.Status}
}

func (f *feed) drawEntry(e *history.Entry, isUnderBadge, isChosen bool, width int) []string {
	// One huge message must not make every frame slow.
	const longest, shownOfLonger, linesOfTask, linesOfMessage = 64 << 10, 4 << 10, 3, 100
	painter, item := render.Painter{Team: f.team, Width: width, Markdown: &f.markdown}, itemOf(e)
	switch {
	case isCall(e):
		return f.drawCall(&painter, e, !isUnderBadge && f.agent == "", isChosen)
	case len(e.Text) > longest:
		item.Text, painter.Markdown = text.Clip(e.Text, shownOfLonger)+"\n… "+draw.Compact(len(e.Text)-shownOfLonger)+" more bytes: enter shows all", nil
	case f.pager.has(e.Text):
	case e.Kind == run.Transfer && e.To != f.agent:
		item.MaxLines = linesOfTask
	default:
		item.MaxLines = linesOfMessage
	}
	if e.IsLogLine {
		widest, _ := f.team.LabelWidths()
		column := min(widest, width/4)
		return painter.LogLine(&item, f.label(e.Agent, column), column)
	}
	if took := clock(e.Took); took != "" {
		item.Text = strings.TrimSuffix(took+" · "+item.Text, " · ")
	}
	speaker := ""
	if isUnderBadge {
		speaker = e.Agent
	}
	return strings.Split(strings.TrimSuffix(string(painter.Append(nil, &item, speaker)), "\n"), "\n")
}

// drawCall draws a call on one line, with its agent's name if isNamed. A failed call
// gets a second line, with the start of its result.
func (f *feed) drawCall(painter *render.Painter, e *history.Entry, isNamed, isChosen bool) []string {
	tone, bar := render.Status(e.Status).Tone(f.tones()), painter.Bar(e.Agent)+" "
	head, sign, took := bar, f.muted("▸ "), ""
	if isNamed {
		head += f.name(e.Agent, painter.Width/4) + " "
	}
	hasFailed := e.Status != "" && e.Status != run.Done
	if hasFailed {
		sign = draw.Paint(tone, render.Status(e.Status).Sign()+" ")
	}
	if e.Took >= 2*time.Second {
		took = " · " + draw.Duration(e.Took)
	}
	room := painter.Width - ansi.StringWidth(head)
	tool := draw.Line(e.Tool, room-2)
	summary := draw.Summary(f.withoutFolder(e.Text), room-3-ansi.StringWidth(tool+took))
	call := draw.Fit(sign+tool+" "+f.muted(summary+took), room)
	if isChosen {
		call = render.Selected(f.palette(), call, room)
	}
	lines := []string{head + call}
	if f.pager.has(e.Text) && !f.pager.has(summary) { // the match was cut off
		for _, line := range draw.Wrap(e.Text, painter.Width-4) {
			lines = append(lines, bar+"  "+line)
		}
	}
	if hasFailed {
		why := draw.Line(cmp.Or(e.Failure, string(e.Status)), painter.Width-4)
		lines = append(lines, bar+"  "+draw.Paint(tone, why))
	}
	return lines
}

// withoutFolder makes the paths in a text relative to where the run works.
func (m *model) withoutFolder(s string) string { return withoutFolder(s, m.run.Folder) }

func withoutFolder(s, folder string) string {
	if len(folder) <= 1 {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(" "+s, " "+folder+"/", " "), " "+folder+`\`, " ")[1:]
}
