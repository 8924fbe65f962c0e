package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/audit"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) auditCommand() *cobra.Command {
	var allThemes, user bool
	cmd := &cobra.Command{
		Use:   "audit [THEME | PATH...]",
		Short: "Measure a theme's palette, or a fleet's colours",
		Long: `Measure contrast, the closest pairs and the colour-blind views, for each profile,
as text, json or svg. Given a fleet, measure its colours as its host draws them.
The exit status is 1 if a floor is missed.`,
		Example: `  agenthue audit                  # this terminal
  agenthue audit my-theme.yaml --format svg > sheet.svg
  agenthue audit --all
  agenthue audit --user           # what your own Claude Code draws
  agenthue audit .claude/agents --theme gruvbox-light`,
		Annotations: formats("text json svg"),
		RunE:        func(_ *cobra.Command, args []string) error { return a.audit(args, allThemes, user) },
	}
	cmd.Flags().BoolVar(&allThemes, "all", false, "audit every built-in theme")
	cmd.Flags().BoolVar(&user, "user", false, "add the fleets in your home folder, and measure what your own settings draw")
	return cmd
}

func isTheme(arg string) bool {
	if _, err := os.Stat(arg); err != nil {
		_, err = theme.Builtin(arg)
		return err == nil
	}
	// A file of these kinds may hold either. One that has no agents is reported as a theme, if it is neither.
	if !slices.Contains(strings.Fields(".yaml .yml .toml .conf .ghostty .itermcolors .json"), strings.ToLower(filepath.Ext(arg))) {
		_, err := theme.Load(arg)
		return err == nil
	}
	team, err := fleet.Find([]fleet.Root{{Path: arg}}, fleet.Search{})
	return err != nil || len(team.Agents) == 0
}

func (a *app) audit(args []string, allThemes, user bool) error {
	if len(args) == 1 && a.themeName == "" && isTheme(args[0]) {
		a.themeName, args = args[0], nil
	}
	th, shown, err := a.look()
	if err != nil {
		return err
	}
	themes := []theme.Theme{th}
	if allThemes && a.isThemeGiven() {
		return errors.New("--all audits the built-in themes as they are: leave out the theme and --background")
	} else if allThemes {
		themes = nil
		for _, name := range theme.Names() {
			builtin, _ := theme.Builtin(name)
			themes = append(themes, builtin)
		}
	}
	sheets, err := a.auditSheets(themes, args, user)
	if err != nil {
		return err
	}
	ok := !slices.ContainsFunc(sheets, func(s *audit.Sheet) bool { return len(s.Misses) > 0 })
	switch a.format {
	case "json":
		err = a.printJSON(map[string]any{"ok": ok, "audits": sheets})
	case "svg":
		err = audit.WriteSVG(a.out, sheets)
	default:
		for i, s := range sheets {
			if i > 0 {
				a.println()
			}
			a.printSheet(s, shown, !allThemes)
		}
	}
	if err == nil && !ok {
		return errFindings
	}
	return err
}

func (a *app) auditSheets(themes []theme.Theme, paths []string, user bool) (sheets []*audit.Sheet, err error) {
	profiles := []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI}
	isFleet := len(paths) > 0 || user
	if a.profileName != "" || isFleet {
		profiles = []colorprofile.Profile{a.askedProfile()}
	}
	var declarations []audit.Declaration
	if isFleet {
		if declarations, err = a.declarations(paths, user); err != nil {
			return nil, err
		}
	}
	var settings *audit.Settings
	if user {
		settings = &audit.Settings{Env: a.env, Project: ".", FixesProfile: a.profileName != ""}
	}
	for _, th := range themes {
		for _, profile := range profiles {
			p := palette.New(th, profile)
			if declarations == nil {
				sheets = append(sheets, audit.Palette(p))
				continue
			}
			perHost, err := audit.Fleet(p, declarations, settings)
			if err != nil {
				return nil, err
			}
			sheets = append(sheets, perHost...)
		}
	}
	return sheets, nil
}

// declarations lists the colours that a fleet's agents are drawn in. It is nil for team files, which declare none.
func (a *app) declarations(paths []string, user bool) (all []audit.Declaration, err error) {
	s, err := a.checkAnyFleet(policy.Options{User: user}, paths)
	if err != nil {
		return nil, err
	}
	a.warnOfUnreadable(s)
	for _, v := range s.Verdicts {
		h := v.Host
		d := audit.Declaration{Agent: v.Name, Host: h, Color: v.Color.Value}
		if !audit.Draws(h) || v.Guessed && !h.Colors.Accepts(d.Color) {
			d.Host = nil
			d.Color, _ = v.Preference()
		}
		switch {
		case d.Host != nil && h.Colors.Accepts(d.Color), d.Host == nil && d.Color != "":
			all = append(all, d)
		case v.Color.Value != "":
			a.warn("%s: left out %q, which is no colour to %s", text.Line(v.Path), text.Clip(v.Color.Value, 40), h.Title)
		}
	}
	hasClaude := slices.ContainsFunc(all, func(d audit.Declaration) bool { return d.Host == host.Claude })
	switch {
	case len(paths) == 0 && !hasClaude && (all == nil || install.Target{Host: host.Claude}.IsPresent(a.env)):
		return append(all, audit.EveryName(host.Claude)...), nil
	case all != nil:
		return all, nil
	case len(s.Verdicts) == 0:
		return nil, s.Empty()
	case s.Verdicts[0].Host.UsesTeamFiles():
		a.warn("a team file declares no colours, so this is the palette that its agents take in order")
		return nil, nil
	}
	return nil, errors.New(`the fleet declares no colours: "agenthue fix" gives it some`)
}

func (a *app) printSheet(s *audit.Sheet, shown colorprofile.Profile, withColors bool) {
	const titleWidth = 9
	columns, cell := a.width(120), 6
	verdict := "✓ "
	if len(s.Misses) > 0 {
		verdict = "✗ "
	}
	a.printHanging(verdict, s.Title(), columns)
	for _, c := range s.Colors {
		cell = max(cell, len(c.Name)+2)
	}
	if shown < colorprofile.ANSI {
		cell = max(cell, len("#rrggbb "))
	}
	// Each cell is painted on the theme's background, which may not be the terminal's.
	paint := func(fg, bg colormath.RGB, label string) string {
		label = draw.Pad(label, cell)
		if shown < colorprofile.ANSI {
			return label
		}
		return ansi.Style{}.ForegroundColor(shown.Convert(fg)).BackgroundColor(shown.Convert(bg)).Styled(label)
	}
	perRow := max(1, (columns-titleWidth-2)/cell)
	if perRow > 8 {
		perRow = min(perRow/8*8, 16)
	}
	for colors := range slices.Chunk(s.DistinctColors(), perRow) {
		if !withColors {
			break
		}
		row := func(title string, draws func(audit.Color) string) {
			var line strings.Builder
			for _, c := range colors {
				line.WriteString(draws(c))
			}
			a.println("  ", draw.Pad(title, titleWidth), line.String())
		}
		a.println()
		row("colour", func(c audit.Color) string { return paint(c.Text, c.Fill, " "+c.Name) })
		row("contrast", func(c audit.Color) string { return paint(c.Accent, s.Background, fmt.Sprintf(" %.1f", c.Contrast)) })
		for _, vision := range colormath.Visions() {
			if shown < colorprofile.ANSI {
				row(vision.String(), func(c audit.Color) string { return paint(c.Text, c.Fill, c.Seen[vision].String()) })
			} else if vision != colormath.Normal {
				row(vision.String(), func(c audit.Color) string { return paint(c.Text, c.Seen[vision], "") })
			}
		}
	}
	if withColors {
		a.println()
	}
	for _, tier := range s.Tiers {
		if tier.Separation > 0 || !tier.OK {
			a.printHanging("  ", s.Describe(tier), columns)
		}
	}
	var shared []string
	for _, c := range s.Colors {
		if len(c.Agents) > 1 {
			shared = append(shared, fmt.Sprintf("%d share %s", len(c.Agents), c.Name))
		}
	}
	if shared != nil {
		a.printHanging("  ", "Colour does not part every agent: "+strings.Join(shared, ", ")+".", columns)
	}
	if repeats := len(s.Colors) - len(s.DistinctColors()); repeats > 0 {
		a.printf("  After %s, marks tell agents apart.", text.Count(len(s.DistinctColors()), "colour"))
	}
	for _, miss := range s.Misses {
		a.printHanging("  ✗ ", miss, columns)
	}
	if s.Advice != "" {
		a.printHanging("  ", s.Advice, columns)
	}
}
