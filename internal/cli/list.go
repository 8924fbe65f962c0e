package cli

import (
	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/fleet/print/legend"
	"github.com/agenthue/agenthue/internal/fleet/print/roster"
	"github.com/agenthue/agenthue/internal/fleet/print/sheet"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) listCommand() *cobra.Command {
	var flags fleetFlags
	var assign assignFlag
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "Show the agents that are defined here, each in its colour",
		Example: `  agenthue list
  agenthue list --user --theme nord
  agenthue list team.yaml --format json
  agenthue list --format svg > agents.svg   # a legend; also markdown or css`,
		Annotations: formats("text json markdown svg css"),
		RunE:        func(_ *cobra.Command, paths []string) error { return a.list(&flags, &assign, paths) },
	}
	flags.addTo(cmd)
	assign.addTo(cmd, "hash, and order in a team file")
	return cmd
}

func (a *app) list(flags *fleetFlags, assign *assignFlag, paths []string) error {
	if err := assign.check(); err != nil {
		return err
	}
	th, profile, err := a.look()
	if err != nil {
		return err
	}
	r, err := a.checkFleet(flags, paths)
	if err != nil {
		return err
	}
	rows, tones := assign.rows(r, th, profile)
	switch a.format {
	case "json":
		err = a.printJSON(map[string]any{"agents": listedAgents(rows)})
	case "text":
		const pipeWidth = 140
		a.printAll(roster.Table(rows, r.Duplicates(), tones, a.width(pipeWidth), profile >= colorprofile.ANSI))
	default:
		a.printLegend(roster.Legend(rows), th)
	}
	a.warnLines(sheet.ListWarnings(r))
	return err
}

// rows are a fleet's agents in their colours.
func (f *assignFlag) rows(r *policy.Result, th theme.Theme, profile colorprofile.Profile) (rows []*roster.Row, tones palette.Tones) {
	rows = roster.Assign(r.Verdicts, func(isTeamFile bool) (*agenthue.Team, string) {
		team, name := f.newTeam(map[bool]string{false: "hash", true: "order"}[isTeamFile], th, profile)
		tones = team.Palette().Tones()
		return team, name
	})
	return rows, tones
}

func (a *app) printLegend(entries []legend.Entry, th theme.Theme) {
	_, _ = a.out.WriteString(legend.Render(a.format, entries, th))
}

// badgeColors are the fields that every JSON description of a colour has.
type badgeColors struct {
	Accent      colormath.RGB `json:"accent"`
	AccentIndex *int          `json:"accent_index,omitempty"`
	Fill        colormath.RGB `json:"badge_bg"`
	FillIndex   *int          `json:"badge_bg_index,omitempty"`
	Text        colormath.RGB `json:"badge_fg"`
	TextIndex   *int          `json:"badge_fg_index,omitempty"`
	Mark        string        `json:"mark"`
	AsBadge     bool          `json:"as_badge,omitempty"`
}

func colorsOf(s palette.Swatch) badgeColors {
	index := func(ink palette.Ink) *int {
		if ink.Index < 0 {
			return nil
		}
		return &ink.Index
	}
	return badgeColors{s.Accent.RGB, index(s.Accent), s.Fill.RGB, index(s.Fill), s.Text.RGB, index(s.Text), s.Mark, s.AsBadge}
}

type listedAgent struct {
	Name        string  `json:"name"`
	Path        string  `json:"path"`
	Host        string  `json:"host"`
	HostGuessed bool    `json:"host_guessed"`
	Model       string  `json:"model"`
	Description string  `json:"description"`
	Declared    *string `json:"declared"`
	Source      string  `json:"source"`
	badgeColors
	Finding  finding.Code `json:"finding,omitempty"`
	Expected string       `json:"expected,omitempty"`
}

func listedAgents(rows []*roster.Row) []listedAgent {
	agents := make([]listedAgent, len(rows))
	for i, row := range rows {
		agents[i] = listedAgent{
			row.Name, row.Path, row.Host.Name, row.Guessed, row.Model, row.Description,
			finding.Optional(row.Color.Value), row.Source, colorsOf(row.ID.Swatch()), row.Code, row.Expected,
		}
	}
	return agents
}
