package theme

import (
	"strings"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/text"
)

// The main colours of docker-agent's themes, so that a team looks at home in both.
var builtins = [...]struct {
	name                                                   string
	background, foreground, muted, success, warning, error uint32
}{
	{"default", 0x1c1c22, 0xc0c0c0, 0x808080, 0x9ece6a, 0xe0af68, 0xf7768e},
	{"tokyo-night", 0x1a1b26, 0xc0caf5, 0x9aa5ce, 0x9ece6a, 0xe0af68, 0xf7768e},
	{"dracula", 0x282a36, 0xf8f8f2, 0x6272a4, 0x50fa7b, 0xf1fa8c, 0xff5555},
	{"one-dark", 0x282c34, 0xabb2bf, 0x636d83, 0x98c379, 0xe5c07b, 0xe06c75},
	{"nord", 0x2e3440, 0xd8dee9, 0x616e88, 0xa3be8c, 0xebcb8b, 0xbf616a},
	{"catppuccin-mocha", 0x1e1e2e, 0xcdd6f4, 0x9399b2, 0xa6e3a1, 0xf9e2af, 0xf38ba8},
	{"gruvbox-dark", 0x282828, 0xebdbb2, 0x928374, 0xb8bb26, 0xfabd2f, 0xfb4934},
	{"solarized-dark", 0x002b36, 0x93a1a1, 0x839496, 0x859900, 0xb58900, 0xdc322f},
	{"catppuccin-latte", 0xeff1f5, 0x4c4f69, 0x6c6f85, 0x40a02b, 0xdf8e1d, 0xd20f39},
	{"gruvbox-light", 0xfbf1c7, 0x282828, 0x504945, 0x79740e, 0xb57614, 0x9d0006},
}

// Names lists the built-in themes, "default" first.
func Names() []string {
	names := make([]string, len(builtins))
	for i, b := range builtins {
		names[i] = b.name
	}
	return names
}

// Default is the built-in theme "default", a dark one.
func Default() Theme { return builtin(0) }

// Opposite is the built-in theme to use when a screen with this theme turns from dark
// to light, or back: catppuccin-latte for a dark theme, and the default for a light one.
func (t Theme) Opposite() Theme {
	if !t.IsDark() {
		return Default()
	}
	light, _ := Builtin("catppuccin-latte")
	return light
}

// Builtin returns one of the themes in [Names], in any letter case.
func Builtin(name string) (Theme, error) {
	for i, b := range builtins {
		if strings.EqualFold(b.name, strings.TrimSpace(name)) {
			return builtin(i), nil
		}
	}
	return Theme{}, text.Unknown("theme", name, Names())
}

func builtin(i int) Theme {
	b := builtins[i]
	return Theme{
		Name:       b.name,
		Background: rgb(b.background),
		Foreground: rgb(b.foreground),
		Muted:      rgb(b.muted),
		Success:    rgb(b.success),
		Warning:    rgb(b.warning),
		Error:      rgb(b.error),
	}.Complete()
}

func rgb(v uint32) colormath.RGB {
	return colormath.RGB{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v)}
}
