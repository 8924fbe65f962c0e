package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/audit"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/palette"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) auditCommand() *cobra.Command {
	var allThemes, user bool
	cmd := &cobra.Command{
		Use:   "audit [THEME | PATH...]",
		Short: "Measure how readable and how distinct colours are",
		Long: `Measure how readable colours are, and how far apart they look, to colour-blind
eyes too. Given agents' definitions or a team file, measure what their host draws.
The exit status is 1 if some are too faint or too alike.`,
		Example: `  agenthue audit                  # this terminal
  agenthue audit my-theme.yaml --format svg > sheet.svg
  agenthue audit --all
  agenthue audit --user           # what your own hosts draw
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
			a.printAll(s.Lines(shown, a.width(120), !allThemes))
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
	var subject audit.Subject
	if user {
		subject.Settings = &audit.Settings{Env: a.env, Project: ".", FixesProfile: a.profileName != ""}
	}
	if isFleet {
		result, err := a.checkAnyFleet(policy.Options{User: user}, paths)
		if err != nil {
			return nil, err
		}
		a.warnOfUnreadable(result)
		if err := subject.AddFleet(result, len(paths) == 0, a.warn); err != nil {
			return nil, err
		}
	}
	for _, th := range themes {
		for _, profile := range profiles {
			more, err := subject.Sheets(palette.New(th, profile))
			if err != nil {
				return nil, err
			}
			sheets = append(sheets, more...)
		}
	}
	return sheets, nil
}
