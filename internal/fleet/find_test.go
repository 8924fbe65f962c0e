package fleet

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/testkit/fleettest"
)

type files = fleettest.Files

const (
	manifest    = ".claude-plugin/plugin.json"
	marketplace = ".claude-plugin/marketplace.json"
	plugin      = `{"name": "p"}`
)

func offering(entries string) string {
	return `{"name": "m", "owner": {}, "plugins": [` + entries + `]}`
}

func mustFind(t *testing.T, search Search, paths ...string) *Fleet {
	t.Helper()
	var roots []Root
	for _, path := range paths {
		roots = append(roots, Root{Path: path})
	}
	search.Neighbors = true
	found, err := Find(roots, search)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// describe has a line for each agent, each that was left out, and each fault.
func describe(found *Fleet) (lines []string) {
	for _, a := range found.Agents {
		line := fmt.Sprintf("%s %s %s", a.Path, strings.Join(a.Names(), ","), a.Host.Name)
		if a.Guessed {
			line += "?"
		}
		if a.Outcome != host.Loads {
			line += " refused: " + a.Fault.Text
		}
		lines = append(lines, line)
	}
	for _, a := range found.LeftOut {
		lines = append(lines, "left out "+a.Path)
	}
	for _, fault := range found.Unreadable {
		lines = append(lines, fault.Error())
	}
	for _, fault := range found.Warnings {
		lines = append(lines, "warning "+fault.Error())
	}
	return lines
}

func TestWhatASearchFinds(t *testing.T) {
	const role = "developer_instructions = 'Work.'\n"
	for name, test := range map[string]struct {
		files files
		root  string
		want  []string
	}{
		"a plugin's copies, templates and helpers": {
			files: files{manifest: plugin, "agents/a.md": "@", "other/agents/b.md": "@", "skills/s/agents/c.md": "@", "templates/agents/broken.md": "---\nname: x\n"},
			want:  []string{"agents/a.md a,p:a claude", "left out other/agents/b.md", "left out skills/s/agents/c.md"},
		},
		"a template that is asked for": {
			files: files{manifest: plugin, "agents/a.md": "@", "templates/agents/b.md": "@"}, root: "templates",
			want: []string{"templates/agents/b.md b claude?"},
		},
		"a helper that is asked for": {files: files{"skills/s/agents/c.md": "@"}, root: "skills/s/agents", want: []string{"skills/s/agents/c.md c claude?"}},
		"a skill outside a skills folder": {
			files: files{"pdf/SKILL.md": "@", "pdf/agents/c.md": "@", "team/a.md": "@"},
			want:  []string{"team/a.md a claude?", "left out pdf/agents/c.md"},
		},
		"beside a host's folder, only copies and spare folders are left out": {
			files: files{
				".claude/agents/a.md": "@", "agents/test/own.md": "@", "_Templates/agents/b.md": "@",
				"ja/agents/a.md": "@name: translated", "ja/agents/gone.md": "@", "ko/agents/x.md": "@name: a", "loose.md": "@",
			},
			want: []string{
				".claude/agents/a.md a claude", "agents/test/own.md own claude?",
				"left out _Templates/agents/b.md", "left out ja/agents/a.md", "left out ja/agents/gone.md", "left out ko/agents/x.md", "left out loose.md",
			},
		},
		"with no layout, every agents folder counts": {
			files: files{"agents/a.md": "@", "docs/agents/a.md": "@"},
			want:  []string{"agents/a.md a claude?", "docs/agents/a.md a claude?"},
		},
		"a marketplace adds to a plugin's folder": {
			files: files{
				marketplace:       offering(`{"name": "p", "source": "./one", "agents": ["./team/b.md"]}, {"name": "r", "source": {"source": "github"}}`),
				"one/agents/a.md": "@", "one/team/b.md": "@", "one/team/forgotten.md": "@", "one/team/README.md": "@", "one/team/notes.md": "Notes",
				"agents/c.md": "@", "two/agents/d.md": "@",
			},
			want: []string{
				"one/agents/a.md a,p:a claude", "one/team/b.md b,p:b claude", "left out agents/c.md", "left out two/agents/d.md",
				"warning one/team/forgotten.md: Claude Code does not load it, as agents in .claude-plugin/marketplace.json leaves it out…",
			},
		},
		"a search that starts below the marketplace": {
			files: files{marketplace: offering(`{"name": "p", "source": "./one", "agents": ["./gone.md"]}`), "one/agents/a.md": "@"}, root: "one/agents/a.md",
			want: []string{"one/agents/a.md a,p:a claude", ".claude-plugin/marketplace.json:1: Claude Code finds no agent at ./gone.md…"},
		},
		"a search that starts below a broken marketplace": {
			files: files{marketplace: "{,}", "plugins/one/" + manifest: plugin, "plugins/one/agents/a.md": "@"}, root: "plugins",
			want: []string{"plugins/one/agents/a.md a,p:a claude", marketplace + ":1: Claude Code loads none of this marketplace…"},
		},
		"the same, where only the marketplace made the folder a plugin": {
			files: files{marketplace: "{,}", "plugins/one/agents/a.md": "@"}, root: "plugins",
			want: []string{"plugins/one/agents/a.md a claude?", marketplace + ":1: Claude Code loads none of this marketplace…"},
		},
		"copies whose name says their host": {
			files: files{".github/agents/a.agent.md": "@name: a", "more/b.agent.md": "@name: b", "skills/s/agents/c.agent.md": "@name: c", "templates/d.agent.md": "@name: d"},
			want:  []string{".github/agents/a.agent.md a copilot", "more/b.agent.md b copilot", "left out skills/s/agents/c.agent.md", "left out templates/d.agent.md"},
		},
		"such a file with no original": {files: files{"examples/d.agent.md": "@name: d"}, want: []string{"examples/d.agent.md d copilot"}},
		"a marketplace that offers its own folder": {
			files: files{marketplace: offering(`{"name": "p", "source": "./"}`), "agents/a.md": "@"}, want: []string{"agents/a.md a,p:a claude"},
		},
		"a marketplace that offers no folder": {
			files: files{marketplace: offering(""), "agents/a.md": "@"}, want: []string{"agents/a.md a,repository:a claude"},
		},
		"plugins that load nothing": {
			files: files{
				marketplace: offering("\n" + `{"name": "a", "source": "./gone"},` + "\n" + `{"name": "b", "source": "b"},` + "\n" +
					`{"name": "c", "source": "./c", "strict": false, "agents": []}`),
				"c/" + manifest: plugin, "d/" + manifest: "{}", "e/" + manifest: "{,}", "f/" + marketplace: `{"name": "m"}`,
			},
			want: []string{
				marketplace + `:2: Claude Code loads none of the plugin "a": there is no folder at ./gone…`,
				marketplace + `:3: Claude Code loads none of the plugin "b": source must name a folder…`,
				marketplace + `:4: Claude Code loads none of the plugin "c": it has a .claude-plugin/plugin.json…`,
				"d/" + manifest + ":1: Claude Code loads none of this plugin's agents: it has no name: add one",
				"e/" + manifest + ":1: Claude Code loads none of this plugin: invalid JSON…",
				"f/" + marketplace + ": Claude Code loads none of this marketplace: it has no owner: add one",
			},
		},
		"a manifest's list replaces the folder": {
			files: files{manifest: `{"name": "p", "agents": ["./a.md", "./gone.md"]}`, "a.md": "@", "b.md": "@", "agents/c.md": "@", "CLAUDE.md": "# Rules"},
			want:  []string{"a.md a,p:a claude", manifest + ":1: Claude Code finds no agent at ./gone.md…", "warning agents/c.md: …", "warning b.md: …"},
		},
		"Codex's roles": {
			files: files{
				".codex/config.toml": "[agents]\nmax_depth = 2\n[agents.a]\ndescription = 'd'\nconfig_file = 'agents/x.toml'\n" +
					"[agents.b]\nconfig_file = '../roles/b.conf'\n[agents.c]\ndescription = 'd'\n[agents.d]\nconfig_file = 'gone.toml'\n" +
					"[agents.e]\ndescription = 'd'\nconfig_file = 'e.toml'\n",
				".codex/agents/x.toml": "model = 'm'\n", "roles/b.conf": role, ".codex/e.toml": role + "name = 'own'\n", ".codex/agents/y.toml": role,
			},
			want: []string{
				".codex/agents/x.toml a codex", ".codex/agents/y.toml y codex refused: it has no name…", ".codex/config.toml c codex", ".codex/e.toml own codex",
				"roles/b.conf b codex refused: it has no description…", `.codex/config.toml:10: Codex skips the agent "d": there is no file at gone.toml…`,
			},
		},
		"a role's file that is named alone": {
			files: files{".codex/config.toml": "[agents.a]\ndescription = 'd'\nconfig_file = '../roles/x.toml'\n", "roles/x.toml": role}, root: "roles/x.toml",
			want: []string{"roles/x.toml a codex"},
		},
		"settings that stop Codex": {
			files: files{"a/.codex/config.toml": "\nbroken =\n", "b/.codex/config.toml": "[agents.a]\ndescription = 3\n", "c/config.toml": "broken ="},
			want:  []string{"a/.codex/config.toml:2: Codex will not start: invalid TOML…", "b/.codex/config.toml:1: Codex will not start: description must be text…"},
		},
		"opencode 2 names an agent by its path": {
			files: files{".opencode/agents/sub/a.md": "@name: Own", ".opencode/agents/b.md": "@name: Ignored; permissions: []"},
			want:  []string{".opencode/agents/b.md b opencode", ".opencode/agents/sub/a.md Own,sub/a opencode"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			fleettest.Enter(t, test.files)
			fleettest.Expect(t, describe(mustFind(t, Search{}, cmp.Or(test.root, "."))), test.want...)
			if all := mustFind(t, Search{All: true}, "."); len(all.LeftOut) > 0 {
				t.Error("All leaves something out")
			}
		})
	}
}

func TestWhoWorksTogether(t *testing.T) {
	team := files{manifest: plugin}
	words := strings.Fields("alpha bravo charlie delta echo foxtrot golf hotel india")
	for i, word := range words {
		team["agents/"+word+".md"], team[fmt.Sprintf("agents/a-%d.md", i)] = "@", "@"
	}
	const seven = "a-0 a-1 a-2 a-3 a-4 a-5 a-6 "
	for name, test := range map[string]struct {
		more  files
		pairs int
	}{
		"eight names":                          {files{"commands/go.md": seven + "a-7"}, 28},
		"one name in two spellings":            {files{"commands/go.md": seven + "a-7 p:a-7"}, 28},
		"nine are a catalogue":                 {files{"commands/go.md": seven + "a-7 a-8"}, 0},
		"also if some are marked words":        {files{"commands/go.md": seven + "and `alpha` or `bravo`"}, 0},
		"or words in a list":                   {files{"commands/go.md": seven + "\n- alpha\n| bravo |"}, 0},
		"but not words in prose":               {files{"commands/go.md": seven + "in alpha with an echo"}, 21},
		"or another host's agents":             {files{"commands/go.md": seven + "b-1 b-2", ".pi/agents/b-1.md": "@", ".pi/agents/b-2.md": "@"}, 0},
		"a list of nine, most from elsewhere":  {files{"commands/go.md": strings.Repeat("- `x-y`\n", 4) + "- `a-0`\n- `a-1`" + strings.Repeat("\n- `x-z`", 3)}, 0},
		"a list of eight":                      {files{"commands/go.md": "Run:\n" + strings.Repeat("- `x-y`\n", 3) + "- `a-0`\n- `a-1`" + strings.Repeat("\n- `x-z`", 3) + "\n- `git`\n"}, 1},
		"a long list of steps":                 {files{"commands/go.md": strings.Repeat("- run a-0\n- run a-1\n", 5)}, 1},
		"an agent counts among those it names": {files{"agents/x-1.md": "@|" + seven + "a-7"}, 0},
		"a translation":                        {files{"commands/go.md": "a-0 a-1", "ja/agents/a-0.md": "@", "agents/ja/a-1.md": "@"}, 1},
		"a translation beside the original":    {files{"commands/go.md": "a-0 a-1", "agents/a-0.ja.md": "@name: a-0"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			fleettest.Enter(t, team)
			fleettest.Write(t, test.more)
			found, sure := mustFind(t, Search{All: true}, "."), 0
			for _, pair := range found.Pairs(func(int) bool { return false }) {
				if !pair.IsTentative {
					sure++
				}
				if paths := found.Everyone[pair.A].Path + found.Everyone[pair.B].Path; strings.Contains(paths, "ja") && pair.Path == "commands/go.md" {
					t.Errorf("the command means %s", paths)
				}
			}
			if sure != test.pairs {
				t.Errorf("%d pairs, want %d", sure, test.pairs)
			}
		})
	}
}

func TestWhatIsPassedOver(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	dir := fleettest.Enter(t, files{
		"../gitconfig": "[include]\n\tpath = more\n", "../more": "[core]\n\texcludesFile = ../ignore # mine\n", "../ignore": "drafts\n.claude\n",
		".claude/agents/own.md": "@", ".claude/worktrees/w/.claude/agents/copy.md": "@", "drafts/agents/draft.md": "@", "node_modules/p/agents/vendored.md": "@",
		"nested/.gitignore": "built.md", "nested/agents/built.md": "@", "nested/agents/kept.md": "@",
	})
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(dir, "../gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, repository := range []string{".", "nested"} {
		if err := exec.CommandContext(t.Context(), "git", "init", repository).Run(); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GIT_DIR", filepath.Join(dir, "gone")) // as a hook of another repository would
	fleettest.Expect(t, describe(mustFind(t, Search{}, ".")), ".claude/agents/own.md …", "nested/agents/kept.md …")
	fleettest.Expect(t, describe(mustFind(t, Search{}, "drafts")), "drafts/agents/draft.md …")
}

func TestAPluginThatGitIgnoresGetsAWarning(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	fleettest.Enter(t, files{
		".gitignore": "/dist\n/a/agents\n/b/gen.md\n/c/agents/draft.md\n/other\n",
		marketplace: offering(`{"name": "a", "source": "./a"}, {"name": "b", "source": "./b", "agents": ["./gen.md"]},
			{"name": "c", "source": "./c"}, {"name": "d", "source": "./dist/d"}`),
		"a/agents/a.md": "@", "a/README.md": "", "b/gen.md": "@", "b/README.md": "", "c/agents/c.md": "@", "c/agents/draft.md": "@",
		"dist/d/agents/d.md": "@", "other/agents/e.md": "@",
	})
	if err := exec.CommandContext(t.Context(), "git", "init").Run(); err != nil {
		t.Fatal(err)
	}
	fleettest.Expect(t, describe(mustFind(t, Search{}, ".")),
		"c/agents/c.md …", "warning a/agents: git ignores it…", "warning b/gen.md: …", "warning dist: …")
	fleettest.Expect(t, describe(mustFind(t, Search{}, ".", "a/agents", "b/gen.md", "dist/d")),
		"c/agents/c.md …", "a/agents/a.md …", "b/gen.md …", "dist/d/agents/d.md …")
}
