// Package dockertheme reads docker-agent's themes, and says how it draws agents under them.
package dockertheme

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/lucasb-eyer/go-colorful"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/yamlfile"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

const (
	// SettingsFile is in the host's folder. Its key settings.theme chooses the theme.
	SettingsFile = "config.yaml"

	// Folder holds the person's themes, under the home folder.
	Folder = ".cagent/themes"

	// Default is the theme where the settings name none.
	Default = "default"

	// UserPrefix chooses the person's theme where a built-in one has the same name.
	UserPrefix = "user:"
)

// ErrNotFound is the error for a theme that has no file, and is no built-in one that we know.
var ErrNotFound = errors.New("theme not found")

// Theme is a built-in theme, or the person's own.
type Theme struct {
	theme.Theme
	File []byte // nil for a built-in one
}

// Setting returns the theme that the person's settings choose.
func Setting(env project.Env) (string, error) {
	path := filepath.Join(host.DockerAgent.ConfigDir(env), SettingsFile)
	data, err := fileio.Read(path, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return Default, nil
	} else if err != nil {
		return "", err
	}
	root, err := yamlfile.Parse(data)
	if err != nil {
		return "", fileio.Wrap(path, err)
	}
	return cmp.Or(yamlfile.Text(yamlfile.Get(yamlfile.Get(root, "settings"), "theme")), Default), nil
}

// Load returns the theme that a value of the setting chooses.
func Load(setting string, env project.Env) (Theme, error) {
	if slices.Contains(theme.Names(), setting) {
		builtin, err := theme.Builtin(setting)
		return Theme{Theme: builtin}, err
	}
	for _, ending := range []string{".yaml", ".yml"} {
		path := filepath.Join(env.Home(), Folder, filepath.Base(strings.TrimPrefix(setting, UserPrefix)+ending))
		data, err := fileio.Read(path, nil)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return Theme{}, err
		}
		own, err := theme.Parse(path, data)
		return Theme{own, data}, err
	}
	return Theme{Theme: theme.Default()}, fmt.Errorf("%w: %s", ErrNotFound, setting)
}

// IsDark is the host's own test of a background.
func (t Theme) IsDark() bool { return colormath.Luminance(t.Background) < 0.5 }

// Agents returns how the host draws a team's first n agents: the name in Accent, and the badge in Fill.
// It derives both from the agent's place in the team file, as in pkg/tui/styles/colorutil.go of github.com/docker/cagent.
func (t Theme) Agents(n int, profile colorprofile.Profile) (swatches []palette.Swatch) {
	for k := range n {
		i := float64(k % len(t.AgentHues))
		ink := func(saturation, lightness float64) palette.Ink {
			c := colorful.Hsl(math.Mod(t.AgentHues[int(i)], 360), saturation, lightness)
			r, g, b := c.RGB255()
			return palette.Ink{RGB: drawn(colormath.RGB{R: r, G: g, B: b}, profile), Index: -1}
		}
		name := ink(0.55+0.15*math.Sin(0.5*i), 0.68+0.08*math.Cos(0.7*i))
		badge := ink(0.65+0.10*math.Sin(0.7*i), 0.42+0.06*math.Cos(0.9*i))
		if !t.IsDark() {
			name = ink(0.70+0.15*math.Sin(0.5*i), 0.30+0.06*math.Cos(0.7*i))
			badge = ink(0.60+0.10*math.Sin(0.7*i), 0.38+0.06*math.Cos(0.9*i))
		}
		swatches = append(swatches, palette.Swatch{Accent: name, Fill: badge, Text: palette.Ink{RGB: colormath.TextOn(badge), Index: -1}, Mark: palette.Mark(0)})
	}
	return swatches
}

// Measure says how far apart agents lie. In each vision that is the lesser of their names and their badges.
func Measure(agents []palette.Swatch) palette.Spread {
	var names []palette.Swatch
	for _, a := range agents {
		names = append(names, palette.Swatch{Fill: a.Accent})
	}
	spread, ofNames := palette.Measure(agents), palette.Measure(names)
	for i, pair := range ofNames.Closest {
		if pair.Distance < spread.Closest[i].Distance {
			spread.Closest[i] = pair
		}
	}
	spread.Separation, spread.WorstView = min(spread.Separation, ofNames.Separation), min(spread.WorstView, ofNames.WorstView)
	return spread
}
