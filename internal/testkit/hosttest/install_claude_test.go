//go:build hosts && linux

package hosttest_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/testkit/hosttest"
	"github.com/agenthue/agenthue/palette"
)

const claudeSettings = "home/.claude/settings.json"

// addSettings puts members at the start of Claude Code's settings.
func addSettings(w *hosttest.World, members string) {
	w.Write(claudeSettings, strings.Replace(w.Read(claudeSettings), "{", "{\n  "+members+",", 1))
}

// busy has the lead start agents at once, which then stay at work. Agent i is described as "Job i".
func busy(w *hosttest.World, read hosttest.Call, agents ...input) {
	var start calls
	for i, in := range agents {
		start = append(start, claudeAgent("Explore", "work", in, input{"description": fmt.Sprint("Job ", i), "prompt": fmt.Sprint(task("work"), i)}))
	}
	w.Model.Play(script{
		"lead": {{Say: "Off they go.", Calls: start}, {Say: "Under way."}},
		"work": {{Say: "Starting.", Calls: calls{read}}, {Until: hosttest.Never}},
	})
}

// catColors returns the colour that cat gives each agent, in the order of their tasks' texts, and else of their calls.
// It returns none until the host, which draws first, has written the run.
func catColors(t *testing.T, w *hosttest.World, flags ...string) (colors []string) {
	t.Helper()
	events, accents := parseEvents(t, w.Run(append([]string{"agenthue", "cat", "--format", "json"}, flags...)...).Stdout), map[string]string{}
	for _, e := range events {
		accents[e.Agent] = e.Accent
	}
	slices.SortStableFunc(events, func(a, b event) int { return strings.Compare(a.Text, b.Text) })
	for _, e := range events {
		if e.Kind == "transfer" {
			colors = append(colors, accents[e.To])
		}
	}
	return colors
}

// backgrounds returns the colour behind a word in each row that matches, where the pattern's first group is the word.
func backgrounds(screen *hosttest.Screen, pattern string) (colors []string) {
	// The panel has agents in the order that they started, which need not be that of their calls.
	rows, job := screen.Rows(), regexp.MustCompile(`Job \d`)
	slices.SortStableFunc(rows, func(a, b hosttest.Row) int { return strings.Compare(job.FindString(a.Text), job.FindString(b.Text)) })
	for _, row := range rows {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(row.Text); match != nil {
			_, background := row.Colors(match[1])
			colors = append(colors, background)
		}
	}
	return colors
}

// panelRow matches an agent's row only if it has kept its description, time and tokens.
const panelRow = `◯ \S? ?([\w-]+(?: \d+)?) +Job \d +(?:\d+m )?\d+s · ↓ [\d.]+k tokens`

// showsCatColors waits until so many rows match, each in its own colour, which is the one that cat gives its agent.
func showsCatColors(t *testing.T, w *hosttest.World, screen *hosttest.Screen, pattern string, agents int, flags ...string) {
	t.Helper()
	w.Eventually(func() error {
		got := backgrounds(screen, pattern)
		if len(slices.Compact(slices.Sorted(slices.Values(got)))) != agents || slices.Contains(got, "") {
			return fmt.Errorf("want %d colours, got %q in\n%s", agents, got, screen.Text())
		}
		if want := catColors(t, w, flags...); !slices.Equal(got, want) {
			return fmt.Errorf("the screen has %q, and cat has %q", got, want)
		}
		return nil
	})
}

// showsPlainRows waits for so many rows in the panel, and checks that none has a colour.
func showsPlainRows(t *testing.T, w *hosttest.World, screen *hosttest.Screen, agents int) {
	t.Helper()
	w.Eventually(func() error {
		if got := backgrounds(screen, panelRow); !slices.Equal(got, make([]string, agents)) {
			return fmt.Errorf("want %d plain rows, got %q in\n%s", agents, got, screen.Text())
		}
		return nil
	})
}

type look struct {
	theme, profile string
	floor          palette.Floor
}

// The floors are what docs/install.md promises.
func looks() []look {
	return []look{
		{"dark", "truecolor", palette.Floor{Separation: 16, WorstView: 7.5}},
		{"dark", "256", palette.Floor{Separation: 14, WorstView: 6}},
		{"light", "truecolor", palette.Floor{Separation: 14, WorstView: 6}},
		{"light", "256", palette.Floor{Separation: 10, WorstView: 2}},
	}
}

// install sets the host up for a look, installs with no flag, and returns the flags that give cat the same.
func (l look) install(w *hosttest.World) (catFlags []string) {
	addSettings(w, fmt.Sprintf(`"theme": %q`, l.theme))
	if l.profile == "truecolor" {
		w.Setenv("CLAUDE_CODE_TMUX_TRUECOLOR", "1")
	}
	w.Output("agenthue", "install")
	if l.theme == "light" {
		catFlags = []string{"--background", "ffffff"}
	}
	return append(catFlags, "--profile", l.profile)
}

func TestClaudePanel(t *testing.T) {
	for _, l := range looks() {
		t.Run(l.theme+"-"+l.profile, func(t *testing.T) {
			t.Parallel()
			w, read := claudeWorld(t)
			addSettings(w, `"statusLine": {"type": "command", "command": "echo my own line"}`)
			flags := l.install(w)
			busy(w, read, nil, nil, nil, nil, input{"subagent_type": "builder"})
			screen := claudeScreen(w, 110, 36)
			screen.Submit(prompt)
			showsCatColors(t, w, screen, panelRow, 5, flags...)
			folder := gjson.Get(w.Output(append([]string{"agenthue", "here", "--format", "json"}, flags...)...), "badge_bg").Str
			// The host draws the status line without waiting for the plugin's answer.
			w.Eventually(func() error {
				if got := backgrounds(screen, `(⌂) +project +my own line`); !slices.Equal(got, []string{folder}) {
					return fmt.Errorf("the folder is %q, want %s, in\n%s", got, folder, screen.Text())
				}
				return nil
			})
			if slices.ContainsFunc(w.Model.Requests(), func(r hosttest.Request) bool { return strings.Contains(r.Body, "agenthue") }) {
				t.Error("the model was told of the plugin")
			}
			keepScreen(t, screen)
		})
	}
}

// The host draws a group of calls by itself, so the badges there are the theme's.
func TestClaudeTheme(t *testing.T) {
	for _, l := range looks() {
		t.Run(l.theme+"-"+l.profile, func(t *testing.T) {
			t.Parallel()
			w, read := claudeWorld(t)
			var agents []input
			for _, name := range host.Claude.Colors.Names {
				defineAgents(w, map[string]string{name: name})
				agents = append(agents, input{"subagent_type": name})
			}
			l.install(w)
			busy(w, read, agents...)
			screen := claudeScreen(w, 110, 44)
			screen.Submit(prompt)
			screen.WaitFor("8 background agents launched", "Under way.")
			audited := w.Run("agenthue", "audit", "--user", "--profile", l.profile, "--format", "json").Stdout
			var swatches []palette.Swatch
			for _, row := range screen.Rows() {
				if match := regexp.MustCompile(`[├└] (\w+) \(Job`).FindStringSubmatch(row.Text); match != nil {
					text, background := row.Colors(match[1])
					letters, _ := colormath.ParseHex(text)
					fill, err := colormath.ParseHex(background)
					if want := gjson.Get(audited, `audits.0.colors.#(name=="`+match[1]+`").badge_bg`).Str; background != want {
						t.Errorf("%s is drawn as %s, and audit says %s", match[1], background, want)
					}
					if err != nil || colormath.Contrast(letters, fill) < colormath.Readable {
						t.Errorf("%s is %q on %q", match[1], text, background)
					}
					swatches = append(swatches, palette.Swatch{Fill: palette.Ink{RGB: fill}})
				}
			}
			if got := palette.Measure(swatches); len(swatches) != len(agents) || !got.Meets(l.floor) {
				t.Errorf("%d badges lie %.1f / %.1f apart in\n%s", len(swatches), got.Separation, got.WorstView, screen.Text())
			}
			keepScreen(t, screen)
		})
	}
}

func TestClaudePanelOfATeam(t *testing.T) {
	for _, mode := range []string{"in-process", "tmux"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			w, read := claudeWorld(t)
			w.Setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
			flags := looks()[0].install(w)
			busy(w, read, input{"name": "ada", "subagent_type": "builder"}, input{"name": "ben"}, input{"name": "cy"})
			screen := claudeScreen(w, 220, 50, "--teammate-mode", mode)
			screen.Submit(prompt)
			showsCatColors(t, w, screen, `◯ \S? ?(\w+) +Job \d +\d+s`, 3, flags...)
			keepScreen(t, screen)
		})
	}
}

func TestClaudeConversationAndResume(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	flags := looks()[0].install(w)
	countRuns(w)
	one := func(kind, cue string) step { return step{Say: "One more.", Calls: calls{claudeAgent(kind, cue)}} }
	w.Model.Play(script{
		"lead":  {one("Explore", "quick"), one("general-purpose", "quick"), {Say: "Both are off."}},
		"quick": {{Say: "Found."}},
		"later": {one("Explore", "work"), {Say: "Under way."}},
		"work":  {{Say: "Starting.", Calls: calls{read}}, {Until: hosttest.Never}},
	})
	const call, notice = `(Explore|Agent)\(Part`, `● (Agent) "Part quick" finished`
	screen := claudeScreen(w, 110, 50)
	screen.Submit(prompt)
	showsCatColors(t, w, screen, call, 2, flags...)
	w.Eventually(func() error { // They may finish in either order.
		if got, want := backgrounds(screen, notice), catColors(t, w, flags...); len(got) != 2 || len(want) < 2 || !slices.Contains(got, want[0]) || !slices.Contains(got, want[1]) {
			return fmt.Errorf("the notices have %q, and cat has %q", got, want)
		}
		return nil
	})
	screen.Close()
	if runs := len(w.Read("runs")); runs > 7 {
		t.Errorf("agenthue ran %d times for a session's start, and two agents' calls, starts and ends", runs)
	}

	screen = claudeScreen(w, 110, 50, "--continue")
	screen.Submit("Go on, cue-later.")
	showsCatColors(t, w, screen, call, 3, flags...)
	if got, want := backgrounds(screen, `◯ +(Explore \d) +Part work`), catColors(t, w, flags...)[2:]; !slices.Equal(got, want) {
		t.Errorf("the panel has %q, and cat has %q", got, want)
	}
	keepScreen(t, screen)
}

// lastingCopy is the program that install has the plugin run.
const lastingCopy = "home/.local/share/agenthue/agenthue"

// replaceProgram puts a shell script in that program's place. In it, $real is the program itself.
func replaceProgram(w *hosttest.World, body string) {
	w.Output("mv", w.Path(lastingCopy), "../bin/real")
	w.Write(lastingCopy, "#!/bin/sh\nreal="+w.Path("bin/real")+"\n"+body+"\n")
	w.Output("chmod", "+x", w.Path(lastingCopy))
}

// countRuns has each run by the plugin add a byte to the file "runs".
func countRuns(w *hosttest.World) {
	replaceProgram(w, `echo >>`+w.Path("runs")+`; exec "$real" "$@"`)
}

func TestClaudeDrawsAsUsualWithoutAnAnswer(t *testing.T) {
	for name, body := range map[string]string{"missing": "", "failing": "exit 1", "slow": "exec sleep 600", "babbling": `echo '{"agents": 7}'`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, read := claudeWorld(t)
			w.Output("agenthue", "install")
			if replaceProgram(w, body); body == "" {
				w.Output("rm", w.Path(lastingCopy))
			}
			busy(w, read, nil, nil)
			screen := claudeScreen(w, 110, 30)
			screen.Submit(prompt)
			showsPlainRows(t, w, screen, 2)
			if shown := screen.Text(); strings.Contains(shown, "agenthue") {
				t.Errorf("the host complains:\n%s", shown)
			}
		})
	}
}

func TestClaudeAfterUninstall(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	w.Setenv("CLAUDE_CODE_TMUX_TRUECOLOR", "1")
	before := w.Read(claudeSettings)
	w.Output("agenthue", "install")
	busy(w, read, input{"subagent_type": "builder"}, input{"subagent_type": "architect"}, input{"subagent_type": "builder"})
	screen := claudeScreen(w, 110, 30)
	screen.Submit(prompt)
	showsCatColors(t, w, screen, panelRow, 3)
	screen.Close()

	w.Output("agenthue", "uninstall")
	if _, err := os.Stat(w.Path("home/.claude/skills")); w.Read(claudeSettings) != before || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("uninstall left skills (%v) and %s", err, w.Read(claudeSettings))
	}
	screen = claudeScreen(w, 110, 30)
	screen.Submit(prompt)
	showsPlainRows(t, w, screen, 3)
	shade := func(name string) string { return host.Claude.Colors.Shade(host.Claude.Colors.Themes[0], name) }
	w.Eventually(func() error {
		if got := w.Output("agenthue", "status"); strings.Count(got, "builder") != 2 {
			return fmt.Errorf("status says %q", got)
		}
		return nil
	})
	want := []string{shade("green"), shade("purple"), shade("green")}
	if got := backgrounds(screen, `[├└] (\w+) \(Job`); !slices.Equal(got, want) {
		t.Errorf("the badges are %q, want the host's own %q", got, want)
	}
	keepScreen(t, screen)
}

func TestClaudeANSITheme(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	look{theme: "dark-ansi"}.install(w)
	busy(w, read, nil, nil, nil)
	screen := claudeScreen(w, 110, 30)
	screen.Submit(prompt)
	w.Eventually(func() error {
		if got := backgrounds(screen, panelRow); len(slices.Compact(got)) != 3 {
			return fmt.Errorf("got %q in\n%s", got, screen.Text())
		}
		return nil
	})
	if beyond := regexp.MustCompile(`48;(2;|5;(1[6-9]|[2-9]\d|\d{3})).*Job`).FindString(screen.Capture()); beyond != "" {
		t.Errorf("a badge goes beyond the terminal's 16 colours: %q", beyond)
	}
	keepScreen(t, screen)
}

// The host writes its API's declarations only for a plugin that it is given by path.
func TestPluginFitsTheHostsAPI(t *testing.T) {
	t.Parallel()
	const plugin = "home/.claude/skills/agenthue-colors"
	w := hosttest.New(t, hosttest.Claude)
	w.Output("agenthue", "install")
	w.Output("claude", "plugin", "validate", w.Path(plugin))
	claudeScreen(w, 110, 30, "--plugin-dir", w.Path(plugin))
	w.Eventually(func() error {
		_, err := os.Stat(w.Path(plugin + "/tsconfig.json"))
		return err
	})
	w.Output(w.Module(".bin/tsc"), "--project", w.Path(plugin), "--allowJs", "--checkJs")
	w.Output("agenthue", "uninstall")
	if _, err := os.Stat(w.Path(plugin)); err == nil {
		t.Errorf("uninstall left what the host wrote:\n%s", w.Output("find", w.Path(plugin)))
	}
}
