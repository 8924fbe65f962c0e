// Package gemini installs hooks by which Gemini CLI tells that it waits for permission.
// They draw nothing, since Gemini CLI prints a hook's escape sequences as text.
package gemini

import (
	"slices"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/jsonedit"
)

const settingsFile = "settings.json"

// Installer sets up Gemini CLI.
type Installer struct{}

func hooks() hook.Set {
	const milliseconds = 2000
	return hook.Set{
		File: settingsFile, Timeout: milliseconds, Name: "agenthue",
		Events: []string{"SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd"},
	}
}

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.Gemini, Tried: []string{"0.72.0"}}
}

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error { return hooks().Recognize(p) }

// Add implements [install.Installer].
func (Installer) Add(p *install.Plan) error {
	p.Note(`It has no place for colours, but "agenthue status" now tells when it waits for permission.`)
	return hooks().Add(p)
}

// Check implements [install.Installer].
func (Installer) Check(p *install.Plan) (problems []install.Problem) {
	settings := install.ReadLayers(p.WorkingPath(".gemini/"+settingsFile), p.Path(settingsFile))
	if value, file := settings.Find("hooksConfig", "enabled"); value == "false" {
		problems = append(problems, install.Problem{
			What: "Hooks are turned off, so it cannot tell when it waits for permission.",
			Mend: `Remove "enabled" from "hooksConfig" in ` + file + ".",
		})
	}
	// The host joins the files' lists. "/hooks disable" adds to the project's.
	name := hooks().Name
	if slices.ContainsFunc(settings, func(file install.Layer) bool {
		return slices.Contains(file.Items("hooksConfig", "disabled"), jsonedit.Quote(name))
	}) {
		problems = append(problems, install.Problem{
			What: "agenthue's hooks are turned off, so it cannot tell when it waits for permission.",
			Mend: "Type /hooks enable " + name + " in Gemini CLI.",
		})
	}
	return problems
}
