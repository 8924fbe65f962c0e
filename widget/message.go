package widget

import (
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
)

// Message is text under its sender's badge, beside a bar in the sender's colour.
type Message struct {
	From     string // empty for the human
	To       string // optional
	Previous string // who spoke last: the badge is left out while they go on
	Text     string

	// Styled keeps the colours, attributes and links in Text, as for rendered
	// Markdown. Every other control sequence is still dropped.
	Styled bool
}

// View draws the message.
func (m Message) View(team *agenthue.Team, width int) string { return within(width, team, m.view) }

func (m Message) view(team *agenthue.Team, width int) string {
	var lines []string
	switch {
	case m.To != "":
		lines = append(lines, pair(team, m.From, " to ", m.To, width))
	case m.From != m.Previous || m.From == "":
		lines = append(lines, badge(team, m.From, width))
	}
	wrap := draw.Wrap
	if m.Styled {
		wrap = draw.WrapStyled
	}
	if m.Text != "" {
		lines = append(lines, quote(team, m.From, wrap(m.Text, width-2))...)
	}
	return strings.Join(lines, "\n")
}

// ToolCall is a tool call folded to one line, to follow a [Message].
type ToolCall struct {
	Agent, Tool, Summary string
	Failed               bool
}

// View draws the call.
func (c ToolCall) View(team *agenthue.Team, width int) string { return within(width, team, c.view) }

func (c ToolCall) view(team *agenthue.Team, width int) string {
	tones := team.Palette().Tones()
	sign := draw.Paint(tones.Muted, "▸ ")
	if c.Failed {
		sign = draw.Paint(tones.Error, Failed.look().sign+" ")
	}
	tool := draw.Line(c.Tool, width-4)
	if summary := draw.Line(c.Summary, width-5-ansi.StringWidth(tool)); summary != "" {
		tool += " " + draw.Paint(tones.Muted, summary)
	}
	return quote(team, c.Agent, []string{sign + tool})[0]
}

// Handoff shows one agent passing the conversation to another: from ─► to.
type Handoff struct{ From, To string }

// View draws the handoff.
func (h Handoff) View(team *agenthue.Team, width int) string { return within(width, team, h.view) }

func (h Handoff) view(team *agenthue.Team, width int) string {
	return pair(team, h.From, " ─► ", h.To, width)
}

// Transfer shows one agent giving another a task, and how that went.
type Transfer struct {
	From, To string
	Task     string
	MaxLines int // of the task; 0 for all
	Status   Status
	Outcome  string // a few words after the status
}

// View draws the transfer.
func (t Transfer) View(team *agenthue.Team, width int) string { return within(width, team, t.view) }

func (t Transfer) view(team *agenthue.Team, width int) string {
	var body []string
	if t.Task != "" {
		body = draw.Wrap(t.Task, width-2)
	}
	if t.MaxLines > 0 && len(body) > t.MaxLines {
		body = body[:t.MaxLines]
		for len(body) > 1 && strings.TrimSpace(body[len(body)-1]) == "" {
			body = body[:len(body)-1]
		}
		body[len(body)-1] = draw.Fit(body[len(body)-1]+" …", width-2)
	}
	if t.Status != Idle {
		tones := team.Palette().Tones()
		outcome := draw.Paint(t.Status.tone(tones), t.Status.look().sign+" "+t.Status.String())
		if t.Outcome != "" {
			outcome += draw.Paint(tones.Muted, " · "+draw.Line(t.Outcome, width))
		}
		body = append(body, draw.Fit(outcome, width-2))
	} else if t.Outcome != "" {
		body = append(body, draw.Paint(team.Palette().Tones().Muted, draw.Line(t.Outcome, width-2)))
	}
	return strings.Join(append([]string{pair(team, t.From, " calls ", t.To, width)}, quote(team, t.From, body)...), "\n")
}

func badge(team *agenthue.Team, name string, width int) string {
	switch {
	case name != "":
		return draw.Badge(team.Identity(name), width)
	case team.Palette().Profile() < colorprofile.ANSI:
		return "[you]"
	}
	return ansi.Style{}.Reverse(true).Styled(" you ")
}

// pair is two badges on a line, or on two where one would leave no room for names.
func pair(team *agenthue.Team, from, word, to string, width int) string {
	const fewestCells = 12
	room, painted := width-ansi.StringWidth(word), draw.Paint(team.Palette().Tones().Muted, word)
	left, right := badge(team, from, width), badge(team, to, width)
	if ansi.StringWidth(left)+ansi.StringWidth(right) <= room {
		return left + painted + right
	}
	if room < 2*fewestCells {
		return left + "\n" + painted + badge(team, to, room)
	}
	left = badge(team, from, max(room/2, room-ansi.StringWidth(right)))
	return left + painted + badge(team, to, room-ansi.StringWidth(left))
}

// quote puts the agent's bar before each line, in place.
func quote(team *agenthue.Team, name string, lines []string) []string {
	bar := "│"
	if name != "" {
		bar = team.Identity(name).Render(bar)
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(bar+" "+line, " ")
	}
	return lines
}
