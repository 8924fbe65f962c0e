package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/draw"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/fleet/policy"
	"github.com/agenthue/agenthue/internal/text"
)

func (a *app) explainCommand() *cobra.Command {
	var flags fleetFlags
	cmd := &cobra.Command{
		Use:     "explain AGENT [PATH...]",
		Short:   "Show why an agent should have its colour, and who it works with",
		Example: "  agenthue explain code-review\n  agenthue explain .claude/agents/planner.md --policy capability",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.explain(&flags, args[0], args[1:]) },
	}
	flags.addTo(cmd)
	return cmd
}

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

func (a *app) explain(flags *fleetFlags, agent string, paths []string) error {
	if len(paths) == 0 && slices.Contains([]string{".md", ".toml", ".json"}, strings.ToLower(filepath.Ext(agent))) {
		paths = []string{filepath.Dir(agent)}
	}
	r, err := a.checkFleet(flags, paths)
	if err != nil {
		return err
	}
	verdicts, err := r.Named(agent)
	if err != nil {
		return err
	}
	var explanations []explanation
	for i, v := range verdicts {
		tools := v.Tools
		e := explanation{
			v.Name, v.Path, v.Host.Name, v.Config.Policy, append([]string{}, tools.Listed...), tools.Inherits,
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
		explanations = append(explanations, e)
		if a.format == "text" {
			if i > 0 {
				a.println()
			}
			a.printExplanation(v, e)
		}
	}
	if a.format == "json" {
		return a.printJSON(map[string]any{"agents": explanations})
	}
	return nil
}

func (a *app) printExplanation(v *policy.Verdict, e explanation) {
	style, columns := a.newStyler(), a.width(200)
	field := func(title, value string) { a.printHanging(fmt.Sprintf("%-10s", title), value, columns) }
	a.println(style.bold(text.Line(v.Name)), "  ", text.Line(v.Path))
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
	a.println()
	for i, rule := range e.Rules {
		sign := map[string]string{"matched": "✓", "not matched": "✗", "not reached": "·"}[rule.Outcome]
		a.printf("%s %d. %s → %s: %s", sign, i+1, rule.Name, style.chip(rule.Color), text.Line(rule.Reason))
	}
	a.println()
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
	a.printCoworkers(style, e.Coworkers)
}

func (a *app) printCoworkers(style styler, coworkers []coworker) {
	if len(coworkers) == 0 {
		return
	}
	a.println("\n", style.bold("works with"))
	chips := make([]string, len(coworkers))
	var nameWidth, chipWidth int
	for i, other := range coworkers {
		chips[i] = "no colour"
		if other.Declared != nil {
			chips[i] = style.chip(*other.Declared)
		}
		nameWidth, chipWidth = max(nameWidth, ansi.StringWidth(draw.Line(other.Name, 40))), max(chipWidth, ansi.StringWidth(chips[i]))
	}
	for i, other := range coworkers {
		sign := map[bool]string{true: "= ", false: "  "}[other.SharesColor]
		a.println(sign, draw.Pad(draw.Line(other.Name, 40), nameWidth), "  ", draw.Pad(chips[i], chipWidth), "  ", text.Line(other.Reason))
	}
}
