package cli

import (
	"cmp"
	"errors"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/here"
	"github.com/agenthue/agenthue/internal/here/tmux"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) hereCommand() *cobra.Command {
	var pane string
	cmd := &cobra.Command{
		Use:   "here [FOLDER]",
		Short: "Print the colour of this project or worktree",
		Long: `Print a badge in this project's colour, for a prompt or tmux's status bar.

Each project and worktree keeps its colour from day to day, and the eight that
you used last all differ.`,
		Example: `  agenthue here
  agenthue here --color always   # in a prompt
  tmux set -g status-left '` + here.TmuxFormat + ` '`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		Annotations: formats("text json tmux"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("pane") {
				return a.here(cmp.Or(args...))
			}
			if len(args) > 0 {
				return errors.New("give a folder or --pane, not both")
			}
			folder, err := tmux.PaneFolder(cmd.Context(), pane)
			if err != nil {
				return err
			}
			return a.here(folder)
		},
	}
	cmd.Flags().StringVar(&pane, "pane", "", "use the folder of the tmux pane with this `id`, such as %3")
	return cmd
}

func (a *app) here(path string) error {
	th, err := a.givenTheme(theme.Default())
	if err != nil {
		return err
	}
	folder, err := here.Find(path, a.env)
	if err != nil {
		return err
	}
	profile := a.profile()
	team := agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(max(profile, colorprofile.ANSI)))
	id := here.Identity(folder, here.Use(folder, a.env), team)
	switch {
	case a.format == "json":
		return a.printJSON(struct {
			Folder string `json:"folder"`
			Label  string `json:"label"`
			badgeColors
		}{folder.Path, id.Label(), colorsOf(id.Swatch())})
	case a.format == "tmux":
		a.printf("%s", here.TmuxBadge(id))
	case profile < colorprofile.ANSI:
		a.println(id.Label())
	default:
		a.println(here.Badge(id))
	}
	return nil
}
