package cli

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/fleet/print/legend"
	"github.com/agenthue/agenthue/internal/fleet/print/roster"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

type colorFlags struct {
	assign    assignFlag
	prefer    string
	fleet     []string
	badgeOnly bool
}

func (a *app) colorCommand() *cobra.Command {
	var flags colorFlags
	cmd := &cobra.Command{
		Use:     "color ID...",
		Aliases: []string{"colour"},
		Short:   "Print the colour of a name, the same in every program",
		Example: `  agenthue color planner coder
  agenthue color "$AGENT" --fleet . --badge --color always   # for a status line
  agenthue color explore-7 --assign classic --format json
  agenthue color planner coder --format css`,
		Annotations:       formats("text json css"),
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(_ *cobra.Command, names []string) error { return a.color(&flags, names) },
	}
	flags.assign.addTo(cmd, "hash")
	cmd.Flags().StringVar(&flags.prefer, "prefer", "", "a preferred `colour`: a name or hex")
	cmd.Flags().StringArrayVar(&flags.fleet, "fleet", nil, "give the agents of the fleet at this `path` the colours that list shows")
	cmd.Flags().BoolVar(&flags.badgeOnly, "badge", false, "print only the badge")
	complete(cmd, "prefer", palette.ColorNames)
	return cmd
}

// swatchLook is look for commands whose subject is the colours. Where colour is
// off they still describe them, and show strips it from what they draw.
func (a *app) swatchLook() (th theme.Theme, profile colorprofile.Profile, show func(string) string, err error) {
	th, profile, err = a.look()
	if profile < colorprofile.ANSI {
		return th, a.askedProfile(), ansi.Strip, err
	}
	return th, profile, func(s string) string { return s }, err
}

func (a *app) color(flags *colorFlags, names []string) error {
	if err := flags.assign.check(); err != nil {
		return err
	}
	th, profile, show, err := a.swatchLook()
	if err != nil {
		return err
	}
	entries, err := a.colorEntries(flags, names, th, profile)
	if err != nil {
		return err
	}
	type coloredAgent struct {
		Name  string  `json:"name"`
		Color *string `json:"color"`
		badgeColors
	}
	var agents []coloredAgent
	for _, e := range entries {
		switch id := e.ID; {
		case a.format != "text":
			agents = append(agents, coloredAgent{e.Name, finding.Optional(id.ColorName()), colorsOf(id.Swatch())})
		case flags.badgeOnly:
			a.println(show(id.Badge()))
		default:
			a.println(show(id.Render(id.Swatch().Fill.String())+" "+id.Badge()+" "), id.ColorName())
		}
	}
	switch a.format {
	case "json":
		return a.printJSON(map[string]any{"agents": agents})
	case "css":
		a.printLegend(entries, th)
	}
	return nil
}

// colorEntries takes an agent of the fleet as list has it. Any other name gets what
// the fleet's config says of it, or else the preferred colour, or else one is assigned.
func (a *app) colorEntries(flags *colorFlags, names []string, th theme.Theme, profile colorprofile.Profile) (entries []legend.Entry, err error) {
	var rows []*roster.Row
	configured := &policy.Colors{}
	if len(flags.fleet) > 0 {
		r, err := a.checkAnyFleet(policy.Options{}, flags.fleet)
		if err != nil {
			return nil, err
		}
		rows, _ = flags.assign.rows(r, th, profile)
		configured = r.ConfiguredColors()
	}
	team, rule := flags.assign.newTeam("hash", th, profile)
	if flags.prefer != "" && !team.Accepts(flags.prefer) {
		a.warn("%q is no colour under --assign %s, so one is assigned", flags.prefer, rule)
	}
	for _, name := range names {
		if i := slices.IndexFunc(rows, func(row *roster.Row) bool { return row.Name == name }); i >= 0 {
			entries = append(entries, legend.Entry{ID: rows[i].ID, Name: name})
			continue
		}
		id := team.Join(name, agenthue.WithColor(cmp.Or(configured.Color(name), flags.prefer)))
		entries = append(entries, legend.Entry{ID: id, Name: name})
		if rule != "order" {
			team.Leave(name) // a name's colour must not depend on its company
		}
	}
	return entries, nil
}
