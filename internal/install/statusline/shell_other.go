//go:build !windows

package statusline

import (
	"context"
	"os/exec"
	"runtime"

	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
)

// shell runs a line as the hosts run a status line.
func shell(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

// withFallback returns a line that runs the shim, or else the person's own command.
//
// Once the shim runs, it limits its own time: see [DrawInTime]. But a program can hang before that, as on
// a stalled disk, so the line first gives it a second to print its version. POSIX has no timeout command.
func withFallback(p *install.Plan, own string) string {
	starts := "(" + install.CommandLine(p.Env, p.Program, "--version") + ` & probe=$!; (sleep 1; kill -9 $probe) & trap "kill $!" EXIT; wait $probe) >/dev/null 2>&1`
	return starts + " && " + hook.CommandLine(runtime.GOOS, p) + " || eval " + install.Quote(runtime.GOOS, own)
}
