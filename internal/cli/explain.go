package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agenthue/agenthue/internal/policy"
	"github.com/agenthue/agenthue/internal/text"
)

func (a *app) explainCommand() *cobra.Command {
	var flags fleetFlags
	cmd := &cobra.Command{
		Use:     "explain AGENT [PATH...]",
		Short:   "Show why an agent should have its colour, rule by rule",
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
	Finding  policy.Code     `json:"finding,omitempty"`
}

func (a *app) explain(flags *fleetFlags, agent string, paths []string) error {
	if len(paths) == 0 && strings.EqualFold(filepath.Ext(agent), ".md") {
		paths = []string{filepath.Dir(agent)}
	}
	s, err := a.survey(flags, paths)
	if err != nil {
		return err
	}
	verdicts, err := s.Named(agent)
	if err != nil {
		return err
	}
	var explanations []explanation
	for i, v := range verdicts {
		tools := v.Tools()
		e := explanation{
			v.Name, v.Path, v.Host.Name, v.Config.Policy, append([]string{}, tools.Listed...), tools.Inherits,
			nil, policy.Optional(v.Color.Value), policy.Optional(v.Expected), v.Code,
		}
		outcomes := map[bool]string{true: "matched", false: "not matched"}
		for _, step := range v.Steps() {
			e.Rules = append(e.Rules, explainedRule{step.Rule.Name, step.Rule.Color, outcomes[step.Matched], step.Reason})
		}
		for _, rule := range v.Config.Rules[len(e.Rules):] {
			e.Rules = append(e.Rules, explainedRule{rule.Name, rule.Color, "not reached", "not reached"})
		}
		if explanations = append(explanations, e); a.format == "text" {
			if i > 0 {
				a.println()
			}
			a.printExplanation(v, e)
		}
	}
	if a.format == "json" {
		return a.printJSON(object{"agents": explanations})
	}
	return nil
}

func (a *app) printExplanation(v *policy.Verdict, e explanation) {
	ink, columns := a.newInk(), width(200)
	field := func(title, value string) { a.printHanging(fmt.Sprintf("%-10s", title), value, columns) }
	a.println(ink.bold(text.Line(v.Name)), "  ", text.Line(v.Path))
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
	field("policy", e.Policy)
	a.println()
	for i, rule := range e.Rules {
		sign := map[string]string{"matched": "✓", "not matched": "✗", "not reached": "·"}[rule.Outcome]
		a.printf("%s %d. %s → %s: %s", sign, i+1, rule.Name, ink.chip(rule.Color), text.Line(rule.Reason))
	}
	a.println()
	switch {
	case v.Exempt:
		field("expected", "nothing: "+v.Config.Path+" exempts it")
	case !v.Host.HasColors():
		field("expected", "nothing: "+v.Host.Title+" has no color field")
	default:
		field("expected", v.Why())
	}
	field("declared", cmp.Or(v.Color.Value, "nothing")+map[bool]string{true: " [" + string(v.Code) + "]"}[v.Code != ""])
}
