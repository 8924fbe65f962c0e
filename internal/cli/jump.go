package cli

import (
	"context"
	"errors"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/here/tmux"
	"github.com/agenthue/agenthue/internal/run/live"
)

func (a *app) jumpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "jump [PATH|ID]",
		Short: "Go to the tmux pane of the run that needs you",
		Long: `Go to the tmux pane of the run that has waited longest for you, in any project.
Name a run to go to its pane instead. Outside tmux, it attaches this terminal.`,
		Example: `  agenthue jump
  tmux bind-key J run-shell 'agenthue jump 2>&1'`,
		Args:        cobra.MaximumNArgs(1),
		Annotations: formats("text"),
		RunE:        func(cmd *cobra.Command, args []string) error { return a.jump(cmd.Context(), args) },
	}
}

func (a *app) jump(ctx context.Context, args []string) error {
	runs, err := a.survey(ctx, live.Reader{Env: a.env, NewRun: live.Colorless}, "", args)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		runs = live.WaitingInPanesFirst(runs)
	}
	if len(runs) == 0 {
		a.warn("nobody needs you")
		return nil
	}
	pane := tmux.Pane{ID: runs[0].Host.Pane, Socket: runs[0].Host.Socket}
	if a.env("TMUX") == "" && term.IsTerminal(a.Stdin.Fd()) {
		if err := pane.Select(ctx); err != nil {
			return err
		}
		attach := pane.Attach(ctx)
		attach.Stdin, attach.Stdout, attach.Stderr = a.Stdin, a.Stdout, a.Stderr
		return attach.Run()
	}
	err = pane.Jump(ctx)
	if errors.Is(err, tmux.ErrDetached) {
		a.warn("%v", err)
		return nil
	}
	return err
}
