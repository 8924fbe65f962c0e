package host

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/host/value"
)

// fieldsOf parses YAML, and so JSON too.
func fieldsOf(t *testing.T, source string) value.Value {
	t.Helper()
	fields, err := new(jsyaml.Parser).Parse(source, 1, jsyaml.Dialect{})
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return fields
}

func read(h *Host, file string, isBundled bool) Reading {
	r, _ := h.ReadMarkdown(Source{Data: []byte(file), Bundled: isBundled, Parser: new(jsyaml.Parser)})
	return r
}

// verdict is a reading as "skips 3: the fault".
func verdict(r Reading) string {
	words := [...]string{Loads: "loads", Skips: "skips", Stops: "stops", TurnedOff: "off"}[r.Outcome]
	if r.Unseen {
		words += " unseen"
	}
	if r.IsUnknown {
		words += " unknown"
	}
	if r.Fault != nil {
		words += fmt.Sprintf(" %d: %s", r.Fault.Line, r.Fault.Text)
	}
	return words
}

// expect compares a verdict with a wanted one, which may end in … to leave out the rest.
func expect(t *testing.T, input, got, want string) {
	t.Helper()
	if start, isCut := strings.CutSuffix(want, "…"); got != want && (!isCut || !strings.HasPrefix(got, start)) {
		t.Errorf("%.200q\n got %s\nwant %s", input, got, want)
	}
}

// expectFields judges frontmatter, whose first line is line 1 here, by a host's rules for fields.
func expectFields(t *testing.T, h *Host, rest string, cases map[string]string) {
	t.Helper()
	for frontmatter, want := range cases {
		source := frontmatter
		for line := range strings.Lines(rest) {
			if key, _, _ := strings.Cut(line, ":"); !strings.Contains(strings.ToLower(frontmatter), key+":") {
				source += "\n" + strings.TrimSpace(line)
			}
		}
		r := h.Validate(Reading{Fields: fieldsOf(t, source), End: 1, Body: []byte("You do the work.")})
		expect(t, frontmatter, verdict(r), want)
	}
}

const named = "name: ab\ndescription: d\n"

func TestWhereFrontmatterOpensAndCloses(t *testing.T) {
	const body = "You do the work."
	const opens, closes = " 1: the frontmatter must open with --- alone on line 1", " 1: the frontmatter must close with --- alone on a line"
	const loneCR = " 1: its lines end in a lone carriage return: save it with LF or CRLF"
	hosts := []*Host{Claude, Opencode, Pi, Qwen, Gemini}
	for file, want := range map[string][5]string{
		"---\n" + named + "---\n" + body:                      {"loads", "loads", "loads", "loads", "loads"},
		"---\r\nname: ab\r\ndescription: d\r\n---\r\n" + body: {"loads", "loads", "loads", "loads", "loads"},
		"---\rname: ab\rdescription: d\r---\r" + body:         {"skips" + loneCR, "loads" + loneCR, "loads", "loads", "skips" + loneCR},
		body:                                                         {"skips" + opens, "loads" + opens, "loads" + opens, "skips" + opens, "skips" + opens},
		"\n---\n" + named + "---\n" + body:                           {"skips" + opens, "skips" + opens, "loads" + opens, "skips" + opens, "skips" + opens},
		"--- \n" + named + "--- \n" + body:                           {"loads", "loads", "loads", "skips" + opens, "loads"},
		"---yaml\n" + named + "---\n" + body:                         {"skips" + opens, "loads", "skips…", "skips" + opens, "skips" + opens},
		"---toml\n" + named + "---\n" + body:                         {"skips" + opens, "skips" + opens, "skips…", "skips" + opens, "skips" + opens},
		"---\n" + named:                                              {"skips" + closes, "loads", "loads" + closes, "skips" + closes, "skips" + closes},
		"---\n" + named + "----\n" + body:                            {"loads", "loads", "loads", "skips" + closes, "skips" + closes},
		"---\n" + named + "a: 1\na: 2\n---\n" + body:                 {"loads", `skips 5: "a" is set twice…`, `skips 5: "a" is set twice…`, "loads 5: line 5 is not valid YAML…", `skips 5: "a" is set twice…`},
		"---\r\nname: ab\r\ndescription: a: b\r\n---\r\n" + body:     {"loads 3: line 3 is not…", "loads", "skips 3: invalid YAML…", "loads 3: line 3 is not…", "skips 3: invalid YAML…"},
		"---\nname: ab\ndescription: \"Smart\" helper\n---\n" + body: {"skips 3: invalid YAML…", "skips 3: invalid YAML…", "skips 3: invalid YAML…", "loads 3: line 3 is not…", "skips 3: invalid YAML…"},
	} {
		for i, h := range hosts {
			expect(t, h.Name+": "+file, verdict(read(h, file, false)), want[i])
		}
	}
	for _, h := range hosts {
		if r := read(h, "---\n"+named+"---\n"+body, false); r.End != len("---\n"+named) || r.BadSyntax || r.Fields.Get("description").Line != 3 {
			t.Errorf("%s: %+v", h.Name, r)
		}
	}
	if _, isKnown := Cursor.ReadMarkdown(Source{}); isKnown {
		t.Error("Cursor's parser is not known")
	}
}

func TestClaudeFrontmatter(t *testing.T) {
	const head = "---\n" + named
	padded := func(size int, filler string) string {
		return head + "x: " + strings.Repeat(filler, size-len(named+"x: \n")) + "\n---\n"
	}
	for file, want := range map[string]string{
		head + "x: a --- b\n---\n":                              "loads 4: the --- within this line ends the frontmatter: take it out",
		head + "x: a ---\n---\n":                                "loads 4: the --- within…",
		head + "x: a --- b":                                     "loads 4: the --- within…",
		head + "x: a ---\nBody":                                 "loads",
		"---\nx: a --- b\n" + named + "---\n":                   "skips 2: the --- within…",
		"---\n\n\n" + named + "x: a: b\n---\n":                  "loads 6: line 6 is not valid YAML…",
		padded(64<<10, "a"):                                     "loads",
		padded(64<<10, "é"):                                     "loads",
		padded(64<<10+1, "a"):                                   "skips 0: the frontmatter is longer than 65,536…",
		head + "---\n" + strings.Repeat("a", 1<<20-len(head)-4): "loads",
		head + "---\n" + strings.Repeat("a", 1<<20-len(head)-3): "skips 1: it is larger than 1 MiB…",
	} {
		expect(t, file, verdict(read(Claude, file, false)), want)
	}
	for file, want := range map[string]string{"---\ncolor: red\n---\n": "loads", "Only a prompt.": "loads 1:…", "---\nx: \"a\" b\n---\n": "loads 2:…", "---\na: b": "loads 1:…"} {
		expect(t, "in a plugin: "+file, verdict(read(Claude, file, true)), want)
	}
}

// Each host gets past some YAML that is not valid. These are the values that it then reads for x.
func TestValuesAfterARetry(t *testing.T) {
	for _, test := range []struct {
		host         *Host
		source, want string
	}{
		{Claude, "x: blue # note\n", "text blue"},
		{Claude, "y: a: b\nx: blue # note\n", "text blue # note"},
		{Claude, "y: a: b\nx: 3\n", "a number 3"},
		{Claude, "x: a: \"b\\\"\n", `text a: "b\"`},
		{Claude, "y: a: b\nx: \"c: d\"\n", "text c: d"},
		{Claude, "y: a: b\nx: 'c' # d\n", "text c"},
		{Claude, "y: a: b\nx: [c, d]\n", "a list c d"},
		{Claude, "y: a: b\nx: {c: d}\n", "text {c: d}"},
		{Claude, "x: [beta] a\n", "text [beta] a"},
		{Claude, "x: [a] b]\n", "text [a] b]"},
		{Claude, "x: `a` b\n", "text `a` b"},
		{Claude, "x:\n\t- a\n", "a list a"},
		{Claude, "x1: a: b\nx: c\n", "missing"},
		{Claude, "x: a: b\r\n", "text a: b"},
		{Claude, "x: a: b\r\ny: c # d\r\n", "missing"},
		{Claude, "x: a: b\r\ny: &c d\r\n", "missing"},
		{Claude, "x: *a\r\n", "missing"},
		{Claude, "x: *.go\r\n", "text *.go"},
		{Claude, "x: *\r\n", "text *"},
		{Claude, "x: [a] b\r\n", "missing"},
		{Claude, "x: [a] b]\r\n", "text [a] b]"},
		{Claude, "x: {a} b\r\n", "missing"},
		{Claude, "x: {{a}} b\r\n", "text {{a}} b"},
		{Opencode, "x: it's: b\n", "text it's: b"},
		{Opencode, "x : a: b\r\n", "text a: b"},
		{Opencode, "x: a: b\n  c: d\n\n  e\n", "text a: b"},
		{Opencode, "y: a: b\n\nx:\n  - c\n", "a list c"},
		{Opencode, "y: a: b\nx: \"c: d\"\n", "text c: d"},
		{Opencode, "y: a: b\nx: 'c: d'\n", "text c: d"},
		{Opencode, "y: a: b\nx: 3\n", "a number 3"},
		{Opencode, "y-z: a: b\nx: c\n", "missing"},
		{Opencode, "9y: a: b\nx: c\n", "missing"},
		{Qwen, "x: a: b\r\n", "text a: b"},
		{Qwen, "y: a: b\nx: \"c\"\n", "text c"},
		{Qwen, "y: a: b\nx: \"\"\n", "text"},
		{Qwen, "y: a: b\nx: \"\n", `text "`},
		{Qwen, "y: a: b\nx: \"c\" d\n", `text "c" d`},
		{Qwen, "y: a: b\nx: 3\n", "a number 3"},
		{Qwen, "y: a: b\nx: null\n", "empty null"},
		{Qwen, "y: a: b\nx: ~\n", "text ~"},
		{Qwen, "y: a: b\nx:\n", "missing"},
		{Qwen, "y: a: b\nx:\n  - c\n\n# note: 1\n  - d\n", "a list c d"},
		{Qwen, "y: a: b\nx:\n  c: d\n  e: f\n", "a map d f"},
		{Qwen, "y: a: b\nx:\n  - c\n  d: e\n", "a list c"},
		{Qwen, "y: a: b\nx:\n  - c\nwords\n  - d\n", "a list c"},
		{Qwen, "x:\n  - c\ny: a: b\n  - d\n", "a list c"},
	} {
		x := read(test.host, "---\n"+test.source+"---\n", false).Fields.Get("x")
		got := x.Kind.String() + " " + x.Text
		for _, item := range x.Items {
			got += item.Text + " "
		}
		expect(t, test.host.Name+": "+test.source, strings.TrimSpace(got), test.want)
	}
	if line := read(Qwen, "---\ny: a: b\nx: c\n---\n", false).Fields.Get("x").Line; line != 3 {
		t.Errorf("x is on line %d", line)
	}
}

func TestClaudeFields(t *testing.T) {
	const badHook = "skips 1: PreToolUse must be a list of entries…"
	hook := func(hook string) string { return "hooks: {PreToolUse: [{matcher: Bash, hooks: [" + hook + "]}]}" }
	expectFields(t, Claude, named, map[string]string{
		"name:":                               "skips 1: it has no name: add one",
		`name: ""`:                            "skips 1: it has no name: add one",
		"Name: a":                             `skips 1: "Name" must be spelt "name"`,
		"description:":                        "skips 1: it has no description: add one",
		"name: 3":                             "skips 1: name must be text, but is a number: put it in quotes",
		"name: a:b":                           `skips 1: name must be free of ":", and not begin with "-"`,
		"name: -a":                            "skips 1: name must be free…",
		"name: " + strings.Repeat("é", 256):   "loads",
		"name: " + strings.Repeat("é", 257):   "skips 1: name must be at most 256 characters long",
		"hooks:":                              "loads",
		"hooks: false":                        "loads",
		"hooks: true":                         "skips 1: hooks must be a map…",
		"hooks: []":                           "skips 1: hooks must be a map…",
		"PreToolUse: [a]":                     "skips 1: PreToolUse must be indented under hooks",
		"PreToolUse: a":                       "loads",
		"hooks: {Stop: a, PreToolUse: }":      "loads",
		"hooks: {PermissionRequest: a}":       "skips 1: PermissionRequest must be a list…",
		"hooks: {PreToolUse: [{hooks: []}]}":  "loads",
		"hooks: {PreToolUse: [{matcher: a}]}": badHook,
		"hooks: {PreToolUse: [{matcher: 3, hooks: []}]}": badHook,
		hook("{type: command, command: a, timeout: 3}"):  "loads",
		hook("{type: http, url: a}"):                     "loads",
		hook("{type: http, command: a}"):                 badHook,
		hook("{type: command, command: a, timeout: b}"):  badHook,
	})
}

func TestOpencodeFields(t *testing.T) {
	cases := map[string]string{
		"any: thing":       "loads",
		"description: 42":  "stops 1: description must be text, but is a number: put it in quotes",
		"hidden: 1":        "stops 1: hidden must be true or false, but is a number",
		"options: a":       "stops 1: options must be a map, but is text",
		"prompt: 3":        "loads",
		"temperature: 0.5": "loads",
		`top_p: "1"`:       "stops 1: top_p must be a number, without quotes",
		"steps: 1":         "loads",
		"steps: 0":         "stops 1: steps must be a whole number above 0",
		"maxSteps: 1.5":    "stops 1: maxSteps must be a whole number above 0",
		"mode: all":        "loads",
		"mode: helper":     "stops 1: mode must be one of subagent, primary, all",
		"tools: a, b":      "stops 1: tools must be a map…",
		"tools: {a: true}": "loads",
		"tools: {a: 1}":    "stops 1: a must be true or false",
		"permission: ask":  "loads",
		"permission: no":   "stops 1: permission must be allow, ask, deny or a map…",
		"permission: {bash: {a: deny}, edit: allow}": "loads",
		"permission: {bash: no}":                     "stops 1: bash must be allow, ask or deny",
		"permission: {bash: {a: no}}":                "stops 1: a must be allow, ask or deny",
		"permission: {question: {a: deny}}":          "stops 1: question must be allow, ask or deny",
		"disable: true":                              "loads unseen",
		"disable: false":                             "loads",
	}
	expectFields(t, Opencode, "", cases)
	for source, want := range cases {
		cases[source] = strings.Replace(want, "stops", "skips", 1)
	}
	expectFields(t, Kilo, "", cases)
	expectFields(t, opencode2OldForm, "", cases)

	const nulls = "permission: {edit: , bash: {a: , b: deny}}"
	expectFields(t, Opencode, "", map[string]string{
		`name: ""`: "skips 1: its name is empty…", "name: []": "loads", "name: a": "loads", "name: \"\"\nmode: x": "stops 2: mode…",
		"model:": "stops 1: model must be text, but is empty", nulls: "stops 1: edit must…",
	})
	expectFields(t, Kilo, "", map[string]string{"model:": "loads", "mode:": "skips 1: mode…", nulls: "loads"})
	expectFields(t, opencode2OldForm, "", map[string]string{`name: ""`: "loads", "permission: {webfetch: {a: deny}}": "loads"})
}

func TestOpencode2Fields(t *testing.T) {
	const badRules = "skips 1: permissions must be a list of entries…"
	expectFields(t, opencode2, "", map[string]string{
		"description: 3":                   "skips 1: description must be text…",
		"system: 3":                        "loads",
		"disabled: true":                   "loads unseen",
		"disabled: 1":                      "skips 1: disabled must be true or false…",
		"request: 3":                       "skips 1: request must be a map…",
		"steps: 0":                         "skips 1: steps must be…",
		"mode: x":                          "skips 1: mode must be…",
		"model: a/b#c":                     "loads",
		"model: sonnet":                    "skips 1: model must be written PROVIDER/MODEL",
		"model: /b":                        "skips 1: model must be…",
		"model: {providerID: a, model: b}": "loads",
		"model: {providerID: a}":           "skips 1: model must be…",
		"permissions: [{action: edit, resource: a, effect: ask}]": "loads",
		"permissions: [{action: edit, resource: a, effect: no}]":  badRules,
		"permissions: [{action: edit, effect: ask}]":              badRules,
		"permissions: [{resource: a, effect: ask}]":               badRules,
		"permissions: {edit: deny}":                               badRules,
	})
	expect(t, "an empty file", verdict(read(opencode2, "", false)), "skips 1: the file is empty")
	expect(t, "one byte", verdict(read(opencode2, "a", false)), "loads 1:…")
}

func TestEntriesInOpencodeSettings(t *testing.T) {
	for _, test := range []struct {
		host               *Host
		name, fields, want string
	}{
		{Opencode, "a", "prompt: 3", "stops 1: prompt must be text…"},
		{Opencode, "a", `name: ""`, "loads"},
		{Opencode, "title", "{}", "loads unseen"},
		{opencode2, "a", "system: 3", "skips 1: system must be text…"},
		{opencode2, "summary", "{}", "loads unseen"},
	} {
		fields := fieldsOf(t, test.fields)
		fields.Key = test.name
		expect(t, test.fields, verdict(test.host.Validate(Reading{Fields: fields})), test.want)
	}
}

func TestWhichVersionJudges(t *testing.T) {
	titles := map[*Host]string{nil: "none", Opencode: "1", opencode2: "2", opencode2OldForm: "2-old"}
	for input, want := range map[[2]string]string{
		{"", "color: red\nmode: all"}:     "1 2",
		{"", "temperature: 1"}:            "1 2-old",
		{"", "name: a\ndisabled: false"}:  "1 2",
		{"", "permissions: {edit: deny}"}: "1 2",
		{"", "permissions: []"}:           "2 1",
		{"", "request: {}"}:               "2 1",
		{"", "model: {providerID: a}"}:    "2 1",
		{"agent", "color: red"}:           "1 2-old",
		{"mode", "permissions: []"}:       "1 2-old",
		{"agents", "temperature: 1"}:      "2 none",
	} {
		main, other := Opencode.Versions(fieldsOf(t, input[1]), input[0])
		expect(t, fmt.Sprint(input), titles[main]+" "+titles[other], want)
	}
	if main, other := Kilo.Versions(fieldsOf(t, "permissions: []"), ""); main != Kilo || other != nil {
		t.Error("Kilo has one version")
	}
	expect(t, "titles", Opencode.VersionTitle()+", "+opencode2.VersionTitle()+", "+Pi.VersionTitle(), "opencode 1, opencode 2, pi")
}

func TestQwenFields(t *testing.T) {
	expectFields(t, Qwen, named, map[string]string{
		"name:":                            "skips 1: it has no name…",
		"name: a":                          "skips 1: name must be 2 to 50 characters long",
		"name: 𠀀":                          "loads",
		"name: a-b_9":                      "loads",
		"name: 42":                         "loads",
		"name: a b":                        "skips 1: name must be letters and digits…",
		"name: ab_":                        "skips 1: name must be letters and digits…",
		"name: Main":                       `skips 1: the name "Main" is reserved: choose another`,
		"name: " + strings.Repeat("a", 50): "loads",
		"name: " + strings.Repeat("a", 51): "skips 1: name must be 2 to 50…",
		`description: " "`:                 "skips 1: description must be more than white space",
		"description: []":                  "skips 1: description must be more than white space",
		"description: [a]":                 "loads",
		"description: {a: b}":              "skips 1: description must be text, but holds a map…",
		"description: [{a: b}]":            "skips 1: description must be text, but holds a map…",
		"model: []":                        "loads",
		`model: ""`:                        "loads",
		"approvalMode: yolo":               "loads",
		`approvalMode: ""`:                 "loads",
		"approvalMode:":                    "loads",
		"approvalMode: x":                  "skips 1: approvalMode must be one of…",
		`tools: " "`:                       "loads",
		"tools: [a, []]":                   "loads",
		`disallowedTools: [a, " "]`:        "skips 1: disallowedTools must be free of empty names",
		"runConfig: {max_turns: 1, max_time_minutes: 0.5}": "loads",
		"runConfig: {max_turns: 0}":                        "skips 1: max_turns must be…",
		"runConfig: {max_time_minutes: 0}":                 "skips 1: max_time_minutes must be a number above 0",
		"executionBackend: x":                              "skips 1: executionBackend must be one of container",
		"executor: {kind: acp}":                            "loads",
		"executor: {kind: x}":                              "skips 1: executor must be…",
	})
	for body, want := range map[string]string{"\n123456789\n": "skips 0: the prompt below the frontmatter needs at least 10 characters", "1234567890": "loads"} {
		expect(t, body, verdict(read(Qwen, "---\n"+named+"---\n"+body, false)), want)
	}
}

func TestGeminiFields(t *testing.T) {
	expectFields(t, Gemini, named, map[string]string{
		"description:":       "skips 1: it has no description…",
		"name: Ab":           "skips 1: name must be lower-case…",
		"model: 3":           "skips 1: model must be text…",
		"kind: x":            "skips 1: kind must be one of local, remote",
		"temperature: a":     "skips 1: temperature must be a number…",
		"max_turns: 0":       "skips 1: max_turns must be…",
		"Colour: red":        "loads",
		"mode: all":          `skips 1: it does not know the key "mode": remove that`,
		"Model: a":           `skips 1: it does not know the key "Model"…`,
		"effort: 1\nnew: 2":  `skips unknown 1: it does not know the key "effort": remove that`,
		"effort: 1\nkind: x": "skips 2: kind must be…",
		"tools: glob":        "skips 1: tools must be a list…",
		"tools: [glob, '*', mcp_*, mcp_a_*, mcp_a_b.c, discovered_tool_a]": "loads",
		"tools: [glob, new_tool]": `skips unknown 1: unknown tool "new_tool"…`,
		"tools: [mcp_a]":          "skips unknown 1:…",
		"tools: [mcp_a b_c]":      "skips unknown 1:…",
		"tools: [a_b]":            "skips unknown 1:…",
		"tools: [Read]":           `skips 1: unknown tool "Read"…`,
		"tools: [READ_FILE]":      `skips 1: unknown tool "READ_FILE"…`,
		"tools: [3]":              `skips 1: unknown tool "3"…`,
		"mcp_servers: a":          "skips 1: mcp_servers must be a map…",
		"mcp_servers: {a: b}":     "skips 1: a must be a map",
		"mcp_servers: {a: {command: b, args: [], env: {}, timeout: 1, trust: true, type: sse}}": "loads",
		"mcp_servers: {a: {url: 3}}":     "skips 1: url must be text…",
		"mcp_servers: {a: {args: b}}":    "skips 1: args must be a list…",
		"mcp_servers: {a: {env: b}}":     "skips 1: env must be a map…",
		"mcp_servers: {a: {timeout: b}}": "skips 1: timeout must be a number…",
		"mcp_servers: {a: {trust: b}}":   "skips 1: trust must be true or false…",
		"mcp_servers: {a: {type: b}}":    "skips 1: type must be one of sse, http",
	})
	expectFields(t, Gemini, "", map[string]string{
		"{name: a, agent_card_url: u}":                     "loads",
		"{name: a, agent_card_json: u}":                    "loads",
		"[{name: a, kind: remote, agent_card_url: u}]":     "loads",
		"[{name: a, description: d}]":                      "skips 0: a remote agent needs either…",
		"{name: a, kind: remote}":                          "skips 1: a remote agent needs either…",
		"{name: a, agent_card_url: u, agent_card_json: u}": "skips 0: a remote agent needs either…",
		"{agent_card_url: u}":                              "skips 0: it has no name…",
		"{name: A, agent_card_url: u}":                     "skips 1: name must be lower-case…",
		"{name: a, agent_card_url: 3}":                     "skips 1: agent_card_url must be text…",
		"{name: a, agent_card_url: u, kind: local}":        "skips 1: kind must be one of remote",
		"{name: a, agent_card_url: u, model: m}":           "skips unknown 1:…",
	})
}

func TestOtherHostsFields(t *testing.T) {
	expectFields(t, Pi, "", map[string]string{"name: a:b": `skips 1: name must be free of ":"`, "enabled: false": "off", "enabled: true": "loads"})
	expectFields(t, Augment, "", map[string]string{"name: A": "loads", "model: a": "skips 0: it has no name…"})
	expectFields(t, Factory, "", map[string]string{"name: a": "loads", "name: A": "skips 1: name must be lower-case…", "model: a": "skips 0: it has no name…"})
	expectFields(t, Cursor, "", map[string]string{"name: 3": "loads"})
	expectFields(t, Codex, named+"developer_instructions: i", map[string]string{
		"model: a":                    "loads",
		"description:":                "skips 1: it has no description…",
		"developer_instructions:":     "skips 1: it has no developer_instructions…",
		`name: " "`:                   "skips 1: name must be more than white space",
		"model: 3":                    "skips 1: model must be text…",
		"new_key: 1":                  "skips unknown 1:…",
		"tools: [a]":                  "skips 1: tools must be a map…",
		"sandbox_mode: x":             "skips 1: sandbox_mode must be one of…",
		"nickname_candidates: [a]":    "loads",
		"nickname_candidates: []":     "skips 1: nickname_candidates must be…",
		"nickname_candidates: {a: b}": "skips 1: nickname_candidates must be…",
	})
	expect(t, "a declared role", verdict(Codex.Validate(Reading{Fields: fieldsOf(t, named), IsDeclared: true})), "loads")
	for source, want := range map[string]string{
		"sub_agents: [a, org/image, 'b:other.yaml', '']": "loads",
		"sub_agents:\n- a\n- b":                          `stops 3: sub_agents names "b", which is not in the team…`,
		"handoffs: [b]":                                  "stops 1: handoffs names…",
		"force_handoff: b":                               "stops 1: force_handoff names…",
	} {
		expect(t, source, verdict(DockerAgent.Validate(Reading{Fields: fieldsOf(t, source), Teammates: map[string]bool{"a": true}})), want)
	}
}
