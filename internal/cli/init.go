package cli

import (
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/fleet/print/sheet"
)

func (a *app) initCommand() *cobra.Command {
	var flags fleetFlags
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a " + config.Name + " that suits this repository",
		Long: `Look at the agents in a folder, and write a commented ` + config.Name + ` for them.
It sets host if no folder names one, and paths and exempt if there are translations,
templates or other copies to keep out. It never overwrites a config.`,
		Example:     "  agenthue init\n  agenthue init --policy role --host claude",
		Args:        cobra.MaximumNArgs(1),
		Annotations: formats("text"),
		RunE:        func(_ *cobra.Command, args []string) error { return a.initConfig(flags.Options, append(args, ".")[0]) },
	}
	flags.addPolicyTo(cmd)
	cmd.Flag("policy").Usage = "the `name` of a preset: distinct (the default), role or capability"
	cmd.Flag("host").Usage = "the `name` of the host of files whose folder names none (default: what the files look like)"
	return cmd
}

func (a *app) initConfig(options policy.Options, dir string) error {
	if err := config.CheckNone(dir); err != nil {
		return err
	}
	options.Env = a.env
	adoption, err := policy.Adopt(dir, options)
	if err != nil {
		return err
	}
	path, err := config.Init(dir, adoption.Draft)
	if err == nil {
		a.printAll(sheet.Init(path, adoption))
	}
	return err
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
