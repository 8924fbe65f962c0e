//go:build hosts && linux

package hosttest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

// opencodeColors starts opencode, and returns the colour in which it draws Build and Plan in its prompt.
func opencodeColors(w *hosttest.World) (colors [2]string) {
	screen := w.Screen(100, 30, "opencode")
	defer screen.Close()
	for i, name := range []string{"Build", "Plan"} {
		screen.WaitFor("Scripted")
		if i > 0 {
			screen.PressUntil("BTab", name) // Added agents come between the two, so go round the other way.
		}
		// The name fades in, and has arrived when it matches the bar beside it.
		w.Eventually(func() error {
			for _, row := range screen.Rows() {
				bar, _ := row.Colors("┃")
				if colors[i], _ = row.Colors(name); colors[i] != "" && colors[i] == bar {
					return nil
				}
			}
			return errors.New(name + " is not in the prompt:\n" + screen.Text())
		})
	}
	return colors
}

func TestOpencodeBuiltInColors(t *testing.T) {
	t.Parallel()
	const settings = "home/.config/opencode/opencode.json"
	w := hosttest.New(t, hosttest.Opencode)
	before := w.Read(settings)
	w.Output("agenthue", "install")
	_, chosen, _ := strings.Cut(w.Read("home/.config/opencode/plugins/agenthue/colors.js"), "=")
	want := [2]string{gjson.Get(chosen, "build").Str, gjson.Get(chosen, "plan").Str}
	// Without a colour of its own, this agent would take plan's.
	w.Write("project/.opencode/agents/critic.md", "---\ndescription: Finds fault.\nmode: primary\n---\nFind fault.\n")
	if got := opencodeColors(w); got != want || got[0] == got[1] || w.Read(settings) != before {
		t.Errorf("drawn in %q, want %q", got, want)
	}
	if listed := w.Output("opencode", "agent", "list"); !strings.Contains(listed, "explore (subagent)") || !strings.Contains(listed, "general (subagent)") {
		t.Errorf("the built-in agents have changed:\n%s", listed)
	}

	w.Output("agenthue", "uninstall")
	if got := opencodeColors(w); w.Read(settings) != before || got[0] == want[0] || got[1] == want[1] {
		t.Errorf("after uninstall, drawn in %q, with %s", got, w.Read(settings))
	}
}

// The line is the one in docs/here.md. A second tmux is the terminal on which the first draws its status line.
func TestHereInTmux(t *testing.T) {
	t.Parallel()
	const name = "it's #{x} #[y] 5%d"
	w := hosttest.New(t, hosttest.Pi)
	w.Write(name+"/.git/HEAD", "")
	w.Write("inner.conf", "set -g status-left-length 40\nset -g status-left '#(agenthue here --format tmux --profile 256 --pane #{pane_id}) '\n")
	screen := w.Screen(80, 5, "env", "-C", w.Path(name), "TMUX=", "tmux", "-u", "-S", w.Path("inner"), "-f", w.Path("inner.conf"), "new", "cat")
	t.Cleanup(func() { w.Run("tmux", "-S", w.Path("inner"), "kill-server") })
	want := gjson.Get(w.Output("agenthue", "here", w.Path(name), "--profile", "256", "--format", "json"), "badge_bg").Str
	w.Eventually(func() error {
		row := screen.Rows()[4]
		if _, got := row.Colors("⌂"); got != want || !strings.Contains(row.Text, "⌂  "+name) {
			return fmt.Errorf("the badge is %q, want %s, in\n%s", got, want, screen.Text())
		}
		return nil
	})
}
