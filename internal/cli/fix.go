package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/print/sheet"
	"github.com/agenthue/agenthue/internal/text"
)

func (a *app) fixCommand() *cobra.Command {
	var flags fleetFlags
	var diff bool
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Write the colours that check expects into the definitions",
		Long: `Write the colours that check expects into the definitions, and change nothing else.

It leaves a file alone, and says why, if the config has an error, if the file's
host is only a guess, or if the file is read-only or outside the repository.

Exit status: 0 done, 1 a file was left alone or --diff has a patch, 2 a write failed.`,
		Example: `  agenthue fix
  agenthue fix --spread               # also part agents who work together
  agenthue fix --policy role --diff   # what the role policy would recolour
  agenthue fix --host claude agents/`,
		RunE: func(_ *cobra.Command, paths []string) error { return a.fix(&flags, paths, diff) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&diff, "diff", false, "write nothing, and show the patch")
	cmd.Flags().BoolVar(&flags.Spread, "spread", false, "also change valid colours, as few as possible, so that agents who work together differ")
	return cmd
}

func (a *app) fix(flags *fleetFlags, paths []string, diff bool) error {
	r, err := a.checkFleet(flags, paths)
	if err != nil {
		return err
	}
	step, finish := a.progress("Fixing")
	repairs := r.Fix(diff, step)
	finish()

	var done, refused, failed int
	style := a.newStyler()
	for _, repair := range repairs {
		switch {
		case repair.Refused != nil:
			refused++
		case repair.Failed != nil:
			failed++
		default:
			if done++; diff && a.format == "text" {
				a.printDiff(style, repair.Target(), repair.Before, repair.After)
			}
		}
	}
	if a.format == "json" {
		err = a.printJSON(sheet.FixJSON(r, repairs, diff))
	} else if !diff {
		a.printAll(a.sheetStyle(120).Fix(r, repairs))
	}
	a.warnLines(sheet.FixWarnings(r, repairs, flags.Spread))
	switch {
	case failed > 0:
		return fmt.Errorf("could not write %s", text.Count(failed, "file"))
	case err == nil && (refused > 0 || finding.HasError(r.FileFindings()) || diff && done > 0):
		return errFindings
	}
	return err
}
