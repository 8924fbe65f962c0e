// Package qwen installs a status line that shows Qwen Code's agents, and hooks that tell it of them.
package qwen

import (
	"strings"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/install/statusline"
	"github.com/agenthue/agenthue/internal/project"
)

const projectFolder, settingsFile = ".qwen", "settings.json"

// Installer sets up Qwen Code.
type Installer struct{}

func hooks() hook.Set {
	const seconds = 2
	return hook.Set{File: settingsFile, Timeout: seconds, Name: "agenthue", ChoosesShell: true, Events: []string{
		"SubagentStart", "PermissionRequest", "PreToolUse", "PostToolBatch", "SubagentStop", "Stop", "SessionEnd",
	}}
}

func statusLine() statusline.Setting {
	return statusline.Setting{File: settingsFile, Path: []string{"ui", "statusLine"}}
}

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.Qwen, Tried: []string{"0.24.4"}}
}

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error {
	if err := statusLine().Recognize(p); err != nil {
		return err
	}
	return hooks().Recognize(p)
}

// Add implements [install.Installer].
func (Installer) Add(p *install.Plan) error {
	if err := hooks().Add(p); err != nil {
		return err
	}
	own := statusLine().Own(p)
	if hostOnlyItems(own) != nil {
		return nil // Check says why.
	}
	fields := []string{`"respectUserColors": true`}
	if hidesContext(own) {
		fields = append(fields, `"hideContextIndicator": true`)
	}
	p.Note("Its status line shows the agents at work, below what it showed before.")
	return statusLine().Add(p, fields...)
}

// Check implements [install.Installer].
func (Installer) Check(p *install.Plan) (problems []install.Problem) {
	own := p.Path(settingsFile)
	settings := install.ReadLayers(p.WorkingPath(projectFolder+"/"+settingsFile), own)
	if value, file := settings.Find("disableAllHooks"); value == "true" {
		problems = append(problems, install.Problem{
			What: "Hooks are turned off, so the status line does not learn of agents.",
			Mend: `Remove "disableAllHooks" from ` + file + ".",
		})
	}
	if _, file := settings.Find(statusLine().Path...); file != "" && !project.SameFolder(file, own) {
		problems = append(problems, install.Problem{
			What: "This project has a status line of its own, which takes the place of the one with the agents.",
			Mend: `Remove "statusLine" from "ui" in ` + file + ".",
		})
	}
	if items := hostOnlyItems(statusLine().Own(p)); items != nil {
		problems = append(problems, install.Problem{
			What: "Your status line stays as it is, with no agents, since only Qwen Code itself can show " + strings.Join(items, " and ") + ".",
			Mend: `Turn that off with /statusline, then run "agenthue install qwen".`,
		})
	}
	return problems
}
