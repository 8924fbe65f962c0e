package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/installers"
	"github.com/agenthue/agenthue/internal/shim"
	"github.com/agenthue/agenthue/internal/termquery"
)

func (a *app) shimCommand() *cobra.Command {
	return &cobra.Command{
		Use:    shim.Command + " [HOST]",
		Short:  "Answer a shim's question from standard input, or the hook of a host",
		Hidden: true,
		Args:   cobra.MaximumNArgs(1),
		RunE:   func(cmd *cobra.Command, args []string) error { return a.answerShim(cmd.Context(), args) },
	}
}

func (a *app) answerShim(ctx context.Context, args []string) error {
	input, err := io.ReadAll(a.Stdin)
	if err != nil {
		return fmt.Errorf("standard input: %w", err)
	}
	// A host may show what is written to standard error, so a broken fleet is passed over in silence.
	colors, _ := new(runFlags).colors(a.env, func(string) {})
	ask := func(q shim.Question) (shim.Answer, error) {
		return shim.Answerer{Options: *colors, Screen: a.hostScreen}.Answer(ctx, q)
	}
	if len(args) == 0 {
		var question shim.Question
		if err := json.Unmarshal(input, &question); err != nil {
			return fmt.Errorf("standard input: %w", err)
		}
		answer, err := ask(question)
		if err != nil {
			return err
		}
		return a.printJSON(answer)
	}
	adapter, hasHooks := installers.Named(args[0]).(shim.Adapter)
	if !hasHooks {
		return fmt.Errorf("%q is not a host with hooks", args[0])
	}
	// Hosts take a hook's exit status 2 as an order to block the call, so a fault prints nothing.
	if output, err := adapter.Adapt(input, a.env, ask); err == nil {
		_, _ = a.out.Write(output)
	}
	return nil
}

// hostScreen goes by the flags and COLORFGBG, and then by the terminal that install saw. A shim has none to ask.
func (a *app) hostScreen(q shim.Question) shim.Screen {
	hinted := termquery.Hinted(a.env("COLORFGBG"))
	saved, isSaved := install.Terminal{}, false
	if installer := installers.Named(q.Host); installer != nil {
		saved, isSaved = install.SavedTerminal(installer, a.env)
	}
	if !isSaved || a.env("COLORFGBG") != "" && hinted.IsDark() != saved.Theme.IsDark() {
		saved.Theme = hinted
	}
	th, err := a.givenTheme(saved.Theme)
	if err != nil {
		th = saved.Theme // a shim has nowhere to report the fault
	}
	profile := cmp.Or(saved.Profile, max(colorprofile.Env(a.Environ), colorprofile.ANSI256))
	if a.profileName != "" {
		profile = a.askedProfile()
	}
	return shim.Screen{Theme: th, Profile: profile}
}
