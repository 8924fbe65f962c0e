package audit

import (
	"errors"
	"fmt"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/host/dockertheme"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
)

// audit measures a team's names and badges as docker-agent draws them. Without settings, the palette's theme is the host's.
func (t team) audit(p *palette.Palette, settings *Settings) (*Sheet, error) {
	if len(t.agents) > MaxDeclared {
		return nil, fmt.Errorf("%s has %d agents, past the limit of %d", t.file, len(t.agents), MaxDeclared)
	}
	own, profile := dockertheme.Theme{Theme: p.Theme()}, p.Profile()
	advice := installAdvice
	if settings != nil {
		setting, err := dockertheme.Setting(settings.Env)
		if err == nil {
			own, err = dockertheme.Load(setting, settings.Env)
		}
		if err != nil && !errors.Is(err, dockertheme.ErrNotFound) {
			return nil, err
		}
		if advice = `"agenthue install" mends this.`; own.File == nil && setting != dockertheme.Default {
			advice = `"agenthue install" mends this, once you choose the default theme or one of your own.`
		}
		if !settings.FixesProfile && settings.Env("TMUX") != "" {
			profile = colorprofile.ANSI256
		}
	}
	var names []string
	for _, agent := range t.agents {
		names = append(names, text.Clip(text.Line(agent), 20))
	}
	agents := own.Agents(len(names), profile)
	s := NewSheet(own.Theme, profile, agents, names)
	for i := range s.Colors {
		s.Colors[i].Agents = t.agents[i : i+1]
	}
	s.Host, s.hostTitle, s.HostTheme, s.File = host.DockerAgent.Name, host.DockerAgent.Title, text.Line(own.Name), t.file
	s.measure(agents, dockertheme.Measure, teamFloor(len(agents), profile))
	if len(agents) <= mendedTeam && len(s.Tiers) > 0 && !s.Tiers[0].OK {
		s.Advice = advice
	}
	return s, nil
}

// mendedTeam is the largest team for which install's hues reach the floors of [teamFloor].
const mendedTeam = 16

// teamFloor is what install's hues reach.
func teamFloor(agents int, profile colorprofile.Profile) palette.Floor {
	switch {
	case profile == colorprofile.ANSI:
		return palette.Floor{}
	case agents > 8:
		return palette.Floor{Separation: 4, WorstView: 1}
	case profile == colorprofile.ANSI256:
		return palette.Floor{Separation: 13, WorstView: 6}
	}
	return palette.Floor{Separation: 15, WorstView: 6.5}
}
