// Package pi installs an extension that colours the agents of either of pi's extensions for sub-agents.
package pi

import (
	"embed"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/script"
)

const settingsFile, folder = "settings.json", "extensions/agenthue"

//go:embed files
var files embed.FS

// Installer sets up pi.
type Installer struct{}

func extension() script.Shim { return script.Shim{Folder: folder, Files: files} }

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.Pi, Tried: []string{"1.11.0"}}
}

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error {
	extension().Recognize(p)
	return nil
}

// Add implements [install.Installer].
func (Installer) Add(p *install.Plan) error {
	p.Note("An extension gives each agent a badge, in its call and in a list above the prompt.")
	return extension().Add(p)
}

// Check implements [install.Installer]. "pi config" turns an extension off with a pattern that begins with a minus.
func (Installer) Check(p *install.Plan) []install.Problem {
	settings, err := p.Open(settingsFile)
	if err != nil {
		return nil
	}
	for _, item := range settings.Items("extensions") {
		if pattern := gjson.Parse(item).Str; strings.IndexAny(pattern, "-!") == 0 && strings.Contains(pattern, "agenthue") {
			return []install.Problem{{
				What: "The extension is turned off.",
				Mend: "Remove " + item + ` from "extensions" in ` + p.Path(settingsFile) + ".",
			}}
		}
	}
	return nil
}
