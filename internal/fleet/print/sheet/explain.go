package sheet

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/text"
)

type explainedRule struct {
	Name    string `json:"name"`
	Color   string `json:"color"`
	Outcome string `json:"outcome"` // "matched", "not matched" or "not reached"
	Reason  string `json:"reason"`
}

type explanation struct {
	Name     string          `json:"name"`
	Path     string          `json:"path"`
	Host     string          `json:"host"`
	Policy   string          `json:"policy"`
	Tools    []string        `json:"tools"`
	Inherits bool            `json:"inherits"`
	Rules    []explainedRule `json:"rules"`
	Declared *string         `json:"declared"`
	Expected *string         `json:"expected"`
	Finding  finding.Code    `json:"finding,omitempty"`

	Coworkers []coworker `json:"coworkers"`
}

type coworker struct {
	Name        string  `json:"name"`
	Path        string  `json:"path"`
	Declared    *string `json:"declared"`
	JoinedBy    string  `json:"joined_by"`
	Reason      string  `json:"reason"`
	SharesColor bool    `json:"shares_color"`
}

func explain(r *policy.Result, v *policy.Verdict) explanation {
	e := explanation{
		v.Name, v.Path, v.Host.Name, v.Config.Policy, append([]string{}, v.Tools.Listed...), v.Tools.Inherits,
		nil, finding.Optional(v.Color.Value), finding.Optional(v.Expected), v.Code, []coworker{},
	}
	for _, other := range r.Coworkers(v) {
		e.Coworkers = append(e.Coworkers, coworker{other.Name, other.Path, finding.Optional(other.Color.Value), other.JoinedBy, other.How, other.SharesColor})
	}
	outcomes := map[bool]string{true: "matched", false: "not matched"}
	for _, result := range v.RuleResults() {
		e.Rules = append(e.Rules, explainedRule{result.Rule.Name, result.Rule.Color, outcomes[result.Matched], result.Reason})
	}
	for _, rule := range v.Config.Rules[len(e.Rules):] {
		e.Rules = append(e.Rules, explainedRule{rule.Name, rule.Color, "not reached", "not reached"})
	}
	return e
}

// ExplainJSON is the result of explain, ready to encode.
func ExplainJSON(r *policy.Result, verdicts []*policy.Verdict) any {
	var explanations []explanation
	for _, v := range verdicts {
		explanations = append(explanations, explain(r, v))
	}
	return map[string]any{"agents": explanations}
}

// Explain shows, for each agent, how the rules apply to it and who it works with.
func (s Style) Explain(r *policy.Result, verdicts []*policy.Verdict) (out []string) {
	for i, v := range verdicts {
		if i > 0 {
			out = append(out, "")
		}
		out = append(out, s.explanation(v, explain(r, v))...)
	}
	return out
}

func (s Style) explanation(v *policy.Verdict, e explanation) (out lines) {
	field := func(title, value string) {
		out = append(out, draw.Hang(fmt.Sprintf("%-10s", title), value, s.Width)...)
	}
	out.add("%s  %s", s.Bold(text.Line(v.Name)), text.Line(v.Path))
	host := v.Host.Title
	if v.Guessed {
		host += ", a guess"
	}
	field("host", host)
	switch listed := strings.Join(e.Tools, ", "); {
	case e.Inherits && listed == "":
		field("tools", "lists none, so it inherits all of its host's, less any that it denies")
	case e.Inherits:
		field("tools", listed+"; it also inherits tools that it does not list")
	default:
		field("tools", cmp.Or(listed, "none"))
	}
	if fault := v.Tools.Fault; fault != nil {
		field("", "but "+v.Host.Title+" misreads them: "+fault.Text)
	}
	for _, f := range v.LoadFindings() {
		field(string(f.Severity), f.Message)
	}
	field("policy", e.Policy)
	out.add("")
	for i, rule := range e.Rules {
		sign := map[string]string{"matched": "✓", "not matched": "✗", "not reached": "·"}[rule.Outcome]
		out.add("%s %d. %s → %s: %s", sign, i+1, rule.Name, s.Chip(rule.Color), text.Line(rule.Reason))
	}
	out.add("")
	switch {
	case v.Exempt:
		field("expected", "nothing: "+v.Config.Path+" exempts it")
	case !v.Host.Colors.HasField():
		field("expected", "nothing: "+v.Host.Title+" has no color field")
	case v.Expected == "":
		field("expected", "nothing: "+v.Host.Title+" shows no such agent")
	default:
		field("expected", v.Why())
	}
	field("declared", cmp.Or(v.Color.Value, "nothing")+map[bool]string{true: " [" + string(v.Code) + "]"}[v.Code != ""])
	return append(out, s.coworkers(e.Coworkers)...)
}

func (s Style) coworkers(coworkers []coworker) (out lines) {
	if len(coworkers) == 0 {
		return nil
	}
	out = lines{"", s.Bold("works with")}
	chips := make([]string, len(coworkers))
	var nameWidth, chipWidth int
	for i, other := range coworkers {
		chips[i] = "no colour"
		if other.Declared != nil {
			chips[i] = s.Chip(*other.Declared)
		}
		nameWidth, chipWidth = max(nameWidth, ansi.StringWidth(draw.Line(other.Name, 40))), max(chipWidth, ansi.StringWidth(chips[i]))
	}
	for i, other := range coworkers {
		sign := map[bool]string{true: "= ", false: "  "}[other.SharesColor]
		out.add("%s%s  %s  %s", sign, draw.Pad(draw.Line(other.Name, 40), nameWidth), draw.Pad(chips[i], chipWidth), text.Line(other.Reason))
	}
	return out
}
