package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/print/sheet"
)

func (a *app) explainCommand() *cobra.Command {
	var flags fleetFlags
	cmd := &cobra.Command{
		Use:   "explain AGENT [PATH...]",
		Short: "Show why an agent should have its colour, and who it works with",
		Long: `Show why an agent should have its colour: the rules that were tried, the one that
matched, and the agents that it works with. AGENT is a name or a file.`,
		Example: "  agenthue explain code-review\n  agenthue explain .claude/agents/planner.md --policy capability",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.explain(&flags, args[0], args[1:]) },
	}
	flags.addTo(cmd)
	return cmd
}

func (a *app) explain(flags *fleetFlags, agent string, paths []string) error {
	if len(paths) == 0 && slices.Contains([]string{".md", ".toml", ".json"}, strings.ToLower(filepath.Ext(agent))) {
		paths = []string{filepath.Dir(agent)}
	}
	r, err := a.checkFleet(flags, paths)
	if err != nil {
		return err
	}
	verdicts, err := r.Named(agent)
	if err != nil {
		return err
	}
	if a.format == "json" {
		return a.printJSON(sheet.ExplainJSON(r, verdicts))
	}
	a.printAll(a.sheetStyle(200).Explain(r, verdicts))
	return nil
}
