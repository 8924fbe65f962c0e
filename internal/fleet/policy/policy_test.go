package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/fleet/finding"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/testkit/corpus"
)

func mustCheck(t *testing.T, options Options) *Result {
	t.Helper()
	s, err := Check(options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// realFleets maps each fleet to its rows: fleet, path, host, name, declared, role.
func realFleets(t *testing.T) map[string][][]string {
	table, err := os.ReadFile(corpus.Path(t, "fleets/expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	fleets := map[string][][]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		fleets[row[0]] = append(fleets[row[0]], row)
	}
	return fleets
}

func TestRealFleetsAreReadExactly(t *testing.T) {
	for name, rows := range realFleets(t) {
		root := corpus.Path(t, "fleets/"+name)
		s := mustCheck(t, Options{Paths: []string{root}, Policy: "role"})
		if len(s.Verdicts) != len(rows) || len(s.FileFindings())+len(s.LeftOut) > 0 {
			t.Errorf("%s: %d agents, want %d; %v", name, len(s.Verdicts), len(rows), s.FileFindings())
		}
		for _, row := range rows {
			i := slices.IndexFunc(s.Verdicts, func(v *Verdict) bool { return v.Path == filepath.ToSlash(filepath.Join(root, row[1])) })
			if i < 0 {
				t.Fatalf("%v was not found", row)
			}
			if v := s.Verdicts[i]; v.Host.Name != row[2] || v.Color.Value != row[4] || row[2] == "claude" && (v.Name != row[3] || v.Expected != row[5]) {
				t.Errorf("%v: got %s %q %q %s", row, v.Host.Name, v.Name, v.Color.Value, v.Expected)
			}
		}
	}
}

func TestFixingRealFleetsTouchesOnlyColourLines(t *testing.T) {
	for name, rows := range realFleets(t) {
		for _, preset := range config.PresetNames() {
			original, copied := corpus.Path(t, "fleets/"+name), t.TempDir()
			if err := os.CopyFS(copied, os.DirFS(original)); err != nil {
				t.Fatal(err)
			}
			options := Options{Paths: []string{copied}, Policy: preset, Host: rows[0][2]}
			mustCheck(t, options).Fix(false, nil)
			for _, f := range mustCheck(t, options).Findings() {
				if f.Severity == finding.Error && strings.HasSuffix(string(f.Code), "-color") {
					t.Errorf("%s, %s: %+v", name, preset, f)
				}
			}
			for _, row := range rows {
				before, _ := os.ReadFile(filepath.Join(original, row[1]))
				after, _ := os.ReadFile(filepath.Join(copied, row[1]))
				for line := range strings.Lines(udiff.Unified("a", "b", string(before), string(after))) {
					if (line[0] == '+' || line[0] == '-') && !strings.HasPrefix(line[1:], "color: ") && line != "--- a\n" && line != "+++ b\n" {
						t.Errorf("%s, %s: %q", row[1], preset, line)
					}
				}
			}
		}
	}
}

func TestNearestAccepted(t *testing.T) {
	for hostName, cases := range map[string]map[string]string{
		"claude": {
			"teal": "cyan", "Blue": "blue", "navy": "blue", "amber": "orange", "gold": "yellow", "lime": "green", "violet": "purple", "#8B0000": "red",
			"crimson": "red", "hot pink": "pink", "gren": "green", "deep-purple": "purple", "warning": "yellow", "ff8800": "orange", "#000": "", "sparkly": "",
			"#808087": "", "#808088": "blue", "#ff2f00": "red", "#ff3400": "orange", "#ffb000": "orange", "#ffb400": "yellow", "#ff0040": "pink", "#ff0030": "red", "red-blue": "blue",
		},
		"opencode": {"red": "#ee4a4a", "#F00": "#ff0000", "#FF0000": "#FF0000", "Primary": "primary",
			"rgb(1, 2, 3)": "#010203", "rgba(1,2,3,0.5)": "#010203", "rgb(a)": "", "#01020380": "#010203", "010203": "#010203", "emerald": "#0fa976", "sky": "#0d9ee0",
		},
		"pi":      {"Teal": "teal", "magenta": "#e845e8"},
		"qwen":    {"auto": "auto"},
		"augment": {"orange": "yellow", "navy": "blue", "pink": "magenta"},
	} {
		h, _ := host.Named(hostName)
		for color, want := range cases {
			if got := nearestAccepted(&h.Colors, color, nil); got != want {
				t.Errorf("%s for %s is %q, want %q", color, hostName, got, want)
			}
		}
	}
}

func TestDeadRules(t *testing.T) {
	for rules, dead := range map[[2]string]bool{
		{"{}", "{name: a}"}:                                                      true,
		{"{name: '*-review'}", "{name: code-review}"}:                            true,
		{"{name: 'a*'}", "{name: 'ab*', model: opus}"}:                           true,
		{"{can: [edit, dispatch]}", "{can: edit}"}:                               true,
		{"{path: 'x/**'}", "{path: 'x/y/**'}"}:                                   true,
		{"{name: a, model: opus}", "{name: a}"}:                                  false,
		{"{name: a}", "{name: [a, b]}"}:                                          false,
		{"{name: '?'}", "{name: '*'}"}:                                           false,
		{"{path: 'x/*'}", "{path: 'x/**'}"}:                                      false,
		{"{lists: edit}", "{can: edit}"}:                                         false,
		{"{name: '*'}", "{model: a}"}:                                            true,
		{"{path: '**'}", "{model: a}"}:                                           true,
		{"{name: '**'}", "{model: a}"}:                                           true,
		{"{path: '*'}", "{model: a}"}:                                            false,
		{"{model: '**'}", "{name: a}"}:                                           false,
		{"{name: 'a?'}", "{name: 'a?'}"}:                                         true,
		{"{name: 'a?'}", "{name: ab}"}:                                           true,
		{"{fields: {a: x}}", "{fields: {b: x}}"}:                                 false,
		{"{path: '*/**'}", "{path: '**/a'}"}:                                     false,
		{"{path: 'x/*'}", "{path: 'x/a*'}"}:                                      true,
		{"{name: 'x*'}", "{name: 'x**'}"}:                                        true,
		{"{name: a}, unless: {model: m}", "{name: a}"}:                           false,
		{"{name: b}", "{name: a}, unless: {name: 'a*'}"}:                         true,
		{"{name: b}", "{name: 'a*'}, unless: {name: a}"}:                         false,
		{"{name: b}", "{model: a}, unless: {name: '*'}"}:                         true,
		{"{name: a}}, {color: red, when: {name: b}", "{model: m, name: [a, b]}"}: true,
		{"{name: a}}, {color: red, when: {name: b}", "{name: [a, b, c]}"}:        false,
	} {
		c, err := config.Parse("c", []byte("rules: [{color: red, when: "+rules[0]+"}, {color: red, when: "+rules[1]+"}]"))
		if err != nil {
			t.Fatal(err)
		}
		if why := whyDead(c.Rules[:len(c.Rules)-1], c.Rules[len(c.Rules)-1]); (why != "") != dead {
			t.Errorf("%v: %q", rules, why)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("version: 1\npolicy: role\nrules:\n- {when: {name: 'a{b,c}*', fields: {x.y: z}}, unless: {can: edit}, color: any}\npins:\n  a: #fff\nexempt: x")
	f.Fuzz(func(t *testing.T, file string) {
		c, err := config.Parse("c.yaml", []byte(file))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.yaml") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for i, rule := range c.Rules {
			if whyDead(c.Rules[:i], rule); rule.Color == "" {
				t.Fatalf("a rule without a colour in %q", file)
			}
		}
	})
}

func TestAgentsWhoWorkTogetherDiffer(t *testing.T) {
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(corpus.Path(t, "together"))); err != nil {
		t.Fatal(err)
	}
	options := Options{Paths: []string{copied}}
	mustCheck(t, options).Fix(false, nil)
	fixed := mustCheck(t, options)
	if pairs, findings := len(fixed.pairs()), fixed.Findings(); pairs < 110 || len(findings) > 0 {
		t.Errorf("%d pairs: %+v", pairs, findings)
	}
}

func TestColorsForARun(t *testing.T) {
	dir := t.TempDir()
	for path, content := range map[string]string{
		"p/.agenthue.yaml":          "policy: role\npins: {Explore: pink, coder: orange}\nrules: [{when: {name: 'db-*'}, color: red}]",
		"p/.claude/agents/coder.md": "---\nname: coder\ncolor: blue\n---\n",
		"p/.claude/agents/scout.md": "---\nname: scout\ncolor: blue\n---\n",
		"p/.claude/agents/fixer.md": "---\nname: fixer\ntools: Edit\n---\n",
		"p/src/main.go":             "",
		"h/.claude/agents/scout.md": "---\nname: scout\ncolor: red\n---\n",
		"h/.claude/agents/mine.md":  "---\nname: mine\ncolor: blue\n---\n",
	} {
		if err := fileio.Create(filepath.Join(dir, path), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	env := func(name string) string {
		return map[string]string{"HOME": dir + "/h", "USERPROFILE": dir + "/h"}[name]
	}
	colors, err := ProjectColors(filepath.Join(dir, "p/src"), env)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"Explore": "pink", "coder": "orange", "scout": "blue", "fixer": "yellow", "mine": "blue", "db-admin": "red", "api-review": "green", "main": "",
	} {
		if got := colors.Color(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if got := strings.Join(colors.Common(), " "); got != "blue orange pink yellow" {
		t.Errorf("the fleet's colours are %s", got)
	}
	if gone, err := ProjectColors(filepath.Join(dir, "gone"), env); err != nil || gone.Color("scout") != "red" {
		t.Errorf("a folder that is gone: %v, %v", gone, err)
	}
}
