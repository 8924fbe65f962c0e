package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
)

// Coworker is an agent that works with another.
type Coworker struct {
	*Verdict
	JoinedBy    string // a file's path
	How         string // in words
	SharesColor bool
}

// Coworkers lists the agents that v works with, by name.
func (r *Result) Coworkers(v *Verdict) (coworkers []Coworker) {
	table := newColorTable(&v.Host.Colors)
	for _, pair := range r.pairs() {
		own, other := r.everyone[pair.A], r.everyone[pair.B]
		if other == v {
			own, other = other, own
		}
		if own == v && !pair.IsTentative {
			coworkers = append(coworkers, Coworker{other, pair.Path, r.describePair(pair), sharesColor(table, own, other)})
		}
	}
	slices.SortStableFunc(coworkers, func(a, b Coworker) int { return cmp.Compare(a.Name, b.Name) })
	return coworkers
}

func (r *Result) describePair(pair fleet.Pair) string {
	if pair.Dispatches() {
		return fmt.Sprintf("%s lets %s dispatch %s", pair.Path, r.everyone[pair.A].Name, r.everyone[pair.B].Name)
	}
	return fmt.Sprintf("%s:%d names both", pair.Path, pair.Line)
}

func (v *Verdict) showsColor() bool { return v.isOnScreen() && v.HasValidColor() }

func sharesColor(table *colorTable, a, b *Verdict) bool {
	return a.showsColor() && b.showsColor() && table.distance(table.id(a.Color.Value), table.id(b.Color.Value)) < justNoticeable
}

// mayDiffer reports whether the agent's colour is reported, and not set by a rule
// that gives it to others on purpose.
func (v *Verdict) mayDiffer() bool {
	return v.Rule.Color == config.AnyColor && !v.Exempt && !v.IsNeighbor && v.showsColor() &&
		v.Config.Severity(finding.SharedColor, finding.Warning) != finding.Off
}

// SharedColors warns of each pair of agents who work together and have one colour.
func (r *Result) SharedColors() (findings []finding.Finding) {
	if !slices.ContainsFunc(r.Verdicts, (*Verdict).mayDiffer) {
		return nil
	}
	tables := map[*host.Host]*colorTable{}
	showsColor := make([]bool, len(r.everyone)) // rules out most pairs without a look at their agents
	for i, v := range r.everyone {
		showsColor[i] = v.showsColor()
	}
	for _, pair := range r.pairs() {
		if pair.IsTentative || !showsColor[pair.A] || !showsColor[pair.B] {
			continue
		}
		// The finding goes to the later agent, unless only the other's colour can change.
		other, v := r.everyone[pair.A], r.everyone[pair.B]
		if !v.mayDiffer() || v.Pin != nil && other.mayDiffer() {
			other, v = v, other
		}
		if tables[v.Host] == nil {
			tables[v.Host] = newColorTable(&v.Host.Colors)
		}
		if !v.mayDiffer() || !sharesColor(tables[v.Host], v, other) {
			continue
		}
		f := v.findingAtColor(finding.SharedColor, finding.Warning)
		f.Coworker, f.JoinedBy = other.Name, pair.Path
		f.Message = fmt.Sprintf("%q and %q are both %s, and work together: %s", v.Name, other.Name, v.Color.Value, r.describePair(pair))
		findings = append(findings, f)
	}
	return findings
}
