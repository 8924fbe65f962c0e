// Package installers lists the hosts that install can set up.
package installers

import (
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/claude"
	"github.com/agenthue/agenthue/internal/install/codex"
	"github.com/agenthue/agenthue/internal/install/copilot"
	"github.com/agenthue/agenthue/internal/install/dockeragent"
	"github.com/agenthue/agenthue/internal/install/gemini"
	"github.com/agenthue/agenthue/internal/install/opencode"
	"github.com/agenthue/agenthue/internal/install/pi"
	"github.com/agenthue/agenthue/internal/install/qwen"
)

// All returns an installer for each such host.
func All() []install.Installer {
	return []install.Installer{
		claude.Installer{},
		opencode.Installer{},
		pi.Installer{},
		codex.Installer{},
		qwen.Installer{},
		copilot.Installer{},
		gemini.Installer{},
		dockeragent.Installer{},
	}
}

// Named returns the installer of the host that --host names so, or nil if it has none.
func Named(name string) install.Installer {
	for _, in := range All() {
		if in.Target().Host.Name == name {
			return in
		}
	}
	return nil
}
