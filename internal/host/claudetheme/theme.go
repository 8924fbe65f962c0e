// Package claudetheme reads Claude Code's themes, and says how it draws agents' colours under them.
package claudetheme

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

// Values of the setting "theme".
const (
	Default      = "dark"
	Auto         = "auto" // dark or light, as the terminal is
	CustomPrefix = "custom:"
)

// ErrNotFound is the error for a custom theme that has no file. The host then draws its default.
var ErrNotFound = errors.New("theme not found")

// Theme is a built-in theme, perhaps with overrides.
type Theme struct {
	Name      string
	Base      string
	Shades    []palette.Ink     // for each of the host's colour names in turn
	BadgeText palette.Ink       // the same on all of them
	File      jsonedit.Document // of a custom theme
}

// IsDark reports whether the theme is made for a dark terminal.
func (t Theme) IsDark() bool { return strings.HasPrefix(t.Base, "dark") }

// IsANSI reports whether the theme keeps to the terminal's own 16 colours.
func (t Theme) IsANSI() bool { return strings.HasSuffix(t.Base, "-ansi") }

// Badges returns the badge that the host draws for each colour name.
func (t Theme) Badges(profile colorprofile.Profile) (badges []palette.Swatch) {
	for _, shade := range t.Shades {
		fill := Drawn(shade, profile)
		badges = append(badges, palette.Swatch{Accent: fill, Fill: fill, Text: Drawn(t.BadgeText, profile), Mark: palette.Mark(0), AsBadge: true})
	}
	return badges
}

// UsualTerminal stands in for a dark or a light terminal that has not told its colours.
func UsualTerminal(dark bool) theme.Theme {
	if dark {
		return theme.Default()
	}
	return theme.Theme{Name: "light", Background: color.White, AgentHues: theme.Default().AgentHues}.Complete()
}

// ShadeKey is the override that sets a colour name's shade.
func ShadeKey(name string) string { return name + "_FOR_SUBAGENTS_ONLY" }

// Builtin returns one of the host's own themes. Like the host, it takes an unknown name for the default.
func Builtin(name string, terminal ANSI) Theme {
	shades := map[string][]string{
		"dark-ansi":  strings.Fields("ansi:redBright ansi:blueBright ansi:greenBright ansi:yellowBright ansi:magentaBright ansi:redBright ansi:magentaBright ansi:cyanBright"),
		"light-ansi": strings.Fields("ansi:red ansi:blue ansi:green ansi:yellow ansi:magenta ansi:redBright ansi:magentaBright ansi:cyan"),
	}
	for _, t := range host.Claude.Colors.Themes {
		shades[t.Name] = t.Shades
	}
	if shades[name] == nil {
		name = Default
	}
	t := Theme{Name: name, Base: name}
	for _, value := range shades[name] {
		shade, _ := ParseColor(value, terminal)
		t.Shades = append(t.Shades, shade)
	}
	text := "#ffffff"
	switch {
	case t.IsANSI() && t.IsDark():
		text = "ansi:black"
	case t.IsANSI():
		text = "ansi:white"
	case t.IsDark():
		text = "#000000"
	}
	t.BadgeText, _ = ParseColor(text, terminal)
	return t
}

// Load returns the theme that a value of the setting chooses. [Auto] gives the default.
func Load(setting string, env project.Env, terminal ANSI) (Theme, error) {
	slug, isCustom := strings.CutPrefix(setting, CustomPrefix)
	if !isCustom {
		return Builtin(setting, terminal), nil
	}
	for _, path := range customPaths(host.Claude.ConfigDir(env), slug) {
		file, err := readJSON(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return Theme{}, err
		}
		t := Builtin(file.String("base"), terminal)
		t.Name, t.File = cmp.Or(file.String("name"), slug), file
		for i, name := range host.Claude.Colors.Names {
			if shade, valid := ParseColor(file.String("overrides", ShadeKey(name)), terminal); valid {
				t.Shades[i] = shade
			}
		}
		if text, valid := ParseColor(file.String("overrides", "inverseText"), terminal); valid {
			t.BadgeText = text
		}
		return t, nil
	}
	return Builtin(Default, terminal), fmt.Errorf("%w: %s", ErrNotFound, setting)
}

// customPaths lists where a custom theme may lie. A plugin's is named PLUGIN:THEME.
func customPaths(config, slug string) (paths []string) {
	plugin, name, isPlugins := strings.Cut(slug, ":")
	if !isPlugins {
		return []string{filepath.Join(config, "themes", slug+".json")}
	}
	var roots []string
	installed, _ := fileio.Read(filepath.Join(config, "plugins", "installed_plugins.json"), nil)
	gjson.GetBytes(installed, "plugins").ForEach(func(_, copies gjson.Result) bool {
		for _, root := range copies.Get("#.installPath").Array() {
			roots = append(roots, root.Str)
		}
		return true
	})
	skills, _ := os.ReadDir(filepath.Join(config, "skills"))
	for _, skill := range skills {
		roots = append(roots, filepath.Join(config, "skills", skill.Name()))
	}
	for _, root := range roots {
		manifest, _ := fileio.Read(filepath.Join(root, ".claude-plugin", "plugin.json"), nil)
		if gjson.GetBytes(manifest, "name").Str == plugin {
			paths = append(paths, filepath.Join(root, "themes", name+".json"))
		}
	}
	return paths
}
