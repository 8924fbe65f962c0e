package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/here/tmux"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/live"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/internal/view/status"
)

type statusFlags struct {
	runFlags
	all  bool
	pane string
}

func (a *app) statusCommand() *cobra.Command {
	var flags statusFlags
	cmd := &cobra.Command{
		Use:   "status [PATH|ID]",
		Short: "Say in one line who needs you and who is working",
		Long: `Say in one line who needs you and who is working, in this project's live runs.

--format tmux is for tmux's status bar, and --format json lists every agent.`,
		Example: `  agenthue status
  agenthue status --all --format json
  tmux set -g status-right '#(agenthue status --all --format tmux) '`,
		Args:        cobra.MaximumNArgs(1),
		Annotations: formats("text json tmux"),
		RunE:        func(cmd *cobra.Command, args []string) error { return a.status(cmd.Context(), &flags, args) },
	}
	flags.addColorsTo(cmd)
	cmd.Flags().BoolVar(&flags.all, "all", false, "show the live runs of every project")
	cmd.Flags().StringVar(&flags.pane, "pane", "", "use the project of the tmux pane with this `id`, such as %3")
	cmd.MarkFlagsMutuallyExclusive("all", "pane")
	return cmd
}

func (a *app) status(ctx context.Context, flags *statusFlags, args []string) error {
	if len(args) > 0 && (flags.all || flags.pane != "") {
		return errors.New("--all and --pane take no run: leave out the flag or " + args[0])
	}
	th, profile, err := a.look()
	if err = errors.Join(err, flags.assign.check()); err != nil {
		return err
	}
	colors, err := flags.colors(a.env, func(string) {}) // a status bar is no place for a warning about a fleet
	if err != nil {
		return err
	}
	var dir string
	switch {
	case flags.pane != "":
		dir, err = tmux.PaneFolder(ctx, flags.pane)
	case !flags.all && len(args) == 0:
		dir, err = os.Getwd()
	}
	if err != nil {
		return err
	}
	reader := live.Reader{Env: a.env, NewRun: func() *runteam.Run { return runteam.New(flags.newTeam(th, profile), colors) }}
	runs, err := a.survey(ctx, reader, dir, args)
	if err != nil {
		return err
	}
	line, empty := status.Line{Runs: runs}, agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile))
	if flags.all {
		line.Folders = render.NewFolders(a.env, empty)
	}
	const pipeWidth = 160
	switch a.format {
	case "json":
		return a.printJSON(status.JSON(runs))
	case "tmux":
		a.println(line.Tmux())
	default:
		a.println(line.Text(empty.Palette(), a.width(pipeWidth)))
	}
	return nil
}

// survey reads the run that args name, or else the live runs around dir.
func (a *app) survey(ctx context.Context, reader live.Reader, dir string, args []string) ([]live.Summary, error) {
	defer run.SetCollector()()
	if len(args) > 0 {
		named, err := reader.Named(ctx, args[0])
		return []live.Summary{named}, err
	}
	runs, faults := reader.Survey(ctx, dir)
	for _, fault := range faults {
		a.warn("%v", fault)
	}
	return runs, nil
}
