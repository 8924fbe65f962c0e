package qwen

import (
	"cmp"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/colormath"
)

// hostTheme is what the status line needs of Qwen Code's theme.
type hostTheme struct {
	background string // "dark" or "light"; empty if the theme follows the terminal
	accent     string // the colour of the preset line, as #rrggbb; empty if not known
}

// themeOf finds the theme that the settings choose, where /theme may have saved it: in the
// project's, or else in the person's own. The built-in themes are those of version 0.24.
func themeOf(project, own gjson.Result) hostTheme {
	get := func(path string) gjson.Result {
		if value := project.Get(path); value.Exists() {
			return value
		}
		return own.Get(path)
	}
	name := get("ui.theme").Str
	if custom := get("ui.customThemes." + gjson.Escape(name)); custom.Exists() {
		background, err := colormath.ParseHex(cmp.Or(custom.Get("background.primary").Str, custom.Get("Background").Str))
		theme := hostTheme{accent: cmp.Or(custom.Get("text.accent").Str, custom.Get("AccentPurple").Str)}
		if err == nil {
			theme.background = background.String()
		}
		return theme
	}
	const darkAccent, lightAccent = "#cba6f7", "#8b5cf6"
	return map[string]hostTheme{
		"Qwen Dark": {"dark", darkAccent}, "ANSI": {"dark", darkAccent}, "Atom One": {"dark", "#c678dd"}, "Ayu": {"dark", "#d2a6ff"},
		"Default": {"dark", darkAccent}, "Dracula": {"dark", "#ff79c6"}, "GitHub": {"dark", "#b392f0"}, "Shades Of Purple": {"dark", "#ac65ff"},
		"Qwen Light": {"light", lightAccent}, "ANSI Light": {"light", lightAccent}, "Ayu Light": {"light", "#a37acc"},
		"Default Light": {"light", lightAccent}, "GitHub Light": {"light", "#990000"}, "Google Code": {"light", "#660066"}, "Xcode": {"light", "#aa0d91"},
	}[name]
}

// paint draws a line in the theme's accent, or else in the terminal's magenta, which suits its background.
func (t hostTheme) paint(line string) string {
	var accent ansi.Color = ansi.Magenta
	if c, err := colormath.ParseHex(t.accent); err == nil {
		accent = c
	}
	return ansi.Style{}.ForegroundColor(accent).Styled(line)
}
