package host

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agenthue/agenthue/internal/host/jsyaml"
	"github.com/agenthue/agenthue/internal/host/value"
)

// Claude is Claude Code.
var Claude = &Host{
	Name: "claude", Title: "Claude Code", Tried: "2.1.358",
	Layout: Layout{
		Dirs: []string{".claude"}, Agents: []Folder{{Name: "agents", Nested: true}}, Prompts: []string{"commands", "skills"},
		Suffixes: []string{".md"}, Copies: "worktrees",
		Manifest: ".claude-plugin/plugin.json", ReadManifest: claudeManifest,
		Marketplace: ".claude-plugin/marketplace.json", ReadMarketplace: claudeMarketplace,
		configDir: userPath{variable: "CLAUDE_CONFIG_DIR", usual: ".claude"},
	},
	Colors: Colors{
		Names: []string{"red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"},
		// The colours that colour-blind people tell apart most easily come first.
		Choices: []string{"blue", "orange", "green", "pink", "cyan", "yellow", "purple", "red"},
		// In its default theme green lies too near orange, and no five names pass audit together.
		SmallFleet: []string{"blue", "yellow", "pink", "red"},
		Penalty:    "Claude Code ignores it",
		Themes: []Theme{
			{"dark", true, []string{"#f04747", "#6a9bcc", "#16a34a", "#ca8a04", "#857fbd", "#d97757", "#c7668a", "#0891b2"}},
			{"light", false, []string{"#dc1919", "#194cb4", "#197f32", "#4c4c00", "#8019a3", "#b24c33", "#cb1980", "#004c80"}},
			{"dark-daltonized", true, []string{"#ff6666", "#66b2ff", "#66ff66", "#ffff66", "#b266ff", "#ffb266", "#ff99cc", "#66cccc"}},
			{"light-daltonized", false, []string{"#96004d", "#004cb8", "#007f4c", "#4c4c00", "#800080", "#b24c00", "#e01980", "#004c4c"}},
		},
	},
	BuiltIns: []string{"general-purpose", "Explore", "Plan", "statusline-setup"},
	split:    splitClaude, validate: validateClaude, tools: claudeTools, vocabulary: &claudeVocabulary, draft: draftWithCommas,
}

// splitClaude ends the frontmatter at the first ---, wherever that stands. A
// plugin's agent loads whatever goes wrong, with no fields.
func splitClaude(src Source) Reading {
	const largestFile, longestFrontmatter = 1 << 20, 64 << 10
	data, penalty := src.Data, Skips
	if len(data) > largestFile {
		return syntaxFault(Skips, 1, "it is larger than 1 MiB: shorten it")
	}
	if src.Bundled {
		penalty = Loads
	}
	rest, opens := bytes.CutPrefix(data, []byte(fence))
	blank := rest[:len(rest)-len(bytes.TrimLeftFunc(rest, unicode.IsSpace))]
	start := len(fence) + bytes.LastIndexByte(blank, '\n') + 1
	if !opens || start == len(fence) {
		return withoutFrontmatter(penalty, data)
	}
	length := bytes.Index(data[start:], []byte(fence))
	if length < 0 {
		return unclosed(penalty, data)
	}
	source, firstLine := string(data[start:start+length]), bytes.Count(blank, []byte("\n"))+1
	if len(source) > longestFrontmatter && utf8.RuneCountInString(source) > longestFrontmatter {
		return parsed(value.Value{}, errors.New("the frontmatter is longer than 65,536 characters: shorten it"), penalty, start+length)
	}
	r := parseClaude(src.Parser, source, firstLine, penalty)
	r.End = start + length
	after, _, _ := bytes.Cut(data[r.End+len(fence):], []byte("\n"))
	if data[r.End-1] != '\n' && (len(bytes.TrimSpace(after)) > 0 || bytes.Contains(data[r.End:], []byte("\n"+fence))) {
		r.Fault = &Fault{firstLine + strings.Count(source, "\n"), "the --- within this line ends the frontmatter: take it out"}
		r.BadSyntax = true
	}
	return r
}

// parseClaude follows Claude Code's retries. If the YAML is not valid, it quotes the
// values that hold special characters and parses again. If that fails too, it turns
// CRLF into LF, but only where the quoting changed no value's meaning.
func parseClaude(parser *jsyaml.Parser, source string, firstLine int, penalty Outcome) Reading {
	dialect := jsyaml.Dialect{RepeatedKeys: true, MergeKeys: true, UnknownTags: true, Controls: true}
	fields, firstErr := parser.Parse(source, firstLine, dialect)
	if firstErr == nil {
		return Reading{Fields: fields}
	}
	quoted, _ := quoteOddValues(source)
	fields, err := parser.Parse(quoted, firstLine, dialect)
	if err != nil && strings.Contains(source, "\r\n") {
		if quoted, isLossy := quoteOddValues(strings.ReplaceAll(source, "\r\n", "\n")); !isLossy {
			fields, err = parser.Parse(quoted, firstLine, dialect)
		}
	}
	if err != nil {
		return parsed(fields, firstErr, penalty, 0)
	}
	return Reading{Fields: fields, Fault: commentsAreText(firstErr)}
}

// quoteOddValues quotes each top-level value that holds a special character, and
// turns leading tabs into spaces. isLossy reports that such a value held a comment
// or other YAML syntax, which is now plain text.
func quoteOddValues(source string) (quoted string, isLossy bool) {
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		untabbed := strings.TrimLeft(line, "\t")
		lines[i] = strings.Repeat("  ", len(line)-len(untabbed)) + untabbed
		key, rest, _ := strings.Cut(line, ":")
		text := strings.TrimLeftFunc(rest, unicode.IsSpace)
		isEntry := key != "" && strings.Trim(key, letters+"_-") == "" && text != rest && !strings.ContainsAny(text, "\r\u2028\u2029")
		isOdd := strings.ContainsAny(text, "{}[]*&#!|>%@`") || strings.Contains(text, ": ")
		if isEntry && isOdd && !isWholeValue(text) {
			lines[i] = key + `: "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
			isLossy = isLossy || hasMeaning(text)
		}
	}
	return strings.Join(lines, "\n"), isLossy
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

// isWholeValue reports whether text is in quotes already, or is a valid list.
func isWholeValue(text string) bool {
	if !strings.ContainsAny(text[:1], `"'[`) {
		return false
	}
	_, err := new(jsyaml.Parser).Parse(text, 1, jsyaml.Dialect{})
	return text[0] != '[' && text[len(text)-1] == text[0] || err == nil && !strings.Contains(text, `": `)
}

func hasMeaning(text string) bool {
	switch {
	case strings.Contains(text, " #") || strings.ContainsAny(text[:1], `#"'&!|>`):
		return true
	case text[0] == '*':
		return len(text) > 1 && strings.Contains(letters, text[1:2])
	case text[0] == '[':
		return !strings.HasSuffix(text, "]")
	}
	return text[0] == '{' && !strings.HasPrefix(text, "{{")
}

func validateClaude(c *checker, r Reading) {
	const longestName = 256
	if r.Bundled {
		return
	}
	c.require(r.Fields, "name", "description")
	c.kind(value.String, r.Fields, "name", "description")
	name := r.Fields.Get("name")
	c.expect(name, !strings.ContainsAny(name.Text, ":：﹕") && !strings.HasPrefix(name.Text, "-"), `free of ":", and not begin with "-"`)
	c.expect(name, utf8.RuneCountInString(name.Text) <= longestName, "at most 256 characters long")
	validateClaudeHooks(c, r.Fields)
}

// validateClaudeHooks is strict only with the hooks that guard tools: Claude Code
// would sooner drop the agent than run it without them.
func validateClaudeHooks(c *checker, fields value.Value) {
	hooks := fields.Get("hooks")
	c.expect(hooks, hooks.Kind == value.Map || hooks.Kind != value.List && hooks.Text == "" || hooks.IsBool(false), "a map from events to lists")
	for _, event := range []string{"PreToolUse", "PermissionRequest"} {
		c.expect(fields.Get(event), fields.Get(event).Kind != value.List, "indented under hooks")
		matchers := hooks.Get(event)
		isValid := !matchers.IsSet() || matchers.Kind == value.List && !slices.ContainsFunc(matchers.Items, isBadClaudeMatcher)
		c.expect(matchers, isValid, "a list of entries like {matcher: Bash, hooks: [{type: command, command: ./guard}]}")
	}
}

func isBadClaudeMatcher(matcher value.Value) bool {
	pattern, hooks := matcher.Get("matcher"), matcher.Get("hooks")
	return pattern.IsSet() && pattern.Kind != value.String || hooks.Kind != value.List || slices.ContainsFunc(hooks.Items, func(hook value.Value) bool {
		needed := map[string]string{"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url", "mcp_tool": "tool"}[hook.Get("type").Text]
		return hook.Get(needed).Kind != value.String || hook.Get("timeout").IsSet() && hook.Get("timeout").Kind != value.Number
	})
}

var claudeVocabulary = vocabulary{
	names: "Read Edit Write Bash Glob Grep Agent WebFetch WebSearch NotebookEdit Skill ToolSearch Monitor SendMessage " +
		"TaskStop ListAgents ReportFindings EnterWorktree ExitWorktree LSP PowerShell",
	dispatch: []string{"Agent"}, edit: []string{"Edit", "Write", "NotebookEdit"},
	isVerified: true,
	isExternal: hasPrefix("mcp__"),
	canonical: func(written string) string {
		switch name := ToolName(written); {
		case name != written && !strings.HasSuffix(written, ")"):
			return written
		case name == "Task":
			return "Agent"
		default:
			return name
		}
	},
}

func claudeTools(r Reading) Tools {
	fields := r.Fields
	split := func(field value.Value) (names []string) {
		for _, item := range field.Elements() {
			if item.Kind == value.String {
				names = append(names, SplitTools(item.Text)...)
			}
		}
		return names
	}
	field := fields.Get("tools")
	g := grant{listed: split(field), denied: split(fields.Get("disallowedTools")), inherits: field.Kind == value.Absent}
	t := claudeVocabulary.tools(g, field)
	t.Fault = cmp.Or(shapeFault(field), t.Fault)
	if other := fields.Get("allowed-tools"); other.IsSet() && g.inherits {
		t.Fault = &Fault{other.Line, "allowed-tools is for commands and skills, so the agent has every tool: write tools"}
	}
	for _, tool := range []string{"Write", "Edit"} {
		if t.Can.Edit == "" && fields.Get("memory").IsOneOf("user", "project", "local") && !claudeVocabulary.denies(g, tool) {
			t.Can.Edit = tool + ", which memory adds"
		}
	}
	for _, tool := range g.listed {
		if _, agents, _ := strings.Cut(tool, "("); t.Can.Dispatch != "" && claudeVocabulary.resolve(tool) == "Agent" {
			t.Dispatches = append(t.Dispatches, splitAtCommas(textField("", strings.TrimSuffix(agents, ")")))...)
		}
	}
	return t
}
