package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/claudeplugin"
)

func (a *app) claudePluginCommand() *cobra.Command {
	return &cobra.Command{
		Use:    claudeplugin.Command,
		Short:  "Answer a question of the Claude Code plugin, from standard input",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(cmd *cobra.Command, _ []string) error { return a.answerPlugin(cmd.Context()) },
	}
}

func (a *app) answerPlugin(ctx context.Context) error {
	var question claudeplugin.Question
	if err := json.NewDecoder(a.Stdin).Decode(&question); err != nil {
		return fmt.Errorf("standard input: %w", err)
	}
	terminal := install.LastTerminal(host.Claude, a.env)
	profile := cmp.Or(terminal.Profile, claudeplugin.Profile(a.env, a.Environ))
	if a.profileName != "" {
		profile = a.askedProfile()
	}
	var asCat runFlags
	team := asCat.newTeam(terminal.Theme, profile)
	colors, err := asCat.colors(a.env, func(warning string) { a.warn("%s", warning) })
	if err != nil {
		return err
	}
	badges, err := question.Answer(ctx, team, colors.FleetOf, a.env)
	if err != nil {
		return err
	}
	return a.printJSON(map[string]any{"badges": badges})
}
