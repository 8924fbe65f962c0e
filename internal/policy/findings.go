package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/internal/text"
)

// Code names a kind of finding.
type Code string

// The codes.
const (
	MissingColor     Code = "missing-color"
	InvalidColor     Code = "invalid-color"
	WrongColor       Code = "wrong-color"
	UnsupportedColor Code = "unsupported-color"
	Unreadable       Code = "unreadable"
	DuplicateName    Code = "duplicate-name"
	UnusedPin        Code = "unused-pin"
	DeadRule         Code = "dead-rule"
)

// Summary says in a line what the code means.
func (c Code) Summary() string {
	return map[Code]string{
		MissingColor:     "The agent declares no colour.",
		InvalidColor:     "The host does not accept the colour.",
		WrongColor:       "The colour differs from the policy's.",
		UnsupportedColor: "The host has no color field.",
		Unreadable:       "The definition cannot be read.",
		DuplicateName:    "Two agents in one scope have the same name.",
		UnusedPin:        "The pin names no agent.",
		DeadRule:         "The rule can never match.",
	}[c]
}

// Severity says whether a finding fails the check.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing to mend.
type Finding struct {
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Agent    string   `json:"agent"`
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Declared *string  `json:"declared"`
	Expected *string  `json:"expected"`
	Rule     string   `json:"rule,omitempty"`
	Message  string   `json:"message"`
	Source   string   `json:"-"` // the line, where it shows the fault
}

// Findings lists everything wrong with the fleet and its configs, by file and line.
func (s *Survey) Findings() []Finding {
	findings := s.configFindings()
	for _, fault := range s.Unreadable {
		findings = append(findings, Finding{Path: fault.Path, Line: fault.Line, Code: Unreadable, Message: fault.Cause.Error()})
	}
	duplicates := s.Duplicates()
	for _, v := range s.Verdicts {
		if v.Code != "" {
			findings = append(findings, v.colorFinding())
		}
		if v.Flaw != nil && !v.Exempt {
			f := Finding{Path: v.Path, Line: v.Flaw.Line, Agent: v.Name, Code: Unreadable, Message: v.Flaw.Message}
			if v.Flaw.Loads {
				f.Severity = Warning
			}
			findings = append(findings, f)
		}
		if first := duplicates[v]; first != nil && !v.Exempt {
			findings = append(findings, Finding{
				Path: v.Path, Line: v.Line, Agent: v.Name, Code: DuplicateName, Severity: Warning,
				Message: fmt.Sprintf("%q is also the name in %s", v.Name, first.Path),
			})
		}
	}
	for i := range findings {
		f := &findings[i]
		f.Line, f.Column, f.Severity = max(f.Line, 1), max(f.Column, 1), cmp.Or(f.Severity, Error)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	return findings
}

// Duplicates maps each agent that repeats a name in its scope to the first of that name.
func (s *Survey) Duplicates() map[*Verdict]*Verdict {
	duplicates, first := map[*Verdict]*Verdict{}, make(map[[2]string]*Verdict, len(s.Verdicts))
	for _, v := range s.Verdicts {
		if key := [2]string{v.Scope, v.Name}; first[key] != nil {
			duplicates[v] = first[key]
		} else {
			first[key] = v
		}
	}
	return duplicates
}

// Optional is nil for an empty string, which JSON then shows as null.
func Optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func (v *Verdict) colorFinding() Finding {
	f := Finding{
		Path: v.Path, Line: cmp.Or(v.Color.Line, v.Line), Column: v.Color.Column, Source: v.Color.Source,
		Agent: v.Name, Code: v.Code, Declared: Optional(v.Color.Value), Expected: Optional(v.Expected), Rule: v.RuleName(),
	}
	declared := text.Clip(v.Color.Value, 60)
	switch v.Code {
	case MissingColor:
		f.Message = fmt.Sprintf("%q has no colour; expected %s", v.Name, v.Why())
	case WrongColor:
		f.Message = fmt.Sprintf("%q is %s; expected %s", v.Name, declared, v.Why())
	case InvalidColor:
		remedy := "expected " + v.Why()
		if v.judge() != v.Host {
			remedy, f.Expected = "give each host its own file", nil
		}
		f.Message = fmt.Sprintf("%q has colour %q, but %s; %s", v.Name, declared, v.Objection(), remedy)
	default:
		f.Message = fmt.Sprintf("%q has a colour, but %s", v.Name, v.Objection())
	}
	return f
}

// Objection says what the host has against the declared colour.
func (v *Verdict) Objection() string {
	h, title := v.judge(), v.judge().Title
	if v.Guessed {
		title += " (a guess)"
	} else if h != v.Host {
		title += ", which shares the file through a link,"
	}
	switch {
	case !h.HasColors():
		return fmt.Sprintf("%s has no color field, so %s", title, h.Penalty)
	case h.Accepts(v.Color.Value):
		return v.Color.Miswritten
	case h.Accepts(strings.ToLower(v.Color.Value)):
		return title + " takes names in lower case"
	case h.Name == "opencode":
		return fmt.Sprintf("%s will not start unless it is %s", title, h.Accepted())
	}
	return fmt.Sprintf("%s takes only %s", title, h.Accepted())
}

// RuleName is the pin or rule behind the verdict, such as "role/editor".
func (v *Verdict) RuleName() string {
	switch {
	case v.Pin != nil:
		return fmt.Sprintf("pin at %s:%d", v.Config.Path, v.Pin.Line)
	case v.Rule.Source == v.Rule.Name:
		return v.Rule.Name
	case slices.Contains(PresetNames(), v.Rule.Source):
		return v.Rule.Source + "/" + v.Rule.Name
	}
	return fmt.Sprintf("%s at %s:%d", v.Rule.Name, v.Rule.Source, v.Rule.Line)
}

// Why is the expected colour with its reason.
func (v *Verdict) Why() string {
	var reason string
	expected := v.Expected
	if strings.HasPrefix(expected, "#") {
		expected = strconv.Quote(expected) // as it must be written
	}
	if wanted := v.wanted(); wanted != "" && !v.Host.TakesHex && wanted != v.Expected {
		expected += ", as " + v.Host.Title + " has no " + wanted
	}
	switch {
	case v.Pin != nil:
		return fmt.Sprintf("%s (%s)", expected, v.RuleName())
	case v.wanted() != "":
		reason = v.Rule.explain(&v.subject).Reason
	case v.Code == "":
		reason = "any valid colour stands"
	case nearestAccepted(v.Host, v.Color.Value) != "":
		reason = "the nearest valid colour"
	case v.Host.TakesHex:
		reason = "solved to stand apart from its neighbours"
	default:
		reason = "the least used among its neighbours"
	}
	return fmt.Sprintf("%s (%s: %s)", expected, v.RuleName(), reason)
}

func (s *Survey) configFindings() (findings []Finding) {
	used := map[*Config]bool{}
	for _, v := range s.Verdicts {
		used[v.Config] = true
	}
	seen := map[*Rule]bool{}
	for config := range used {
		findings = append(findings, s.unusedPins(config)...)
		for i, rule := range config.Rules {
			if why := whyDead(config.Rules[:i], rule); why != "" && !seen[rule] && !slices.Contains(PresetNames(), rule.Source) {
				findings = append(findings, Finding{
					Path: rule.Source, Line: rule.Line, Code: DeadRule, Rule: rule.Name,
					Message: fmt.Sprintf("%q can never match: %s", rule.Name, why),
				})
			}
			seen[rule] = true
		}
	}
	return findings
}

func whyDead(earlier []*Rule, rule *Rule) string {
	if rule.contradicts() {
		return "its unless excepts every agent that its when takes"
	}
	if i := slices.IndexFunc(earlier, func(r *Rule) bool { return r.shadows(rule) }); i >= 0 {
		return fmt.Sprintf("%q on line %d takes all of its agents first", earlier[i].Name, earlier[i].Line)
	}
	if rule.shadowedInParts(earlier) {
		return "the rules above take all of its agents between them"
	}
	return ""
}

func (s *Survey) unusedPins(config *Config) (findings []Finding) {
	unused := maps.Clone(config.pins)
	var names []string
	use := func(a *fleet.Agent) {
		delete(unused, a.Name)
		delete(unused, config.relative(a))
		names = append(names, a.Name)
	}
	for _, v := range s.Verdicts {
		if v.Config == config && len(unused) > 0 {
			use(v.Agent)
		}
	}
	// This survey may cover only part of the config's fleet.
	if roots, _ := config.roots(); len(unused) > 0 {
		if whole, err := fleet.Find(roots, fleet.Search{All: true, HostFor: s.configs.hostFor}); err == nil {
			for _, a := range whole.Agents {
				use(a)
			}
		}
	}
	for _, pin := range unused {
		message := fmt.Sprintf("the pin for %q names no agent", pin.Agent)
		if likely := text.Likely(pin.Agent, names); likely != "" {
			message += fmt.Sprintf(": did you mean %q?", likely)
		}
		findings = append(findings, Finding{Path: config.Path, Line: pin.Line, Agent: pin.Agent, Code: UnusedPin, Message: message})
	}
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Agent, b.Agent) })
	return findings
}

// Tally is how many agents declare one valid colour.
type Tally struct {
	Color  string `json:"color"`
	Agents int    `json:"agents"`
}

// Tallies counts the valid declared colours, the most used first, and lists the
// names that the fleet's hosts take but no agent has.
func (s *Survey) Tallies() (used []Tally, unused []string) {
	counts, hosts := map[string]int{}, []*fleet.Host{}
	for _, v := range s.Verdicts {
		if v.IsValid() {
			counts[strings.ToLower(v.Color.Value)]++
		}
		if !slices.Contains(hosts, v.Host) {
			hosts = append(hosts, v.Host)
		}
	}
	used, unused = []Tally{}, []string{}
	for color, agents := range counts {
		used = append(used, Tally{color, agents})
	}
	slices.SortFunc(used, func(a, b Tally) int { return cmp.Or(b.Agents-a.Agents, cmp.Compare(a.Color, b.Color)) })
	for _, h := range hosts {
		for _, name := range h.ColorNames {
			if _, isColor := meaning(name); isColor && counts[name] == 0 && !slices.Contains(unused, name) {
				unused = append(unused, name)
			}
		}
	}
	return used, unused
}
