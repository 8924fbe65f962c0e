package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/policy"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/theme"
)

func (a *app) checkCommand() *cobra.Command {
	var flags fleetFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report colours that are missing, invalid or against the policy",
		Long: `Report colours that are missing, invalid for their host, or against the policy,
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
	s, err := a.surveyAny(flags, paths)
	if err != nil {
		return err
	}
	if err := s.Empty(); err != nil {
		return err
	}
	all := append([]policy.Finding{}, s.Findings()...)
	used, unused := s.Tallies()
	switch a.format {
	case "json":
		err = a.printJSON(struct {
			Checked  int              `json:"checked"`
			Findings []policy.Finding `json:"findings"`
			Colors   []policy.Tally   `json:"colors"`
			Unused   []string         `json:"unused"`
		}{len(s.Verdicts), all, used, unused})
	case "sarif":
		err = a.printJSON(sarifLog(all, version))
	case "github":
		for _, f := range all {
			a.println(annotation(f))
		}
	default:
		ink := a.newInk()
		for _, f := range all {
			a.printFinding(ink, f)
		}
		a.printSummary(ink, s, all)
	}
	a.warnOfLeftOut(s)
	for _, f := range all {
		if err == nil && f.Severity == policy.Error {
			return errFindings
		}
	}
	return err
}

// ink draws without knowing the background, for commands that never ask the
// terminal: colours appear only as badges, which carry their own contrast.
type ink struct {
	team    *agenthue.Team
	inColor bool
}

func (a *app) newInk() ink {
	profile := a.profile()
	th, _ := a.givenTheme(theme.Default()) // the survey has reported any fault
	return ink{agenthue.NewTeam(agenthue.WithTheme(th), agenthue.WithProfile(profile)), profile >= colorprofile.ANSI}
}

func (i ink) bold(s string) string {
	if !i.inColor {
		return s
	}
	return ansi.Style{}.Bold().Styled(s)
}

// chip is a colour's name, on that colour.
func (i ink) chip(color string) string {
	if !i.inColor || !i.team.Accepts(color) {
		return draw.Line(color, 40)
	}
	defer i.team.Leave(color)
	return i.team.Join(color, agenthue.WithColor(color)).Highlight(" " + text.Line(color) + " ")
}

func (a *app) printFinding(ink ink, f policy.Finding) {
	severity := ""
	if f.Severity == policy.Warning {
		severity = "warning: "
	}
	a.printf("%s %s%s [%s]", ink.bold(fmt.Sprintf("%s:%d:%d:", text.Line(f.Path), f.Line, f.Column)), severity, text.Line(f.Message), f.Code)
	if source := []rune(strings.ReplaceAll(f.Source, "\t", " ")); len(source) > 0 && f.Column <= len(source) && len(source) < 200 {
		number, indent := strconv.Itoa(f.Line), ansi.StringWidth(text.Clean(string(source[:f.Column-1])))
		a.printf(" %s | %s", number, text.Clean(string(source)))
		a.printf(" %*s | %*s^", len(number), "", indent, "")
	}
}

func (a *app) printSummary(ink ink, s *policy.Survey, all []policy.Finding) {
	if len(all) > 0 {
		a.println()
	}
	a.println(ink.bold(fmt.Sprintf("Checked %s: %s.", text.Count(len(s.Verdicts), "agent"), text.Count(len(all), "finding"))))
	a.printFixHint(s)
	used, unused := s.Tallies()
	counts := make([]string, len(used))
	for i, tally := range used {
		counts[i] = ink.chip(tally.Color) + " " + strconv.Itoa(tally.Agents)
	}
	for i, color := range unused {
		unused[i] = ink.chip(color)
	}
	a.printItems("Used:   ", counts)
	a.printItems("Unused: ", unused)
}

func (a *app) printFixHint(s *policy.Survey) {
	var fixable, guessed int
	for _, v := range s.Verdicts {
		switch {
		case v.Code == "":
		case v.Guessed:
			guessed++
		case v.Refusal(v.Expected) == nil:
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
	room, line := width(120), title+items[0]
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
