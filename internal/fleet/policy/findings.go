package policy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
)

// Findings lists everything wrong with the fleet and its configs, by file and line.
func (r *Result) Findings() []finding.Finding {
	findings := slices.Grow(slices.Concat(r.configReport().findings, r.FileFindings(), r.SharedColors()), len(r.Verdicts))
	duplicates := r.Duplicates()
	for _, v := range r.Verdicts {
		if v.Exempt {
			continue
		}
		if v.Code != "" {
			findings = append(findings, v.colorFinding())
		}
		findings = append(findings, v.LoadFindings()...)
		if fault := v.Tools.Fault; fault != nil && v.Outcome == host.Loads {
			message := fmt.Sprintf("%s misreads the tools of %q: %s", v.titleOf(&v.View), v.Name, fault.Text)
			f := v.findingAt(fault.Line, finding.UnreadableTools, finding.Warning, message)
			f.Gist, f.Detail = v.titleOf(&v.View)+" misreads the tools: "+fault.Text, v.Name
			findings = append(findings, f)
		}
		if first := duplicates[v]; first != nil {
			f := v.findingAt(v.Line, finding.DuplicateName, finding.Warning,
				fmt.Sprintf("%q is also the name in %s, and %s uses only one of them", v.Name, first.Path, v.titleOf(&v.View)))
			f.Gist, f.Detail = "two agents have one name, and "+v.titleOf(&v.View)+" uses only one of them", v.Name+", also in "+first.Path
			findings = append(findings, f)
		}
	}
	return inFileOrder(slices.DeleteFunc(findings, isOff))
}

// inFileOrder sorts findings by path and line. It sorts their indexes, as a finding is large to move.
func inFileOrder(findings []finding.Finding) []finding.Finding {
	order, sorted := make([]int, len(findings)), slices.Clone(findings)
	for i := range findings {
		order[i], findings[i].Line = i, max(findings[i].Line, 1)
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(strings.Compare(findings[a].Path, findings[b].Path), findings[a].Line-findings[b].Line, a-b)
	})
	for to, from := range order {
		sorted[to] = findings[from]
	}
	return sorted
}

func isOff(f finding.Finding) bool { return f.Severity == finding.Off }

// FileFindings are about the files that gave no agent. One for a whole file has line 0.
func (r *Result) FileFindings() (findings []finding.Finding) {
	add := func(faults []*fileio.Error, usual finding.Severity) {
		for _, fault := range faults {
			abs, _ := filepath.Abs(fault.Path)
			c := r.configs.At(filepath.Dir(abs))
			name, _, _ := strings.Cut(filepath.Base(abs), ".") // the best guess at its agent's
			if !exempts(c, &subject{name: name, path: c.Relative(abs)}) {
				findings = append(findings, finding.Finding{
					Path: fault.Path, Line: fault.Line, Column: 1, Message: fault.Cause.Error(),
					Code: finding.Unreadable, Severity: c.Severity(finding.Unreadable, usual),
				})
			}
		}
	}
	add(r.fleet.Unreadable, finding.Error)
	add(r.fleet.Warnings, finding.Warning)
	return slices.DeleteFunc(findings, isOff)
}

// Duplicates maps each agent that repeats a name in its team to the first of that name.
func (r *Result) Duplicates() map[*Verdict]*Verdict {
	type identity struct {
		team fleet.Team
		name string
	}
	duplicates, first := map[*Verdict]*Verdict{}, make(map[identity]*Verdict, len(r.Verdicts))
	for _, v := range r.Verdicts {
		switch id := (identity{v.Team(), v.Name}); {
		case v.IsOverlaid:
		case first[id] != nil:
			duplicates[v] = first[id]
		default:
			first[id] = v
		}
	}
	return duplicates
}

func (v *Verdict) findingAt(line int, code finding.Code, usual finding.Severity, message string) finding.Finding {
	return finding.Finding{
		Path: v.Path, Line: cmp.Or(line, v.Line), Column: 1, Agent: v.Name,
		Code: code, Severity: v.Config.Severity(code, usual), Message: message,
	}
}

func (v *Verdict) findingAtColor(code finding.Code, usual finding.Severity) finding.Finding {
	f := v.findingAt(v.Color.Line, code, usual, "")
	f.Column, f.Source, f.Declared = max(v.Color.Column, 1), v.Color.Source, finding.Optional(v.Color.Value)
	return f
}

func (v *Verdict) colorFinding() finding.Finding {
	f := v.findingAtColor(v.Code, finding.Error)
	f.Expected, f.Rule = finding.Optional(v.Expected), v.RuleName()
	declared := text.Clip(v.Color.Value, 60)
	var remedy string
	switch other := v.rejectingView(); {
	case v.SharedWith != nil && (other != nil || v.SharedWith.Colors.Rejects(v.Expected)):
		remedy, f.Expected = "give "+v.Host.Title+" and "+v.SharedWith.Title+" each their own file", nil
	case other != nil || v.checkFolderHost(v.Expected) != nil:
		remedy, f.Expected = "use --host "+v.Host.Name+" only for that host's files", nil
	case v.Code == finding.UnsupportedColor:
		remedy = "remove it"
	}
	var problem string
	switch {
	case v.Code == finding.MissingColor && declared == "":
		problem, f.Gist = "has no colour", "the agent has no colour"
	case v.Code == finding.WrongColor:
		problem, f.Gist = "is "+declared, "the colour is not the one that "+v.RuleName()+" gives"
	case v.Code == finding.UnsupportedColor:
		problem, f.Gist = "has a colour, but "+v.Objection(), v.Objection()
	case declared == "":
		problem, f.Gist = "has an empty colour, and "+v.Objection(), "the colour is empty, and "+v.Objection()
	default:
		problem, f.Gist = fmt.Sprintf("has colour %q, but %s", declared, v.Objection()), "the agent has a colour, but "+v.Objection()
	}
	if remedy == "" {
		f.Detail, remedy = fmt.Sprintf("%s: %s → %s", v.Name, cmp.Or(declared, "none"), v.Expected), "expected "+v.Why()
	} else {
		f.Detail, f.Gist = v.Name, f.Gist+"; "+remedy
	}
	f.Message = fmt.Sprintf("%q %s; %s", v.Name, problem, remedy)
	return f
}
