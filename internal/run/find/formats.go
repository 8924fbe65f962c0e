// Package find finds runs, tells their formats apart, and reads them.
package find

import (
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/claude"
	"github.com/agenthue/agenthue/internal/run/format/codex"
	"github.com/agenthue/agenthue/internal/run/format/copilot"
	"github.com/agenthue/agenthue/internal/run/format/docker"
	"github.com/agenthue/agenthue/internal/run/format/gemini"
	"github.com/agenthue/agenthue/internal/run/format/opencode"
	"github.com/agenthue/agenthue/internal/run/format/pi"
	"github.com/agenthue/agenthue/internal/run/format/qwen"
)

// formats is every host's. The first that knows an input reads it.
func formats() []run.Format {
	return []run.Format{pi.Format{}, docker.Format{}, opencode.Format{}, codex.Format{}, copilot.Format{}, gemini.Format{}, qwen.Format{}, claude.Format{}}
}

func formatOf(opening run.Opening) run.Format {
	for _, format := range formats() {
		if format.Knows(opening) {
			return format
		}
	}
	return nil
}
