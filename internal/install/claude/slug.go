package claude

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/theme"
)

const (
	slugStem   = "agenthue"
	customSlug = slugStem + "-custom-"
)

// slugFor names our copy of the theme that a setting chooses. The name says which theme that is,
// so that settings which come without our record still tell the person's own.
func slugFor(setting string) string {
	if slug, isCustom := strings.CutPrefix(setting, claudetheme.CustomPrefix); isCustom {
		return customSlug + url.QueryEscape(slug)
	}
	return slugStem + "-" + claudetheme.Builtin(setting, theme.Default().ANSI).Base
}

// chooseSlug is [slugFor], except that the plain name serves for the default theme, and stays where the settings already choose it.
func chooseSlug(p *install.Plan, settings *install.Settings, setting string) string {
	const plain = claudetheme.CustomPrefix + slugStem
	_, isOursOrUnused := ownSetting(p, plain)
	if isOursOrUnused && (settings.OnDisk.String("theme") == plain || slugFor(setting) == slugFor(claudetheme.Default)) {
		return slugStem
	}
	return slugFor(setting)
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
		if file, err := p.Open(themeFile(slug)); err == nil {
			recognizeTheme(p, file)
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
	case file.Exists() && !hasOurName && !file.WasEdited() && file.OnDisk.Keys() != nil: // the person's own, under a name like ours
		return "", false
	case settingIn(slug) != "":
		return settingIn(slug), true
	case file.OnDisk.Keys() != nil: // The plain slug does not say which theme it copies, but the file does.
		return cmp.Or(customNamed(p, name), file.OnDisk.String("base"), claudetheme.Default), true
	case p.IsDark(): // The file is gone too, so only dark or light is known.
		return claudetheme.Default, slug == slugStem
	}
	return "light", slug == slugStem
}

// customNamed returns the setting that chooses the person's theme with a name, or "".
func customNamed(p *install.Plan, name string) string {
	entries, _ := os.ReadDir(p.Path("themes"))
	for _, entry := range entries {
		setting := claudetheme.CustomPrefix + strings.TrimSuffix(entry.Name(), ".json")
		if t, err := claudetheme.Load(setting, p.Env, theme.Default().ANSI); err == nil && t.Name == name {
			return setting
		}
	}
	return ""
}
