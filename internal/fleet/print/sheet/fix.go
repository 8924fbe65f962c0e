package sheet

import (
	"cmp"
	"fmt"

	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/text"
)

type change struct {
	Path    string  `json:"path"`
	Agent   string  `json:"agent"`
	Old     *string `json:"old"`
	New     *string `json:"new"`
	Written bool    `json:"written"`
	Skipped string  `json:"skipped,omitempty"`
}

// FixJSON is the result of fix, ready to encode.
func FixJSON(r *policy.Result, repairs []*policy.Repair, isDryRun bool) any {
	changes := []change{}
	for _, repair := range repairs {
		for _, v := range repair.Verdicts {
			c := change{repair.Path, v.Name, finding.Optional(v.Color.Value), finding.Optional(v.Expected), repair.Err() == nil && !isDryRun, ""}
			if repair.Err() != nil {
				c.Skipped = repair.Err().Error()
			}
			changes = append(changes, c)
		}
	}
	return map[string]any{"checked": len(r.Verdicts), "changes": changes}
}

// Fix is a line for each colour that was written, and a count.
func (s Style) Fix(r *policy.Result, repairs []*policy.Repair) []string {
	var out lines
	for _, repair := range repairs {
		if repair.Err() != nil {
			continue
		}
		for _, v := range repair.Verdicts {
			cause := ""
			if v.Color.Value == v.Expected && v.Color.SyntaxProblem != "" {
				cause = " (mended: " + v.Color.SyntaxProblem + ")"
			}
			out.add("%s: %s: %s → %s%s", s.Bold(text.Line(v.Path)), text.Line(v.Name),
				s.Chip(cmp.Or(v.Color.Value, "none")), s.Chip(cmp.Or(v.Expected, "none")), cause)
		}
	}
	out.add("Fixed %d of %s.", len(out), text.Count(len(r.Verdicts), "agent"))
	return out
}

// FixWarnings are the files that fix did not write, and the faults that it cannot mend.
func FixWarnings(r *policy.Result, repairs []*policy.Repair, isSpread bool) []string {
	var remarks []remark
	repairOf := map[*policy.Verdict]*policy.Repair{}
	for _, repair := range repairs {
		if repair.Refused != nil {
			remarks = append(remarks, remark{path: repair.Path, sentence: "left alone, as " + repair.Refused.Error()})
		} else if repair.Failed != nil {
			remarks = append(remarks, remark{path: repair.Path, sentence: "not written: " + repair.Failed.Error()})
		}
		for _, v := range repair.Verdicts {
			repairOf[v] = repair
		}
	}
	remarks = append(remarks, remarksOn(r.FileFindings())...)
	for _, v := range r.Verdicts {
		// Skip a fault that a refusal has named, and one that rewriting the colour may have mended.
		if repair := repairOf[v]; repair == nil || repair.Refused == nil && v.Color.SyntaxProblem == "" {
			remarks = append(remarks, remarksOn(v.LoadFindings())...)
		}
	}
	out := condense(remarks)
	if isSpread {
		if left := r.StillShared(); left > 0 {
			out = append(out, fmt.Sprintf(`could not part %s of agents who work together: "agenthue check" names them`, text.Count(left, "pair")))
		}
	}
	return append(out, LeftOut(r)...)
}
