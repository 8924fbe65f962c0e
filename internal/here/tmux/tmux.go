// Package tmux words text for tmux's status bar, and talks to its server.
package tmux

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/agenthue/agenthue/palette"
)

// Escape makes one clean line of text stand for itself in the status bar.
func Escape(text string) string { return strings.ReplaceAll(text, "#", "##") }

// Highlight draws one clean line of text in a badge's colours.
func Highlight(swatch palette.Swatch, text string) string {
	style := "fg=" + Color(swatch.Text) + ",bg=" + Color(swatch.Fill)
	if swatch.Reverse {
		style = "fg=" + Color(swatch.Fill) + ",bg=terminal,reverse"
	}
	return "#[" + style + "]" + Escape(text) + "#[default]"
}

// Color is an ink as a tmux style names it.
func Color(c palette.Ink) string {
	switch {
	case c.Index == palette.OwnText:
		return "terminal"
	case c.Index >= 0:
		return fmt.Sprint("colour", c.Index)
	}
	return c.String()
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
