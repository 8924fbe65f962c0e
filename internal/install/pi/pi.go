// Package pi installs an extension that colours the agents of either of pi's extensions for sub-agents.
package pi

import (
	"embed"
	"regexp"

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

// Check implements [install.Installer]. "pi config" turns an extension on with a plus before its path, and off with a minus.
func (Installer) Check(p *install.Plan) []install.Problem {
	own := p.Path(settingsFile)
	for _, file := range install.ReadLayers(p.WorkingPath(".pi/"+settingsFile), own) {
		signs := []string{"-", "+"} // in order of precedence
		if file.Path == own {
			signs = append(signs, "!") // A project's exclusions do not reach the person's extensions.
		}
		for _, sign := range signs {
			item := findPattern(file.Items("extensions"), sign)
			if item == "" {
				continue
			} else if sign == "+" {
				return nil
			}
			return []install.Problem{{What: "The extension is turned off.", Mend: "Remove " + item + ` from "extensions" in ` + file.Path + "."}}
		}
	}
	return nil
}

// findPattern returns the item that names our extension after a sign, or "".
func findPattern(items []string, sign string) string {
	ours := regexp.MustCompile(`^` + regexp.QuoteMeta(sign) + `.*agenthue([/\\](index\.js|\*+))?$`)
	for _, item := range items {
		if ours.MatchString(gjson.Parse(item).Str) {
			return item
		}
	}
	return ""
}
