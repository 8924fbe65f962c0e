package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/policy"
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
changes meanwhile. The exit status is 1 if a file was left alone, or --diff has
something to show, and 2 if one could not be written.`,
		Example: `  agenthue fix
  agenthue fix --policy role --diff   # what the role policy would recolour
  agenthue fix --host claude agents/`,
		RunE: func(_ *cobra.Command, paths []string) error { return a.fix(&flags, paths, diff) },
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&diff, "diff", false, "write nothing, and show the patch")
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
	s, err := a.survey(flags, paths)
	if err != nil {
		return err
	}
	step, finish := progress("Fixing")
	repairs := s.Fix(diff, step)
	finish()

	changes, ink := []change{}, a.newInk()
	var fixedAgents, leftAlone, failed int
	for _, r := range repairs {
		problem := cmp.Or(r.Refused, r.Failed)
		for _, v := range r.Verdicts {
			c := change{r.Path, v.Name, policy.Optional(v.Color.Value), policy.Optional(v.Expected), problem == nil && !diff, ""}
			if problem != nil {
				c.Skipped = problem.Error()
			} else if fixedAgents++; a.format == "text" && !diff {
				a.printChange(ink, v)
			}
			changes = append(changes, c)
		}
		switch {
		case r.Refused != nil:
			leftAlone++
			a.warn("%s: left alone, as %v", text.Line(r.Path), r.Refused)
		case r.Failed != nil:
			failed++
			a.warn("%s: not written: %v", text.Line(r.Path), r.Failed)
		case diff && a.format == "text":
			a.printDiff(ink, r)
		}
	}
	if a.format == "json" {
		err = a.printJSON(object{"checked": len(s.Verdicts), "changes": changes})
	} else if !diff {
		a.printf("Fixed %d of %s.", fixedAgents, text.Count(len(s.Verdicts), "agent"))
	}
	a.warnOfUnreadable(s)
	a.warnOfFlaws(s, func(v *policy.Verdict) bool { return v.Code == "" || v.Refusal(v.Expected) == nil })
	a.warnOfLeftOut(s)
	switch {
	case failed > 0:
		return fmt.Errorf("could not write %s", text.Count(failed, "file"))
	case err == nil && (leftAlone+len(s.Unreadable) > 0 || diff && fixedAgents > 0):
		return errFindings
	}
	return err
}

func (a *app) printChange(ink ink, v *policy.Verdict) {
	cause := ""
	if v.Color.Value == v.Expected && v.Color.Miswritten != "" {
		cause = " (mended: " + v.Color.Miswritten + ")"
	}
	a.printf("%s: %s: %s → %s%s", ink.bold(text.Line(v.Path)), text.Line(v.Name),
		ink.chip(cmp.Or(v.Color.Value, "none")), ink.chip(cmp.Or(v.Expected, "none")), cause)
}

// printDiff keeps every byte for a pipe, so that the patch applies. A terminal
// gets it without control characters.
func (a *app) printDiff(ink ink, r *policy.Repair) {
	path := text.Line(strings.TrimPrefix(filepath.ToSlash(r.Target()), "/"))
	if strings.Contains(path, " ") {
		path += "\t" // or patch would end the name at the space
	}
	patch := udiff.Unified("a/"+path, "b/"+path, string(r.Before), string(r.After))
	if !ink.inColor && !term.IsTerminal(os.Stdout.Fd()) {
		_, _ = a.out.WriteString(patch)
		return
	}
	for line := range strings.Lines(text.Clean(patch)) {
		if line = strings.TrimSuffix(line, "\n"); strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			line = ink.bold(line)
		}
		a.println(line)
	}
}
