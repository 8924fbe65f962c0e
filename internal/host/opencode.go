package host

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// Opencode is opencode. Its own rules are those of version 1; opencode2.go has those of version 2.
var Opencode = &Host{
	Name: "opencode", Title: "opencode", Tried: "1.19.5", major: "1",
	next: &successor{rules: opencode2Rules, isMeant: isForOpencode2},
	Layout: Layout{
		Dirs:     []string{".opencode"},
		Agents:   []Folder{{Name: "agents", Nested: true}, {Name: "agent", Nested: true}, {Name: "modes", Soft: true}, {Name: "mode", Soft: true}},
		Prompts:  []string{"commands", "command", "skills", "skill"},
		Settings: []string{"opencode.json", "opencode.jsonc"}, SettingsKeys: []string{"agent", "mode", opencode2Key},
		Suffixes: []string{".md"}, Naming: ByKeyOrPath,

		configDir:     userPath{variable: "XDG_CONFIG_HOME", usual: ".config", below: "opencode"},
		dataDir:       userPath{variable: "XDG_DATA_HOME", usual: ".local/share", below: "opencode"},
		otherUserDirs: []userPath{{usual: ".opencode"}, {variable: "OPENCODE_CONFIG_DIR"}},
		settingsFile:  userPath{variable: "OPENCODE_CONFIG"},
	},
	Colors: Colors{
		Names:    opencodeColors,
		TakesHex: true, Penalty: "opencode 1 will not start", Strict: true,
		Themes: []Theme{
			{"dark", true, []string{"#fab283", "#5c9cf5", "#9d7cd8", "#7fd88f", "#f5a742", "#e06c75", "#56b6c2"}},
			{"light", false, []string{"#3b7dd8", "#7b5bb6", "#d68c27", "#3d9a57", "#d68c27", "#d1383d", "#318795"}},
		},
	},
	BuiltIns: []string{"build", "plan", "general", "explore", "compaction", "title", "summary"},
	split:    splitOpencode, validate: validateOpencode, tools: opencodeTools, vocabulary: &opencodeVocabulary, draft: draftOpencode,
}

var opencodeColors = []string{"primary", "secondary", "accent", "success", "warning", "error", "info"}

func looksLikeOpencode(fields value.Value) bool {
	return fields.Get("mode").Kind != value.Absent || fields.Get("permission").Kind != value.Absent || fields.Get("tools").Kind == value.Map ||
		fields.Get("permissions").Kind == value.List
}

// splitOpencode follows the npm package gray-matter. A file with no frontmatter loads,
// with all of it as the prompt. So does a file whose frontmatter is not valid, but
// that counts as skipped here, as every field is lost.
func splitOpencode(src Source) Reading {
	data := src.Data
	opening, _, hasLines := bytes.Cut(data, []byte("\n"))
	language, opens := bytes.CutPrefix(opening, []byte(fence))
	switch language = bytes.ToLower(bytes.TrimSpace(language)); {
	case !opens && !bytes.HasPrefix(bytes.TrimLeft(data, " \t\r\n\ufeff"), []byte(fence)):
		return withoutFrontmatter(Loads, data)
	case opens && !hasLines:
		r := withoutFrontmatter(Loads, data)
		r.End = len(data)
		return r
	case !opens || !text.HasWord("yaml yml", cmp.Or(string(language), "yaml")):
		return withoutFrontmatter(Skips, data)
	}
	end := len(data)
	if length := bytes.Index(data[len(opening):], []byte("\n"+fence)); length >= 0 {
		end = len(opening) + length + 1
	}
	dialect := jsyaml.Dialect{MergeKeys: true, Unindented: true, TabIndents: true, RunOnEntries: true, Dates: true, OldNumbers: true}
	source := string(data[len(opening)+1 : end])
	fields, err := src.Parser.Parse(source, 2, dialect)
	if isBare := string(bytes.TrimSuffix(opening, []byte("\r"))) == fence; err != nil && isBare && end < len(data) {
		fields, err = src.Parser.Parse(quoteColons(source), 2, dialect)
	}
	return parsed(fields, err, Skips, end)
}

// quoteColons quotes each top-level value that holds a colon. opencode turns such a
// value into a block scalar, which swallows the indented lines below, so those are blanked.
func quoteColons(source string) string {
	lines := strings.Split(strings.ReplaceAll(source, "\r\n", "\n"), "\n")
	inBlock := false
	for i, line := range lines {
		if inBlock = inBlock && (strings.HasPrefix(line, "  ") || strings.TrimSpace(line) == ""); inBlock {
			lines[i] = ""
			continue
		}
		key, text, _ := strings.Cut(line, ":")
		key, text = strings.TrimRight(key, " \t"), strings.TrimSpace(text)
		isKey := key != "" && strings.Trim(key, letters+"_0123456789") == "" && key[0] > '9'
		if isKey && strings.Contains(text, ":") && text[0] != '"' && text[0] != '\'' && !strings.ContainsAny(text, "\r\u2028\u2029") {
			lines[i], inBlock = key+": '"+strings.ReplaceAll(text, "'", "''")+"'", true
		}
	}
	return strings.Join(lines, "\n")
}

func validateOpencode(c *checker, r Reading) {
	c.penalty = Stops
	validateOpencodeFields(c, r, "todowrite question webfetch websearch doom_loop")
	if name := r.Fields.Get("name"); c.fault == nil && r.End > 0 && name.Kind != value.Absent && name.Kind < value.List && name.Text == "" {
		c.penalty = Skips
		c.fail(name, "its name is empty: give it one, or remove the key")
	}
}

// validateOpencodeFields has the rules that both versions apply to version 1's form.
// withoutPatterns are the tools whose permission cannot be a map of patterns.
func validateOpencodeFields(c *checker, r Reading, withoutPatterns string) {
	fields := r.Fields
	c.kind(value.String, fields, "description", "model", "variant")
	if r.End == 0 { // a file's prompt is its body, whatever the key says
		c.kind(value.String, fields, "prompt")
	}
	for _, key := range []string{"temperature", "top_p"} {
		c.expect(fields.Get(key), !math.IsNaN(fields.Get(key).Float()), "a number, without quotes")
	}
	c.kind(value.Bool, fields, "disable", "hidden")
	c.kind(value.Map, fields, "options")
	c.positiveWhole(fields, "steps", "maxSteps")
	c.oneOf(fields.Get("mode"), "subagent", "primary", "all")

	tools := fields.Get("tools")
	c.expect(tools, tools.Kind == value.Map, "a map such as {edit: false}, or give way to permission")
	for _, tool := range tools.Entries() {
		c.expect(tool, tool.Kind == value.Bool, "true or false")
	}
	validatePermission(c, fields.Get("permission"), withoutPatterns)
	c.unseen = fields.Get("disable").IsBool(true) || isOpencodeInternal(fields.Key)
}

// isOpencodeInternal reports whether an entry of the settings is for an agent that opencode never shows.
func isOpencodeInternal(name string) bool { return text.HasWord("compaction title summary", name) }

func validatePermission(c *checker, permission value.Value, withoutPatterns string) {
	isAction := func(v value.Value) bool { return v.IsOneOf("allow", "ask", "deny") }
	c.expect(permission, permission.Kind == value.Map || isAction(permission), "allow, ask, deny or a map from tools to those")
	for _, rule := range permission.Entries() {
		takesPatterns := !text.HasWord(withoutPatterns, rule.Key)
		c.expect(rule, isAction(rule) || takesPatterns && rule.Kind == value.Map, "allow, ask or deny")
		for _, pattern := range rule.Entries() {
			c.expect(pattern, isAction(pattern), "allow, ask or deny")
		}
	}
}

var opencodeVocabulary = vocabulary{
	names: "read edit bash glob grep list task skill webfetch websearch todowrite question lsp",
	canonical: func(written string) string {
		if written == "write" || written == "patch" {
			return "edit"
		}
		return written
	},
}

// opencodeRules lists the rules for tools, each keyed by its tool: those of the tools
// map, then of the permission map, then of version 2's list. The last match wins.
func opencodeRules(fields value.Value) []value.Value {
	var rules []value.Value
	for _, tool := range fields.Get("tools").Entries() {
		action := "deny"
		if tool.IsBool(true) {
			action = "allow"
		}
		rules = append(rules, textField(opencodeVocabulary.resolve(tool.Key), action))
	}
	permission := fields.Get("permission")
	if permission.Kind == value.String {
		rules = append(rules, textField("*", permission.Text))
	}
	merged, _ := value.NewMap(0, append(rules, permission.Entries()...))
	return append(merged.Items, opencode2Permissions(fields)...)
}

// opencodeTools withholds a tool only if the last rule that matches it denies
// every use. A subagent gets task only by a rule of that very name.
func opencodeTools(r Reading) Tools {
	fields := r.Fields
	own := opencodeRules(fields)
	rules := append(opencodeRules(r.Settings), own...)
	t := Tools{Inherits: offers(rules, "any other tool")}
	for _, rule := range own {
		if !deniesAll(rule) && !slices.Contains(t.Listed, rule.Key) && (rule.Kind != value.Map || slices.ContainsFunc(rule.Items, func(v value.Value) bool { return v.Text != "deny" })) {
			t.Listed = append(t.Listed, rule.Key)
		}
		for _, pattern := range rule.Entries() {
			if rule.Key == "task" && pattern.Text != "deny" && pattern.Key != "*" {
				t.Dispatches = append(t.Dispatches, pattern.Key)
			}
		}
	}
	ability := func(tool string, isOffered bool) (lists, can string) {
		if can = tool + ", inherited"; slices.Contains(t.Listed, tool) {
			lists, can = tool, tool
		}
		if !isOffered || !offers(rules, tool) {
			can = ""
		}
		return lists, can
	}
	namesTask := slices.ContainsFunc(rules, func(rule value.Value) bool { return rule.Key == "task" })
	t.Lists.Edit, t.Can.Edit = ability("edit", true)
	if t.Lists.Dispatch, t.Can.Dispatch = ability("task", namesTask || !fields.Get("mode").IsOneOf("subagent")); t.Can.Dispatch == "" {
		t.Dispatches = nil
	}
	for _, tool := range fields.Get("tools").Entries() {
		if t.Fault == nil && !opencodeVocabulary.knows(tool.Key) && opencodeVocabulary.knows(strings.ToLower(tool.Key)) {
			t.Fault = &Fault{tool.Line, fmt.Sprintf("%q names no tool: write %s", tool.Key, strings.ToLower(tool.Key))}
		}
	}
	return t
}

func deniesAll(rule value.Value) bool {
	if patterns := rule.Entries(); len(patterns) > 0 {
		last := patterns[len(patterns)-1]
		return last.Key == "*" && last.Text == "deny"
	}
	return rule.Text == "deny"
}

func offers(rules []value.Value, tool string) bool {
	for _, rule := range slices.Backward(rules) {
		if matches, _ := path.Match(rule.Key, tool); matches && (rule.Kind != value.Map || len(rule.Items) > 0) {
			return !deniesAll(rule)
		}
	}
	return true
}

// draftOpencode denies every tool first, since the last match wins.
func draftOpencode(d Draft) ([]value.Value, error) {
	if d.Model != "" && !strings.Contains(d.Model, "/") {
		return nil, fmt.Errorf("the model %q needs its provider here: write PROVIDER/MODEL", d.Model)
	}
	var rules []value.Value
	if len(d.Tools) > 0 && !slices.Contains(d.Tools, "*") {
		rules = append(rules, textField("*", "deny"))
		for _, tool := range d.Tools {
			rules = append(rules, textField(opencodeVocabulary.resolve(tool), "allow"))
		}
	}
	permission, _ := value.NewMap(0, rules)
	permission.Key = "permission"
	return []value.Value{textField("mode", "subagent"), textField("model", d.Model), permission}, nil
}
