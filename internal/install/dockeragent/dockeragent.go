// Package dockeragent installs a theme into docker-agent, whose hues keep a team's agents apart.
package dockeragent

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/dockertheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/yamledit"
	"github.com/agenthue/agenthue/theme"
)

const (
	themes = "~/" + dockertheme.Folder

	// Our theme is "agenthue" if it stands for the default, and else has this before the name of the person's own.
	// So settings that come without our record still tell which that is.
	defaultSlug  = "agenthue"
	customPrefix = defaultSlug + "-custom-"
)

// Installer sets up docker-agent.
type Installer struct{}

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.DockerAgent, HasNoShim: true}
}

func openSetting(p *install.Plan) (*install.YAMLSetting, error) {
	return p.OpenYAML(dockertheme.SettingsFile, yamledit.Key{Section: "settings", Name: "theme"})
}

func themeFile(slug string) string { return path.Join(themes, slug+".yaml") }

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error {
	files, _ := fs.Glob(os.DirFS(p.Path(themes)), defaultSlug+"*.yaml")
	for _, file := range files {
		p.Claim(path.Join(themes, file))
	}
	setting, err := openSetting(p)
	if err != nil {
		return err
	}
	own, isCustom := strings.CutPrefix(setting.Own, customPrefix)
	if !isCustom && setting.Own != defaultSlug {
		return nil
	}
	// The person may have written a theme of that name.
	if file, _ := p.Read(themeFile(setting.Own)); len(file) > 0 && !strings.Contains(string(file), header) {
		return nil
	}
	if !isCustom {
		own = ""
	} else if slices.Contains(theme.Names(), own) {
		own = dockertheme.UserPrefix + own
	}
	setting.Restore(own)
	return nil
}

// Add implements [install.Installer].
func (Installer) Add(p *install.Plan) error {
	setting, err := openSetting(p)
	if err != nil {
		return err
	}
	name := cmp.Or(setting.Own, dockertheme.Default)
	own, err := dockertheme.Load(name, p.Env)
	if err != nil && !errors.Is(err, dockertheme.ErrNotFound) {
		p.Note("Your theme stays as it is, since agenthue cannot read it: %v.", err)
		return nil
	}
	if own.File == nil && name != dockertheme.Default {
		p.Note("Your theme stays as it is: docker-agent cannot add hues to a built-in theme but the default. To get them, choose the default, or a copy of %s in %s, and install again.", name, themes)
		return nil
	}
	ours := own
	if ours.AgentHues = hues(own.IsDark()); !isBetter(ours, own) {
		p.Note("Your theme stays as it is: for some teams, the hues of %s do better than ours.", name)
		return nil
	}
	slug := defaultSlug
	if own.File != nil {
		slug = customPrefix + path.Base(strings.TrimPrefix(name, dockertheme.UserPrefix))
	}
	file, err := encodeTheme(ours)
	if err != nil {
		return err
	}
	setting.Set(slug)
	was, is := dockertheme.Measure(own.Agents(usualTeam, colorprofile.TrueColor)), dockertheme.Measure(ours.Agents(usualTeam, colorprofile.TrueColor))
	p.Note("A copy of your theme, %s, sets eight agents' colours further apart. %s", name, install.Gain(was, is))
	return p.WriteFile(themeFile(slug), file)
}

// Check implements [install.Installer].
func (Installer) Check(*install.Plan) []install.Problem { return nil }
