package render

import (
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/palette"
)

// Styled gives s a style, unless the output takes no escape sequences.
func Styled(p *palette.Palette, style ansi.Style, s string) string {
	if len(style) == 0 || s == "" || p.Profile() == colorprofile.NoTTY {
		return s
	}
	return style.Styled(s)
}

// Bold is s in bold.
func Bold(p *palette.Palette, s string) string { return Styled(p, ansi.Style{}.Bold(), s) }

// tint is text on a background a little off the theme's, or nil where there is no such colour.
func tint(p *palette.Palette) ansi.Style {
	const percent = 12
	tones := p.Tones()
	if tones.Background == nil {
		return nil
	}
	ground := p.Profile().Convert(colormath.Mix(tones.Background, tones.Text, percent))
	foreground := tones.Text
	if colormath.Contrast(foreground, ground) < colormath.Readable {
		foreground = p.Profile().Convert(colormath.TextOn(ground))
	}
	return ansi.Style{}.ForegroundColor(foreground).BackgroundColor(ground)
}

// Selected is a row that the cursor is on, width cells wide. It loses its own
// colours, which were made readable on another background.
func Selected(p *palette.Palette, row string, width int) string {
	style := tint(p).Bold()
	if len(style) == 1 {
		style = ansi.Style{}.Reverse(true)
	}
	return Styled(p, style, draw.Pad(ansi.Strip(row), width))
}
