package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// The abilities that tools give, as a config names them.
const (
	Dispatch = "dispatch" // start other agents
	Edit     = "edit"     // change files
)

// Abilities holds the tool or field that gives each ability, or "".
type Abilities struct{ Dispatch, Edit string }

// Of is what gives the ability of that name.
func (a Abilities) Of(ability string) string {
	if ability == Dispatch {
		return a.Dispatch
	}
	return a.Edit
}

// Tools is what a definition lists, and what that comes to on its host.
type Tools struct {
	Listed   []string
	Inherits bool // it has tools that it does not list

	Lists Abilities // by the listed tools that the host knows
	Can   Abilities // by the tools that the host offers it

	// Dispatches are the agents that it may start by name. A * stands for any text.
	Dispatches []string

	// Fault is a part of the field that the host cannot read.
	Fault *Fault
}

// Tools works out what an agent lists and can do.
func (h *Host) Tools(r Reading) Tools { return h.tools(r) }

// A vocabulary is a host's names for tools.
type vocabulary struct {
	names          string   // all that it knows, with spaces between
	dispatch, edit []string // a trailing /* stands for any ending

	isVerified bool // the names were checked against the running host

	// canonical is the name of the tool that a written name gives. It may be nil.
	canonical func(written string) string

	// isExternal reports whether a name may be a server's or an extension's tool. It may be nil.
	isExternal func(written string) bool
}

func (v *vocabulary) resolve(written string) string {
	if v.canonical == nil {
		return written
	}
	return v.canonical(written)
}

func (v *vocabulary) gives(givers []string, written string) bool {
	tool := v.resolve(written)
	return slices.ContainsFunc(givers, func(giver string) bool {
		group, isGroup := strings.CutSuffix(giver, "*")
		return tool == giver || isGroup && strings.HasPrefix(tool, group)
	})
}

func (v *vocabulary) knows(written string) bool {
	return written == "*" || text.HasWord(v.names, v.resolve(written)) || v.isExternal != nil && v.isExternal(written)
}

// respell corrects the letter case of a tool's name. It is "" if the host has no such tool in any case.
func (v *vocabulary) respell(written string) string {
	name := ToolName(written)
	for known := range strings.FieldsSeq(v.names) {
		if respelt := known + written[len(name):]; strings.EqualFold(known, name) && v.knows(respelt) {
			return respelt
		}
	}
	return ""
}

// A grant is the tools that a definition gives and takes away.
type grant struct {
	listed, denied []string
	inherits       bool
}

// tools works out what an agent with that grant lists and can do. field is where its list was written.
func (v *vocabulary) tools(g grant, field value.Value) Tools {
	t := Tools{Listed: g.listed, Inherits: g.inherits || slices.Contains(g.listed, "*")}
	t.Lists.Dispatch, t.Can.Dispatch = v.ability(v.dispatch, g, t.Inherits)
	t.Lists.Edit, t.Can.Edit = v.ability(v.edit, g, t.Inherits)
	for _, tool := range g.listed {
		if t.Fault == nil && !v.knows(tool) {
			t.Fault = v.whyUnknown(tool, field)
		}
	}
	if t.Fault == nil && v.isVerified && len(g.listed) > 0 && !slices.ContainsFunc(g.listed, v.knows) {
		t.Fault = &Fault{field.Line, "it has none of these tools: use names such as " + strings.Join(strings.Fields(v.names)[:4], ", ")}
	}
	return t
}

// whyUnknown explains a name that is surely a mistake. It is nil for any other, which
// another release of the host may know.
func (v *vocabulary) whyUnknown(tool string, field value.Value) *Fault {
	if respelt := v.respell(tool); respelt != "" {
		return &Fault{field.Line, fmt.Sprintf("%q gives no tool: write %s", tool, respelt)}
	}
	first, _, hasSpace := strings.Cut(tool, " ")
	if strings.Count(tool, "(") != strings.Count(tool, ")") || strings.ContainsAny(ToolName(tool), `[];"'`) || hasSpace && v.knows(first) {
		return &Fault{field.Line, fmt.Sprintf("%q gives no tool: part the names with commas, and quote one that holds a comma", tool)}
	}
	return nil
}

// ability finds, among the tools that give an ability, the one that the agent lists and the one that it gets.
func (v *vocabulary) ability(givers []string, g grant, inherits bool) (lists, can string) {
	for _, tool := range g.listed {
		if v.gives(givers, tool) {
			if lists = cmp.Or(lists, tool); !v.denies(g, tool) {
				return lists, tool
			}
		}
	}
	for _, tool := range givers {
		if inherits && !v.denies(g, tool) {
			return lists, tool + ", inherited"
		}
	}
	return lists, ""
}

func (v *vocabulary) denies(g grant, tool string) bool {
	return slices.ContainsFunc(g.denied, func(denied string) bool { return v.resolve(denied) == v.resolve(tool) })
}

// listTools reads the usual field: an optional list, or text with commas.
func (v *vocabulary) listTools(fields value.Value, deniedKey string) Tools {
	field := fields.Get("tools")
	g := grant{listed: splitAtCommas(field), inherits: !field.IsSet()}
	if deniedKey != "" {
		g.denied = splitAtCommas(fields.Get(deniedKey))
	}
	t := v.tools(g, field)
	t.Fault = cmp.Or(shapeFault(field), t.Fault)
	return t
}

// shapeFault is for a field that is neither text nor a list of text.
func shapeFault(field value.Value) *Fault {
	for _, item := range append(slices.Clip(field.Elements()), field) {
		if item.IsSet() && item.Kind != value.String && (item.Kind != value.List || item.Key == "") {
			return &Fault{field.Line, fmt.Sprintf("%s holds %s, where it reads only names: write a list of them", field.Key, item.Kind)}
		}
	}
	return nil
}

// splitAtCommas is a list's text items, or the parts of text.
func splitAtCommas(field value.Value) (names []string) {
	for _, item := range field.Elements() {
		if item.Kind != value.String {
			continue
		}
		for name := range strings.SplitSeq(item.Text, ",") {
			if name = strings.TrimSpace(name); name != "" {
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

func hasPrefix(prefix string) func(string) bool {
	return func(s string) bool { return strings.HasPrefix(s, prefix) }
}
