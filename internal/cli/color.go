package cli

import (
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/policy"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) colorCommand() *cobra.Command {
	var assign assignFlag
	var prefer string
	var badgeOnly bool
	cmd := &cobra.Command{
		Use:     "color ID...",
		Aliases: []string{"colour"},
		Short:   "Print the colour of a name, the same in every program",
		Example: `  agenthue color planner coder
  agenthue color "$AGENT" --badge --color always   # for a status line
  agenthue color explore-7 --assign classic --format json`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(_ *cobra.Command, names []string) error { return a.color(names, &assign, prefer, badgeOnly) },
	}
	assign.addTo(cmd, "hash")
	cmd.Flags().StringVar(&prefer, "prefer", "", "a preferred `colour`: a name or hex")
	cmd.Flags().BoolVar(&badgeOnly, "badge", false, "print only the badge")
	complete(cmd, "prefer", palette.ColorNames)
	return cmd
}

// swatchLook is look for commands whose subject is the colours. Where colour is
// off they still describe them, and show strips it from what they draw.
func (a *app) swatchLook() (th theme.Theme, profile colorprofile.Profile, show func(string) string, err error) {
	if th, profile, err = a.look(); profile < colorprofile.ANSI {
		return th, a.askedProfile(), ansi.Strip, err
	}
	return th, profile, func(s string) string { return s }, err
}

func (a *app) color(names []string, assign *assignFlag, prefer string, badgeOnly bool) error {
	if err := assign.check(); err != nil {
		return err
	}
	th, profile, show, err := a.swatchLook()
	if err != nil {
		return err
	}
	team, rule := assign.newTeam("hash", th, profile)
	if prefer != "" && !team.Accepts(prefer) {
		a.warn("%q is no colour under --assign %s, so one is assigned", prefer, rule)
	}
	type coloredAgent struct {
		Name  string  `json:"name"`
		Color *string `json:"color"`
		badgeColors
	}
	var agents []coloredAgent
	for _, name := range names {
		id := team.Join(name, agenthue.WithColor(prefer))
		if rule != "order" {
			team.Leave(name) // a name's colour must not depend on its company
		}
		switch {
		case a.format == "json":
			agents = append(agents, coloredAgent{name, policy.Optional(id.ColorName()), colorsOf(id.Swatch())})
		case badgeOnly:
			a.println(show(id.Badge()))
		default:
			a.println(show(id.Render(id.Swatch().Accent.String())+" "+id.Badge()+" "), id.ColorName())
		}
	}
	if a.format == "json" {
		return a.printJSON(map[string]any{"agents": agents})
	}
	return nil
}
