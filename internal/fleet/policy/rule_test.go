package policy

import (
	"fmt"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/fleettest"
)

func TestConditions(t *testing.T) {
	fleettest.Enter(t, files{claude + "04-sec/Api-Review.md": "@model: org/opus; tools: Edit, Bash(git *); disallowedTools: Edit; meta: {team: [core, web]}"})
	for conditions, want := range map[string]string{
		"when: {name: '*-REVIEW'}":                   `true name "Api-Review" matches *-REVIEW`,
		"when: {name: [a, b]}":                       `false name "Api-Review" does not match a or b`,
		"when: {name: [a, 'api*']}":                  `true name "Api-Review" matches api*`,
		"when: {model: '*opus'}":                     `true model "org/opus" matches *opus`,
		"when: {model: org}":                         `false …`,
		"when: {path: '*.md'}":                       `false path ".claude/agents/04-sec/Api-Review.md" does not match *.md`,
		"when: {path: '**/*.md'}":                    "true …",
		"when: {path: .}":                            "true …",
		"when: {path: ./.claude/agents/}":            "true …",
		"when: {path: '.claude/agents/04-*'}":        "true …",
		"when: {path: .claude/agents/04}":            "false …",
		"when: {host: claude}":                       `true host "claude" matches claude`,
		"when: {host: pi}":                           "false …",
		"when: {tools: bash}":                        `true tools "Edit, Bash(git *)" matches bash`,
		"when: {tools: ['Bash(git*']}":               "true …",
		"when: {tools: ['Bash(rm*']}":                "false …",
		"when: {lists: edit}":                        "true it lists Edit",
		"when: {lists: dispatch}":                    "false it lists no tool to dispatch agents",
		"when: {can: edit}":                          "false it cannot change files",
		"when: {fields: {meta.team: web}}":           `true meta.team "core, web" matches web`,
		"when: {fields: {meta: team}}":               "true …",
		"when: {fields: {memory: '*'}}":              "false it sets no memory",
		"when: {host: claude, lists: edit}":          `true host "claude" matches claude, and it lists Edit`,
		"when: {host: claude, can: edit}":            "false it cannot change files",
		"unless: {lists: edit}":                      "false excepted, as it lists Edit",
		"unless: {can: edit, host: claude}":          "false excepted, as host…",
		"unless: {can: edit}":                        "true it takes every agent that is left",
		"when: {host: claude}, unless: {model: '*'}": "false excepted, as model…",
	} {
		fleettest.Write(t, files{settings: "rules: [{color: red, " + conditions + "}]"})
		v := mustCheck(t, Options{}).Verdicts[0]
		results := v.RuleResults()
		expect(t, []string{conditions + fmt.Sprint(" ", results[0].Matched, " ", results[0].Reason)}, conditions+" "+want)
		if (v.Expected == "red") != results[0].Matched || (len(results) == 1) != results[0].Matched {
			t.Errorf("%s: expects %s, after %d rules", conditions, v.Expected, len(results))
		}
	}
}

func TestWhatComesFirst(t *testing.T) {
	const rules = "rules: [{when: {name: a}, color: green}, {when: {can: edit}, color: orange}]\npolicy: role\n"
	for _, test := range []struct {
		config  string
		options Options
		want    string
	}{
		{rules + "pins: {a: blue, .claude/agents/a.md: pink}", Options{}, "pink (pin at .agenthue.yaml:3), drawn in pink pinned"},
		{rules + "pins: {a: blue}", Options{}, "blue (pin at .agenthue.yaml:3), drawn in blue pinned"},
		{rules, Options{}, "green (rule 1 at …), drawn in red declared"},
		{"rules: [{name: own, when: {can: edit}, color: orange}]\npolicy: role", Options{}, "orange (own at .agenthue.yaml:1: it can change files (Edit))…"},
		{"rules: [{when: {name: a}, color: any}]\npolicy: role", Options{}, "red (rule 1 at .agenthue.yaml:1: any valid colour stands)…"},
		{"rules: [{when: {name: b}, color: blue}]", Options{}, "red (distinct: any valid colour stands)…"},
		{rules, Options{Policy: "role"}, "yellow (role/editor…"},
	} {
		fleettest.Enter(t, files{settings: test.config, claude + "a.md": "@color: red; tools: Edit"})
		v := mustCheck(t, test.options).Verdicts[0]
		color, source := v.Preference()
		expect(t, []string{v.Why() + ", drawn in " + color + " " + source}, test.want)
	}
}

func TestPresets(t *testing.T) {
	fleettest.Enter(t, files{
		claude + "a.md": "@tools: Edit, Agent", claude + "b-review.md": "@tools: Edit", claude + "c-review.md": "@tools: Read",
		claude + "d-reviewer.md": "@tools: Read", claude + "e.md": "@", claude + "plan-review-f.md": "@tools: Read; memory: user",
	})
	expect(t, []string{expected(mustCheck(t, Options{Policy: "role"})), expected(mustCheck(t, Options{Policy: "capability"}))},
		"purple yellow green cyan cyan green", "purple yellow green green purple yellow")
}

func TestTheNearestConfigGoverns(t *testing.T) {
	fleettest.Enter(t, files{settings: "rules: [{color: red}]", "a/" + claude + "a.md": "@", "b/.agenthue.yml": "rules: [{color: pink}]", "b/" + claude + "b.md": "@"})
	expect(t, []string{expected(mustCheck(t, Options{}))}, "red pink")
}
