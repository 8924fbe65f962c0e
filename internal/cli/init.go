package cli

import (
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/text"
)

func (a *app) initCommand() *cobra.Command {
	var flags fleetFlags
	cmd := &cobra.Command{
		Use:         "init [DIR]",
		Short:       "Write a commented " + config.Name,
		Example:     "  agenthue init\n  agenthue init --policy role --host claude",
		Args:        cobra.MaximumNArgs(1),
		Annotations: formats("text"),
		RunE: func(_ *cobra.Command, args []string) error {
			path, err := config.Init(append(args, ".")[0], flags.Policy, flags.Host)
			if err == nil {
				a.printf(`Wrote %s. Next: "agenthue check".`, text.Line(path))
			}
			return err
		},
	}
	flags.addPolicyTo(cmd)
	return cmd
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "schema",
		Short:             "Print the JSON Schema of " + config.Name,
		Example:           "  agenthue schema > agenthue.schema.json",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := a.out.WriteString(config.Schema)
			return err
		},
	}
}
