//go:build !windows

package statusline

import (
	"context"
	"os/exec"
	"runtime"

	"github.com/agenthue/agenthue/internal/install"
)

// shell runs a line as the hosts run a status line.
func shell(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

// subshell makes one command of a line, which may be a list or end in a comment.
func subshell(line string) string { return "eval " + install.Quote(runtime.GOOS, line) }
