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

// governed is a config with the agents that it applies to.
type governed struct {
	*config.Config
	checked []*subject
	all     func() []*subject // every agent under the config, as a check may cover only some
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

// A configReport is what is wrong with a fleet's configs.
type configReport struct {
	findings []finding.Finding
	broken   map[*config.Config]finding.Finding // the first error of each config that has one
}

func (r *Result) checkConfigs() configReport {
	report := configReport{broken: map[*config.Config]finding.Finding{}}
	fleets, ofRule := r.governedFleets(), map[*config.Rule][]finding.Finding{}
	for _, g := range fleets {
		own := append(g.unusedPins(), g.deadPatterns()...)
		report.findings = append(report.findings, own...)
		for i, rule := range g.Rules {
			// The rules of --policy belong to every config, and are reported once.
			if _, isChecked := ofRule[rule]; !isChecked && !rule.IsPreset() {
				ofRule[rule] = g.deadRule(i, fleets)
				report.findings = append(report.findings, ofRule[rule]...)
			}
			own = append(own, ofRule[rule]...)
		}
		if i := slices.IndexFunc(own, func(f finding.Finding) bool { return f.Severity == finding.Error }); i >= 0 {
			report.broken[g.Config] = own[i]
		}
	}
	return report
}

// deadRule is the finding about one of the config's rules, if it has one.
func (g *governed) deadRule(index int, fleets []*governed) []finding.Finding {
	rule := g.Rules[index]
	line, message := ruleProblem(g.Rules[:index], rule, fleets)
	if message == "" {
		return nil
	}
	f := g.finding(rule.Source, line, finding.DeadRule, fmt.Sprintf("%q %s", rule.Name, message))
	f.Rule = rule.Name
	return []finding.Finding{f}
}

// deadPatterns are the findings about exempt and share.
func (g *governed) deadPatterns() (findings []finding.Finding) {
	if pattern := negated(g.Exempt); pattern != "" {
		findings = append(findings, g.finding(g.Path, g.Exempt.Line, finding.DeadRule,
			fmt.Sprintf("exempt has %q, but a leading ! does not except anything here: list only the agents to leave alone", pattern)))
	}
	for _, group := range g.Share {
		for _, pattern := range group.Patterns {
			if !g.has(func(s *subject) bool { return names([]string{pattern}, s) }) {
				findings = append(findings, g.finding(g.Path, group.Line, finding.DeadRule, fmt.Sprintf("share has %q, which names no agent", pattern)))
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

// unusedPins reports each pin that names no agent. A pin for one of a host's built-in
// agents is in use: that agent has no file, but appears in runs.
func (g *governed) unusedPins() (findings []finding.Finding) {
	unused := maps.Clone(g.Pins)
	for _, h := range host.All() {
		for _, name := range h.BuiltIns {
			delete(unused, name)
		}
	}
	var known []string
	isLastUsed := func(s *subject) bool {
		delete(unused, s.name)
		delete(unused, s.path)
		known = append(known, s.name)
		return len(unused) == 0
	}
	if len(unused) == 0 || g.has(isLastUsed) {
		return nil
	}
	for _, pin := range unused {
		message := fmt.Sprintf("the pin for %q names no agent", pin.Agent)
		if likely := text.Likely(pin.Agent, known); likely != "" {
			message += fmt.Sprintf(": did you mean %q?", likely)
		}
		f := g.finding(g.Path, pin.Line, finding.UnusedPin, message)
		f.Agent = pin.Agent
		findings = append(findings, f)
	}
	slices.SortFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(a.Agent, b.Agent) })
	return findings
}
