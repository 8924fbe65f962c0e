package host

import (
	"fmt"
	"strings"
	"testing"
)

func FuzzSplitTools(f *testing.F) {
	f.Add("Read, Agent(a, b) Bash(echo (x)),,)")
	f.Fuzz(func(t *testing.T, list string) {
		tools := SplitTools(list)
		if again := SplitTools(strings.Join(tools, ", ")); fmt.Sprintf("%q", again) != fmt.Sprintf("%q", tools) {
			t.Fatalf("%q, then %q", tools, again)
		}
	})
}

func TestEveryDraftToolIsKnown(t *testing.T) {
	for _, h := range All() {
		if h.vocabulary == nil {
			continue
		}
		for _, tool := range strings.Fields(h.vocabulary.names) {
			if _, err := h.Fields(Draft{Name: "a", Description: "d", Tools: []string{strings.ToUpper(tool)}}); err != nil {
				t.Errorf("%s: %v", h.Name, err)
			}
		}
	}
}

func TestSplitTools(t *testing.T) {
	expect(t, "tools", strings.Join(SplitTools("Read, Agent(a, b) Bash(echo (x) y),,) Edit"), "|"), "Read|Agent(a, b)|Bash(echo (x) y)|)|Edit")
}

// describeTools is "listed; what it lists to dispatch/edit; what it can use to dispatch/edit; whom it dispatches".
func describeTools(tools Tools) string {
	listed := strings.Join(tools.Listed, " ")
	if tools.Inherits {
		listed += "+"
	}
	words := fmt.Sprintf("%s; %s/%s; %s/%s; %s", listed, tools.Lists.Of(Dispatch), tools.Lists.Of(Edit),
		tools.Can.Of(Dispatch), tools.Can.Of(Edit), strings.Join(tools.Dispatches, " "))
	return strings.TrimSuffix(strings.ReplaceAll(words, ", inherited", "+"), "; ")
}

func TestTools(t *testing.T) {
	for h, cases := range map[*Host]map[string]string{
		Claude: {
			"model: m":                                          "+; /; Agent+/Edit+",
			"tools:":                                            "; /; /",
			"tools: '*'":                                        "*+; /; Agent+/Edit+",
			"tools: TodoWrite Bash(echo Write)":                 "TodoWrite Bash(echo Write); /; /",
			"tools: [Task, 3, Write]":                           "Task Write; Task/Write; Task/Write",
			"tools: Agent(a, b), Edit(x)":                       "Agent(a, b) Edit(x); Agent(a, b)/Edit(x); Agent(a, b)/Edit(x); a b",
			"tools: Agent(a":                                    "Agent(a; /; /",
			"tools: Agent(a)\ndisallowedTools: Task":            "Agent(a); Agent(a)/; /",
			"tools: Edit, Write\ndisallowedTools: Edit(x)":      "Edit Write; /Edit; /Write",
			"disallowedTools: Edit":                             "+; /; Agent+/Write+",
			"tools: Read\nmemory: user":                         "Read; /; /Write, which memory adds",
			"tools: Edit\nmemory: user":                         "Edit; /Edit; /Edit",
			"tools: Read\nmemory: true":                         "Read; /; /",
			"tools: Read\nmemory: user\ndisallowedTools: Write": "Read; /; /Edit, which memory adds",
		},
		Opencode: {
			"mode: primary":                                                     "+; /; task+/edit+",
			"mode: subagent":                                                    "+; /; /edit+",
			"permission: deny":                                                  "; /; /",
			"permission: allow":                                                 "*+; /; task+/edit+",
			"tools: {write: false, bash: true}":                                 "bash+; /; task+/",
			"tools: {patch: false}\npermission: {edit: ask}":                    "edit+; /edit; task+/edit",
			"permission: {write: deny}":                                         "+; /; task+/edit+",
			"permission: {edit: allow, 'e*': deny}":                             "edit+; /edit; task+/",
			"permission: {'*': deny, edit: {}}":                                 "; /; /",
			"permission: {edit: {a: deny}}":                                     "+; /; task+/edit+",
			"permission: {bash: {a: allow}}":                                    "bash+; /; task+/edit+",
			"permission: {task: {a: allow, '*': deny}}":                         "+; /; /edit+",
			"permission: {task: {a: allow}, '*': deny}":                         "task; task/; /",
			"mode: subagent\npermission: {task: {'*': allow, a: deny, b: ask}}": "task+; task/; task/edit+; b",
			"permissions: [{action: edit, resource: '*', effect: deny}, {action: shell, resource: a, effect: ask}]":         "bash+; /; task+/",
			"permissions: [{action: subagent, resource: a, effect: allow}, {action: subagent, resource: b, effect: allow}]": "task+; task/; task/edit+; a b",
		},
		Kilo: {"permission: {edit: , task: deny}": "+; /; /edit+"},
		Pi: {
			"tools:":                                            "+; /; /edit+",
			"tools: read, write":                                "read write; /write; /write",
			"tools: ALL\ndisallowed_tools: edit":                "ALL+; /; /write+",
			"tools: none\nallowed_subagents: a, b":              "none; allowed_subagents/; allowed_subagents/; a b",
			"tools: none\nallowed_subagents: all":               "none; allowed_subagents/; allowed_subagents/",
			"tools: none\nallowed_subagents: true":              "none; allowed_subagents/; allowed_subagents/",
			"tools: none\nallowed_subagents: none":              "none; /; /",
			"tools: none\nallowed_subagents: a\nisolated: true": "none; allowed_subagents/; /",
		},
		Qwen: {
			"tools: []":                          "+; /; agent+/edit+",
			"tools: Task, WriteFile":             "Task WriteFile; Task/WriteFile; Task/WriteFile",
			"tools: writeFile, task":             "writeFile task; /; /",
			"tools: edit\ndisallowedTools: Edit": "edit; /edit; /",
		},
		Gemini: {"model: m": "+; /; /write_file+", "tools: [invoke_agent, replace]": "invoke_agent replace; /replace; /replace"},
		Copilot: {
			"tools: [Agent, edit/files]\nagents: [a, '*']\nhandoffs: [{agent: b}]": "Agent edit/files; Agent/edit/files; Agent/edit/files; a b",
			"tools: [editor]": "editor; /; /",
		},
		Augment: {"disabled_tools: str-replace-editor": "+; /; /save-file+"},
		Factory: {"tools: Create": "Create; /Create; /Create"},
		Kiro:    {"name: a": "; /; /", "tools: ['@builtin']": "@builtin+; /; subagent+/write+"},
		Cursor:  {"readonly: true": "+; /; /", "readonly: false": "+; /; /it is not readonly"},
		Codex:   {"sandbox_mode: read-only": "+; /; /", "model: m": "+; /; /apply_patch+"},
		DockerAgent: {
			"model: m": "; /; /",
			"toolsets: [{type: filesystem}]\nsub_agents: [a]\nhandoffs: [b]": "filesystem; handoffs/filesystem; handoffs/filesystem; a b",
		},
	} {
		for source, want := range cases {
			expect(t, h.Name+": "+source, describeTools(h.Tools(Reading{Fields: fieldsOf(t, source)})), want)
		}
	}
	for _, h := range []*Host{Opencode, Kilo} {
		tools := h.Tools(Reading{Fields: fieldsOf(t, "permission: {task: allow}"), Settings: fieldsOf(t, "permission: deny")})
		expect(t, "under settings that deny all", describeTools(tools), "task; task/; task/")
	}
}

func TestToolsThatAHostMisreads(t *testing.T) {
	for h, cases := range map[*Host]map[string]string{
		Claude: {
			"tools: Read, NewTool":             "",
			"tools: mcp__a":                    "",
			"tools: []":                        "",
			"tools: all":                       "it has none of these tools: use names such as Read, Edit, Write, Bash",
			"tools: edit, bash, Read":          `"edit" gives no tool: write Edit`,
			"tools: [Read, 'Agent(a']":         `"Agent(a" gives no tool: part the names with commas…`,
			"tools: Read;Edit":                 `"Read;Edit" gives no tool: part the names…`,
			"tools: {Read: true}":              "tools holds a map, where it reads only names: write a list of them",
			"tools: [Read, [a]]":               "tools holds a list…",
			"tools: [Read, 3]":                 "tools holds a number…",
			"allowed-tools: Read":              "allowed-tools is for commands and skills…",
			"tools: Read\nallowed-tools: Read": "",
		},
		Pi: {
			"tools: read grep": `"read grep" gives no tool: part the names…`, "tools: read, my tool": "", "tools: {a: b}": "tools holds a map…",
			"tools: ext:a": "", "tools: none": "", "tools: ALL": "",
		},
		Qwen:     {"tools: Grep": "", "tools: Shell": "", "tools: ListFiles": "", "tools: 3": "tools holds a number…"},
		Opencode: {"tools: {Bash: true, Edit: true}": `"Bash" names no tool: write bash`, "tools: {bash: true, Mine: true}": ""},
		Copilot:  {"tools: [other]": "", "tools: ['a/b;']": "", "tools: 3": "tools holds a number…"},
	} {
		for source, want := range cases {
			got := ""
			if fault := h.Tools(Reading{Fields: fieldsOf(t, source)}).Fault; fault != nil {
				got = fault.Text
			}
			expect(t, h.Name+": "+source, got, want)
		}
	}
}
