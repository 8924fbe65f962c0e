package here

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/theme"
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
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
		want := " ⌂  a#b"
		if profile == colorprofile.ANSI {
			want = " ⌂●  a#b"
		}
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

// tmux's bar takes true colour, while Claude Code inside it draws with 256.
func TestHueIsTheSameAt256Colours(t *testing.T) {
	for _, th := range []theme.Theme{theme.Default(), {Background: color.White}} {
		for slot := range slotCount {
			hue := func(profile colorprofile.Profile) float64 {
				team := agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile))
				_, a, b := colormath.Lab(Identity(Folder{}, slot, team).BadgeFill())
				return math.Atan2(b, a) * 180 / math.Pi
			}
			if apart := math.Abs(math.Remainder(hue(colorprofile.TrueColor)-hue(colorprofile.ANSI256), 360)); apart > 30 {
				t.Errorf("on %v, slot %d is %.0f° apart", th.Background, slot, apart)
			}
		}
	}
}
