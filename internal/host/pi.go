package host

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// Pi is pi, with the extension pi-subagents.
var Pi = &Host{
	Name: "pi", Title: "pi", Tried: "1.11.0",
	Layout: Layout{
		Dirs: []string{".pi", ".agents"}, Agents: []Folder{{Name: "agents"}}, Prompts: []string{"prompts", "skills"},
		Suffixes:  []string{".md"},
		configDir: userPath{variable: "PI_CODING_AGENT_DIR", usual: ".pi/agent"},
	},
	Colors: Colors{
		Names: []string{
			"red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan",
			"amber", "teal", "indigo", "gold", "neon-green", "neon-cyan", "metallic-blue", "violet",
			"rose", "lime", "gray", "grey", "fuchsia", "slate", "navy",
		},
		TakesHex: true, anyCase: true, Penalty: "pi shows no badge",
		// It draws the same shades in every theme.
		Themes: []Theme{{"dark", true, []string{
			"#dc2626", "#6a9bcc", "#16a34a", "#ca8a04", "#827dbd", "#d97757", "#c46686", "#0891b2",
			"#f59e0b", "#008080", "#6366f1", "#eab308", "#10b981", "#06b6d4", "#3b82f6", "#8b5cf6",
			"#f43f5e", "#84cc16", "#6b7280", "#6b7280", "#d946ef", "#64748b", "#1e3a8a",
		}}},
	},
	BuiltIns: []string{"general-purpose", "Explore", "Plan"},
	split:    splitPi, validate: validatePi, tools: piTools, vocabulary: &piVocabulary, draft: draftWithCommas,
}

// splitPi loads a file with no frontmatter, and skips one whose YAML is not valid.
func splitPi(src Source) Reading {
	data := src.Data
	if !bytes.HasPrefix(data, []byte(fence)) {
		return withoutFrontmatter(Loads, data)
	}
	end := indexLine(data, len(fence), func(rest []byte) bool { return bytes.HasPrefix(rest, []byte(fence)) })
	if end < 0 {
		return unclosed(Loads, data)
	}
	// pi drops the opening fence and one more character, which is usually the line's end.
	source, firstLine := string(data[len(fence):end]), 1
	if source[0] == '\n' || source[0] == '\r' {
		source, firstLine = strings.Replace(source, "\r\n", "\n", 1), 2
	}
	fields, err := src.Parser.Parse(source[1:], firstLine, yamlPackage)
	return parsed(fields, err, Skips, end)
}

func validatePi(c *checker, r Reading) {
	name := r.Fields.Get("name")
	c.expect(name, !strings.Contains(name.Text, ":"), `free of ":"`)
	c.turnedOff = r.Fields.Get("enabled").IsBool(false)
}

var piVocabulary = vocabulary{
	names: "read bash edit write grep find ls", edit: []string{"edit", "write"}, isVerified: true,
	isExternal: func(written string) bool {
		return strings.HasPrefix(written, "ext:") || written == "none" || strings.EqualFold(written, "all")
	},
}

func piTools(r Reading) Tools {
	fields := r.Fields
	field := fields.Get("tools")
	g := grant{listed: splitAtCommas(field), denied: splitAtCommas(fields.Get("disallowed_tools"))}
	isAll := func(word string) bool { return word == "*" || strings.EqualFold(word, "all") }
	g.inherits = !field.IsSet() || slices.ContainsFunc(g.listed, isAll)
	t := piVocabulary.tools(g, field)
	t.Fault = cmp.Or(shapeFault(field), t.Fault)

	allowed := fields.Get("allowed_subagents")
	agents := slices.DeleteFunc(splitAtCommas(allowed), func(name string) bool { return name == "none" })
	if len(agents) > 0 || allowed.IsBool(true) {
		t.Lists.Dispatch = allowed.Key
	}
	if !fields.Get("isolated").IsBool(true) {
		t.Can.Dispatch, t.Dispatches = t.Lists.Dispatch, slices.DeleteFunc(agents, isAll)
	}
	return t
}
