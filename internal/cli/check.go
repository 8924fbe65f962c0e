package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/text"
)

func (a *app) checkCommand() *cobra.Command {
	var flags fleetFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report colours that are missing, unseen, shared or against the policy",
		Long: `Report definitions that their host will not load, and colours that are missing,
unseen by their host, against the policy, or shared by agents who work together,
as text, json, sarif or github. The exit status is 1 if there is an error among
the findings, and 2 if there are no agents.`,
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
	if err := r.Empty(); err != nil && !hasError(all) {
		return err
	}
	switch workspace := a.env("GITHUB_WORKSPACE"); a.format {
	case "json":
		used, unused := r.Tallies()
		err = a.printJSON(struct {
			Checked  int               `json:"checked"`
			Findings []finding.Finding `json:"findings"`
			Colors   []policy.Tally    `json:"colors"`
			Unused   []string          `json:"unused"`
		}{len(r.Verdicts), append([]finding.Finding{}, all...), used, unused})
	case "sarif":
		err = a.printJSON(finding.SARIF(all, version, workspace))
	case "github":
		for _, f := range all {
			a.println(finding.Annotation(f, workspace))
		}
	default:
		style := a.newStyler()
		for _, f := range all {
			a.printFinding(style, f)
		}
		a.printSummary(style, r, all)
	}
	a.warnOfLeftOut(r)
	if err == nil && hasError(all) {
		return errFindings
	}
	return err
}

func hasError(findings []finding.Finding) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
}

func (a *app) printFinding(style styler, f finding.Finding) {
	severity := ""
	if f.Severity == finding.Warning {
		severity = "warning: "
	}
	a.printf("%s %s%s [%s]", style.bold(fmt.Sprintf("%s:%d:%d:", text.Line(f.Path), f.Line, f.Column)), severity, text.Line(f.Message), f.Code)
	if source := []rune(strings.ReplaceAll(f.Source, "\t", " ")); len(source) > 0 && f.Column <= len(source) && len(source) < 200 {
		number, indent := strconv.Itoa(f.Line), ansi.StringWidth(text.Clean(string(source[:f.Column-1])))
		a.printf(" %s | %s", number, text.Clean(string(source)))
		a.printf(" %*s | %*s^", len(number), "", indent, "")
	}
}

func (a *app) printSummary(style styler, r *policy.Result, all []finding.Finding) {
	if len(all) > 0 {
		a.println()
	}
	a.println(style.bold(fmt.Sprintf("Checked %s: %s.", text.Count(len(r.Verdicts), "agent"), text.Count(len(all), "finding"))))
	a.printFixHint(r)
	if slices.ContainsFunc(all, func(f finding.Finding) bool { return f.Code == finding.SharedColor }) {
		a.println(`"agenthue fix --spread" recolours as few agents as it can to part those who work together.`)
	}
	used, unused := r.Tallies()
	counts := make([]string, len(used))
	for i, tally := range used {
		counts[i] = style.chip(tally.Color) + " " + strconv.Itoa(tally.Agents)
	}
	for i, color := range unused {
		unused[i] = style.chip(color)
	}
	a.printItems("Used:   ", counts)
	a.printItems("Unused: ", unused)
}

func (a *app) printFixHint(r *policy.Result) {
	var fixable, guessed int
	for _, v := range r.Verdicts {
		switch {
		case !v.NeedsFix():
		case v.Guessed:
			guessed++
		case r.Refusal(v) == nil:
			fixable++
		}
	}
	if fixable > 0 {
		a.printf(`"agenthue fix" mends %d of them, and "agenthue fix --diff" shows how.`, fixable)
	}
	if guessed > 0 {
		a.printf(`The host is a guess for %d of them: "agenthue fix --host HOST FOLDER" mends those.`, guessed)
	}
}

// printItems wraps a list between its items, under the first.
func (a *app) printItems(title string, items []string) {
	if len(items) == 0 {
		items = []string{"none"}
	}
	room, line := a.width(120), title+items[0]
	for _, item := range items[1:] {
		if ansi.StringWidth(line+", "+item+",") > room {
			a.println(line + ",")
			line = strings.Repeat(" ", len(title)) + item
		} else {
			line += ", " + item
		}
	}
	a.println(line)
}
