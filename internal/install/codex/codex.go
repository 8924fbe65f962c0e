// Package codex installs hooks that show a badge as each of Codex's agents starts, and tell who waits for permission.
package codex

import (
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
)

const hooksFile, configFile = "hooks.json", "config.toml"

// Installer sets up Codex.
type Installer struct{}

func hooks() hook.Set {
	const seconds = 3 // the most that Codex allows a hook at the end of a session
	return hook.Set{File: hooksFile, Timeout: seconds, Events: []string{
		"SessionStart", "UserPromptSubmit", "PermissionRequest", "PostToolUse", "SubagentStart", "SubagentStop", "Stop", "Interrupt", "SessionEnd",
	}}
}

// Target implements [install.Installer].
func (Installer) Target() install.Target {
	return install.Target{Host: host.Codex, Tried: []string{"0.177.4"}}
}

// Recognize implements [install.Installer].
func (Installer) Recognize(p *install.Plan) error { return hooks().Recognize(p) }

// Add implements [install.Installer].
func (Installer) Add(p *install.Plan) error {
	p.Note("Codex runs a hook only once you trust it, and asks you to when it starts. Then it shows a badge as each agent starts.")
	return hooks().Add(p)
}
