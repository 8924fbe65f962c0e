package palette

import (
	"image/color"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/colormath"
)

// Tones are the theme's own colours, made readable and fitted to the profile,
// for what is drawn around agents. A nil tone means the terminal's text colour.
type Tones struct {
	Text, Muted, Success, Warning, Error color.Color

	// Rule is for lines and borders, and is too faint for text.
	Rule color.Color

	// Background is nil below 256 colours, where it cannot be painted.
	Background color.Color
}

// Tones returns the colours for everything that is not an agent.
func (p *Palette) Tones() Tones { return p.orDefault().tones() }

func (p *Palette) solveTones() Tones {
	if p.profile < colorprofile.ANSI {
		return Tones{}
	}
	tone := func(c color.Color) color.Color {
		if p.ansi == nil {
			return p.space.readable(colormath.ToRGB(c)).Color()
		}
		if ink, found := p.ansi.match(colormath.ToRGB(c)); found && p.ansi.reads(ink) {
			return ink.Color()
		}
		return nil
	}
	th := p.theme
	tones := Tones{Muted: tone(th.Muted), Success: tone(th.Success), Warning: tone(th.Warning), Error: tone(th.Error)}
	if p.ansi != nil {
		tones.Rule = tones.Muted
		return tones
	}
	tones.Text = tone(th.Foreground)
	tones.Rule = p.profile.Convert(colormath.Mix(th.Foreground, th.Background, 70))
	tones.Background = p.profile.Convert(th.Background)
	return tones
}
