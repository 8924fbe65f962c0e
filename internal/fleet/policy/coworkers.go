package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/finding"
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
	return a.showsColor() && b.showsColor() && table.areSame(a.Color.Value, b.Color.Value)
}

// mustDiffer reports whether two agents surely work together, and no config lets them share a colour.
func (r *Result) mustDiffer(pair fleet.Pair) bool {
	a, b := r.everyone[pair.A], r.everyone[pair.B]
	return !pair.IsTentative && !slices.ContainsFunc(a.shareGroups, func(group *config.Condition) bool { return slices.Contains(b.shareGroups, group) })
}

// isReported reports whether the agent gets a finding when it shares a colour. It does
// not if a rule sets its colour, since a rule gives one colour to many agents on purpose.
func (v *Verdict) isReported() bool {
	return v.Rule.Color == config.AnyColor && !v.Exempt && !v.IsNeighbor && v.Config.Severity(finding.SharedColor, finding.Warning) != finding.Off
}

// mayDiffer is [Verdict.isReported] for an agent that has a colour on screen now.
func (v *Verdict) mayDiffer() bool { return v.isReported() && v.showsColor() }

// SharedColors warns of each pair of agents who work together and have one colour.
func (r *Result) SharedColors() (findings []finding.Finding) {
	if !slices.ContainsFunc(r.Verdicts, (*Verdict).mayDiffer) {
		return nil
	}
	tables := colorTables{}
	for _, pair := range r.pairs() {
		if !r.mustDiffer(pair) {
			continue
		}
		// The finding goes to the later agent, unless only the other's colour can change.
		other, v := r.everyone[pair.A], r.everyone[pair.B]
		if !v.mayDiffer() || v.Pin != nil && other.mayDiffer() {
			other, v = v, other
		}
		if !v.mayDiffer() || !sharesColor(tables.of(v.Host), v, other) {
			continue
		}
		f := v.findingAtColor(finding.SharedColor, finding.Warning)
		f.Coworker, f.JoinedBy = other.Name, pair.Path
		f.Message = fmt.Sprintf("%q and %q are both %s, and work together: %s", v.Name, other.Name, v.Color.Value, r.describePair(pair))
		f.Gist = "two agents who work together have one colour"
		f.Detail = fmt.Sprintf("%s and %s, %s: %s", v.Name, other.Name, v.Color.Value, r.describePair(pair))
		findings = append(findings, f)
	}
	return findings
}

// SpreadRefusal names the first agent that shares a co-worker's colour and whose file fix would leave alone, or is nil.
func (r *Result) SpreadRefusal() error {
	tables := colorTables{}
	for _, pair := range r.pairs() {
		a, b := r.everyone[pair.A], r.everyone[pair.B]
		if !r.mustDiffer(pair) || !sharesColor(tables.of(b.Host), a, b) {
			continue
		}
		for _, v := range []*Verdict{a, b} {
			if err := r.Refusal(v); err != nil && v.mayDiffer() {
				return fmt.Errorf("%s alone, as %w", v.Path, err)
			}
		}
	}
	return nil
}

// StillShared counts the shared-color findings that the expected colours would leave.
func (r *Result) StillShared() (count int) {
	tables := colorTables{}
	for _, pair := range r.pairs() {
		a, b := r.everyone[pair.A], r.everyone[pair.B]
		if r.mustDiffer(pair) && (a.isReported() || b.isReported()) && a.isOnScreen() && b.isOnScreen() && tables.of(b.Host).areSame(a.Expected, b.Expected) {
			count++
		}
	}
	return count
}
