package host

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/text"
)

// Qwen is Qwen Code.
var Qwen = &Host{
	Name: "qwen", Title: "Qwen Code", Tried: "0.24.4",
	Layout: Layout{
		Dirs: []string{".qwen"}, Agents: []Folder{{Name: "agents"}}, Prompts: []string{"commands", "skills"},
		Suffixes:  []string{".md"},
		configDir: userPath{variable: "QWEN_HOME", usual: ".qwen"},
		dataDir:   userPath{variable: "QWEN_RUNTIME_DIR"},
	},
	Colors: Colors{
		Names:   []string{"red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan", "auto"},
		Choices: Claude.Colors.Choices, Penalty: "Qwen Code ignores it", Undrawn: true,
	},
	split: splitQwen, validate: validateQwen, tools: qwenTools, vocabulary: &qwenVocabulary, draft: draftWithCommas,
}

// splitQwen needs each --- alone on its line. If the YAML is not valid, it falls back on [readByLine].
func splitQwen(src Source) Reading {
	data := src.Data
	isFence := func(rest []byte) bool {
		return bytes.HasPrefix(rest, []byte(fence+"\n")) || bytes.HasPrefix(rest, []byte(fence+"\r"))
	}
	if !isFence(data) {
		return withoutFrontmatter(Skips, data)
	}
	start := indexLine(data, 0, func(rest []byte) bool { return !bytes.HasPrefix(rest, []byte("\n")) || data[len(fence)] == '\n' })
	end := indexLine(data, start, isFence)
	if end < 0 {
		return unclosed(Skips, data)
	}
	source := string(data[start:end])
	fields, err := src.Parser.Parse(source, 2, yamlPackage)
	if err != nil || fields.Kind != value.Map {
		fields = readByLine(source)
	}
	r := Reading{Fields: fields, End: end, Body: data[end+len(fence):]}
	if err != nil {
		r.Fault = commentsAreText(err)
	}
	return r
}

// readByLine is Qwen Code's fallback for YAML that is not valid. Every line with a colon
// is a field, except that indented lines under an empty key make a list or a map.
func readByLine(source string) value.Value {
	var entries []value.Value
	var open *value.Value // a key with nothing after it
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source), "\n") {
		key, text, hasColon := strings.Cut(line, ":")
		entry := plainValue(text)
		entry.Key, entry.Line = strings.TrimSpace(key), i+2
		switch item, isItem := strings.CutPrefix(line, "  - "); {
		case strings.TrimSpace(line) == "" || strings.HasPrefix(entry.Key, "#"):
		case isItem && open != nil:
			open.Kind, open.Items = value.List, append(open.Items, plainValue(item))
		case open != nil && open.Kind != value.List && strings.HasPrefix(line, "  "):
			open.Kind, open.Items = value.Map, append(open.Items, entry)
		case hasColon && !isItem:
			if entries, open = append(entries, entry), nil; strings.TrimSpace(text) == "" {
				open = &entries[len(entries)-1]
			}
		default:
			open = nil
		}
	}
	fields, _ := value.NewMap(2, slices.DeleteFunc(entries, func(entry value.Value) bool { return entry.Kind == value.Absent }))
	return fields
}

func plainValue(text string) value.Value {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return value.Value{}
	case len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"':
		return textField("", text[1:len(text)-1])
	}
	if kind := yamlPackage.PlainKind(text); kind != value.Null || text == "null" {
		return value.Value{Kind: kind, Text: text}
	}
	return textField("", text)
}

func validateQwen(c *checker, r Reading) {
	const shortestPrompt = 10
	fields := r.Fields
	c.require(fields, "name", "description")
	for _, field := range []value.Value{fields.Get("description"), fields.Get("model")} {
		isBlank := field.Text != "" && strings.TrimSpace(field.Text) == "" || field.Kind == value.List && len(field.Items) == 0 && field.Key == "description"
		c.expect(field, !isBlank, "more than white space")
		holdsMap := field.Kind == value.Map || slices.ContainsFunc(field.Elements(), func(item value.Value) bool { return item.Kind == value.Map })
		c.expect(field, !holdsMap, "text, but holds a map: put it in quotes")
	}

	field := fields.Get("name")
	name := strings.TrimSpace(strings.Join(texts(field), ","))
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '-' && r != '_' }
	c.expect(field, utf16Length(name) >= 2 && utf16Length(name) <= 50, "2 to 50 characters long")
	c.expect(field, !strings.ContainsFunc(name, isOdd) && strings.Trim(name, "-_") == name, "letters and digits, with hyphens or underscores between")
	if text.HasWord("self system user model tool config default main", strings.ToLower(name)) {
		c.fail(field, "the name %q is reserved: choose another", name)
	}
	if body := bytes.TrimSpace(r.Body); utf16Length(string(body[:min(len(body), utf8.UTFMax*shortestPrompt)])) < shortestPrompt {
		c.fail(value.Value{}, "the prompt below the frontmatter needs at least 10 characters")
	}

	if mode := fields.Get("approvalMode"); mode.IsSet() && !mode.IsOneOf("") {
		c.oneOf(mode, "plan", "default", "auto-edit", "auto", "yolo", "bubble")
	}
	for _, list := range []value.Value{fields.Get("tools"), fields.Get("disallowedTools")} {
		isBlank := func(item value.Value) bool { return item.Kind == value.String && strings.TrimSpace(item.Text) == "" }
		c.expect(list, list.Kind != value.List || !slices.ContainsFunc(list.Items, isBlank), "free of empty names")
	}
	limits, executor := fields.Get("runConfig"), fields.Get("executor")
	c.positiveWhole(limits, "max_turns")
	c.expect(limits.Get("max_time_minutes"), limits.Get("max_time_minutes").Float() > 0, "a number above 0")
	c.oneOf(fields.Get("executionBackend"), "container")
	c.expect(executor, executor.Get("kind").IsOneOf("acp", "codex"), "a map with a kind, acp or codex, and a command")
}

func texts(field value.Value) (all []string) {
	for _, item := range field.Elements() {
		all = append(all, item.Text)
	}
	return all
}

// utf16Length is a string's length as JavaScript counts it.
func utf16Length(s string) int { return len(utf16.Encode([]rune(s))) }

var qwenVocabulary = vocabulary{
	names: "read_file edit write_file run_shell_command glob grep_search agent web_fetch web_search notebook_edit " +
		"list_directory skill monitor lsp zoom_image read_mcp_resource tool_search",
	dispatch: []string{"agent"}, edit: []string{"edit", "write_file", "notebook_edit"},
	isExternal: hasPrefix("mcp__"),
	isVerified: true,
	canonical:  qwenToolName,
}

// qwenToolName also takes the name that Qwen Code shows for a tool: WriteFile for write_file.
func qwenToolName(written string) string {
	switch written {
	case "Task":
		return "agent"
	case "Grep":
		return "grep_search"
	case "Shell":
		return "run_shell_command"
	case "ListFiles":
		return "list_directory"
	}
	if written == "" || !unicode.IsUpper(rune(written[0])) {
		return written
	}
	var name strings.Builder
	for i, r := range written {
		if i > 0 && unicode.IsUpper(r) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// qwenTools gives every tool for an empty list, and for a field that is no list.
func qwenTools(r Reading) Tools {
	fields := r.Fields
	field := fields.Get("tools")
	g := grant{listed: splitAtCommas(field), denied: splitAtCommas(fields.Get("disallowedTools"))}
	g.inherits = len(g.listed) == 0
	t := qwenVocabulary.tools(g, field)
	t.Fault = cmp.Or(shapeFault(field), t.Fault)
	return t
}
