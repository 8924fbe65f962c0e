package agenthue

import (
	"image/color"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Identity is how one agent looks under one theme. It is an immutable value:
// after a theme change, ask the [Team] again.
type Identity struct{ look *look }

type look struct {
	name, label, colorName string
	slot                   int
	retired                bool
	placement              Placement
	swatch                 palette.Swatch
	profile                colorprofile.Profile
	palette                *palette.Palette // nil if unmarshalled
	badge                  string
	onAccent, onFill       string // the sequences that switch the colours on
}

var nobody look

func (id Identity) get() *look {
	if id.look == nil {
		return &nobody
	}
	return id.look
}

func newIdentity(l look) Identity {
	if s := l.swatch; l.hasColor() {
		accent := ansi.Style{}.ForegroundColor(s.Accent.Color())
		fill := ansi.Style{}.ForegroundColor(s.Text.Color()).BackgroundColor(s.Fill.Color())
		if s.Reverse {
			fill = ansi.Style{}.ForegroundColor(s.Fill.Color()).Reverse(true)
		}
		if l.mayBeBold() {
			fill = fill.Bold()
		}
		l.onAccent, l.onFill = accent.String(), fill.String()
	}
	l.drawBadge()
	return Identity{&l}
}

func (l *look) hasColor() bool { return l.profile >= colorprofile.ANSI }

// At 16 colours many terminals draw bold as another colour.
func (l *look) mayBeBold() bool { return l.profile > colorprofile.ANSI }

func (l *look) badgeLabel() string {
	if mark := l.swatch.Mark; mark != "" && (mark != palette.Mark(0) || l.profile <= colorprofile.ANSI) {
		return mark + " " + l.label
	}
	return l.label
}

func (l *look) drawBadge() {
	if l.hasColor() {
		l.badge = l.onFill + " " + l.badgeLabel() + " " + ansi.ResetStyle
	} else {
		l.badge = "[" + l.badgeLabel() + "]"
	}
}

// Name is what the agent joined as.
func (id Identity) Name() string { return id.get().name }

// Label is the name to show: one line, with no control characters.
func (id Identity) Label() string { return id.get().label }

// Badge is the label on the agent's colour, rendered ahead of time. It includes
// the mark wherever colour alone might not tell the agent apart.
func (id Identity) Badge() string { return id.get().badge }

// BadgeLabel is the text of the badge: the label, after the mark where that is
// needed. Render it, and not the bare label, with [Identity.BadgeStyle].
func (id Identity) BadgeLabel() string { return id.get().badgeLabel() }

// Mark tells apart agents that share a colour: ●, ■, ▲ and so on.
func (id Identity) Mark() string { return id.get().swatch.Mark }

// Accent is the agent's colour for text on the theme's background.
func (id Identity) Accent() color.Color { return id.get().color(id.get().swatch.Accent) }

// AccentOn is the agent's colour for text on another background, such as a
// selected row: the accent, changed only as far as reading needs.
func (id Identity) AccentOn(background color.Color) color.Color {
	l := id.get()
	if !l.hasColor() {
		return lipgloss.NoColor{}
	}
	if background == (lipgloss.NoColor{}) {
		return id.Accent()
	}
	p := l.palette
	if p == nil {
		p = palette.New(theme.Default(), l.profile)
	}
	return l.color(p.AccentOn(l.swatch, background))
}

// BadgeFill is the badge's background.
func (id Identity) BadgeFill() color.Color { return id.get().color(id.get().swatch.Fill) }

// BadgeText is the colour of the badge's text.
func (id Identity) BadgeText() color.Color { return id.get().color(id.get().swatch.Text) }

func (l *look) color(ink palette.Ink) color.Color {
	if !l.hasColor() || ink.Index == palette.OwnText {
		return lipgloss.NoColor{}
	}
	return ink.Color()
}

// Swatch is the agent's colours as the terminal shows them.
func (id Identity) Swatch() palette.Swatch { return id.get().swatch }

// Slot is the agent's place in the palette, or -1 if it has a preferred or classic colour.
func (id Identity) Slot() int { return id.get().slot }

// ColorName is the colour's name, such as "cyan", or "" if it has none.
func (id Identity) ColorName() string { return id.get().colorName }

// Retired reports whether the agent had retired when it was looked up.
func (id Identity) Retired() bool { return id.get().retired }

// Render draws s in the agent's accent, or on its fill where the background
// leaves no room for distinct text colours. It does not clean s.
func (id Identity) Render(s string) string {
	if l := id.get(); l.hasColor() && !l.swatch.AsBadge {
		return l.onAccent + s + ansi.ResetStyle
	}
	return id.Highlight(s)
}

// Highlight draws s in the badge's colours. It does not clean s.
func (id Identity) Highlight(s string) string {
	if l := id.get(); l.hasColor() {
		return l.onFill + s + ansi.ResetStyle
	}
	return s
}

// Style is [Identity.Render] as a Lip Gloss style.
func (id Identity) Style() lipgloss.Style {
	if id.get().swatch.AsBadge {
		return id.BadgeStyle().UnsetPadding()
	}
	return lipgloss.NewStyle().Foreground(id.Accent())
}

// BadgeStyle is the badge's colours and padding as a Lip Gloss style, for
// [Identity.BadgeLabel].
func (id Identity) BadgeStyle() lipgloss.Style {
	style := lipgloss.NewStyle().Padding(0, 1).Bold(id.get().mayBeBold())
	if id.get().swatch.Reverse {
		return style.Foreground(id.BadgeFill()).Reverse(true)
	}
	return style.Foreground(id.BadgeText()).Background(id.BadgeFill())
}

// Relabel is the same identity under another label, such as a shortened one.
func (id Identity) Relabel(label string) Identity {
	l := *id.get()
	l.label = text.Line(label)
	l.drawBadge()
	return Identity{&l}
}
