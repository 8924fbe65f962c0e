package definition

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/testkit/property"
)

func fileOf(hostName string) File {
	h, _ := host.Named(hostName)
	f := File{Host: h, Location: HostFolder, PathName: "file"}
	if h.UsesTeamFiles() {
		f.Format = TeamYAML
	}
	return f
}

func mustParse(t rapid.TB, hostName, file string) *Definition {
	t.Helper()
	content, err := Parse(fileOf(hostName), []byte(file))
	if err != nil || len(content.Definitions) != 1 {
		t.Fatalf("%q: %d agents, %v", file, len(content.Definitions), err)
	}
	return content.Definitions[0]
}

func setColor(t rapid.TB, hostName, file, color string) ([]byte, error) {
	return SetColors(fileOf(hostName), []byte(file), []Change{{mustParse(t, hostName, file), color}})
}

func TestColorsAreFoundHoweverTheFileIsSaved(t *testing.T) {
	for frontmatter, want := range map[string]string{
		"description: Use it. Triggers: x\ncolor: red": "red 4:8",
		"tools: *\ncolor: 'blue'":                      "blue 4:8",
		"color: #ff0000":                               "#ff0000 3:8 unseen",
		"color: # later":                               " 3:7",
		"color: #add one later":                        " 3:7",
		"Colour: Teal":                                 "Teal 3:9 unseen",
		"color:red":                                    "red 3:7 unseen",
		"color:\n  red":                                "red 4:3",
		"color: ' red'":                                "red 3:8 unseen",
		"color: [red] # why":                           "[red] 3:8 unseen",
		"ui:\n  color: red":                            " 0:0",
		"description: caf\xe9 \u2028 x\ncolor: red":    "red 4:8",
		"description: Try:\n<example>\nuser: \"x\" y\n</example>\ncolor: red": "red 7:8",
		"color: red\ncolor: blue":          "blue 4:8",
		"b: &b {color: red}\n<<: *b":       "red 0:0",
		"description: a --- b\ncolor: red": "red 4:8 unseen",
	} {
		clean := "---\nname: a\n" + frontmatter + "\n---\ncolor: body\n---\n"
		for _, file := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "--- \nname: a\n" + frontmatter + "\n---\t"} {
			c := mustParse(t, "claude", file).Color
			got := fmt.Sprintf("%s %d:%d", c.Value, c.Line, c.Column)
			if c.SyntaxProblem != "" {
				got += " unseen"
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", file, got, want)
			}
		}
	}
}

// The real-host suite asks the hosts themselves, of many more forms.
func TestWhatHostsLoad(t *testing.T) {
	const start, end = "---\nname: ab\n", "\n---\nYou do the work.\n"
	hosts := []string{"claude", "opencode", "pi", "qwen", "gemini"}
	for file, want := range map[string]string{ // L loads, - skips, ! stops
		start + "description: d" + end:                                      "LLLLL",
		start + "description: a: b" + end:                                   "LL-L-",
		start + "description: a: b\nx: |\n  c" + end:                        "-L-L-",
		start + "description: for:" + end:                                   "-L-L-",
		start + "description: \"a\nb\"" + end:                               "-L-LL",
		start + "description: \"a --- b\"" + end:                            "-LLLL",
		start + "description: [a] b" + end:                                  "L--L-",
		start + "description: 42" + end:                                     "-!LL-",
		start + "description: 2024-01-01" + end:                             "L!LL-",
		start + "description: !a b" + end:                                   "L-LL-",
		start + "description: a\x01b" + end:                                 "L-LL-",
		start + "description: d\ndescription: e" + end:                      "L--L-",
		start + "description: d\nx:\n\t- a" + end:                           "LL-L-",
		start + "description: d\ntools: a, b" + end:                         "L!LL-",
		start + "description: d\nhooks: {PreToolUse: [{command: x}]}" + end: "-LLL-",
		start + "description: d\n----\nYou do the work.\n":                  "LLL--",
		start + "description: d\n":                                          "-LL--",
		"\n" + start + "description: d" + end:                               "--L--",
		strings.ReplaceAll(start+"description: a: b # c"+end, "\n", "\r\n"): "-L-L-",
	} {
		got := ""
		for _, name := range hosts {
			outcome := host.Skips
			if content, err := Parse(fileOf(name), []byte(file)); err == nil {
				outcome = content.Definitions[0].Outcome
			}
			got += string("L-!"[outcome])
		}
		if got != want {
			t.Errorf("%q on %v: got %s, want %s", file, hosts, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for file, want := range map[string]string{
		"---\nname: a\n":     ":1: the frontmatter is never closed",
		"\xff\xfe-\x00-\x00": "UTF-16",
		"<!-- generated -->\n---\nname: a\ndescription: d\n---\n": "must open with --- on line 1",
		"name: a\ndescription: d\n---\n":                          "must open with --- on line 1",
		"\x7fELF\x00\x00":                                         "not a text file",
		"---\nnot yaml at all\n---\n":                             ":2: invalid YAML",
		"---\nname: a\nx: " + strings.Repeat("[", 500) + strings.Repeat("]", 500) + "\n---\n": "limit of 100 levels",
		"---\n" + strings.Repeat("key: value\n", 30000) + "---\n":                             "limit of 256 KiB",
	} {
		if _, err := Parse(fileOf("claude"), []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", file, err, want)
		}
	}
}

func TestAnAliasBombIsNeverExpanded(t *testing.T) {
	file := "---\nname: bomb\nl0: &l0 [Edit]\n"
	for level := 1; level < 40; level++ {
		file += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d, *l%[2]d]\n", level, level-1)
	}
	file += "tools: *l39\ndescription: *l39\n---\n"
	if _, err := setColor(t, "claude", file, "red"); err != nil || len(mustParse(t, "claude", file).Tools().Listed) != 0 {
		t.Error(err)
	}
}

func TestAbilities(t *testing.T) {
	// Capitals for what it can do, lower case for what it lists: d dispatches, e edits.
	for _, c := range [][3]string{
		{"claude", "model: x", "DE"},
		{"claude", "tools: Read, Task", "dD"},
		{"claude", "tools: Agent(a, b) NotebookEdit", "deDE"},
		{"claude", "tools: TodoWrite, TaskList, mcp__x__Write, mcp__x__Agent, Bash(echo Write), edit", ""},
		{"claude", "tools: []", ""},
		{"claude", "tools: Read\nmemory: project", "E"},
		{"claude", "tools: Agent, Edit\nmemory: user\ndisallowedTools: Task, Edit, Write", "de"},
		{"claude", "name: a\ndisallowedTools: Agent(x)", "E"},
		{"claude", "tools:", ""},
		{"claude", "tools: MultiEdit\nmemory: true", ""},
		{"claude", "tools: [Read, Agent(a, b)]", ""},
		{"claude", "Tools: Read", "DE"},
		{"opencode", "mode: subagent", "E"},
		{"opencode", "mode: subagent\npermission: {task: allow, write: deny}", "dDE"},
		{"opencode", "tools: {write: false, task: true}", "dD"},
		{"opencode", "tools: {edit: false}\npermission: {edit: ask, task: deny}", "eE"},
		{"opencode", "permission: {edit: {'**/*.env': deny}, task: {'*': deny, x: allow}}", "dDE"},
		{"opencode", "permission: {edit: {'**/*': deny}}", "DE"},
		{"opencode", "permission: {'*': deny, read: allow}", ""},
		{"opencode", "permission: deny", ""},
		{"opencode", "permission: {edit: allow, '*': deny}", "e"},
		{"opencode", "permission: {'*': deny, edit: allow}", "eE"},
		{"opencode", "tools: {edit: true, write: false}", "D"},
		{"opencode", "tools: {write: false, edit: true}", "eDE"},
		{"pi", "model: x", "E"},
		{"pi", "tools: all\ndisallowed_tools: edit, write\nallowed_subagents: a, b", "dD"},
		{"pi", "tools: none\nallowed_subagents: none", ""},
		{"qwen", "name: q\ntools: [Task, Edit]\ndisallowedTools: [edit]", "deD"},
		{"qwen", "tools: [task, replace]", ""},
		{"qwen", "tools: []", "DE"},
		{"pi", "tools: Edit", ""},
		{"gemini", "name: g", "E"},
		{"copilot", "tools: ['EDIT/editFiles', runSubagent]", "deDE"},
		{"copilot", "tools: ['*']", "DE"},
		{"copilot", "tools: [editor, agents]", ""},
		{"docker-agent", "agents: {a: {model: m}}", ""},
		{"docker-agent", "agents: {a: {model: m, handoffs: [b], toolsets: [{type: filesystem}]}}", "deDE"},
	} {
		file := "---\n" + c[1] + "\n---\n"
		if c[0] == "docker-agent" {
			file = c[1]
		}
		tools, got := mustParse(t, c[0], file).Tools(), ""
		for i, evidence := range []string{tools.Lists.Dispatch, tools.Lists.Edit, tools.Can.Dispatch, tools.Can.Edit} {
			if evidence != "" {
				got += "deDE"[i : i+1]
			}
		}
		if got != c[2] {
			t.Errorf("%s, %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestSetColorChangesNoOtherByte(t *testing.T) {
	others := []string{
		"description: Use it. Triggers: x", "# color: green", "tools: *", "model:   'opus'  # big", "", "hooks:\n  a:\n    - color: x",
		"notes: |\n  color: blue\n  ---", "skills:\n- 代理\n- b", `"quoted key": "é"`,
	}
	// What is written, and what it must become for red, for hex and for none.
	colors := [][4]string{
		{"color: [teal] # brand", "color: red # brand", `color: "#00ff00" # brand`, "# brand"},
		{"", "color: red", `color: "#00ff00"`},
		{"color: teal", "color: red", `color: "#00ff00"`},
		{"color:   'teal'  # brand", "color:   'red'  # brand", "color:   '#00ff00'  # brand", "# brand"},
		{`"color": "teal"`, `"color": "red"`, `"color": "#00ff00"`},
		{"color: #ff0000 # brand", "color: red # brand", `color: "#00ff00" # brand`, "# brand"},
		{"color:", "color: red", `color: "#00ff00"`},
		{"color: # todo", "color: red # todo", `color: "#00ff00" # todo`, "# todo"},
		{"color: ''", "color: 'red'", "color: '#00ff00'"},
		{"color: null", "color: red", `color: "#00ff00"`},
		{"color:teal", "color: red", `color: "#00ff00"`},
		{"Colour: teal", "color: red", `color: "#00ff00"`},
		{"color: >-\n  teal", "color: red", `color: "#00ff00"`},
		{"color:\n- teal", "color: red", `color: "#00ff00"`},
	}
	property.Check(t, func(t *rapid.T) {
		lines := append(rapid.SliceOfDistinct(rapid.SampledFrom(others), rapid.ID).Draw(t, "others"), "name: a")
		lines = rapid.Permutation(lines).Draw(t, "lines")
		color, at := rapid.SampledFrom(colors).Draw(t, "color"), rapid.IntRange(0, len(lines)).Draw(t, "at")
		if color[0] == "" {
			at = len(lines)
		}
		opening := rapid.SampledFrom([]string{"---\n", "\ufeff---\n", "---  \n"}).Draw(t, "opening")
		body := rapid.SampledFrom([]string{"---", "---\n", "---\n\ncolor: blue\n---\nno final newline"}).Draw(t, "body")
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		file := func(colorLine string) string {
			all := append([]string{}, lines[:at]...)
			if colorLine != "" {
				all = append(all, colorLine)
			}
			return strings.ReplaceAll(opening+strings.Join(append(all, lines[at:]...), "\n")+"\n"+body, "\n", newline)
		}
		for value, want := range map[string]string{"red": color[1], "#00ff00": color[2], "": color[3]} {
			if got, err := setColor(t, "cursor", file(color[0]), value); err != nil || string(got) != file(want) {
				t.Fatalf("%q to %q:\n got %q, %v\nwant %q", file(color[0]), value, got, err, file(want))
			}
		}
	})
}

func TestSetColorRefusesWhatWouldChangeMore(t *testing.T) {
	if got, err := setColor(t, "claude", "---\nname: a\ncolor: &c teal\nborder: *c\n---\n", "cyan"); err == nil {
		t.Errorf("an anchor was lost: %q", got)
	}
}

func TestSetColorKeepsTextUnderTheKey(t *testing.T) {
	for _, under := range []string{"  ask the designer", "  'ask the designer'", "  {note: ask}", "  - teal # why", "  teal\n  for now"} {
		for _, color := range []string{"cyan", ""} {
			if got, err := setColor(t, "claude", "---\nname: a\ncolor:\n"+under+"\n---\n", color); err == nil || !strings.Contains(err.Error(), "would be lost") {
				t.Errorf("%q to %q: got %q, %v", under, color, got, err)
			}
		}
	}
}

func TestSetColorKeepsCommentsInJSON(t *testing.T) {
	settings := File{Host: host.Opencode, Location: HostFolder, Format: Settings}
	file := func(member string) string { return "{\"agent\": {\"a\": {\n\t" + member + "\n}}}" }
	for member, want := range map[string]string{
		`"Colour": /* a */ "red" // b`: `"color": /* a */ "info" // b`,
		`"color": ["red"],`:            `"color": "info",`,
		`"color": [/* why */ "red"]`:   "",
		"\"color\": {\n\"note\": 1}":   "",
	} {
		content, err := Parse(settings, []byte(file(member)))
		if err != nil {
			t.Fatal(err)
		}
		got, err := SetColors(settings, []byte(file(member)), []Change{{content.Definitions[0], "info"}})
		if isRefused := err != nil; isRefused != (want == "") || !isRefused && string(got) != file(want) {
			t.Errorf("%s: got %q, %v", member, got, err)
		}
	}
}

func TestAFileThatChangedIsLeftAlone(t *testing.T) {
	def := mustParse(t, "pi", "---\nname: a\n---\n")
	if _, err := SetColors(fileOf("pi"), []byte("---\nname: a\n---\nsomeone's edit"), []Change{{def, "red"}}); !errors.Is(err, fileio.ErrChanged) {
		t.Error(err)
	}
}

func FuzzDefinition(f *testing.F) {
	f.Add("---\nname: a\ndescription: x: y\n<example>\nuser: \"hi\"\ntools: Agent(a, b), *\ncolor: #fff\n---\nbody")
	f.Add("---\r\nname: a\r\npermission: {edit: {'*': deny}}\r\ncolor:\r\n  - x\r\n---")
	f.Add("---\n{name: a, ? color : &x red}\n---\n")
	f.Add("---\nname: a\ndescription: 'd'\ncolor: red---\n")
	f.Add("agents:\n  a: &a\n    model: m\n    color: red\n  b: *a\n")
	f.Add("{\"agent\": {\"a\": {\"Color\": 1, /* c */}, \"b\": {}}} // d")
	f.Add("name = 'a'\ncolor = [1] # c\n[x]\ncolor = 'red'")
	files := []File{
		fileOf("claude"), fileOf("opencode"), fileOf("pi"), fileOf("qwen"), fileOf("gemini"), fileOf("docker-agent"),
		{Host: host.Claude, Location: HostFolder, Bundled: true},
		{Host: host.Opencode, Format: Settings}, {Host: host.Codex, Format: TOML}, {Host: host.Kiro, Format: JSON},
	}
	f.Fuzz(func(t *testing.T, data string) {
		for _, file := range files {
			color := map[*host.Host]string{host.Claude: "red", host.Qwen: "red", host.Pi: "#00ff00", host.Opencode: "#00ff00"}[file.Host]
			content, _ := Parse(file, []byte(data))
			for i, def := range content.Definitions {
				def.Tools()
				once, err := SetColors(file, []byte(data), []Change{{def, color}})
				if err != nil {
					continue
				}
				again, _ := Parse(file, once)
				if twice, err := SetColors(file, once, []Change{{again.Definitions[i], color}}); err != nil || string(twice) != string(once) {
					t.Fatalf("%s: %q became %q, then %q, %v", file.Host.Name, data, once, twice, err)
				}
			}
		}
	})
}
