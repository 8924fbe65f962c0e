// Package swatches draws a palette for the commands palette and themes.
package swatches

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Text is a line for each colour, and then how far apart they lie.
func Text(colors []palette.Swatch, th theme.Theme) string {
	var out strings.Builder
	digits := len(strconv.Itoa(len(colors) - 1))
	for i, s := range colors {
		sample, contrast := draw.Paint(s.Accent.Color(), s.Mark+" "+s.Accent.String()), colormath.Contrast(s.Accent, th.Background)
		if s.AsBadge {
			sample, contrast = onFill(s, s.Mark+" "+s.Fill.String())+" as a badge", colormath.Contrast(s.Text, s.Fill)
		}
		fmt.Fprintf(&out, "%s %s  contrast %4.1f\n", onFill(s, fmt.Sprintf(" %*d ", digits, i)), sample, contrast)
	}
	if spread := palette.Measure(colors[:min(len(colors), palette.MaxFit)]); len(colors) > 1 && spread.Separation > 0 {
		fmt.Fprintf(&out, "\nseparation %.1f, worst view %.1f\n", spread.Separation, spread.WorstView)
	}
	return out.String()
}

func onFill(s palette.Swatch, label string) string {
	if s.Reverse {
		return ansi.Style{}.ForegroundColor(s.Fill.Color()).Reverse(true).Styled(label)
	}
	return ansi.Style{}.ForegroundColor(s.Text.Color()).BackgroundColor(s.Fill.Color()).Styled(label)
}

// CSS has only colours and numbers, so no theme's text can break out of it.
func CSS(colors []palette.Swatch, th theme.Theme) string {
	var out strings.Builder
	fmt.Fprintf(&out, ":root {\n  --agent-background: %s;\n", colormath.ToRGB(th.Background))
	for i, s := range colors {
		fmt.Fprintf(&out, "  --agent-%d: %s;\n  --agent-%[1]d-badge-bg: %[3]s;\n  --agent-%[1]d-badge-fg: %[4]s;\n", i, s.Accent, s.Fill, s.Text)
	}
	out.WriteString("}\n")
	for i, s := range colors {
		name := fmt.Sprintf("color: var(--agent-%d);", i)
		badge := fmt.Sprintf("color: var(--agent-%d-badge-fg); background-color: var(--agent-%[1]d-badge-bg);", i)
		if s.AsBadge {
			name = badge
		}
		fmt.Fprintf(&out, ".agent-%d { %s }\n.agent-%[1]d-badge { %[3]s }\n", i, name, badge)
	}
	return out.String()
}

// Theme is one line: a theme's name, and as many of its colours as fit.
func Theme(th theme.Theme, profile colorprofile.Profile, width int) string {
	line := fmt.Sprintf("%-17s %-5s %s ", th.Name, map[bool]string{true: "dark", false: "light"}[th.IsDark()], th.Background)
	if profile < colorprofile.ANSI256 {
		return line
	}
	p := palette.New(th, profile)
	ground := ansi.Style{}.BackgroundColor(p.Tones().Background).String()
	line = ground + ansi.Style{}.ForegroundColor(p.Tones().Text).String() + " " + line
	for _, s := range p.Slots(min(16, (width-34)/2)) {
		line += ansi.Style{}.ForegroundColor(s.Fill.Color()).String() + " " + s.Mark
	}
	return line + " " + ansi.ResetStyle
}
