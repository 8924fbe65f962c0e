package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// Ability is something that an agent's tools let it do.
type Ability string

// The abilities.
const (
	Dispatch Ability = "dispatch" // start other agents
	Edit     Ability = "edit"     // change files
)

// Tools is what a definition lists, and what that comes to on its host.
type Tools struct {
	Listed   []string
	Inherits bool // it has tools that it does not list

	// The tool or field that gives each ability, as written and in effect.
	Lists, Can map[Ability]string
}

type toolStyle int

const (
	allowList   toolStyle = iota // tools: names what the agent may use
	permissions                  // maps allow or deny some; the rest are allowed
	toolsets                     // a list of {type: …}
)

type toolRules struct {
	style          toolStyle
	dispatch, edit []string // a trailing * stands for any ending
	dispatchKeys   []string // fields that let an agent dispatch
	aliases        map[string]string
	deniedKey      string
	memoryAdds     []string
	everything     string // a word for all tools, besides *
	anyCase        bool
	asList         bool // the host takes no comma string
}

// Tools works out what the agent lists and can do.
func (a *Agent) Tools() Tools {
	rules := &a.Host.tools
	var t Tools
	var denied, implied []string
	switch rules.style {
	case allowList:
		listed := yamlfile.Get(a.fields, "tools")
		t.Listed = toolNames(listed)
		t.Inherits = yamlfile.IsNull(listed) || slices.Contains(t.Listed, "*") || slices.Contains(t.Listed, rules.everything)
		if rules.deniedKey != "" {
			denied = toolNames(yamlfile.Get(a.fields, rules.deniedKey))
		}
		if isOn(yamlfile.Get(a.fields, "memory")) {
			implied = rules.memoryAdds
		}
	case permissions:
		t.Listed, denied = rules.readPermissions(a.fields)
		t.Inherits = !slices.Contains(denied, "*")
	case toolsets:
		for _, toolset := range yamlfile.Items(yamlfile.Get(a.fields, "toolsets")) {
			t.Listed = append(t.Listed, yamlfile.Text(yamlfile.Get(toolset, "type")))
		}
	}

	t.Lists, t.Can = map[Ability]string{}, map[Ability]string{}
	for ability, givers := range map[Ability][]string{Dispatch: rules.dispatch, Edit: rules.edit} {
		gives := func(tool string) bool {
			return slices.ContainsFunc(givers, func(giver string) bool { return rules.is(tool, giver) })
		}
		usable := func(tool string) bool {
			// Denying Agent(x) leaves the other agents.
			return gives(tool) && !slices.ContainsFunc(denied, func(d string) bool { return d == ToolName(d) && rules.is(tool, d) })
		}
		t.Lists[ability] = first(t.Listed, gives, "%s")
		t.Can[ability] = cmp.Or(first(t.Listed, usable, "%s"), first(implied, usable, "%s, which memory adds"))
		if t.Inherits {
			t.Can[ability] = cmp.Or(t.Can[ability], first(givers, usable, "%s, inherited"))
		}
	}
	for _, key := range rules.dispatchKeys {
		if isOn(yamlfile.Get(a.fields, key)) {
			t.Lists[Dispatch], t.Can[Dispatch] = key, key
		}
	}
	return t
}

func first(tools []string, test func(string) bool, format string) string {
	if i := slices.IndexFunc(tools, test); i >= 0 {
		return fmt.Sprintf(format, tools[i])
	}
	return ""
}

func (r *toolRules) canonical(tool string) string {
	if tool = ToolName(tool); r.anyCase {
		tool = strings.ToLower(tool)
	}
	return cmp.Or(r.aliases[tool], tool)
}

func (r *toolRules) is(tool, known string) bool {
	tool, known = r.canonical(tool), r.canonical(known)
	if group, isGroup := strings.CutSuffix(known, "/*"); isGroup {
		return strings.HasPrefix(tool, group+"/")
	}
	return tool == known
}

// readPermissions lays the permission map over the older map of booleans. What
// is listed is as written; in effect, the last entry that matches a tool wins.
func (r *toolRules) readPermissions(fields *yaml.Node) (listed, denied []string) {
	same := func(tool string) func(string) bool {
		return func(other string) bool { return r.is(tool, other) }
	}
	for _, field := range []string{"tools", "permission"} {
		entries, allowed := yamlfile.Get(fields, field), []string(nil)
		if yamlfile.Text(entries) == "deny" {
			listed, denied = nil, []string{"*"}
		}
		for key, value := range yamlfile.Pairs(entries) {
			tool := key.Value
			listed, denied = slices.DeleteFunc(listed, same(tool)), slices.DeleteFunc(denied, same(tool))
			switch allows, deniesAll := readAction(value); {
			case allows && tool == "*":
				allowed, denied = append(allowed, tool), nil
			case allows:
				allowed = append(allowed, tool)
			case deniesAll && tool == "*":
				denied = slices.Concat([]string{tool}, listed, allowed)
			case deniesAll:
				denied = append(denied, tool)
			}
		}
		listed = append(listed, allowed...)
	}
	return listed, denied
}

// readAction reads one action, or a map of globs to actions in which the last match wins.
func readAction(value *yaml.Node) (allows, deniesAll bool) {
	isDenial := func(action *yaml.Node) bool { return yamlfile.Text(action) == "deny" || !isOn(action) }
	if value.Kind != yaml.MappingNode {
		return !isDenial(value), isDenial(value)
	}
	for glob, action := range yamlfile.Pairs(value) {
		if !isDenial(action) {
			allows = true
		} else if strings.Trim(glob.Value, "*/") == "" {
			allows, deniesAll = false, true
		}
	}
	return allows, deniesAll
}

func isOn(node *yaml.Node) bool {
	switch strings.ToLower(yamlfile.Text(node)) {
	case "false", "none":
		return false
	case "":
		return node != nil && len(node.Content) > 0
	}
	return true
}

func toolNames(node *yaml.Node) (names []string) {
	var items []string
	for _, item := range yamlfile.Items(node) {
		items = append(items, yamlfile.Text(item))
	}
	if node != nil && node.Style == yaml.FlowStyle {
		items = []string{strings.Join(items, ", ")} // YAML splits Agent(a, b) in two
	}
	for _, item := range items {
		for _, name := range SplitTools(item) {
			// A list that is not YAML was read as text.
			if name = strings.Trim(name, `[]"'`); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// SplitTools splits at commas and spaces outside parentheses, so that
// "Agent(a, b)" and "Bash(echo Write)" each stay one tool.
func SplitTools(list string) []string {
	depth := 0
	return strings.FieldsFunc(list, func(r rune) bool {
		switch r {
		case '(':
			depth++
		case ')':
			depth = max(0, depth-1)
		}
		return depth == 0 && (r == ',' || unicode.IsSpace(r))
	})
}

// ToolName is a tool without its arguments.
func ToolName(tool string) string {
	name, _, _ := strings.Cut(tool, "(")
	return name
}
