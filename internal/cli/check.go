package cli

import (
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/print/sheet"
)

func (a *app) checkCommand() *cobra.Command {
	var flags fleetFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find agents that will not load, or whose colour is missing, wrong or shared",
		Long: `Check agent definitions as their host reads them. It reports a file that the host
will not load, a colour that is missing or against your policy, and two agents
who work together and have the same colour.

Formats: text, json, sarif, github.
Exit status: 0 no errors, 1 errors, 2 no agents or a config that cannot be read.`,
		Example: `  agenthue check
  agenthue check --policy role .claude/agents
  agenthue check --format github   # in a workflow`,
		Annotations: formats("text json sarif github"),
		RunE:        func(cmd *cobra.Command, paths []string) error { return a.check(&flags, paths, cmd.Root().Version) },
	}
	flags.addTo(cmd)
	return cmd
}

func (a *app) check(flags *fleetFlags, paths []string, version string) error {
	r, err := a.checkAnyFleet(flags.Options, paths)
	if err != nil {
		return err
	}
	all := r.Findings()
	if err := r.Empty(); err != nil && !finding.HasError(all) {
		return err
	}
	switch workspace := a.env("GITHUB_WORKSPACE"); a.format {
	case "json":
		err = a.printJSON(sheet.CheckJSON(r, all))
	case "sarif":
		err = a.printJSON(finding.SARIF(all, version, workspace))
	case "github":
		for _, f := range all {
			a.println(finding.Annotation(f, workspace))
		}
	default:
		a.printAll(a.sheetStyle(120).Check(r, all))
	}
	a.warnLines(sheet.LeftOut(r))
	if err == nil && finding.HasError(all) {
		return errFindings
	}
	return err
}
