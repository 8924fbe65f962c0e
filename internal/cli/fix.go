package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/text"
)

func (a *app) fixCommand() *cobra.Command {
	var flags fleetFlags
	var diff bool
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Write the expected colours, and change no other byte",
		Long: `Write the colours that check expects, and change no other byte.

A file is left alone if its host is only guessed, if two hosts share it, or if it
is read-only, someone else's or outside the repository. The exit status is 1 if a
file was left alone, or --diff has something to show, and 2 if one could not be
written.`,
		Example: `  agenthue fix
  agenthue fix --spread               # also part agents who work together
  agenthue fix --policy role --diff   # what the role policy would recolour
  agenthue fix --host claude agents/`,
		RunE: func(_ *cobra.Command, paths []string) error { return a.fix(&flags, paths, diff) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&diff, "diff", false, "write nothing, and show the patch")
	cmd.Flags().BoolVar(&flags.Spread, "spread", false, "also recolour as few agents as it can, so that those who work together differ")
	return cmd
}

type change struct {
	Path    string  `json:"path"`
	Agent   string  `json:"agent"`
	Old     *string `json:"old"`
	New     *string `json:"new"`
	Written bool    `json:"written"`
	Skipped string  `json:"skipped,omitempty"`
}

func (a *app) fix(flags *fleetFlags, paths []string, diff bool) error {
	r, err := a.checkFleet(flags, paths)
	if err != nil {
		return err
	}
	step, finish := a.progress("Fixing")
	repairs := r.Fix(diff, step)
	finish()

	changes, style := []change{}, a.newStyler()
	var fixedAgents, leftAlone, failed int
	for _, repair := range repairs {
		problem := cmp.Or(repair.Refused, repair.Failed)
		for _, v := range repair.Verdicts {
			c := change{repair.Path, v.Name, finding.Optional(v.Color.Value), finding.Optional(v.Expected), problem == nil && !diff, ""}
			if problem != nil {
				c.Skipped = problem.Error()
			} else if fixedAgents++; a.format == "text" && !diff {
				a.printChange(style, v)
			}
			changes = append(changes, c)
		}
		switch {
		case repair.Refused != nil:
			leftAlone++
			a.warn("%s: left alone, as %s", text.Line(repair.Path), text.Line(repair.Refused.Error()))
		case repair.Failed != nil:
			failed++
			a.warn("%s: not written: %v", text.Line(repair.Path), repair.Failed)
		case diff && a.format == "text":
			a.printDiff(style, repair.Target(), repair.Before, repair.After)
		}
	}
	if a.format == "json" {
		err = a.printJSON(map[string]any{"checked": len(r.Verdicts), "changes": changes})
	} else if !diff {
		a.printf("Fixed %d of %s.", fixedAgents, text.Count(len(r.Verdicts), "agent"))
	}
	a.warnOfWhatRemains(r, repairs, flags.Spread)
	switch {
	case failed > 0:
		return fmt.Errorf("could not write %s", text.Count(failed, "file"))
	case err == nil && (leftAlone > 0 || hasError(r.FileFindings()) || diff && fixedAgents > 0):
		return errFindings
	}
	return err
}

func (a *app) warnOfWhatRemains(r *policy.Result, repairs []*policy.Repair, isSpread bool) {
	a.warnOfUnreadable(r)
	repairOf := map[*policy.Verdict]*policy.Repair{}
	for _, repair := range repairs {
		for _, v := range repair.Verdicts {
			repairOf[v] = repair
		}
	}
	for _, v := range r.Verdicts {
		// A refusal has named the fault already, and mending how a colour is written may have mended it.
		if repair := repairOf[v]; repair == nil || repair.Refused == nil && v.Color.SyntaxProblem == "" {
			a.warnOf(v.LoadFindings())
		}
	}
	if isSpread && r.StillShared() > 0 {
		a.warn(`could not part %s of agents who work together: "agenthue check" names them`, text.Count(r.StillShared(), "pair"))
	}
	a.warnOfLeftOut(r)
}

func (a *app) printChange(style styler, v *policy.Verdict) {
	cause := ""
	if v.Color.Value == v.Expected && v.Color.SyntaxProblem != "" {
		cause = " (mended: " + v.Color.SyntaxProblem + ")"
	}
	a.printf("%s: %s: %s → %s%s", style.bold(text.Line(v.Path)), text.Line(v.Name),
		style.chip(cmp.Or(v.Color.Value, "none")), style.chip(cmp.Or(v.Expected, "none")), cause)
}
