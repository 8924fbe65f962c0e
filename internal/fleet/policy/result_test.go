package policy

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agenthue/agenthue/internal/fleet/config"
	"github.com/agenthue/agenthue/internal/testkit/fleettest"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

// found lists the checked files, or says why there are none.
func found(options Options) string {
	r, err := Check(options)
	if err == nil {
		err = r.Empty()
	}
	if err != nil {
		return err.Error()
	}
	var paths []string
	for _, v := range r.Verdicts {
		paths = append(paths, v.Path)
	}
	return strings.Join(paths, " ")
}

func TestWhereACheckLooks(t *testing.T) {
	both := func(config string) files {
		return files{settings: config, "a/agents/a.md": "@", "b/agents/b.md": "@", "src/main.go": ""}
	}
	for name, test := range map[string]struct {
		files      files
		from, want string
		options    Options
	}{
		"below the working folder":     {files: both(""), from: "a", want: "agents/a.md"},
		"the config's paths":           {files: both("paths: [b]"), from: "a", want: "../b/agents/b.md"},
		"globs among them":             {files: both("paths: ['*/agents']"), want: "a/agents/a.md b/agents/b.md"},
		"a named path in their place":  {files: both("paths: [b]"), options: Options{Paths: []string{"a"}}, want: "a/agents/a.md"},
		"the config's folder, by name": {files: both("paths: [b]"), options: Options{Paths: []string{"."}}, want: "b/agents/b.md"},
		"from a folder with no agents": {files: both(""), from: "src", want: "../a/agents/a.md ../b/agents/b.md"},
		"but not if it was named":      {files: both(""), from: "src", options: Options{Paths: []string{"."}}, want: "no agents found in the current folder, …src\nLooked for…"},
		"nor if it has a broken file":  {files: files{settings: "", claude + "a.md": "@", "src/" + claude + "b.md": "---\n"}, from: "src", want: claude + "b.md:1: …\nno agents found…"},
		"nor with no config":           {files: files{claude + "a.md": "@", "src/main.go": ""}, from: "src", want: "no agents found…"},
		"nor past the config's paths":  {files: both("paths: [src]"), from: "src", want: "no agents found…"},
		"a path that is gone":          {files: both("paths: [gone]"), want: `.agenthue.yaml:1: paths: nothing is at "gone"`},
		"also in a named folder":       {files: both("paths: [gone]"), options: Options{Paths: []string{"."}}, want: `…nothing is at "gone"`},
		"a named path that is gone":    {files: both(""), options: Options{Paths: []string{"gone"}}, want: "gone: …"},
		"a broken config":              {files: both("polcy: x"), want: `.agenthue.yaml:1: unknown key "polcy"…`},
		"an unknown policy":            {files: both(""), options: Options{Policy: "x"}, want: `unknown policy "x"…`},
		"only helpers":                 {files: files{"x/skills/s/agents/a.md": "@"}, options: Options{Paths: []string{"x"}}, want: "left out 1 definition that no host loads, such as x/skills/s/agents/a.md…\nno agents found in x\n…"},
		"helpers with --all":           {files: files{"skills/s/agents/a.md": "@"}, options: Options{All: true}, want: "skills/s/agents/a.md"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(filepath.Join(fleettest.Enter(t, test.files), test.from))
			expect(t, []string{found(test.options)}, test.want)
		})
	}
}

func TestTheUsersOwnAgents(t *testing.T) {
	dir := fleettest.Enter(t, files{claude + "a.md": "@color: red", "../home/" + claude + "b.md": "@"})
	var steps atomic.Int64
	options := Options{Env: ostest.Env(filepath.Join(dir, "../home")), Progress: func(int) { steps.Add(1) }}
	expect(t, []string{found(options), fmt.Sprint(steps.Load())}, claude+"a.md", "1")
	options.User = true
	expect(t, describeRepairs(mustCheck(t, options).Fix(false, nil)), "…/home/.claude/agents/b.md 1")
}

func TestFixWritesInAProjectWithNoRepository(t *testing.T) {
	t.Chdir(ostest.TempDir(t))
	fleettest.Write(t, files{claude + "a.md": "@"})
	expect(t, describeRepairs(mustCheck(t, Options{}).Fix(false, nil)), claude+"a.md 1")
}

func TestLeftOutSparesWhatIsExempt(t *testing.T) {
	fleettest.Enter(t, files{settings: "exempt: [docs]", claude + "a.md": "@", "docs/agents/a.md": "@", "templates/agents/b.md": "@"})
	expect(t, mustCheck(t, Options{}).LeftOut, "templates/agents/b.md")
}

func TestNamed(t *testing.T) {
	fleettest.Enter(t, files{claude + "a.md": "@name: Scout", claude + "b.md": "@name: a", pi + "c.md": "@name: scout"})
	r := mustCheck(t, Options{})
	if _, err := r.Named(" scout "); err != nil {
		t.Error(err)
	}
	for name, want := range map[string]string{"SCOUT": "a c ", "a": "b ", "c": "c ", claude + "a.md": "a ", "scuot": `unknown agent "scuot"…: use one of Scout, a, scout`} {
		verdicts, err := r.Named(name)
		got := strings.TrimPrefix(fmt.Sprint(err), "<nil>")
		for _, v := range verdicts {
			got += v.File.PathName + " "
		}
		expect(t, []string{got}, want)
	}
}

func TestAdopt(t *testing.T) {
	for name, test := range map[string]struct {
		files files
		host  string
		want  string
	}{
		"nothing":              {want: "0  [] [] []"},
		"a host's own folder":  {files: files{claude + "a.md": "@", opencode + "test/b.md": "@"}, want: "2  [] [] []"},
		"a folder of no host":  {files: files{"agents/a.md": "@", "team.yaml": "agents: {a: {model: m}}"}, want: "2 claude [] [] []"},
		"a host that is given": {files: files{"agents/a.md": "@"}, host: "PI", want: "1 pi [] [] []"},
		"a team file":          {files: files{"team.yaml": "agents: {a: {model: m}}"}, want: "1 docker-agent [] [] []"},
		"two hosts":            {files: files{"agents/a.md": "@", "agents/b.md": "@mode: all"}, want: "2  [] [] [claude opencode]"},
		"only examples":        {files: files{"examples/agents/a.md": "@"}, want: "1 claude [] [] []"},
		"translations": {
			files: files{"agents/a.md": "@", "docs/ja/agents/a.md": "@", "docs/agents/broken.md": "---\nname: x\n", "other/agents/broken.md": "---\nname: x\n"},
			want:  "1 claude [agents other] [] []",
		},
		"plugins with helpers and templates": {
			files: files{
				"plugins/docs/" + manifest: `{"name": "docs"}`, "plugins/docs/agents/a.md": "@", "plugins/docs/skills/s/agents/b.md": "@",
				"plugins/docs/[x].md": "@name: x", "templates/" + claude + "c.md": "@",
			},
			want: "1  [plugins] [plugins/docs/[[]x].md plugins/docs/skills] []",
		},
		"many plugins alike": {
			files: files{
				"p/a/agents/a.md": "@", "p/a/skills/s/agents/x.md": "@", "p/a/more/x.md": "@",
				"p/b/agents/b.md": "@", "p/b/skills/s/agents/x.md": "@", "p/b/more/x.md": "@", "p/c/more/agents/c.md": "@",
			},
			want: "3 claude [p] [p/*/skills p/a/more p/b/more] []",
		},
		"a collection with an agent for its upkeep": {
			files: files{claude + "a.md": "@", "web/b.md": "@", "web/c.md": "@", "web/docs/c.md": "@"},
			want:  "3 claude [.claude web] [web/docs] []",
		},
		"one stray file": {files: files{claude + "a.md": "@", "web/b.md": "@"}, want: "1  [.claude] [] []"},
	} {
		t.Run(name, func(t *testing.T) {
			fleettest.Enter(t, test.files)
			a, err := Adopt(".", Options{Host: test.host})
			if err != nil {
				t.Fatal(err)
			}
			expect(t, []string{fmt.Sprint(a.Agents, " ", a.Host, " ", a.Paths, a.Exempt, a.Guesses)}, test.want)
			if _, err := config.Init(".", a.Draft); err != nil {
				t.Fatal(err)
			}
			r, governed := mustCheck(t, Options{}), 0
			for _, v := range r.Verdicts {
				if !v.Exempt {
					governed++
				}
			}
			if governed != a.Agents || len(r.LeftOut) > 0 {
				t.Errorf("under that config, check has %d agents and leaves out %v", governed, r.LeftOut)
			}
		})
	}
	if a, err := Adopt("gone", Options{Policy: "role"}); err != nil || a.Policy != "role" {
		t.Error(a, err)
	}
	if _, err := Adopt(".", Options{Host: "nobody"}); err == nil {
		t.Error("an unknown host passes")
	}
}

func TestAdoptLeavesWhatGitIgnoresOutOfPaths(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	fleettest.Enter(t, files{".gitignore": ".claude\n", claude + "mine.md": "@", opencode + "a.md": "@", "docs/agents/a.md": "@"})
	if err := exec.CommandContext(t.Context(), "git", "init").Run(); err != nil {
		t.Fatal(err)
	}
	a, err := Adopt(".", Options{})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, []string{fmt.Sprint(a.Agents, a.Paths, a.KeptOut)}, "1 [.opencode] [.claude/agents/mine.md docs/agents/a.md]")
}
