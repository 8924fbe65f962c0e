package policy

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/testkit/fleettest"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

type files = fleettest.Files

// The folders of some hosts, and the config. The fields of a short definition start on line 4.
const (
	claude   = ".claude/agents/"
	opencode = ".opencode/agents/"
	gemini   = ".gemini/agents/"
	pi       = ".pi/agents/"
	settings = config.Name
	manifest = ".claude-plugin/plugin.json"
)

var expect = fleettest.Expect

func describeFindings(all []finding.Finding) (lines []string) {
	for _, f := range all {
		lines = append(lines, fmt.Sprintf("%s:%d:%d %s %s: %s", f.Path, f.Line, f.Column, f.Severity, f.Code, f.Message))
	}
	return lines
}

type findingsCase struct {
	files   files
	options Options
	want    []string
}

func expectFindings(t *testing.T, cases map[string]findingsCase) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			fleettest.Enter(t, test.files)
			expect(t, describeFindings(mustCheck(t, test.options).Findings()), test.want...)
		})
	}
}

func TestFindingsAboutColors(t *testing.T) {
	const eight = "red, blue, green, yellow, purple, orange, pink, cyan"
	expectFindings(t, map[string]findingsCase{
		"valid": {files: files{claude + "a.md": "@color: red", pi + "a.md": "@color: Teal", gemini + "a.md": "@", opencode + "a.md": "@color: '#ABCDEF'"}},
		"missing": {files: files{claude + "a.md": "@", claude + "b.md": "@color:"}, want: []string{
			claude + `a.md:1:1 error missing-color: "a" has no colour; expected blue (distinct: the least used among its neighbours)`,
			claude + `b.md:4:7 error missing-color: "b" has no colour; expected orange…`,
		}},
		"invalid": {files: files{claude + "a.md": "@color: teal", claude + "b.md": "@color: Blue", claude + "c.md": "@color: sparkly", claude + "d.md": "@Colour: red"}, want: []string{
			claude + `a.md:4:8 error invalid-color: "a" has colour "teal", but Claude Code takes only ` + eight + "; expected cyan (distinct: the nearest valid colour)",
			claude + `b.md:4:8 error invalid-color: "b" has colour "Blue", but Claude Code takes names in lower case; expected blue (distinct: the colour that was meant)`,
			claude + `c.md:4:8 error invalid-color: …; expected orange (distinct: the least used among its neighbours)`,
			claude + `d.md:4:9 error invalid-color: "d" has colour "red", but the key must be spelt "color"; expected red…`,
		}},
		"on a strict host": {
			files: files{opencode + "a.md": "@color: #ff0000", opencode + "b.md": "@color:", opencode + "c.md": "@Colour: sparkly", ".opencode/modes/d.md": "@color: red", ".opencode/modes/e.md": "@color: #00ff00"},
			want: []string{
				opencode + `a.md:4:8 error invalid-color: …, but it has no quotes, so YAML reads it as a comment, and opencode 1 will not start (opencode 2 skips the agent); expected "#ff0000" (…`,
				opencode + `b.md:4:7 error invalid-color: "b" has an empty colour, and opencode 1 will not start unless it is primary, …"#rrggbb" (opencode 2 skips the agent); expected…`,
				opencode + `c.md:4:9 error missing-color: "c" has colour "sparkly", but the key must be spelt "color"; expected…`,
				`.opencode/modes/d.md:4:8 error invalid-color: "d" has colour "red", but opencode 1 skips the file unless it is…`,
				`.opencode/modes/e.md:4:8 error invalid-color: …reads it as a comment (opencode 2 skips the agent); expected…`,
			},
		},
		"unsupported": {files: files{gemini + "a.md": "@color: red"}, want: []string{
			gemini + `a.md:4:8 error unsupported-color: "a" has a colour, but Gemini CLI has no color field, so the agent will not load; remove it`,
		}},
		"wrong": {
			files: files{
				settings: "rules: [{when: {name: a}, color: teal}, {when: {name: b}, color: '#808080'}]\npolicy: role\npins: {c: pink}", claude + "a.md": "@color: red",
				claude + "b.md": "@color: red", claude + "c.md": "@color: red", claude + "d.md": "@color: red; tools: Edit", claude + "e.md": "@color: cyan", opencode + "f.md": "@color: '#000000'",
			},
			want: []string{
				claude + `a.md:4:8 error wrong-color: "a" is red; expected cyan, as Claude Code has no teal (rule 1 at .agenthue.yaml:1: name "a" matches a)`,
				claude + `b.md:4:8 error wrong-color: "b" is red; expected blue, as Claude Code has no #808080…`,
				claude + `c.md:4:8 error wrong-color: "c" is red; expected pink (pin at .agenthue.yaml:3)`,
				claude + `d.md:4:8 error wrong-color: "d" is red; expected yellow (role/editor: it lists Edit)`,
				opencode + `f.md:4:8 error wrong-color: "f" is #000000; expected "#08a4b4" (role/other: it takes every agent that is left)`,
			},
		},
		"hex that meets a rule for a name": {files: files{
			settings: "policy: role", opencode + "a.md": "@color: '#08A4B4'", opencode + "b.md": "@color: '#0ea3b9'", opencode + "c.md": "@color: '#26d5ee'",
		}},
		"but not where the host has the name": {files: files{settings: "policy: role", pi + "a.md": "@color: '#08a4b4'"}, want: []string{"…wrong-color: …expected cyan…"}},
		"an agent that is never shown": {
			files: files{opencode + "a.md": "@disable: true", opencode + "b.md": "@disable: true; color: info", opencode + "c.md": "@disable: true; color: red"},
			want:  []string{opencode + "c.md:5:8 error invalid-color…"},
		},
		"a guessed host": {files: files{"agents/a.md": "@color: teal"}, want: []string{`…, but Claude Code (a guess) takes only…`}},
		"a folder that two hosts load": {
			files: files{manifest: `{"name": "p"}`, "gemini-extension.json": "{}", "agents/a.md": "@color: red", "agents/b.md": "@", "agents/c.md": "@color: teal; tools: Read"},
			want: []string{
				`agents/a.md:4:8 error unsupported-color: …but Gemini CLI, which loads this folder too, has no color field…; give Claude Code and Gemini CLI each their own file`,
				`agents/b.md:1:1 error missing-color: "b" has no colour; give Claude Code and Gemini CLI each their own file`,
				`agents/c.md:4:8 error invalid-color…`,
				`agents/c.md:5:1 error unreadable: Gemini CLI, which loads this folder too, skips this agent: tools must be a list…`,
			},
		},
		"--host in another host's folder": {files: files{opencode + "a.md": "@color: red", ".kiro/agents/b.md": "@"}, options: Options{Host: "claude"}, want: []string{
			`.kiro/agents/b.md:1:1 error missing-color: "b" has no colour; use --host claude only for that host's files`,
			opencode + `a.md:4:8 error invalid-color: …but opencode 1, in whose folder it lies, will not start unless…; use --host claude only for that host's files`,
		}},
		"host: leaves a host's folder alone": {
			files: files{settings: "host: claude", ".kiro/agents/a.md": "@", opencode + "b.md": "@color: '#ff0000'", "docs/agents/c.md": "@"},
			want:  []string{"docs/agents/c.md:1:1 error missing-color…"},
		},
	})
}

func TestFindingsAboutLoading(t *testing.T) {
	const red = "color: '#ff0000'"
	expectFindings(t, map[string]findingsCase{
		"skipped, misread or guessed": {
			files: files{claude + "a.md": "@name: a:b; color: red", claude + "b.md": "@color: red; color: red", "agents/c.md": "@name: -c; color: red", "agents/d.md": "@color: red; x: \"a\" b"},
			want: []string{
				claude + "a.md:3:1 error unreadable: Claude Code skips this agent: name must be…",
				claude + `b.md:5:1 warning unreadable: "color" is already set on line 4: keep one`,
				"agents/c.md:3:1 warning unreadable: Claude Code (a guess) skips this agent…",
				"agents/d.md:5:1 error unreadable: Claude Code (a guess) skips this agent…",
			},
		},
		"a file that gives no agent": {
			files: files{manifest: `{"name": "p", "agents": ["./a.md"]}`, "a.md": "@color: red", "b.md": "@", claude + "c.md": "---\n", claude + "d.x.md": "---\n", settings: "exempt: [d]"},
			want:  []string{claude + "c.md:1:1 error unreadable…", "b.md:1:1 warning unreadable: Claude Code does not load it…"},
		},
		"notes among agents": {
			files: files{pi + "NOTES.md": "You", pi + "design-notes.md": "Soon", pi + "AGENTS.md": "You", pi + "how.md": "# How we work", pi + "PLAN.md": "Soon", pi + "prompt.md": "# Scout\nYou look."},
			want: []string{
				pi + "AGENTS.md:1:1 warning unreadable: pi offers this file as an agent…", pi + "NOTES.md…warning…", pi + "PLAN.md…warning…",
				pi + "design-notes.md…warning…", pi + "how.md…warning…", pi + "prompt.md:1:1 error missing-color…",
			},
		},
		"notes with a page's frontmatter": {
			files: files{
				pi + "a.md": "---\ntitle: Conventions\n---\nBe brief.", pi + "b.md": "---\ntitle: Scout\n---\nYou look.",
				pi + "c.md": "---\ntitle: Scout\ntools: read\n---\nLook.", pi + "d.md": "---\ndate: 2026-05-01\n---\nWe met.",
			},
			want: []string{pi + "a.md…offers this file…", pi + "b.md…missing-color…", pi + "c.md…missing-color…", pi + "d.md…offers this file…"},
		},
		"a prompt and a guide address different readers": {
			files: files{
				pi + "QA.md": "Act as a tester.", pi + "guide.md": "# Agents\nYou can add one.\nYour PR needs a test.\nYouTube has a talk.",
				pi + "license.md": "You must keep this notice.", pi + "release-notes.md": "You write them.", pi + "task.md": "# Scout\n- Your job: look.",
			},
			want: []string{
				pi + "QA.md…missing-color…", pi + "guide.md…offers this file…", pi + "license.md…offers this file…",
				pi + "release-notes.md…missing-color…", pi + "task.md…missing-color…",
			},
		},
		"an agent may be named after a project's file": {
			files: files{claude + "changelog.md": "---\nname: changelog\ncolor: red\n---\n", claude + "CHANGELOG.v1.md": "---\nname: x\n---\n", "agents/license.md": "@"},
			want:  []string{claude + "changelog.md…error unreadable…no description…", "agents/license.md…missing-color…"},
		},
		"notes in a plugin": {
			files: files{manifest: `{"name": "p"}`, "agents/a.md": "How you add an agent.", "agents/b.md": "**You** look.", "agents/c.md": "\n---\ncolor: red\n---\n"},
			want:  []string{"agents/a.md:1:1 warning unreadable: Claude Code offers this file…", "agents/b.md…missing-color…", "agents/c.md…unreadable…", "agents/c.md…invalid-color…"},
		},
		"tools": {files: files{pi + "a.md": "@color: red; tools: Read", pi + "b.md": "@name: a:b; color: red; tools: Read"}, want: []string{
			pi + `a.md:5:1 warning unreadable-tools: pi misreads the tools of "a": "Read" gives no tool: write read`, pi + "b.md:3:1 error unreadable: …",
		}},
		"one name twice in a team": {
			files: files{claude + "a.md": "@color: red", claude + "b.md": "@name: a; color: red", pi + "a.md": "@color: red", "sub/" + claude + "a.md": "@color: red"},
			want:  []string{claude + `b.md:1:1 warning duplicate-name: "a" is also the name in .claude/agents/a.md, and Claude Code uses only one of them`},
		},
		"a key that the host's release does not know": {files: files{gemini + "a.md": "@effort: 1", gemini + "b.md": "@tools: [new_tool]"}, want: []string{
			gemini + `a.md:4:1 error unknown-to-host: Gemini CLI 0.72.0 skips this agent: it does not know the key "effort": remove that; for a newer release, turn unknown-to-host off`,
			gemini + `b.md:4:1 error unknown-to-host: Gemini CLI 0.72.0 skips this agent: unknown tool "new_tool"…`,
		}},
		"turning that off hides no other fault": {
			files: files{settings: "severity: {unknown-to-host: off}", gemini + "a.md": "@effort: 1", gemini + "b.md": "@effort: 1; model: 3"},
			want:  []string{gemini + "b.md:5:1 error unreadable…"},
		},
		"a team that names an agent which it lacks": {files: files{"team.yaml": "agents:\n  root:\n    model: m\n    sub_agents: [ghost]\n"}, want: []string{
			`team.yaml:4:1 error unreadable: docker-agent (a guess) will not start: sub_agents names "ghost"…`,
		}},
		"opencode's two versions": {
			files: files{
				opencode + "a.md": "@color: primary", opencode + "b.md": "---\nmodel: sonnet\n" + red + "\n---\n", opencode + "c.md": "@mode: x; " + red,
				opencode + "d.md": "@permissions: []; color: primary", opencode + "e.md": "---\nmodel: {providerID: a, model: b}\n" + red + "\n---\n",
				opencode + "f.md": "---\ncolor: red\n---\n", opencode + "g.md": "@name: ''; " + red, ".opencode/modes/h.md": "@steps: 0; " + red,
				opencode + "i.md": "@disabled: true; color: primary",
			},
			want: []string{
				opencode + `a.md:4:8 warning other-version: "a" is primary on opencode 1, but opencode 2 draws only quoted "#rrggbb"`,
				opencode + "b.md:2:1 warning other-version: opencode 2 skips this agent: model must be written PROVIDER/MODEL",
				opencode + "c.md:4:1 error unreadable: opencode 1 will not start, and opencode 2 skips this agent: mode must be…",
				opencode + `d.md:5:8 error invalid-color: "d" has colour "primary", but opencode 2 takes only quoted "#rrggbb"; expected "#…`,
				opencode + "e.md:2:1 warning other-version: opencode 1 will not start: model must be text…",
				opencode + "f.md:2:8 error invalid-color: …opencode 1 will not start unless…(opencode 2 shows no colour); expected…",
				opencode + "g.md:3:1 error unreadable: opencode 1 skips this agent: its name is empty…",
				".opencode/modes/h.md:4:1 error unreadable: opencode 1 skips this agent, and opencode 2 skips this agent: steps…",
			},
		},
		"opencode 2's settings": {
			files: files{"opencode.json": `{"agent": {"a": {"color": "#ff0000"}},` + "\n" + `"agents": {"a": {"color": "#ff0000"}, "n": 3,` + "\n" + `"b": {"color": "info"},` + "\n" + `"c": {"mode": "x", "color": "#00ff00"}}}`},
			want: []string{
				"opencode.json:1:1 warning other-version: opencode 2 skips this agent: it uses only the entry of this name under agents: keep one",
				`opencode.json:3:16 error invalid-color: "b" has colour "info", but opencode 2 takes only…`,
				"opencode.json:4:1 error unreadable: opencode 2 skips this agent: mode must be…",
			},
		},
	})
}

func TestFindingsAboutTheConfig(t *testing.T) {
	with := func(config string) files {
		return files{settings: config, claude + "scout.md": "@color: red", claude + "sub/coder.md": "@color: red"}
	}
	scoutAlone := Options{Paths: []string{claude + "scout.md"}}
	expectFindings(t, map[string]findingsCase{
		"pins that are in use": {files: with("pins: {Explore: red, coder: red, ./.claude/agents/scout.md: red}"), options: scoutAlone},
		"pins that are not": {files: with("pins: {zed: red, codar: red, scout: red}"), want: []string{
			settings + `:1:1 error unused-pin: the pin for "codar" names no agent: did you mean "coder"?`, settings + `:1:1 error unused-pin: the pin for "zed" names no agent`,
		}},
		"a pin for a copy that was left out":    {files: files{settings: "pins: {b: red}", claude + "a.md": "@color: red", "docs/agents/b.md": "@"}},
		"a path that matches outside the check": {files: with("rules: [{when: {path: '**/sub', name: nobody}, color: red}]"), options: scoutAlone},
		"dead rules": {
			files: with("rules:\n- {when: {name: a}, unless: {name: '*'}, color: red}\n- {when: {name: 'b*'}, color: red}\n- {when: {name: bb}, color: red}\n" +
				"- when:\n    path: gone\n  color: red\n- unless:\n    name: '!a'\n  color: red"),
			want: []string{
				settings + `:2:1 error dead-rule: "rule 1" can never match: its unless excepts every agent that its when takes`,
				settings + `:4:1 error dead-rule: "rule 3" can never match: "rule 2" on line 3 takes all of its agents first`,
				settings + `:6:1 error dead-rule: "rule 4" matches nothing: no agent's path is gone…`,
				settings + `:9:1 error dead-rule: "rule 5" has "!a", but…`,
			},
		},
		"a preset after a rule for everyone": {files: with("rules: [{color: red}]\npolicy: role")},
		"dead patterns": {files: with("exempt: ['!a']\nshare:\n- [scout, codar]\nseverity: {dead-rule: warning}"), want: []string{
			settings + `:1:1 warning dead-rule: exempt has "!a"…`, settings + `:3:1 warning dead-rule: share has "codar", which names no agent`,
		}},
		"a rules file is judged once, across configs": {
			files: files{
				"rules.yaml":    "rules:\n- {when: {path: .claude}, color: red}\n- {when: {path: gone}, color: red}",
				"a/" + settings: "", "a/" + pi + "a.md": "@color: red", "b/" + settings: "", "b/" + claude + "b.md": "@color: red",
			},
			options: Options{Policy: "rules.yaml"}, want: []string{"rules.yaml:3:1 error dead-rule…"},
		},
		"another config's agents do not keep a rule alive": {
			files: files{"a/" + settings: "rules: [{when: {path: .claude}, color: red}]", "a/" + pi + "a.md": "@color: red", "b/" + settings: "", "b/" + claude + "b.md": "@color: red"},
			want:  []string{"a/" + settings + ":1:1 error dead-rule…"},
		},
		"what is off or exempt": {files: files{
			settings:        "severity: {missing-color: off, unreadable: off, unused-pin: off}\nexempt: [b, '.pi/ag*']\npins: {nobody: red}",
			claude + "a.md": "@", claude + "b.md": "@color: teal; tools: all", claude + "c.md": "---\n", claude + "d.md": "@name: a:b", pi + "e.md": "@color: sparkly",
		}},
	})
}

func TestSharedColors(t *testing.T) {
	pair := func(config string) files {
		return files{settings: config, claude + "a-1.md": "@color: red", claude + "b-1.md": "@color: red", ".claude/commands/go.md": "a-1\nb-1"}
	}
	onA, onB := []string{claude + "a-1.md:4:8 warning shared-color…"}, []string{claude + "b-1.md:4:8 warning shared-color…"}
	expectFindings(t, map[string]findingsCase{
		"the later agent gets it": {files: pair(""), want: []string{
			claude + `b-1.md:4:8 warning shared-color: "b-1" and "a-1" are both red, and work together: .claude/commands/go.md:2 names both`,
		}},
		"unless that is pinned":        {files: pair("pins: {b-1: red}"), want: onA},
		"or exempt":                    {files: pair("exempt: [b-1]"), want: onA},
		"or not checked":               {files: pair(""), options: Options{Paths: []string{claude + "a-1.md"}}, want: onA},
		"pinned beside an exempt":      {files: pair("pins: {b-1: red}\nexempt: [a-1]"), want: onB},
		"a rule gives it on purpose":   {files: pair("rules: [{color: red}]")},
		"a config accepts the pair":    {files: pair("share: [[a-1, '.claude/agents/b-*']]")},
		"as one flat group":            {files: pair("share: [a-1, b-1]")},
		"but not across groups":        {files: pair("share: [[a-1], [b-1]]"), want: onB},
		"an exempt pair beside others": {files: files{settings: "exempt: [a, b]", claude + "a.md": "@color: red; tools: Agent(b)", claude + "b.md": "@color: red", claude + "c.md": "@color: red"}},
		"ordinary words":               {files: files{claude + "lead.md": "@color: red|Ask a coder.", claude + "coder.md": "@color: red"}},
		"a host that draws none":       {files: files{".qwen/agents/a-1.md": "@color: red|b-1", ".qwen/agents/b-1.md": "@color: red"}},
		"hex that looks the same": {
			files: files{pi + "a.md": "@color: '#ff0000'; allowed_subagents: b, c", pi + "b.md": "@color: '#fe0000'", pi + "c.md": "@color: '#ee0000'"},
			want:  []string{pi + "b.md:4:8 warning shared-color: …work together: .pi/agents/a.md lets a dispatch b"},
		},
		"an exempt translation": {
			files: files{settings: "exempt: [ja]", "en/agents/a-1.md": "@color: red", "en/agents/b-1.md": "@color: red", "ja/agents/a-1.md": "@", "commands/go.md": "a-1 b-1"},
			want:  []string{"en/agents/b-1.md:4:8 warning shared-color…"},
		},
	})
}

func TestAFileThatALinkShares(t *testing.T) {
	fleettest.Enter(t, files{claude + "a.md": "@color: red", ".opencode/keep": ""})
	ostest.Symlink(t, "../.claude/agents", ".opencode/agents")
	r := mustCheck(t, Options{})
	expect(t, describeFindings(r.Findings()), "…invalid-color: …opencode 1, which shares the file through a link, will not start…each their own file")
	if f := r.Findings()[0]; f.Expected != nil {
		t.Errorf("expected %s", *f.Expected)
	}
	expect(t, describeRepairs(r.Fix(false, nil)), "…refused: opencode 1, which shares the file through a link, has other colours…")
	_, err := propose(r, "b", "claude", "")
	expect(t, []string{fmt.Sprint(err)}, "opencode also loads …, and would not accept…")
}

func TestWhatAFindingHolds(t *testing.T) {
	fleettest.Enter(t, files{
		settings:        "rules:\n- {name: mine, when: {name: c}, color: blue}\n- {name: dead, when: {name: c}, color: blue}\npins: {nobody: red}",
		claude + "a.md": "@color: teal; tools: Agent(b)", claude + "b.md": "@tools: all", claude + "c.md": "@color: red", claude + "d.md": "@name: e; color: red; tools: Agent(c)",
		claude + "e.md": "@color: pink", gemini + "f.md": "@color: red", opencode + "g.md": "@color: info",
	})
	var got []string
	for _, f := range mustCheck(t, Options{}).Findings() {
		values := ""
		for _, value := range []*string{f.Declared, f.Expected} {
			values += *cmp.Or(value, new("-")) + " "
		}
		got = append(got, strings.Join([]string{f.Agent, values + f.Rule, f.Source, f.Coworker + " " + f.JoinedBy, f.Gist, f.Detail}, "|"))
	}
	expect(t, got,
		"|- - dead|| ||",
		"nobody|- - || ||",
		"a|teal cyan distinct|color: teal| |the agent has a colour, but Claude Code takes only red, …, cyan|a: teal → cyan",
		"b|- … distinct|| |the agent has no colour|b: none → …",
		"b|- - || |Claude Code misreads the tools: it has none…|b",
		"c|red blue mine at .agenthue.yaml:2|color: red| |the colour is not the one that mine at .agenthue.yaml:2 gives|c: red → blue",
		"e|red - |color: red|c .claude/agents/d.md|two agents who work together have one colour|e and c, red: .claude/agents/d.md lets e dispatch c",
		"e|- - || |two agents have one name, and Claude Code uses only one of them|e, also in .claude/agents/d.md",
		"f|red - distinct|color: red| |Gemini CLI has no color field, so the agent will not load; remove it|f",
		"g|info - |color: info| |opencode 2 draws only…|g: info",
	)
}

func TestTallies(t *testing.T) {
	fleettest.Enter(t, files{
		claude + "a.md": "@color: red", claude + "b.md": "@color: green", claude + "c.md": "@color: teal", claude + "d.md": "@color: blue",
		".qwen/agents/ee.md": "@color: red", opencode + "f.md": "@color: '#AABBCC'",
	})
	used, unused := mustCheck(t, Options{}).Tallies()
	expect(t, []string{fmt.Sprint(used), fmt.Sprint(unused)},
		"[{red 2} {#aabbcc 1} {blue 1} {green 1}]", "[yellow purple orange pink cyan #418bff #de52e6 #a4945a #ee6200 #319c18 #9c7b94 #629483 #ff3994]")

	for config, want := range map[string]string{"": "#de52e6 … #299ca4", "severity: {other-version: off}": "primary … info"} {
		fleettest.Enter(t, files{settings: config, opencode + "NOTES.md": "Soon", opencode + "a.md": "@color: '#418BFF'"})
		_, unused = mustCheck(t, Options{}).Tallies()
		expect(t, []string{strings.Join(unused, " ")}, want)
	}
}

func TestIsLoaded(t *testing.T) {
	for config, want := range map[string]string{"": "[true false false]", "severity: {unknown-to-host: off}": "[true true false]"} {
		fleettest.Enter(t, files{settings: config, gemini + "a.md": "@", gemini + "b.md": "@effort: 1", gemini + "c.md": "@model: 3"})
		var got []bool
		for _, v := range mustCheck(t, Options{}).Verdicts {
			got = append(got, v.IsLoaded())
		}
		expect(t, []string{fmt.Sprint(got)}, want)
	}
}

func TestAnExemptAgentHasNoLoadFindings(t *testing.T) {
	fleettest.Enter(t, files{settings: "exempt: [.claude]", claude + "a.md": "@name: a:b"})
	expect(t, describeFindings(mustCheck(t, Options{}).Verdicts[0].LoadFindings()))
}
