package policy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenthue/agenthue/internal/corpus"
	"github.com/agenthue/agenthue/internal/fleet"
	"github.com/agenthue/agenthue/palette"
)

func mustSurvey(t *testing.T, options Options) *Survey {
	t.Helper()
	s, err := NewSurvey(options)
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
		s := mustSurvey(t, Options{Paths: []string{root}, Policy: "role"})
		if len(s.Verdicts) != len(rows) || len(s.Unreadable)+s.LeftOut > 0 {
			t.Errorf("%s: %d agents, want %d; %v", name, len(s.Verdicts), len(rows), s.Unreadable)
		}
		for _, row := range rows {
			i := slices.IndexFunc(s.Verdicts, func(v *Verdict) bool { return v.Path == filepath.Join(root, row[1]) })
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
		for _, preset := range PresetNames() {
			original, copied := corpus.Path(t, "fleets/"+name), t.TempDir()
			if err := os.CopyFS(copied, os.DirFS(original)); err != nil {
				t.Fatal(err)
			}
			options := Options{Paths: []string{copied}, Policy: preset, Host: rows[0][2]}
			mustSurvey(t, options).Fix(false, nil)
			for _, f := range mustSurvey(t, options).Findings() {
				if f.Code != DuplicateName {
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
		},
		"opencode": {"red": "#ef4444", "#F00": "#ff0000", "#FF0000": "#FF0000", "Primary": "primary"},
		"pi":       {"Teal": "teal", "magenta": "#e845e8"},
		"qwen":     {"auto": "auto"},
	} {
		h, _ := fleet.HostNamed(hostName)
		for color, want := range cases {
			if got := nearestAccepted(h, color); got != want {
				t.Errorf("%s for %s is %q, want %q", color, hostName, got, want)
			}
		}
	}
}

func TestDeadRules(t *testing.T) {
	for rules, dead := range map[[2]string]bool{
		{"{}", "{name: a}"}:                            true,
		{"{name: '*-review'}", "{name: code-review}"}:  true,
		{"{name: 'a*'}", "{name: 'ab*', model: opus}"}: true,
		{"{can: [edit, dispatch]}", "{can: edit}"}:     true,
		{"{path: 'x/**'}", "{path: 'x/y/**'}"}:         true,
		{"{name: a, model: opus}", "{name: a}"}:        false,
		{"{name: a}", "{name: [a, b]}"}:                false,
		{"{name: '?'}", "{name: '*'}"}:                 false,
		{"{path: 'x/*'}", "{path: 'x/**'}"}:            false,
		{"{lists: edit}", "{can: edit}"}:               false,
	} {
		config, err := parseConfig("c", []byte("rules: [{color: red, when: "+rules[0]+"}, {color: red, when: "+rules[1]+"}]"))
		if err != nil {
			t.Fatal(err)
		}
		if why := whyDead(config.Rules[:1], config.Rules[1]); (why != "") != dead {
			t.Errorf("%v: %q", rules, why)
		}
	}
}

func TestAddingAPinKeepsTheRest(t *testing.T) {
	for before, want := range map[string]string{
		"policy: role # why":                "policy: role # why\npins:\n  a: red\n",
		"pins:\r\n    b: blue\r\n# end\r\n": "pins:\r\n    a: red\r\n    b: blue\r\n# end\r\n",
		"pins: # none\nhost: pi\n":          "pins: # none\n  a: red\nhost: pi\n",
		"pins: {}\n":                        "pins: {a: red}\n",
		"pins: {b: blue}\n":                 "pins: {a: red, b: blue}\n",
	} {
		if got := string(withPin([]byte(before), "a: red")); got != want {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	type node struct {
		Enum                    []string
		AnyOf                   []node
		Properties, Definitions map[string]node
	}
	var schema node
	if err := json.Unmarshal([]byte(Schema), &schema); err != nil {
		t.Fatal(err)
	}
	var conditions []string
	for key := range schema.Definitions["conditions"].Properties {
		conditions = append(conditions, key)
	}
	for _, pair := range [][2][]string{
		{schema.Properties["policy"].Enum, PresetNames()},
		{schema.Definitions["host"].Enum, fleet.HostNames()},
		{schema.Definitions["color"].AnyOf[1].Enum, palette.ColorNames()},
		{slices.Sorted(slices.Values(conditions)), slices.Sorted(slices.Values(conditionKeys))},
	} {
		if !slices.Equal(pair[0], pair[1]) {
			t.Errorf("the schema has %v, the reader %v", pair[0], pair[1])
		}
	}
	for key := range schema.Properties {
		if _, err := parseConfig("c", []byte(key+":")); err != nil && strings.Contains(err.Error(), "unknown key") {
			t.Error(err)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("version: 1\npolicy: role\nrules:\n- {when: {name: 'a{b,c}*', fields: {x.y: z}}, unless: {can: edit}, color: any}\npins:\n  a: #fff\nexempt: x")
	f.Fuzz(func(t *testing.T, file string) {
		config, err := parseConfig("c.yaml", []byte(file))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.yaml") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for i, rule := range config.Rules {
			if whyDead(config.Rules[:i], rule); rule.Color == "" {
				t.Fatalf("a rule without a colour in %q", file)
			}
		}
	})
}
