package statusline

import (
	"context"
	"os/exec"
	"syscall"
)

// shell runs a line as the hosts run a status line. Go's own quoting of arguments is not cmd.exe's.
func shell(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`, HideWindow: true}
	return command
}

// subshell makes one command of a line, which may be a list. It sets
// the exit status, since a command such as echo leaves that of the one before.
func subshell(line string) string { return "(" + line + "& exit 0)" }
