//go:build hosts && linux

package hosttest_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

// A mutation is one slip or habit of those who write definitions.
type mutation func(file string) string

func replacing(old, with string) mutation {
	return func(file string) string { return strings.Replace(file, old, with, 1) }
}

// setting replaces a field's line, or adds one above the last field.
func setting(key, text string) mutation {
	line := regexp.MustCompile(`(?m)^` + key + ` ?[:=].*$`)
	return func(file string) string {
		if at := line.FindStringIndex(file); at != nil {
			return file[:at[0]] + text + file[at[1]:]
		}
		return strings.Replace(file, "\nmodel", "\n"+text+"\nmodel", 1)
	}
}

func markdownMutations() (all []mutation) {
	fields := map[string][]string{
		"description": {
			"Use it. Triggers: x", "Use it for:", `"Smart" helper`, `"Smart" helper: yes`, `"Use "it" now"`, `'it's'`, `"a: b"`, `"unclosed`, `"C:\Users"`, `"it\'s"`,
			"a # b", "# b", "42", "1e3", "true", "no", "~", "2027-01-01", `""`, "", "[a, b]", "[beta] x", "{{x}} y", "{a: b}", "- a", "**Bold** x", "*a", "&a b", "!a b",
			"@a", "`a` b", "50% done", "> a", "|\n  a\n  b: c", ">-\n  a\n  b", "|\na", "|\n  a\n  ---\n  b", "a\n  b", "a\n  b: c", "a: b\n  c", "\n  a", "\n  - a",
			"\"a\n  b\"", "\"a\nb\"", "a\nb", "a\n<example>\nuser: \"x\"\n</example>", "a\nuser: \"x\"\nassistant: \"y\"", `a\n<example>Context: x</example>`,
			"a --- b", `"a --- b"`, "a\tb", "a\x1b[0m", "caf\xe9", "代理 😀", `"\ud83d\ude00"`, "see http://a.b",
		},
		"name": {`"NAME"`, "NAME x", "NAME.x", "X-NAME", "-NAME", "NAME_", "a:NAME", "[NAME]", "NAME # c", "éNAME", "NAME" + strings.Repeat("x", 50), ""},
		"tools": {
			"", "*", `"*"`, "[]", "3", "glob, grep", "[glob]", "[Glob]", "[*]", "[glob", "[glob,\nglob]", "\n- glob", "\n\t- glob", "{glob: true}", "\n  glob: yes",
			`"a", "b"`, "[mcp_a_b]", "[mcp__a__b]",
		},
		"color":        {"", "null", "Red", "#ff8800", `"#ff8800"`, `"#f80"`, "accent # c", "[red]", "3"},
		"mode":         {"all", "Subagent", ""},
		"temperature":  {"0.2", `"0.2"`, ""},
		"steps":        {"0", "3"},
		"max_turns":    {"0", "3"},
		"hidden":       {"yes", "true"},
		"enabled":      {"false", "no"},
		"permission":   {"allow", "[]", "{edit: true}", "\n  bash:\n    \"*\": ask", "\n  bash:\n    *: ask", "{webfetch: {a: allow}}"},
		"permissions":  {"", "{edit: deny}"},
		"hooks":        {"[a]", "{Stop: 3}", "{PreToolUse: [{command: x}]}", "\n  PreToolUse:\n    - hooks: [{type: command, command: x}]"},
		"approvalMode": {"plan", "never"},
		"notes":        {"a: b", "a # b", "|\n  a", "{a: b}", "&a 1\nmore: *a", "1\nnotes: 2", "\n  a: 1\n b: 2", "a\n# --- b", "a\n..."},
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		for _, text := range fields[key] {
			all = append(all, setting(key, key+": "+text))
		}
	}
	for _, opening := range []string{"--- \n", "---\n\n", "\n---\n", "# Title\n---\n", "----\n", " ---\n", "---yaml\n", "\ufeff---\n", ""} {
		all = append(all, replacing("---\n", opening))
	}
	for _, closing := range []string{"\n--- \n", "\n----\n", "\n ---\n", "---\n", "\n...\n", "\n", "\n\n---\n"} {
		all = append(all, replacing("\n---\n\n", closing))
	}
	return append(all,
		setting("name", "# no name"), setting("description", "# no description"), replacing("name: ", "Name: "), replacing("name: ", "name:"),
		replacing("color: ", "Colour: "), replacing("\n\nYou do the work well.\n", "\nGo.\n"), replacing("\n\nYou do the work well.\n", ""),
	)
}

func tomlMutations() (all []mutation) {
	for _, line := range []string{
		`color = "red"`, "colour = 3", "notes = 1", `name = " "`, "name = 3", `name = "NAME x:y"`, `description = ""`, `description = """\nA\nb"""`, `description = "a`,
		`developer_instructions = " "`, `sandbox_mode = "read-only"`, `sandbox_mode = "open"`, `tools = ["a"]`, `nickname_candidates = []`,
		`nickname_candidates = ["Ada"]`, `model_reasoning_effort = "high"`, `mcp_servers.a = {command = "x", color = "red"}`,
	} {
		key, _, _ := strings.Cut(line, " ")
		all = append(all, setting(key, line))
	}
	return append(all, setting("name", ""), setting("description", ""), setting("developer_instructions", ""), replacing("name", "\ufeffname"), replacing(" = ", ": "))
}

// mutants are a host's definitions by file name: each mutation alone, and then at
// random with others and with CRLF. Each has a name that is part of no other.
func mutants(host hosttest.Host, seed uint64) map[string]string {
	const mixed = 400
	mutations, suffix, original := markdownMutations(), ".md", "---\nname: NAME\ndescription: Reads a diff, and says what is wrong.\nmodel: inherit\ncolor: red\n---\n\nYou do the work well.\n"
	switch host {
	case hosttest.Opencode:
		original = strings.NewReplacer("red", "accent", "inherit", "local/scripted").Replace(original)
	case hosttest.Opencode2: // with no name, which would make each file one of the old form
		original = strings.NewReplacer("name: NAME\n", "", "red", "'#ff8800'", "inherit", "local/scripted").Replace(original)
		for _, line := range []string{
			"model: sonnet", "model: a/b#c", "model: {providerID: a, model: b}", "model: {providerID: a}", "model: 3", "model:", "request: 3", "request: {body: {a: 1}}",
			"permissions: []", `permissions: [{action: edit, resource: "*", effect: deny}]`, "permissions: [{action: edit, effect: deny}]",
		} {
			key, _, _ := strings.Cut(line, ":")
			mutations = append(mutations, setting(key, line))
		}
	case hosttest.Gemini:
		original = strings.Replace(original, "color: red\n", "", 1)
	case hosttest.Codex:
		mutations, suffix = tomlMutations(), ".toml"
		original = "name = \"NAME\"\ndescription = \"Reads a diff.\"\ndeveloper_instructions = \"Work well.\"\nmodel = \"scripted\"\n"
	default:
	}
	random, files := rand.New(rand.NewPCG(seed, 1)), map[string]string{}
	for i := range len(mutations) + mixed {
		file := original
		if i < len(mutations) {
			file = mutations[i](file)
		} else {
			for range 1 + random.IntN(3) {
				file = mutations[random.IntN(len(mutations))](file)
			}
			if random.IntN(3) == 0 {
				file = strings.ReplaceAll(file, "\n", "\r\n")
			}
		}
		name := fmt.Sprintf("m%04dq", i)
		files[name+suffix] = strings.ReplaceAll(file, "NAME", name)
	}
	return files
}
