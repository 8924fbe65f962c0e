package cli

import (
	"os"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/theme"
)

func (f *runFlags) newTeam(th theme.Theme, profile colorprofile.Profile) *agenthue.Team {
	return runteam.NewTeam(th, profile, assignmentNamed(f.assign.name))
}

// colors says where a run's colours come from. It fails only for a fleet that was
// asked for: a broken config nearby is no reason not to show a run. Another fleet or
// rule than the host's own leaves the run's ledger alone.
func (f *runFlags) colors(env project.Env, warn func(string)) (*runteam.Options, error) {
	if len(f.fleet) > 0 {
		colors, err := policy.FleetColors(f.fleet, env)
		return &runteam.Options{FleetOf: func(_, _ string) runteam.Fleet { return colors }}, err
	}
	var fleets policy.ColorCache
	options := &runteam.Options{FleetOf: func(host, folder string) runteam.Fleet {
		if _, err := os.Stat(folder); err != nil {
			folder = "" // as for a run from another machine, the working folder stands in
		}
		colors, err := fleets.ProjectColors(folder, env)
		if err != nil {
			warn("the fleet's colours are not used: " + err.Error())
		}
		return colors.LoadedBy(host)
	}}
	if assignmentNamed(f.assign.name) == agenthue.ByOrder {
		options.Env = env
	}
	return options, nil
}
