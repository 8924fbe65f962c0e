package here

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
)

func TestFoldersHaveATeamsFirstColours(t *testing.T) {
	agents := agenthue.NewTeam()
	for slot := range slotCount {
		agent, folder := agents.Join(fmt.Sprint("agent", slot)), Identity(Folder{Path: "/src/app"}, slot, agenthue.NewTeam())
		if folder.Swatch() != agent.Swatch() || folder.Label() != "app" {
			t.Errorf("slot %d: %s has %v, want %v", slot, folder.Label(), folder.Swatch(), agent.Swatch())
		}
	}
}

func TestBadgeNeverPassesForAnAgents(t *testing.T) {
	for profile, want := range map[colorprofile.Profile]string{
		colorprofile.TrueColor: " ⌂  a#b", colorprofile.ANSI256: " ⌂  a#b", colorprofile.ANSI: " ⌂●  a#b",
	} {
		id := Identity(Folder{Path: "/src/a#b"}, 0, agenthue.NewTeam(agenthue.WithProfile(profile)))
		onFill, _, _ := strings.Cut(id.Badge(), " ")
		if got := Badge(id); ansi.Strip(got) != want || !strings.HasPrefix(got, onFill) || !strings.HasSuffix(got, ansi.ResetStyle+" a#b") {
			t.Errorf("%v: got %q", profile, got)
		}
	}
}

func TestTmuxBadge(t *testing.T) {
	id := Identity(Folder{Path: "/src/a#b"}, 0, agenthue.NewTeam())
	if got := TmuxBadge(id); got != "#[fg=#000000,bg=#297fff] ⌂ #[default] a##b" {
		t.Errorf("got %s", got)
	}
}

func TestPassesPathToShell(t *testing.T) {
	const unsafe = "set -g status-left '#(agenthue here --format tmux #{q:pane_current_path}) '"
	for line, want := range map[string]bool{
		unsafe:          true,
		"  # " + unsafe: false,
		`set -g pane-border-format "#(date) #(cd '#{pane_current_path}'; ~/bin/agenthue here)"`: true,
		"set -g status-left '" + TmuxFormat + " #{pane_current_path}'":                          false,
		"set -g status-left 'agenthue #{pane_current_path} #(date)'":                            false,
		"set -g status-left '#(basename #{q:pane_current_path})'":                               false,
	} {
		if PassesPathToShell(line) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}
