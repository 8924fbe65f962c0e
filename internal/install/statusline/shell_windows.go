package statusline

import (
	"context"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
)

// shell runs a line as the hosts run a status line. Go's own quoting of arguments is not cmd.exe's.
func shell(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`, HideWindow: true}
	return command
}

// withFallback returns a line that runs the shim, or else the person's own command. It
// sets the exit status, since a command such as echo leaves that of the one before.
func withFallback(p *install.Plan, own string) string {
	return hook.CommandLine(runtime.GOOS, p) + " || (" + own + "& exit 0)"
}
