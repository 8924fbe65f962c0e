package install

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/text"
)

// Printer puts reports and diagnoses in words.
type Printer struct {
	Line    func(string)
	Bold    func(string) string
	Diff    func(name string, before, after []byte) // shows a change in a dry run; nil otherwise
	Columns int
}

const noHost = `Found no host. To set one up all the same, name it: "agenthue install claude".`

// Install prints what an install did.
func (p Printer) Install(report Report) {
	if len(report.Hosts) == 0 {
		p.Line(noHost)
	}
	for _, result := range report.Hosts {
		p.result(result, "up to date")
	}
	hasProblems := slices.ContainsFunc(report.Hosts, func(r Result) bool { return len(r.Problems) > 0 || r.Error != "" })
	if p.Diff != nil || report.Program == nil && !slices.ContainsFunc(report.Hosts, func(r Result) bool { return r.Written }) {
		return
	}
	p.Line("")
	if report.Program != nil {
		p.Line("The hosts run a copy of agenthue: " + text.Line(report.Program.Path))
	}
	if hasProblems {
		p.Line("Restart the hosts, and see to each problem. To check again: agenthue doctor")
		p.Line("To undo it: agenthue uninstall")
	} else {
		p.Line("It shows from the host's next start. To undo it: agenthue uninstall")
	}
}

// Uninstall prints what an uninstall did. Of several hosts, those that had nothing share a line.
func (p Printer) Uninstall(report Report) {
	var untouched []string
	for _, result := range report.Hosts {
		if result.Error == "" && len(result.Changes)+len(result.Notes)+len(result.Problems) == 0 {
			untouched = append(untouched, result.Title)
		} else {
			p.result(result, "nothing more to remove")
		}
	}
	if untouched != nil {
		p.Line(p.Bold(strings.Join(untouched, ", ")) + ": nothing is installed.")
	}
	for _, folder := range report.Elsewhere {
		p.Line("There is also an install in " + text.Line(folder))
	}
	if len(report.Elsewhere) > 0 {
		p.Line("To undo that, uninstall with the variable that names the folder, such as CLAUDE_CONFIG_DIR.")
	}
	if report.Program != nil && p.Diff == nil {
		p.Line("Removed the hosts' copy of agenthue: " + text.Line(report.Program.Path))
	}
}

func (p Printer) result(r Result, unchanged string) {
	title := p.Bold(r.Title)
	switch {
	case r.Error != "":
		return
	case r.Folder == "":
		p.Line(title + ": " + strings.Join(r.Notes, " "))
		return
	case len(r.Changes) > 0:
		p.Line(title + ", in " + text.Line(r.Folder) + ":")
	case len(r.Problems) > 0:
		p.Line(title + ":")
	default:
		p.Line(title + ": " + unchanged + ".")
	}
	for _, c := range r.Changes {
		name, err := filepath.Rel(r.Folder, c.Path)
		if p.Diff != nil {
			p.Diff(name, c.Before, c.After)
			continue
		}
		if err != nil || !filepath.IsLocal(name) {
			name = c.Path
		}
		p.Line("  " + draw.Pad(c.Action+"d", len("created  ")) + text.Line(name))
	}
	for _, note := range r.Notes {
		p.paragraph("  ", note)
	}
	p.problems(r.Problems)
}

// Doctor prints each host's problems.
func (p Printer) Doctor(all []Diagnosis) {
	if len(all) == 0 {
		p.Line(noHost)
	}
	for _, d := range all {
		switch {
		case d.Note != "":
			p.Line(p.Bold(d.Title) + ": " + d.Note)
		case len(d.Problems) == 0:
			p.Line(p.Bold(d.Title) + ": no problem found.")
		default:
			p.Line(p.Bold(d.Title) + ":")
			p.problems(d.Problems)
		}
	}
}

// problems prints a mend's later lines as they are, since they are to be copied.
func (p Printer) problems(problems []Problem) {
	for _, problem := range problems {
		p.paragraph("  ✗ ", problem.What)
		lines := strings.Split(problem.Mend, "\n")
		p.paragraph("    ", lines[0])
		for _, line := range lines[1:] {
			p.Line("      " + text.Clean(line))
		}
	}
}

func (p Printer) paragraph(lead, body string) {
	for _, line := range draw.Hang(lead, body, p.Columns) {
		p.Line(line)
	}
}
