package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/theme"
)

// fleetFlags are shared by the commands that read definitions.
type fleetFlags struct{ policy.Options }

func (f *fleetFlags) addPolicyTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Policy, "policy", "", "a preset's `name` (distinct, role, capability) or a rules file, in place of the config's")
	cmd.Flags().StringVar(&f.Host, "host", "", "the `name` of every file's host, in place of what its folder says")
	complete(cmd, "policy", config.PresetNames)
	complete(cmd, "host", host.Names)
}

func (f *fleetFlags) addTo(cmd *cobra.Command) {
	f.addPolicyTo(cmd)
	cmd.Flags().BoolVar(&f.All, "all", false, "include definitions that lie outside agents folders")
	cmd.Flags().BoolVar(&f.User, "user", false, "add the fleets in your home folder")
}

// checkAnyFleet is checkFleet for a fleet that may have no agents.
func (a *app) checkAnyFleet(options policy.Options, paths []string) (*policy.Result, error) {
	// Colours that get written must not depend on whose terminal it is, so it is not asked.
	th, err := a.givenTheme(theme.Default())
	if err != nil {
		return nil, err
	}
	if a.isThemeGiven() {
		options.Theme = &th
	}
	debug.SetGCPercent(400) // nearly all that a check allocates stays in use
	step, finish := a.progress("Reading definitions")
	defer finish()
	options.Paths, options.Env, options.Progress = paths, a.env, step
	return policy.Check(options)
}

func (a *app) checkFleet(f *fleetFlags, paths []string) (*policy.Result, error) {
	r, err := a.checkAnyFleet(f.Options, paths)
	if err != nil {
		return nil, err
	}
	return r, r.Empty()
}

func (a *app) warnOfLeftOut(r *policy.Result) {
	if r.LeftOut > 0 {
		a.warn("left out %s outside agents folders: include them with --all, or name their folder", text.Count(r.LeftOut, "definition"))
	}
}

func (a *app) warnOfUnreadable(r *policy.Result) { a.warnOf(r.FileFindings()) }

func (a *app) warnOf(findings []finding.Finding) {
	for _, f := range findings {
		a.warn("%s", text.Line(f.Err().Error()))
	}
}
