package dockertheme

import (
	"fmt"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/theme"
)

// The figures were measured on the screen of a build of docker-agent's source of March 2026.
func TestAgentsAreDrawnAsOnTheHostsScreen(t *testing.T) {
	probed := []float64{66, 348, 234, 182, 18, 200, 316, 36}
	for want, c := range map[string]struct {
		hues    []float64
		profile colorprofile.Profile
	}{
		"7.5 / 0.6":  {theme.Default().AgentHues, colorprofile.TrueColor},
		"15.5 / 6.7": {probed, colorprofile.TrueColor},
		"13.3 / 7.5": {probed, colorprofile.ANSI256},
	} {
		th := Theme{Theme: theme.Default()}
		th.AgentHues = c.hues
		spread := Measure(th.Agents(8, c.profile))
		if got := fmt.Sprintf("%.1f / %.1f", spread.Separation, spread.WorstView); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHuesRepeatInALargerTeam(t *testing.T) {
	agents := Theme{Theme: theme.Default()}.Agents(17, colorprofile.TrueColor)
	if agents[16] != agents[0] {
		t.Errorf("got %v, want %v", agents[16], agents[0])
	}
}
