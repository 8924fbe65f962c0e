package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/text"
)

// CheckJSON is the result of check, ready to encode.
func CheckJSON(r *policy.Result, all []finding.Finding) any {
	used, unused := r.Tallies()
	return struct {
		Checked  int               `json:"checked"`
		Findings []finding.Finding `json:"findings"`
		Colors   []policy.Tally    `json:"colors"`
		Unused   []string          `json:"unused"`
	}{len(r.Verdicts), append([]finding.Finding{}, all...), used, unused}
}

// Check is the findings in file order, then those that many files have in common, and then a summary.
func (s Style) Check(r *policy.Result, all []finding.Finding) []string {
	var out, common lines
	key := func(f *finding.Finding) string { return sentence(f, cmp.Or(f.Gist, f.Message)) }
	isCommon := make(map[*finding.Finding]bool, len(all))
	for _, same := range grouped(all, key) {
		if len(same) <= mostRepeats {
			continue
		}
		common.add("%s %s", s.Bold(fmt.Sprintf("%d times:", len(same))), key(same[0]))
		for _, f := range same {
			isCommon[f] = true
			common.add("  %s", strings.TrimSpace(placeOf(f)+" "+text.Line(cmp.Or(f.Detail, f.Agent))))
		}
	}
	for i := range all {
		if f := &all[i]; !isCommon[f] {
			out.add("%s %s", s.Bold(placeOf(f)), sentence(f, f.Message))
			out = append(out, excerpt(f)...)
		}
	}
	if out = append(out, common...); len(out) > 0 {
		out.add("")
	}
	out.add("%s", s.Bold(fmt.Sprintf("Checked %s: %s.", text.Count(len(r.Verdicts), "agent"), text.Count(len(all), "finding"))))
	return slices.Concat(out, hints(r, all), s.tallies(r))
}

func placeOf(f *finding.Finding) string {
	return fmt.Sprintf("%s:%d:%d:", text.Line(f.Path), f.Line, f.Column)
}

// sentence is a message with the finding's severity and code.
func sentence(f *finding.Finding, message string) string {
	if f.Severity == finding.Warning {
		message = "warning: " + message
	}
	return text.Line(message) + " [" + string(f.Code) + "]"
}

// excerpt is the line of the file, with a caret under the fault.
func excerpt(f *finding.Finding) (out lines) {
	const longest = 200
	if source := []rune(strings.ReplaceAll(f.Source, "\t", " ")); len(source) > 0 && f.Column <= len(source) && len(source) < longest {
		number, indent := strconv.Itoa(f.Line), ansi.StringWidth(text.Clean(string(source[:f.Column-1])))
		out.add(" %s | %s", number, text.Clean(string(source)))
		out.add(" %*s | %*s^", len(number), "", indent, "")
	}
	return out
}

// hints say which command mends the findings.
func hints(r *policy.Result, all []finding.Finding) (out lines) {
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
		out.add(`"agenthue fix" mends %d of them, and "agenthue fix --diff" shows how.`, fixable)
	}
	if guessed > 0 {
		out.add(`The host is a guess for %d of them: "agenthue init" records it, or "agenthue fix --host HOST FOLDER" mends those.`, guessed)
	}
	if slices.ContainsFunc(all, func(f finding.Finding) bool { return f.Code == finding.SharedColor }) {
		out.add("%s", spreadHint(r))
	}
	return out
}

func spreadHint(r *policy.Result) string {
	if r.SpreadHelps() {
		return `"agenthue fix --spread" recolours as few agents as it can to part those who work together.`
	}
	if err := r.SpreadRefusal(); err != nil {
		return fmt.Sprintf(`"agenthue fix --spread" would leave %s.`, text.Line(err.Error()))
	}
	return `Recolouring cannot part more of those who work together. To accept a pair, list it under "share" in .agenthue.yaml.`
}

func (s Style) tallies(r *policy.Result) lines {
	used, unused := r.Tallies()
	counts := make([]string, len(used))
	for i, tally := range used {
		counts[i] = s.Chip(tally.Color) + " " + strconv.Itoa(tally.Agents)
	}
	for i, color := range unused {
		unused[i] = s.Chip(color)
	}
	return append(s.items("Used:   ", counts), s.items("Unused: ", unused)...)
}

// items is a list after its title. It wraps between items, and goes on under the first.
func (s Style) items(title string, items []string) (out lines) {
	if len(items) == 0 {
		items = []string{"none"}
	}
	line := title + items[0]
	for _, item := range items[1:] {
		if ansi.StringWidth(line+", "+item+",") > s.Width {
			out, line = append(out, line+","), strings.Repeat(" ", len(title))+item
		} else {
			line += ", " + item
		}
	}
	return append(out, line)
}
