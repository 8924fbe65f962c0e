package claude

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/palette"
)

const (
	slugStem   = "agenthue"
	customSlug = slugStem + "-custom-"
	nameEnding = " + agenthue"
)

// slugFor names our copy of the theme that a setting chooses. The name says which theme that is,
// so that settings which come without our record still tell the person's own.
func slugFor(setting string) string {
	if slug, isCustom := strings.CutPrefix(setting, claudetheme.CustomPrefix); isCustom {
		return customSlug + url.QueryEscape(slug)
	}
	return slugStem + "-" + claudetheme.Builtin(setting, install.UsualTerminal(true).ANSI).Base
}

// settingIn is the reverse of [slugFor]. It is "" for any other slug.
func settingIn(slug string) string {
	setting := strings.TrimPrefix(slug, slugStem+"-")
	if escaped, isCustom := strings.CutPrefix(slug, customSlug); isCustom {
		custom, _ := url.QueryUnescape(escaped)
		setting = claudetheme.CustomPrefix + custom
	}
	if slugFor(setting) != slug {
		return ""
	}
	return setting
}

func themeFile(slug string) string { return "themes/" + slug + ".json" }

// recognizeThemes finds our themes by their names, and a setting that chooses one of them.
func recognizeThemes(p *install.Plan) error {
	settings, err := p.Open(claudetheme.SettingsFile)
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(p.Path("themes"))
	for _, entry := range entries {
		slug, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON || !strings.HasPrefix(slug, slugStem) {
			continue
		}
		// A file that does not parse is not plainly ours.
		if file, err := p.Open(themeFile(slug)); err == nil && strings.HasSuffix(file.String("name"), nameEnding) {
			for _, key := range file.Keys() {
				file.Restore([]string{key}, "")
			}
		}
	}
	if own, isOurs := ownSetting(p, settings.String("theme")); isOurs {
		previous := jsonedit.Quote(own)
		if own == cmp.Or(claudetheme.OlderSetting(p.Env), claudetheme.Default) {
			previous = ""
		}
		settings.Restore([]string{"theme"}, previous)
	}
	return nil
}

// ownSetting reports whether a setting chooses a theme of ours, and if so which theme that was made from.
func ownSetting(p *install.Plan, setting string) (own string, isOurs bool) {
	slug, isCustom := strings.CutPrefix(setting, claudetheme.CustomPrefix)
	if !isCustom || !strings.HasPrefix(slug, slugStem) {
		return "", false
	}
	file, err := p.Open(themeFile(slug))
	if err != nil {
		return "", false
	}
	name, hasOurName := strings.CutSuffix(file.OnDisk.String("name"), nameEnding)
	switch {
	case file.Exists() && !hasOurName && !file.WasEdited():
		return "", false
	case settingIn(slug) != "":
		return settingIn(slug), true
	case file.Exists():
		// Earlier versions called the theme "agenthue", whatever it was made from.
		return cmp.Or(customNamed(p, name), file.OnDisk.String("base"), claudetheme.Default), true
	case p.IsDark():
		return claudetheme.Default, slug == slugStem
	}
	return "light", slug == slugStem
}

// customNamed returns the setting that chooses the person's theme with a name, or "".
func customNamed(p *install.Plan, name string) string {
	entries, _ := os.ReadDir(p.Path("themes"))
	for _, entry := range entries {
		setting := claudetheme.CustomPrefix + strings.TrimSuffix(entry.Name(), ".json")
		if t, err := claudetheme.Load(setting, p.Env, install.UsualTerminal(true).ANSI); err == nil && t.Name == name {
			return setting
		}
	}
	return ""
}

// addTheme plans a copy of the person's theme with our shades, and chooses it. It returns the person's theme.
func addTheme(p *install.Plan, settings *install.Settings) (claudetheme.Theme, error) {
	setting := cmp.Or(settings.String("theme"), claudetheme.OlderSetting(p.Env))
	// The theme is loaded twice: whether it is dark decides the terminal, whose 16 colours it may use.
	own, err := claudetheme.Load(setting, p.Env, install.UsualTerminal(true).ANSI)
	isMissing := errors.Is(err, claudetheme.ErrNotFound)
	if err != nil && !isMissing {
		return own, err
	}
	terminal := p.Terminal(own.IsDark())
	own, _ = claudetheme.Load(setting, p.Env, terminal.Theme.ANSI)
	if own.IsANSI() && terminal.Profile == colorprofile.Unknown {
		terminal.Profile = colorprofile.ANSI
	}
	if isMissing {
		p.Note("Your theme stays as it is: the file of %q was not found.", setting)
		return own, nil
	}
	if setting == claudetheme.Auto {
		p.Note("Your theme stays as it is, since a custom one cannot follow the terminal as %q does. For shades that lie further apart, choose dark or light with /theme and install again.", setting)
		return own, nil
	}
	ours := own
	if ours.Shades = betterShades(own, terminal); ours.Shades == nil {
		p.Note("Your theme stays as it is: no shades were found that do better than those of %s.", own.Name)
		return own, nil
	}
	file, err := p.Open(themeFile(slugFor(setting)))
	if err != nil {
		return own, err
	}
	setThemeKeys(file, ours)
	settings.Set([]string{"theme"}, jsonedit.Quote(claudetheme.CustomPrefix+slugFor(setting)))
	profile := cmp.Or(terminal.Profile, colorprofile.TrueColor)
	was, is := palette.Measure(own.Badges(profile)), palette.Measure(ours.Badges(profile))
	p.Note("Your theme, %s, has shades that lie further apart: %.1f → %.1f, and for colour-blind eyes %.1f → %.1f.",
		own.Name, was.Separation, is.Separation, was.WorstView, is.WorstView)
	return own, nil
}

// setThemeKeys spells out a theme, with all else that the file it came from holds.
// A key that the person has put into our file stays.
func setThemeKeys(file *install.Settings, t claudetheme.Theme) {
	var taken [][]string
	set := func(value string, path ...string) {
		isTaken := slices.ContainsFunc(taken, func(other []string) bool { return slices.Equal(other[:min(len(path), len(other))], path) })
		if taken = append(taken, path); !isTaken && file.Raw(path...) == "" {
			file.Set(path, value)
		}
	}
	set(jsonedit.Quote(t.Name+nameEnding), "name")
	set(jsonedit.Quote(t.Base), "base")
	for i, name := range host.Claude.Colors.Names {
		set(jsonedit.Quote(claudetheme.FormatColor(t.Shades[i])), "overrides", claudetheme.ShadeKey(name))
	}
	for _, name := range t.File.Keys("overrides") {
		set(install.Compact(t.File.Raw("overrides", name)), "overrides", name)
	}
	for _, name := range t.File.Keys() {
		set(install.Compact(t.File.Raw(name)), name)
	}
}
