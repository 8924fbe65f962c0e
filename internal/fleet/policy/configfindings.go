package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/text"
)

// A governed fleet is the agents under one config.
type governed struct {
	*config.Config
	checked []*subject
	all     func() []*subject // since a check may cover only part of them
}

// has reports whether any of the config's agents passes the test.
func (g *governed) has(test func(*subject) bool) bool {
	return slices.ContainsFunc(g.checked, test) || slices.ContainsFunc(g.all(), test)
}

func (g *governed) finding(path string, line int, code finding.Code, message string) finding.Finding {
	return finding.Finding{Path: path, Line: line, Column: 1, Code: code, Severity: g.Severity(code, finding.Error), Message: message}
}

func (r *Result) governedFleets() (fleets []*governed) {
	byConfig := map[*config.Config]*governed{}
	for _, v := range r.Verdicts {
		g := byConfig[v.Config]
		if g == nil {
			g = &governed{Config: v.Config, all: sync.OnceValue(func() []*subject { return r.subjectsOf(v.Config) })}
			byConfig[v.Config], fleets = g, append(fleets, g)
		}
		g.checked = append(g.checked, &v.subject)
	}
	return fleets
}

func (r *Result) subjectsOf(c *config.Config) (subjects []*subject) {
	roots, _ := c.Roots()
	search := r.search()
	search.All, search.Quick = true, c.Path == "" // with no config, nothing says how far the fleet goes
	if whole, err := fleet.Find(roots, search); err == nil {
		for _, a := range whole.Agents {
			subjects = append(subjects, &subject{a.Name, c.Relative(a.Abs), a})
		}
	}
	return subjects
}

func (r *Result) configFindings() (findings []finding.Finding) {
	fleets, seen := r.governedFleets(), map[*config.Rule]bool{}
	for _, g := range fleets {
		findings = append(findings, g.unusedPins()...)
		if pattern := negated(g.Exempt); pattern != "" {
			findings = append(findings, g.finding(g.Path, g.Exempt.Line, finding.DeadRule,
				fmt.Sprintf("exempt has %q, but a leading ! does not except anything here: list only the agents to leave alone", pattern)))
		}
		for i, rule := range g.Rules {
			if seen[rule] || rule.IsPreset() {
				continue
			}
			seen[rule] = true
			if line, message := ruleProblem(g.Rules[:i], rule, fleets); message != "" {
				f := g.finding(rule.Source, line, finding.DeadRule, fmt.Sprintf("%q %s", rule.Name, message))
				f.Rule = rule.Name
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func negated(c config.Condition) string {
	if i := slices.IndexFunc(c.Patterns, func(pattern string) bool { return strings.HasPrefix(pattern, "!") }); i >= 0 {
		return c.Patterns[i]
	}
	return ""
}

func ruleProblem(earlier []*config.Rule, rule *config.Rule, fleets []*governed) (line int, message string) {
	for _, c := range slices.Concat(rule.When, rule.Unless) {
		if pattern := negated(c); pattern != "" {
			return c.Line, fmt.Sprintf("has %q, but %s", pattern, config.NoNegation)
		}
	}
	if why := whyDead(earlier, rule); why != "" {
		return rule.Line, "can never match: " + why
	}
	for _, c := range rule.When {
		isMatched := func(g *governed) bool {
			return slices.Contains(g.Rules, rule) && g.has(func(s *subject) bool { return evidence(c, s) != "" })
		}
		if c.Key == "path" && !slices.ContainsFunc(fleets, isMatched) {
			return c.Line, fmt.Sprintf("matches nothing: no agent's path is %s, counted from the config's folder", strings.Join(c.Patterns, " or "))
		}
	}
	return 0, ""
}

// unusedPins leaves out those for hosts' own agents, which have no file but appear in runs.
func (g *governed) unusedPins() (findings []finding.Finding) {
	unused := maps.Clone(g.Pins)
	for _, h := range host.All() {
		for _, name := range h.BuiltIns {
			delete(unused, name)
		}
	}
	var names []string
	isLastUsed := func(s *subject) bool {
		delete(unused, s.name)
		delete(unused, s.path)
		names = append(names, s.name)
		return len(unused) == 0
	}
	if len(unused) == 0 || g.has(isLastUsed) {
		return nil
	}
	for _, pin := range unused {
		message := fmt.Sprintf("the pin for %q names no agent", pin.Agent)
		if likely := text.Likely(pin.Agent, names); likely != "" {
			message += fmt.Sprintf(": did you mean %q?", likely)
		}
		f := g.finding(g.Path, pin.Line, finding.UnusedPin, message)
		f.Agent = pin.Agent
		findings = append(findings, f)
	}
	slices.SortFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(a.Agent, b.Agent) })
	return findings
}
