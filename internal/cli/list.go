package cli

import (
	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/cast"
	"github.com/agenthue/agenthue/internal/policy"
	"github.com/agenthue/agenthue/palette"
)

func (a *app) listCommand() *cobra.Command {
	var flags fleetFlags
	var assign assignFlag
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "Show a fleet's agents, each in its colour",
		Example: `  agenthue list
  agenthue list --user --theme nord
  agenthue list team.yaml --format json`,
		RunE: func(_ *cobra.Command, paths []string) error { return a.list(&flags, &assign, paths) },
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
	s, err := a.survey(flags, paths)
	if err != nil {
		return err
	}
	var tones palette.Tones
	seats := cast.Roster(s.Verdicts, func(isTeamFile bool) (*agenthue.Team, string) {
		team, name := assign.newTeam(map[bool]string{false: "hash", true: "order"}[isTeamFile], th, profile)
		tones = team.Palette().Tones()
		return team, name
	})
	if a.format == "json" {
		err = a.printJSON(map[string]any{"agents": listedAgents(seats)})
	} else {
		newRoster(a, seats, tones, profile >= colorprofile.ANSI).print(s)
	}
	a.warnOfUnreadable(s)
	a.warnOfFlaws(s, func(*policy.Verdict) bool { return true })
	a.warnOfLeftOut(s)
	return err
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
	Finding  policy.Code `json:"finding,omitempty"`
	Expected string      `json:"expected,omitempty"`
}

func listedAgents(seats []*cast.Seat) []listedAgent {
	agents := make([]listedAgent, len(seats))
	for i, s := range seats {
		agents[i] = listedAgent{
			s.Name, s.Path, s.Host.Name, s.Guessed, s.Model, s.Description,
			policy.Optional(s.Color.Value), s.Source, colorsOf(s.ID.Swatch()), s.Code, s.Expected,
		}
	}
	return agents
}
