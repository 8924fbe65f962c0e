package cli

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/policy"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/theme"
)

// fleetFlags are shared by the commands that read definitions.
type fleetFlags struct {
	policy, host string
	all, user    bool
	forNew       bool
}

func (f *fleetFlags) addPolicyTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.policy, "policy", "", "a preset's `name` (distinct, role, capability) or a rules file, in place of the config's")
	cmd.Flags().StringVar(&f.host, "host", "", "the `name` of every file's host, in place of what its folder says")
	complete(cmd, "policy", policy.PresetNames)
	complete(cmd, "host", fleet.HostNames)
}

func (f *fleetFlags) addTo(cmd *cobra.Command) {
	f.addPolicyTo(cmd)
	cmd.Flags().BoolVar(&f.all, "all", false, "include definitions that lie outside agents folders")
	cmd.Flags().BoolVar(&f.user, "user", false, "add the fleets in your home folder")
}

func userFolders() []fleet.Root {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	return fleet.UserFolders(home, os.Getenv("CLAUDE_CONFIG_DIR"))
}

// surveyAny is survey for a fleet that may have no agents yet.
func (a *app) surveyAny(f *fleetFlags, paths []string) (*policy.Survey, error) {
	// Colours that get written must not depend on whose terminal it is.
	th, err := a.givenTheme(theme.Default())
	if err != nil {
		return nil, err
	}
	debug.SetGCPercent(400) // nearly all that a survey allocates stays in use
	step, finish := progress("Reading definitions")
	defer finish()
	options := policy.Options{Paths: paths, Policy: f.policy, Host: f.host, All: f.all, Theme: th, ForNew: f.forNew, Progress: step}
	if f.user {
		options.Extra = userFolders()
	}
	return policy.NewSurvey(options)
}

func (a *app) survey(f *fleetFlags, paths []string) (*policy.Survey, error) {
	s, err := a.surveyAny(f, paths)
	if err != nil {
		return nil, err
	}
	return s, s.Empty()
}

func (a *app) warnOfLeftOut(s *policy.Survey) {
	if s.LeftOut > 0 {
		a.warn("left out %s outside agents folders: include them with --all, or name their folder", text.Count(s.LeftOut, "definition"))
	}
}

func (a *app) warnOfUnreadable(s *policy.Survey) {
	for _, fault := range s.Unreadable {
		a.warn("%s", text.Line(fault.Error()))
	}
}

func (a *app) warnOfFlaws(s *policy.Survey, isNews func(*policy.Verdict) bool) {
	for _, v := range s.Verdicts {
		if v.Flaw != nil && !v.Exempt && isNews(v) {
			a.warn("%s:%d: %s", text.Line(v.Path), v.Flaw.Line, text.Line(v.Flaw.Message))
		}
	}
}
