package cli

import (
	"cmp"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/theme"
)

// assignFlag is --assign. Empty leaves the choice to the command.
type assignFlag struct{ name string }

func (f *assignFlag) addTo(cmd *cobra.Command, usual string) {
	cmd.Flags().StringVar(&f.name, "assign", "", "`rule` for agents without a colour: order, hash or classic (default "+usual+")")
	complete(cmd, "assign", fixed("order", "hash", "classic"))
}

func (f *assignFlag) check() error {
	return oneOf("assign", &f.name, []string{"order", "hash", "classic"})
}

func (f *assignFlag) newTeam(usual string, th theme.Theme, profile colorprofile.Profile) (*agenthue.Team, string) {
	name := cmp.Or(f.name, usual)
	return agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile), agenthue.WithAssignment(assignmentNamed(name))), name
}

// assignmentNamed gives ByOrder for an empty name.
func assignmentNamed(name string) agenthue.Assignment {
	return map[string]agenthue.Assignment{"order": agenthue.ByOrder, "hash": agenthue.ByHash, "classic": agenthue.Classic}[name]
}
