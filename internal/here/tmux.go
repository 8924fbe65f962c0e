package here

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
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

// PaneFolder asks tmux for the working folder of a pane, given an id such as %3.
func PaneFolder(ctx context.Context, pane string) (string, error) {
	// Without -u, tmux replaces what is not ASCII unless the locale says UTF-8.
	tmux := exec.CommandContext(ctx, "tmux", "-u", "display-message", "-p", "-t", pane, "#{pane_id} #{pane_current_path}")
	var complaint strings.Builder
	tmux.Stderr = &complaint
	reply, err := tmux.Output()
	if err != nil {
		return "", fmt.Errorf("cannot ask tmux for pane %s: %s", pane, cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	// For an id that it lacks, tmux answers with another pane or with blanks.
	folder, isSamePane := strings.CutPrefix(strings.TrimSuffix(string(reply), "\n"), pane+" ")
	if !isSamePane || folder == "" {
		return "", fmt.Errorf("tmux knows no folder of pane %q: give an id such as %%3, from #{pane_id}", pane)
	}
	return folder, nil
}
