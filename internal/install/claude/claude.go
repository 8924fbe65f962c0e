// Package claude installs a plugin and a theme into Claude Code.
package claude

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/claudeplugin"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

// pluginFolder is among the skills, where a plugin loads with no setting.
const pluginFolder = "skills/agenthue-colors"

// Installer sets up Claude Code.
type Installer struct{}

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.Claude, Tried: []string{"2.1.358"}}
}

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error {
	for name, ours := range claudeplugin.Files("", false) {
		p.ClaimIf(path.Join(pluginFolder, name), func(content []byte) bool {
			return bytes.Equal(content, ours) || bytes.Contains(content, []byte("agenthue"))
		})
	}
	if p.IsUninstall {
		claimPluginTypes(p)
	}
	return recognizeThemes(p)
}

// claimPluginTypes claims the type declarations that the host writes into a plugin when it loads it.
func claimPluginTypes(p *install.Plan) {
	_ = fs.WalkDir(os.DirFS(p.Folder), pluginFolder+"/.claude-plugin/types", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			p.ClaimIf(name, func([]byte) bool { return true })
		}
		return err
	})
	// The host's own config does nothing but extend the one among the declarations.
	p.ClaimIf(pluginFolder+"/tsconfig.json", func(content []byte) bool {
		config, err := jsonedit.Parse(content)
		return err == nil && slices.Equal(config.Keys(), []string{"extends"})
	})
}

// Add implements [install.Installer].
func (Installer) Add(p *install.Plan) error {
	settings, err := p.Open(claudetheme.SettingsFile)
	if err != nil {
		return err
	}
	if !settings.IsStandard() {
		return fileio.Wrap(p.Path(settings.Name), claudetheme.ErrNotStandard)
	}
	p.Note("The plugin gives every agent its own colour, and shows the folder's badge in the status line.")
	own, err := addTheme(p, settings)
	if err != nil {
		return err
	}
	files := claudeplugin.Files(p.Program, own.IsANSI())
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := p.WriteFile(path.Join(pluginFolder, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// Check implements [install.Installer].
func (Installer) Check(*install.Plan) []install.Problem { return nil }
