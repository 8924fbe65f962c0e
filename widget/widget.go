// Package widget draws an [agenthue.Team] in Lip Gloss and Bubble Tea programs.
//
// A widget is a plain value: fill it in and call View, from your model's View.
// It keeps no colours, so it follows the team's theme. It keeps to any width and
// height, reads well from 20 columns, tells agents apart without colour, and cleans
// the text that it is given.
// [Follow] keeps the team in the colours of a Bubble Tea program's terminal.
package widget

import (
	"image/color"
	"math"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/palette"
)

// Status is how an agent's work stands.
type Status int

// The statuses.
const (
	Idle Status = iota
	Queued
	Running
	Done
	Failed
	Stopped
	Waiting // for the human
	Silent  // at work, but nothing has come from it for a long time
)

// String is the status in lower case.
func (s Status) String() string { return s.look().word }

// Sign is the status in one cell. That of Idle is a space.
func (s Status) Sign() string { return s.look().sign }

// Tone is the colour for the status's sign and word.
func (s Status) Tone(tones palette.Tones) color.Color { return s.tone(tones) }

type statusLook struct{ word, sign string }

func (s Status) look() statusLook {
	looks := [...]statusLook{
		{"idle", " "}, {"queued", "◌"}, {"running", "…"}, {"done", "✓"}, {"failed", "✗"}, {"stopped", "⊘"},
		{"waiting", "?"}, {"silent", "~"},
	}
	if s < 0 || int(s) >= len(looks) {
		s = Idle
	}
	return looks[s]
}

func (s Status) tone(tones palette.Tones) color.Color {
	switch s {
	case Done:
		return tones.Success
	case Failed:
		return tones.Error
	case Stopped, Waiting, Silent:
		return tones.Warning
	default:
		return tones.Muted
	}
}

// Agent is what the [Sidebar] and [StatusTree] show of one agent. Only Name is required.
type Agent struct {
	Name   string // as the team knows it
	Parent string // the agent that started it
	Status Status

	Type, Description, Model string
	Tags                     []string

	ToolUses, Tokens int
	Elapsed          time.Duration
	Activity         string // what it is doing now

	Note    string // a word beside its status, such as how long it has had it
	Context int    // the size of its context, in tokens
}

// mostColumns is the most that a widget fills, however wide it may be.
const mostColumns = 4096

// within keeps a drawing to its width. Layouts are made for 20 columns or more, and are
// cut below that. A Bubble Tea program passes 0 or less until it knows its size.
func within(width int, team *agenthue.Team, view func(*agenthue.Team, int) string) string {
	const narrowest = 20
	switch {
	case width <= 0:
		return ""
	case width >= narrowest:
		return view(team, min(width, math.MaxInt>>8)) // room for arithmetic
	}
	lines := strings.Split(view(team, width), "\n")
	for i, line := range lines {
		lines[i] = draw.Fit(line, width)
	}
	return strings.Join(lines, "\n")
}

// shortLabel fits a label in width, and keeps what tells it from those of the
// count agents that it is shown with.
func shortLabel(team *agenthue.Team, id agenthue.Identity, width, count int, name func(i int) string) string {
	if ansi.StringWidth(id.Label()) <= width {
		return id.Label()
	}
	const mostCompared = 100
	var others []string
	for i := range min(count, mostCompared) {
		others = append(others, team.Identity(name(i)).Label())
	}
	return draw.Distinct(id.Label(), others, width)
}

// FrameInterval is how often to advance a widget's Frame while an agent runs.
const FrameInterval = 120 * time.Millisecond

func spinner(frame int) string {
	frames := [...]string{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"}
	return frames[uint(frame)%uint(len(frames))]
}
