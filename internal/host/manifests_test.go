package host

import (
	"fmt"
	"strings"
	"testing"
)

func describePlugin(p Plugin) string {
	if p.Fault != nil {
		return fmt.Sprintf("%d: %s", p.Fault.Line, p.Fault.Text)
	}
	words := []string{p.Name, p.Dir}
	for _, agent := range p.Agents {
		words = append(words, agent.Text)
	}
	words = append(words, map[bool]string{true: "replaces"}[p.ReplacesFolder], map[bool]string{true: "forbids"}[p.ForbidsManifest])
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestClaudeManifests(t *testing.T) {
	for manifest, want := range map[string]string{
		"{name: p, other: 3, author: me}":          "p",
		"{name: p, agents: []}":                    "p replaces",
		"{name: p, agents: ./a.md}":                "p ./a.md replaces",
		"{name: p, agents: [./a/b.md]}":            "p ./a/b.md replaces",
		"{name: p, skills: [., ./s], hooks: [{}]}": "p",
		"{}":                             "1: it has no name: add one",
		"{name: 3}":                      "1: name must be text…",
		"{name: p, version: 1}":          "1: version must be text…",
		`{name: ""}`:                     "1: name must be a word…",
		"{name: a b}":                    "1: name must be a word…",
		"{name: a/b}":                    "1: name must be a word…",
		"{name: p, agents: }":            "1: agents must be a path or a list of paths",
		"name: p\nagents:\n- ./team":     `3: "./team" in agents must name a file…`,
		"{name: p, agents: [a.md]}":      `1: "a.md" in agents must name a file…`,
		"{name: p, agents: [./../a.md]}": `1: "./../a.md" in agents must name a file…`,
		"{name: p, commands: [go.md]}":   `1: "go.md" in commands must begin with "./"`,
	} {
		expect(t, manifest, describePlugin(Claude.ReadManifest(fieldsOf(t, manifest))), want)
	}
}

func TestClaudeMarketplaces(t *testing.T) {
	for _, test := range []struct{ root, entry, want string }{
		{"", "source: ./p", "p ./p"},
		{"", "source: .", "p ."},
		{"", "source: {source: github}", "p"},
		{"", "source: ./p, agents: [./a.md]", "p ./p ./a.md"},
		{"", "source: ./p, strict: false", "p ./p"},
		{"", "source: ./p, strict: true, skills: [./s]", "p ./p"},
		{"", "source: ./p, strict: false, skills: [./s]", "p ./p forbids"},
		{"", "version: '1'", "1: it has no source: add one"},
		{"", "source: p", "1: source must name a folder…"},
		{"", "source: ../p", "1: source must name a folder…"},
		{"", "source: ./p, agents: [a]", `1: "a" in agents…`},
		{"./all", "source: p", "p all/p"},
		{"./all", "source: ./p", "p ./p"},
		{"./all", "source: a/p", "1: source must name a folder…"},
		{"../all", "source: p", "1: source must name a folder…"},
	} {
		plugins, fault := Claude.ReadMarketplace(fieldsOf(t, fmt.Sprintf("{name: m, owner: {}, metadata: {pluginRoot: %q}, plugins: [{name: p, %s}]}", test.root, test.entry)))
		if fault != nil || len(plugins) != 1 {
			t.Fatal(test, fault)
		}
		expect(t, test.root+" "+test.entry, describePlugin(plugins[0]), test.want)
	}
	for marketplace, want := range map[string]string{
		"{name: m, plugins: []}":            "it has no owner: add one",
		"{name: 3, owner: {}, plugins: []}": "name must be text…",
		"{name: m, owner: a, plugins: []}":  "owner must be a map…",
		"{name: m, owner: {}, plugins: {}}": "plugins must be a list…",
	} {
		_, fault := Claude.ReadMarketplace(fieldsOf(t, marketplace))
		if fault == nil {
			t.Fatal(marketplace, "passes")
		}
		expect(t, marketplace, fault.Text, want)
	}
}

func TestCodexRoles(t *testing.T) {
	roles, fault := Codex.ReadRoles(fieldsOf(t, "agents: {max_depth: 2, a: {description: d}, b: {config_file: b.toml}}"))
	var got []string
	for _, role := range roles {
		got = append(got, fmt.Sprint(role.Fields.Get("name").Text, len(role.Fields.Items), role.Fields.Get("description").Text, role.File.Text))
	}
	expect(t, "roles", fmt.Sprint(got, fault), "[a2d b1b.toml] <nil>")
	if _, fault := Codex.ReadRoles(fieldsOf(t, "agents: {a: {config_file: 3}}")); fault == nil {
		t.Error("a number passes for a path")
	}
}
