package cli

import (
	"os"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/theme"
)

// newTeam is a team in which instances of one type differ.
func (f *runFlags) newTeam(th theme.Theme, profile colorprofile.Profile) *agenthue.Team {
	assignment := map[string]agenthue.Assignment{"hash": agenthue.ByHash, "classic": agenthue.Classic}[f.assign.name]
	return agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile), agenthue.WithAssignment(assignment), agenthue.WithShades())
}

// colors says where a run's colours come from. It fails only for a fleet that was
// asked for: a broken config nearby is no reason not to show a run.
func (f *runFlags) colors(env func(string) string, warn func(string)) (*runteam.Options, error) {
	if len(f.fleet) > 0 {
		colors, err := policy.FleetColors(f.fleet, env)
		return &runteam.Options{FleetOf: func(string) runteam.Fleet { return colors }}, err
	}
	return &runteam.Options{FleetOf: func(folder string) runteam.Fleet {
		if _, err := os.Stat(folder); err != nil {
			folder = "" // as for a run from another machine, the working folder stands in
		}
		colors, err := policy.ProjectColors(folder, env)
		if err != nil {
			warn("the fleet's colours are not used: " + err.Error())
		}
		return colors
	}}, nil
}
