// Package sheet writes what check, fix, explain and init have to say, as lines of
// text and as values for JSON. Text from definitions is untrusted, and is cleaned here.
package sheet

import (
	"fmt"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/text"
)

// Style is how to draw on the output.
type Style struct {
	Bold  func(text string) string
	Chip  func(color string) string // a colour's name, on that colour
	Width int
}

// lines is text under construction.
type lines []string

func (l *lines) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

// mostRepeats is how often a sentence is printed for one file after another. Past that it is said once, with a count.
const mostRepeats = 4

// grouped gathers the items that have one key, in the order in which the keys first come.
func grouped[Item any](items []Item, key func(*Item) string) (groups [][]*Item) {
	places := map[string]int{}
	for i := range items {
		own := key(&items[i])
		place, isKnown := places[own]
		if !isKnown {
			place, places[own], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], &items[i])
	}
	return groups
}

// A remark is a sentence about a file, for standard error.
type remark struct {
	path     string
	line     int // 0 for the whole file
	sentence string
}

func (r remark) place() string {
	if r.line == 0 {
		return r.path
	}
	return fmt.Sprintf("%s:%d", r.path, r.line)
}

// condense gives each remark a line, or one line to all that have the same sentence if they are many.
func condense(remarks []remark) (out []string) {
	const mostNamed = 3
	for _, same := range grouped(remarks, func(r *remark) string { return r.sentence }) {
		if len(same) <= mostRepeats {
			for _, r := range same {
				out = append(out, text.Line(r.place()+": "+r.sentence))
			}
			continue
		}
		var places []string
		for _, r := range same[:mostNamed] {
			places = append(places, r.place())
		}
		out = append(out, text.Line(fmt.Sprintf("%d files (%s, …): %s", len(same), strings.Join(places, ", "), same[0].sentence)))
	}
	return out
}

func remarksOn(findings []finding.Finding) (remarks []remark) {
	for _, f := range findings {
		remarks = append(remarks, remark{f.Path, f.Line, f.Message})
	}
	return remarks
}

// Warnings are findings as lines for standard error.
func Warnings(findings []finding.Finding) []string { return condense(remarksOn(findings)) }

// ListWarnings are what a list of the fleet cannot show: the files that a host does not load, and those left out.
func ListWarnings(r *policy.Result) []string {
	findings := r.FileFindings()
	for _, v := range r.Verdicts {
		findings = append(findings, v.LoadFindings()...)
	}
	return append(Warnings(findings), LeftOut(r)...)
}

// LeftOut is a line about the definitions that were left out, if any were.
func LeftOut(r *policy.Result) []string {
	if len(r.LeftOut) == 0 {
		return nil
	}
	return []string{r.LeftOutNote()}
}

// Init says what a new config at path sets.
func Init(path string, a *policy.Adoption) []string {
	var out lines
	if a.Agents == 0 {
		out.add("Wrote %s.", text.Line(path))
	} else {
		out.add("Wrote %s, for %s.", text.Line(path), text.Count(a.Agents, "agent"))
	}
	hostLine, pathsLine, exemptLine := a.Lines()
	for line := range strings.Lines(hostLine + "\n" + pathsLine + "\n" + exemptLine) {
		if line = strings.TrimSuffix(line, "\n"); line != "" {
			out.add("  %s", text.Clean(line))
		}
	}
	if len(a.KeptOut) > 0 {
		out.add("That keeps out %s, such as %s: edit paths or exempt to take any in.", text.Count(len(a.KeptOut), "definition"), text.Line(a.KeptOut[0]))
	}
	if len(a.Guesses) > 0 {
		out.add(`It sets no host, as the files look like those of %s: run "agenthue init --host HOST FOLDER" for each one's folder.`, strings.Join(a.Guesses, " and "))
	}
	return append(out, `Next: "agenthue check".`)
}
