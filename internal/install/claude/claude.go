// Package claude installs a plugin and a theme into Claude Code.
package claude

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/claudetheme"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

// pluginFolder is among the skills, where a plugin loads with no setting.
const pluginFolder = "skills/agenthue-colors"

// commandFile is the file of the plugin that has the program's path.
const commandFile = "hooks/command.js"

//go:embed all:files
var files embed.FS

// Installer sets up Claude Code.
type Installer struct{}

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.Claude, Tried: []string{"2.1.358"}}
}

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error {
	for name, ours := range install.Files(files, "files") {
		p.ClaimIf(path.Join(pluginFolder, name), func(content []byte) bool {
			return bytes.Equal(content, ours) || isOfFirstRelease(name, content)
		})
	}
	if p.IsUninstall {
		claimPluginTypes(p)
	}
	return recognizeThemes(p)
}

// isOfFirstRelease recognises the scripts of agenthue's first release, which had no checksums.
func isOfFirstRelease(name string, content []byte) bool {
	if name == commandFile {
		return regexp.MustCompile(`^.*\nexport const command = \[".*","claude-plugin".*\];\n$`).Match(content)
	}
	const registerScript = "5da153436fe1cdf2" // the start of the SHA-256 of hooks/register.js
	return fmt.Sprintf("%.8x", sha256.Sum256(content)) == registerScript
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
	plugin := install.Files(files, "files")
	plugin[commandFile] = bytes.Replace(plugin[commandFile], []byte(`"agenthue";`), []byte(jsonedit.Quote(p.ProgramFromHome())+";"), 1)
	for _, name := range slices.Sorted(maps.Keys(plugin)) {
		if err := p.WriteFile(path.Join(pluginFolder, name), plugin[name]); err != nil {
			return err
		}
	}
	return addTheme(p, settings)
}
