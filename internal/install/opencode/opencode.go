// Package opencode installs plugins for both versions of opencode: one shows the agents at work, and one colours the built-in agents.
package opencode

import (
	"embed"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/script"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/project"
)

const (
	folder       = "plugins/agenthue" // Version 2 loads the screen's plugin from here with no setting.
	screenPlugin = "./" + folder + "/tui.jsx"
	serverPlugin = folder + ".js"

	version2Settings = "cli.json"
)

//go:embed files
var files embed.FS

//go:embed agenthue.js
var serverSource []byte

// Installer sets up opencode.
type Installer struct{}

func plugin() script.Shim { return script.Shim{Folder: folder, Files: files} }

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.Opencode, Tried: []string{"1.19.5", "2.2.5"}, Folders: folders}
}

func folders(env project.Env) []string {
	usual := host.Opencode.ConfigDir(env)
	if own := env("OPENCODE_CONFIG_DIR"); own != "" {
		return []string{own, usual}
	}
	return []string{usual}
}

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error {
	plugin().Recognize(p)
	p.Claim(serverPlugin)
	for _, name := range []string{"tui.json", "tui.jsonc"} {
		settings, err := p.Open(name)
		if err != nil {
			return err
		}
		settings.DropItems([]string{"plugin"}, isScreenPlugin)
	}
	// Version 2 copies the line of tui.json into its own settings, and would report the plugin once it is gone.
	if p.IsUninstall {
		settings, err := p.Open(version2Settings)
		if err != nil {
			return err
		}
		settings.DropItems([]string{"plugins"}, isScreenPlugin)
	}
	return recognizeOldColors(p)
}

func isScreenPlugin(item string) bool { return gjson.Parse(item).Str == screenPlugin }

// Add implements [install.Installer].
func (Installer) Add(p *install.Plan) error {
	p.Note("A plugin shows the agents at work, in a strip and in the sidebar.")
	colors, err := chooseColors(p)
	if err != nil {
		return err
	}
	if err := plugin().Add(p, script.Constant{Name: "colors", Value: colors}); err != nil {
		return err
	}
	if err := p.WriteFile(serverPlugin, serverSource); err != nil {
		return err
	}
	name := "tui.json" // where version 1 looks for the screen's plugins
	if p.Exists("tui.jsonc") {
		name = "tui.jsonc"
	}
	settings, err := p.Open(name)
	if err != nil {
		return err
	}
	settings.Append([]string{"plugin"}, jsonedit.Quote(screenPlugin))
	return nil
}

// screenSettings are the files that can turn a plugin of version 1's screen on or off. Its Plugins dialog writes the first.
func screenSettings(p *install.Plan) install.Layers {
	paths := []string{filepath.Join(filepath.Dir(p.Env.StateDir()), "opencode", "kv.json")}
	paths = slices.Concat(paths, p.ProjectPaths(".opencode/tui.jsonc", ".opencode/tui.json"), p.ProjectPaths("tui.jsonc", "tui.json"))
	for _, folder := range folders(p.Env) {
		paths = append(paths, filepath.Join(folder, "tui.jsonc"), filepath.Join(folder, "tui.json"))
	}
	return install.ReadLayers(paths...)
}

// Check implements [install.Installer].
func (Installer) Check(p *install.Plan) (problems []install.Problem) {
	if slices.Contains([]string{"1", "true"}, p.Env("OPENCODE_PURE")) {
		problems = append(problems, install.Problem{What: "OPENCODE_PURE turns all plugins off.", Mend: "Unset it."})
	}
	if value, file := screenSettings(p).Find("plugin_enabled", "agenthue"); value == "false" {
		problems = append(problems, install.Problem{
			What: "The plugin is turned off.",
			Mend: `Turn it on under Plugins in opencode's commands, or remove "agenthue" from "plugin_enabled" in ` + file + ".",
		})
	}
	if settings, err := p.Open(version2Settings); err == nil && slices.Contains(settings.Items("plugins"), `"-agenthue"`) {
		problems = append(problems, install.Problem{
			What: "The plugin is turned off in version 2.",
			Mend: `Remove "-agenthue" from "plugins" in ` + p.Path(settings.Name) + ".",
		})
	}
	return problems
}
