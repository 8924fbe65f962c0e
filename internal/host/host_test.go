package host

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/host/value"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

func TestNamed(t *testing.T) {
	for _, h := range All() {
		if found, err := Named(" " + strings.ToUpper(h.Name)); found != h || err != nil {
			t.Errorf("%s: %v", h.Name, err)
		}
	}
	_, err := Named("claud")
	expect(t, "claud", fmt.Sprint(err), `unknown host "claud" (did you mean "claude"?): use one of claude, opencode, …`)
}

func TestGuess(t *testing.T) {
	for source, want := range map[string]*Host{
		"tools: Read": Claude, "permissions: {a: b}": Claude, "mode:": Opencode, "permission: a": Opencode, "tools: {}": Opencode, "permissions: []": Opencode,
	} {
		expect(t, source, Guess(fieldsOf(t, source)).Name, want.Name)
	}
}

func TestColorsThatAHostTakes(t *testing.T) {
	for h, cases := range map[*Host]map[string]string{
		Claude:    {"red": "takes #f04747", "cyan": "takes #0891b2", "Red": "rejects", "#ff0000": "rejects", "": ""},
		Opencode:  {"info": "takes #56b6c2", "#FF00aa": "takes #ff00aa", "#f00": "rejects", "#ff00000": "rejects", "#gg0000": "rejects", "red": "rejects"},
		opencode2: {"#ff00aa": "takes", "info": "rejects"},
		Pi:        {"Teal\t": "takes #008080", "red": "takes #dc2626", "magenta": "rejects"},
		Augment:   {"purple": "takes", "blueBright": "takes", "bright-red": "takes", "bright": "rejects", "bright-pink": "rejects", "Red": "rejects"},
		Gemini:    {"red": "rejects"},
		Cursor:    {"red": ""},
	} {
		for color, want := range cases {
			got := map[bool]string{true: "takes "}[h.Colors.Accepts(color)] + map[bool]string{true: "rejects"}[h.Colors.Rejects(color)]
			if len(h.Colors.Themes) > 0 {
				got += h.Colors.Shade(h.Colors.Themes[0], color)
			}
			expect(t, h.Title+" "+color, strings.TrimSpace(got), want)
		}
	}
	expect(t, "claude", Claude.Colors.Accepted(), "red, blue, green, yellow, purple, orange, pink, cyan")
	expect(t, "opencode", Opencode.Colors.Accepted(), `primary, secondary, accent, success, warning, error, info, or quoted "#rrggbb"`)
	expect(t, "opencode 2", opencode2.Colors.Accepted(), `quoted "#rrggbb"`)
}

func TestWhichFoldersAreTheUsers(t *testing.T) {
	home := ostest.TempDir(t)
	in := func(path string) string { return filepath.Join(home, path) }
	env := ostest.Env(home, "OPENCODE_CONFIG_DIR", in("moved"), "OPENCODE_CONFIG", in("any.json"), "KILO_CONFIG_DIR", in(".kilo"))
	expect(t, "opencode", fmt.Sprint(Opencode.UserDirs(env)), fmt.Sprint([]string{in(".config/opencode"), in(".opencode"), in("moved")}))
	expect(t, "kilo", fmt.Sprint(Kilo.UserDirs(env)), fmt.Sprint([]string{in(".config/kilo"), in(".kilo"), in(".kilocode")}))
	expect(t, "no home", fmt.Sprint(len(Claude.UserDirs(func(string) string { return "" }))), "0")
	expect(t, "settings", Opencode.SettingsFile(env), in("any.json"))
	for dir, want := range map[string]bool{"moved": true, "dotfiles/.config/opencode": true, "dotfiles/opencode": false, "project/.opencode": false} {
		if Opencode.IsUserDir(in(dir), env) != want {
			t.Errorf("%s: want %v", dir, want)
		}
	}
}

func flat(fields []value.Value) string {
	var words []string
	for _, field := range fields {
		word := strings.TrimPrefix(field.Key+"="+field.Text, "=")
		if field.Kind >= value.List {
			word += "(" + flat(field.Items) + ")"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestDrafts(t *testing.T) {
	for _, test := range []struct {
		host                     *Host
		name, model, tools, want string
	}{
		{Claude, "a", "", "", ""},
		{Claude, "a", "opus", "read, BASH(ls), mcp__x", "model=opus tools=Read, Bash(ls), mcp__x"},
		{Claude, "a", "", "Reed", `unknown Claude Code tool "Reed"…`},
		{Claude, "plan", "", "", `"plan" would displace Claude Code's own agent…`},
		{Gemini, "a", "m", "GLOB", "model=m tools=(glob)"},
		{Opencode, "a", "", "", "mode=subagent"},
		{Opencode, "a", "p/m", "*", "mode=subagent model=p/m"},
		{Opencode, "a", "", "write", "mode=subagent permission=(*=deny edit=allow)"},
		{Opencode, "a", "m", "", `the model "m" needs its provider…`},
		{Kiro, "a", "", "", "tools=(*)"},
		{Kiro, "a", "", "read", "tools=(read)"},
		{Codex, "a", "", "", "developer_instructions=You are a. d"},
		{Codex, "a", "", "read", "Codex takes no list of tools: leave it out"},
	} {
		draft := Draft{Name: test.name, Description: "d", Model: test.model, Tools: SplitTools(test.tools)}
		fields, err := test.host.Fields(draft)
		got := strings.TrimSpace(strings.TrimPrefix(flat(fields), "name=a description=d"))
		if err != nil {
			got = err.Error()
		}
		expect(t, fmt.Sprint(test.host.Name, draft), got, test.want)
		expect(t, "the caller's tools", strings.Join(draft.Tools, ", "), test.tools)
	}
}
