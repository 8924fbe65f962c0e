// Package render draws the events of a run, the same for cat and for watch.
package render

import (
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/widget"
)

// Item is one event as it is drawn.
type Item struct {
	Kind     run.Kind
	From, To string
	Tool     string // a result leaves it out if its call is the item before
	Text     string
	Status   run.Status
	MaxLines int // of a text; 0 for all
}

// Speaker is the agent whose badge still stands over the next item, or "" if that
// needs a badge of its own.
func (item *Item) Speaker() string {
	if item.To == "" && (item.Kind == run.Message || item.Kind == run.Tool || item.Kind == run.Result || item.Kind == run.Error) {
		return item.From
	}
	return ""
}

// A Painter draws items.
type Painter struct {
	Team     *agenthue.Team
	Width    int
	Markdown *Markdown // nil leaves what agents say as they wrote it; the human's words always are
}

// Append draws an item, with a line feed after each line. speaker is that of the
// item before.
func (p *Painter) Append(out []byte, item *Item, speaker string) []byte {
	line := func(view string) []byte { return append(append(out, view...), '\n') }
	switch item.Kind {
	case run.Rewind:
		return line(draw.Fit(draw.Paint(p.tones().Warning, "↶ "+item.Text)+draw.Paint(p.tones().Muted, " · the run goes on from an earlier point"), p.Width))
	case run.Handoff:
		return line(widget.Handoff{From: item.From, To: item.To}.View(p.Team, p.Width))
	case run.End:
		return line(p.end(item))
	case run.Transfer:
		out = line(widget.Transfer{From: item.From, To: item.To}.View(p.Team, p.Width))
	default:
		if heading := (widget.Message{From: item.From, To: item.To, Previous: speaker}).View(p.Team, p.Width); heading != "" {
			out = line(heading)
		}
	}
	if item.Kind == run.Tool {
		summary := draw.Summary(item.Text, p.Width-len(item.Tool)-5)
		return line(widget.ToolCall{Agent: item.From, Tool: item.Tool, Summary: summary}.View(p.Team, p.Width))
	}
	bar := p.Bar(item.From)
	for _, body := range p.body(item) {
		out = append(out, bar...)
		if body != "" {
			out = append(append(out, ' '), body...)
		}
		out = append(out, '\n')
	}
	return out
}

// Bar is what stands beside an agent's lines.
func (p *Painter) Bar(agent string) string {
	if agent == "" {
		return "│"
	}
	return p.Team.Identity(agent).Render("│")
}

func (p *Painter) tones() palette.Tones { return p.Team.Palette().Tones() }

func (p *Painter) body(item *Item) (lines []string) {
	width := p.Width - 2
	switch {
	case item.Kind == run.Error:
		lines = p.outcome("✗ error", p.tones().Error, item.Text, width)
	case item.Kind == run.Result:
		lines = p.result(item, width)
	case item.Text == "":
	case p.Markdown != nil && item.From != "":
		lines = p.Markdown.Lines(p.Team.Palette(), item.Text, width)
	default:
		lines = draw.Wrap(item.Text, width)
	}
	if hidden := len(lines) - item.MaxLines; item.MaxLines > 0 && hidden > 1 {
		lines = append(lines[:item.MaxLines], draw.Paint(p.tones().Muted, draw.Fit("… "+text.Count(hidden, "more line"), width)))
	}
	return lines
}

// result is indented under its call. If other items lie between them, it names the tool.
func (p *Painter) result(item *Item, width int) []string {
	sign, word, tone := "✗ ", " "+string(item.Status), Status(item.Status).Tone(p.tones())
	if item.Status == run.Done {
		sign, word, tone = "◂ ", "", p.tones().Muted
	}
	switch {
	case item.Tool != "":
		return p.outcome(sign+item.Tool+word, tone, item.Text, width)
	case item.Status == run.Done:
		return p.outcome(" ", nil, item.Text, width)
	}
	return p.outcome("  "+sign+string(item.Status), tone, item.Text, width)
}

// outcome is a label in a tone and then a text, whose further lines are indented.
func (p *Painter) outcome(label string, tone color.Color, said string, width int) []string {
	if said == "" {
		return []string{draw.Paint(tone, draw.Fit(strings.TrimRight(label, " "), width))}
	}
	indent := strings.Repeat(" ", min(len(label)-len(strings.TrimLeft(label, " ")), 2)+2)
	if strings.TrimSpace(label) == "" {
		indent = "  "
	} else {
		label += ":"
	}
	lines := draw.Wrap(label+" "+said, width-len(indent))
	if rest, ok := strings.CutPrefix(lines[0], label); ok {
		lines[0] = draw.Paint(tone, label) + rest
	}
	for i := 1; i < len(lines); i++ {
		if lines[i] != "" {
			lines[i] = indent + lines[i]
		}
	}
	return lines
}

func (p *Painter) end(item *Item) string {
	line := draw.Badge(p.Team.Identity(item.From), p.Width/2) + " " + draw.Paint(Status(item.Status).Tone(p.tones()), Status(item.Status).String())
	if item.Text != "" {
		line += draw.Paint(p.tones().Muted, " · "+draw.Line(item.Text, p.Width))
	}
	return draw.Fit(line, p.Width)
}

// LogLine draws a line of a plain log beside its agent's name, as such logs are
// read. label is the name to show, padded to the width column.
func (p *Painter) LogLine(item *Item, label string, column int) []string {
	name := strings.Repeat(" ", column)
	if item.From != "" {
		name = p.Team.Identity(item.From).Render(label) + name[min(ansi.StringWidth(label), column):]
	}
	lines := draw.Wrap(item.Text, p.Width-column-3)
	for i, line := range lines {
		lines[i], name = name+" "+p.Bar(item.From)+" "+line, strings.Repeat(" ", column)
	}
	return lines
}

// Status is a run's status as widgets take it.
func Status(s run.Status) widget.Status {
	switch s {
	case run.Queued:
		return widget.Queued
	case run.Running:
		return widget.Running
	case run.Waiting:
		return widget.Waiting
	case run.Idle:
		return widget.Idle
	case run.Done:
		return widget.Done
	case run.Failed:
		return widget.Failed
	case run.Stopped:
		return widget.Stopped
	case run.Silent:
		return widget.Silent
	}
	return widget.Idle // an event that has no status
}
