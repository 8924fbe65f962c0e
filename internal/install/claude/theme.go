package claude

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

const (
	nameEnding = " + agenthue"

	// checksumKey shows our theme to be unedited to a machine that shares the file, and not our record. The host ignores it.
	checksumKey = "agenthue_checksum"
)

// addTheme plans a copy of the person's theme with our shades, and chooses it.
func addTheme(p *install.Plan, settings *install.Settings) error {
	setting := cmp.Or(settings.String("theme"), claudetheme.OlderSetting(p.Env))
	// The theme is loaded twice: whether it is dark decides the terminal, whose 16 colours it may use.
	own, err := claudetheme.Load(setting, p.Env, theme.Default().ANSI)
	isMissing := errors.Is(err, claudetheme.ErrNotFound)
	if err != nil && !isMissing {
		return err
	}
	terminal := p.RecordTerminal(own.IsDark())
	own, _ = claudetheme.Load(setting, p.Env, terminal.Theme.ANSI)
	if own.IsANSI() && terminal.Profile == colorprofile.Unknown {
		terminal.Profile = colorprofile.ANSI
	}
	if isMissing {
		p.Note("Your theme stays as it is: the file of %q was not found.", setting)
		return nil
	}
	if setting == claudetheme.Auto {
		p.Note("Your theme stays as it is, since a custom one cannot follow the terminal as %q does. For shades that lie further apart, choose dark or light with /theme and install again.", setting)
		return nil
	}
	ours := own
	if ours.Shades = betterShades(own, terminal); ours.Shades == nil {
		p.Note("Your theme stays as it is: no shades were found that do better than those of %s.", own.Name)
		return nil
	}
	slug := chooseSlug(p, settings, setting)
	file, err := p.Open(themeFile(slug))
	if err != nil {
		return err
	}
	setThemeKeys(file, ours)
	settings.Set([]string{"theme"}, jsonedit.Quote(claudetheme.CustomPrefix+slug))
	profile := cmp.Or(terminal.Profile, colorprofile.TrueColor)
	was, is := palette.Measure(own.Badges(profile)), palette.Measure(ours.Badges(profile))
	p.Note("A copy of your theme, %s, sets agents' colours further apart. %s", own.Name, install.Gain(was, is))
	return nil
}

// A themeKey is a key of a theme's file, or one of its overrides.
type themeKey struct {
	path  []string
	value string
}

func keysOf(file jsonedit.Document) (keys []themeKey) {
	for _, name := range file.Keys() {
		if name != "overrides" && name != checksumKey {
			keys = append(keys, themeKey{[]string{name}, install.Compact(file.Raw(name))})
		}
	}
	for _, name := range file.Keys("overrides") {
		keys = append(keys, themeKey{[]string{"overrides", name}, install.Compact(file.Raw("overrides", name))})
	}
	return keys
}

func checksum(keys []themeKey) string {
	var lines []string
	for _, k := range keys {
		lines = append(lines, fmt.Sprint(k.path, k.value))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}

// setThemeKeys spells out a theme, with all else that the file it came from holds.
// A key that the person has put into our file stays.
func setThemeKeys(file *install.Settings, t claudetheme.Theme) {
	keys := []themeKey{{[]string{"name"}, jsonedit.Quote(t.Name + nameEnding)}, {[]string{"base"}, jsonedit.Quote(t.Base)}}
	for i, name := range host.Claude.Colors.Names {
		keys = append(keys, themeKey{[]string{"overrides", claudetheme.ShadeKey(name)}, jsonedit.Quote(claudetheme.FormatColor(t.Shades[i]))})
	}
	for _, k := range keysOf(t.File) {
		if !slices.ContainsFunc(keys, func(ours themeKey) bool { return slices.Equal(ours.path, k.path) }) {
			keys = append(keys, k)
		}
	}
	keys = slices.DeleteFunc(keys, func(k themeKey) bool { return file.Raw(k.path...) != "" })
	for _, k := range keys {
		file.Set(k.path, k.value)
	}
	file.Set([]string{checksumKey}, jsonedit.Quote(checksum(keys)))
}

// recognizeTheme takes our keys out of a theme's file, where the record has not.
func recognizeTheme(p *install.Plan, file *install.Settings) {
	sum := file.OnDisk.String(checksumKey)
	name, hasOurName := strings.CutSuffix(file.String("name"), nameEnding)
	isOurs := func(k themeKey) bool {
		return hasOurName && len(k.path) == 1 && (k.path[0] == "name" || k.path[0] == "base")
	}
	switch {
	case sum == checksum(keysOf(file.OnDisk)):
		isOurs = func(themeKey) bool { return true }
	case sum == "" && hasOurName: // The first release wrote no checksum.
		own, _ := claudetheme.Load(customNamed(p, name), p.Env, theme.Default().ANSI)
		isOurs = func(k themeKey) bool {
			return len(k.path) == 1 || strings.HasSuffix(k.path[1], claudetheme.ShadeKey("")) || k.value == install.Compact(own.File.Raw(k.path...))
		}
	}
	for _, k := range keysOf(file.Document) {
		if isOurs(k) {
			file.Restore(k.path, "")
		}
	}
	if file.Raw(checksumKey) != "" {
		file.Restore([]string{checksumKey}, "")
	}
}
