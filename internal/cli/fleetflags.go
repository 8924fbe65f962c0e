package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/fleet/print/sheet"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/theme"
)

// fleetFlags are shared by the commands that read definitions.
type fleetFlags struct{ policy.Options }

func (f *fleetFlags) addPolicyTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Policy, "policy", "", "a preset's `name` (distinct, role, capability) or a rules file, in place of the config's")
	cmd.Flags().StringVar(&f.Host, "host", "", "read every file as the host of this `name` does, whatever its folder says")
	complete(cmd, "policy", config.PresetNames)
	complete(cmd, "host", host.Names)
}

func (f *fleetFlags) addTo(cmd *cobra.Command) {
	f.addPolicyTo(cmd)
	cmd.Flags().BoolVar(&f.All, "all", false, "include definitions that no host loads, such as translations and templates")
	cmd.Flags().BoolVar(&f.User, "user", false, "include your own agents, from your home folder")
}

// checkAnyFleet is checkFleet for a fleet that may have no agents.
func (a *app) checkAnyFleet(options policy.Options, paths []string) (*policy.Result, error) {
	// The terminal is not asked for its colours: what fix writes must be the same for everyone.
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

// sheetStyle draws for the terminal, or within pipeWidth columns if there is none.
func (a *app) sheetStyle(pipeWidth int) sheet.Style {
	style := a.newStyler()
	return sheet.Style{Bold: style.bold, Chip: style.chip, Width: a.width(pipeWidth)}
}

func (a *app) warnLines(lines []string) {
	for _, line := range lines {
		a.warn("%s", line)
	}
}

func (a *app) warnOfUnreadable(r *policy.Result) { a.warnLines(sheet.Warnings(r.FileFindings())) }
