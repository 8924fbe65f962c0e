package install

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install/claudeplugin"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/palette"
)

// pluginFolder is among the skills, where a plugin loads with no setting.
const pluginFolder = "skills/agenthue-colors"

const (
	themeSlug = "agenthue"
	themeStem = "themes/" + themeSlug
)

// ownThemeSetting is the theme to build on. Settings that were copied from another
// machine may choose ours, without its file or the record of what it was made from.
// Then that is the built-in one that suits the terminal.
func (p *Plan) ownThemeSetting(settings *settingsFile, o Options) string {
	const file = themeStem + ".json"
	setting := cmp.Or(settings.String("theme"), claudetheme.OlderSetting(o.Env))
	if setting != claudetheme.CustomPrefix+themeSlug || p.exists(file) && p.old.Theme != file {
		return setting
	}
	if last := p.old.Terminal; o.Theme != nil && !o.Theme.IsDark() || o.Theme == nil && last != nil && !last.DarkHost {
		return "light"
	}
	return claudetheme.Default
}

func (p *Plan) addToClaude(o Options) error {
	settings, err := p.open(claudetheme.SettingsFile)
	if err != nil {
		return err
	}
	if !settings.IsStandard() {
		return fileio.Wrap(p.path(settings.name), claudetheme.ErrNotStandard)
	}
	setting := p.ownThemeSetting(settings, o)
	// Only the terminal's colours depend on the last argument, and they depend on whether this theme is dark.
	own, err := claudetheme.Load(setting, o.Env, claudetheme.UsualTerminal(true).ANSI)
	isMissing := errors.Is(err, claudetheme.ErrNotFound)
	if err != nil && !isMissing {
		return err
	}
	terminal := p.terminal(o, own.IsDark())
	own, _ = claudetheme.Load(setting, o.Env, terminal.Theme.ANSI)
	if own.IsANSI() && terminal.Profile == colorprofile.Unknown {
		terminal.Profile = colorprofile.ANSI
	}

	files := claudeplugin.Files(o.Program, own.IsANSI())
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := p.writeFile(path.Join(pluginFolder, name), files[name]); err != nil {
			return err
		}
	}
	p.note("The plugin gives every agent in the panel its own colour, and the status line the folder's.")

	switch {
	case isMissing:
		p.note("Your theme stays as it is: the file of %q was not found.", setting)
	case setting == claudetheme.Auto:
		p.note("Your theme stays as it is, since a custom one cannot follow the terminal as %q does. For shades that lie further apart, choose dark or light with /theme and install again.", setting)
	default:
		return p.addTheme(settings, own, terminal)
	}
	return nil
}

// addTheme plans a copy of the person's theme with our shades, and chooses it.
func (p *Plan) addTheme(settings *settingsFile, own claudetheme.Theme, terminal Terminal) error {
	ours := own
	ours.Shades = betterShades(own, terminal)
	if ours.Shades == nil {
		p.note("Your theme stays as it is: no shades were found that do better than those of %s.", own.Name)
		return nil
	}
	p.new.Theme = cmp.Or(p.old.Theme, p.freeName(themeStem, ".json"))
	file, err := p.open(p.new.Theme)
	if err != nil {
		return err
	}
	// Whatever is in the file without our keys, the person has put there.
	keys := slices.DeleteFunc(themeKeys(ours), func(k key) bool { return file.Raw(k.Path...) != "" })
	if err := p.setKeys(file, "", keys); err != nil {
		return err
	}
	profile := cmp.Or(terminal.Profile, colorprofile.TrueColor)
	was, is := palette.Measure(own.Badges(profile)), palette.Measure(ours.Badges(profile))
	p.note("Your theme, %s, has shades that lie further apart: %.1f → %.1f, and for colour-blind eyes %.1f → %.1f.",
		own.Name, was.Separation, is.Separation, was.WorstView, is.WorstView)
	slug := strings.TrimSuffix(path.Base(p.new.Theme), ".json")
	return p.setKeys(settings, "", []key{{Path: []string{"theme"}, Value: jsonedit.Quote(claudetheme.CustomPrefix + slug)}})
}

// themeKeys spells out a theme, with all else that the file it came from holds.
func themeKeys(t claudetheme.Theme) []key {
	keys := []key{
		{Path: []string{"name"}, Value: jsonedit.Quote(t.Name + " + agenthue")},
		{Path: []string{"base"}, Value: jsonedit.Quote(t.Base)},
	}
	for i, name := range host.Claude.Colors.Names {
		keys = append(keys, key{Path: []string{"overrides", claudetheme.ShadeKey(name)}, Value: jsonedit.Quote(claudetheme.FormatColor(t.Shades[i]))})
	}
	for _, parent := range [][]string{{"overrides"}, nil} {
		for _, name := range t.File.Keys(parent...) {
			path := append(slices.Clone(parent), name)
			if !slices.ContainsFunc(keys, func(k key) bool { return slices.Equal(k.Path[:min(len(path), len(k.Path))], path) }) {
				keys = append(keys, key{Path: path, Value: withoutLayout(t.File.Raw(path...))})
			}
		}
	}
	return keys
}

// removePluginTypes plans to remove the type declarations that the host may have written into our plugin.
func (p *Plan) removePluginTypes() error {
	const types, config = pluginFolder + "/.claude-plugin/types", pluginFolder + "/tsconfig.json"
	if !p.exists(types) {
		return nil
	}
	// The host's own config does nothing but extend the one among the declarations.
	if file, err := p.open(config); err == nil && slices.Equal(file.Keys(), []string{"extends"}) {
		p.change(config, file.before, nil)
	}
	return fs.WalkDir(os.DirFS(p.Folder), types, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			p.new.Folders = append(p.new.Folders, name)
			return err
		}
		before, err := p.read(name)
		p.change(name, before, nil)
		return err
	})
}
