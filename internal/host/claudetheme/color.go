package claudetheme

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/palette"
)

// ANSI is what a terminal shows for its first 16 colours.
type ANSI = [16]color.Color

func ansiNames() []string {
	names := strings.Fields("black red green yellow blue magenta cyan white")
	for _, name := range names {
		names = append(names, name+"Bright")
	}
	return names
}

// Direct is a colour that is asked for by its channels.
func Direct(c colormath.RGB) palette.Ink { return palette.Ink{RGB: c, Index: -1} }

func indexed(index int, terminal ANSI) palette.Ink {
	if index < len(terminal) {
		return palette.Ink{RGB: colormath.ToRGB(terminal[index]), Index: index}
	}
	return palette.Ink{RGB: colormath.ToRGB(ansi.IndexedColor(index)), Index: index}
}

// ParseColor reads a theme's value: hex, rgb(r,g,b), ansi256(n) or ansi:NAME. The host ignores any other.
func ParseColor(value string, terminal ANSI) (palette.Ink, bool) {
	var c colormath.RGB
	if _, err := fmt.Sscanf(value, "rgb(%d,%d,%d)", &c.R, &c.G, &c.B); err == nil {
		return Direct(c), true
	}
	var index uint8
	if _, err := fmt.Sscanf(value, "ansi256(%d)", &index); err == nil {
		return indexed(int(index), terminal), true
	}
	if name, named := strings.CutPrefix(value, "ansi:"); named && slices.Contains(ansiNames(), name) {
		return indexed(slices.Index(ansiNames(), name), terminal), true
	}
	c, err := colormath.ParseHex(value)
	return Direct(c), err == nil
}

// FormatColor writes a colour as a theme's value.
func FormatColor(c palette.Ink) string {
	switch {
	case c.Index < 0:
		return c.String()
	case c.Index < len(ANSI{}):
		return "ansi:" + ansiNames()[c.Index]
	}
	return fmt.Sprintf("ansi256(%d)", c.Index)
}

// Drawn is the colour that reaches the screen. Below true colour the host does not
// take the nearest of the 256: it divides each channel's range into even steps.
func Drawn(c palette.Ink, profile colorprofile.Profile) palette.Ink {
	if c.Index >= 0 || profile == colorprofile.TrueColor {
		return c
	}
	const cube, greys = 16, 232
	if c.R == c.G && c.G == c.B && c.R >= 8 && c.R <= 248 {
		return indexed(greys+int(math.Round(float64(c.R-8)*24/247)), ANSI{})
	}
	level := func(channel uint8) int { return (int(channel) + 25) / 51 }
	return indexed(cube+36*level(c.R)+6*level(c.G)+level(c.B), ANSI{})
}

// RoundsInTmux reports whether the host keeps to 256 colours because it runs inside tmux.
func RoundsInTmux(env project.Env) bool {
	return env("TMUX") != "" && env("CLAUDE_CODE_TMUX_TRUECOLOR") == ""
}
