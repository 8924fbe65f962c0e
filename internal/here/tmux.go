package here

import (
	"strings"
)

// TmuxFormat shows the badge of a pane's folder in tmux. It passes the pane's id,
// because tmux hands the command to a shell and cannot quote every path for one.
const TmuxFormat = "#(agenthue here --format tmux --pane #{pane_id})"

// PassesPathToShell reports whether a line of tmux's configuration runs agenthue
// with a pane's path, which lets a folder's name run commands.
func PassesPathToShell(line string) bool {
	if strings.HasPrefix(strings.TrimSpace(line), "#") {
		return false
	}
	for _, rest := range strings.Split(line, "#(")[1:] {
		command, _, _ := strings.Cut(rest, ")")
		if strings.Contains(command, "agenthue") && strings.Contains(command, "pane_current_path") {
			return true
		}
	}
	return false
}
