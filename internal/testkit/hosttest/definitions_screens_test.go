//go:build hosts && linux

package hosttest_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/colormath"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

// fixFleet writes agents whose colours the host would not show, fixes them, and
// returns the shade that the host should then draw for each.
func fixFleet(t *testing.T, w *hosttest.World, h *host.Host, files map[string]string) map[string]colormath.RGB {
	for name, file := range files {
		w.Write("project/"+name, file)
	}
	if errors := gjson.Get(w.Run("agenthue", "check", "--format", "json").Stdout, `findings.#(severity=="error")#|#`).Int(); int(errors) != len(files) {
		t.Fatalf("check finds %d errors in %d files", errors, len(files))
	}
	w.Output("agenthue", "fix")
	w.Output("agenthue", "check")
	shades := map[string]colormath.RGB{}
	for _, a := range gjson.Get(w.Output("agenthue", "list", "--format", "json"), "agents").Array() {
		shade, err := colormath.ParseHex(h.Colors.Shade(h.Colors.Themes[0], a.Get("declared").Str))
		if err != nil {
			t.Fatal(a.Raw, err)
		}
		shades[a.Get("name").Str] = shade
	}
	return shades
}

// showsShade waits for a name, in any letter case, to be drawn in or on a colour.
func showsShade(w *hosttest.World, screen *hosttest.Screen, name string, c colormath.RGB) {
	drawn := regexp.MustCompile(fmt.Sprintf(`(?i)[34]8;2;%d;%d;%dm(\x1b\[[\d;]*m| )*%s`, c.R, c.G, c.B, name))
	w.Eventually(func() error {
		if capture := screen.Capture(); !drawn.MatchString(capture) {
			return fmt.Errorf("%s is not drawn in %s:\n%q", name, c, capture)
		}
		return nil
	})
}

// startAll has the lead start one agent after another, and looks for each badge.
func startAll(w *hosttest.World, screen *hosttest.Screen, shades map[string]colormath.RGB) {
	var lead steps
	for name := range shades {
		lead = append(lead, step{Say: "Next.", Calls: calls{startWith("Agent", foreground())(name, "work")}})
	}
	w.Model.Play(script{"lead": append(lead, step{Say: "All are back."}), "work": {{Say: "Done."}}})
	screen.Submit(prompt)
	screen.WaitFor("All are back.")
	for name, shade := range shades {
		showsShade(w, screen, name, shade)
	}
}

func TestClaudeShowsAFixedFleet(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Claude)
	w.Setenv("CLAUDE_CODE_TMUX_TRUECOLOR", "1")
	w.Setenv("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1")
	shades := fixFleet(t, w, host.Claude, map[string]string{
		".claude/agents/bare.md":      "---\nname: bare\ndescription: Works.\n---\nWork.\n",
		".claude/agents/cased.md":     "---\r\nname: cased\r\ndescription: Works.\r\ncolor: Pink\r\n---\r\nWork.\r\n",
		".claude/agents/dashes.md":    "---\nname: dashes\ndescription: Works --- often.\ncolor: red\n---\nWork.\n",
		".claude/agents/commented.md": "---\nname: commented\ndescription: Works. Triggers: x\ncolor: green # ours\n---\nWork.\n",
	})
	startAll(w, claudeScreen(w, 120, 70), shades)
}

func TestPiShowsAFixedFleet(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Pi)
	shades := fixFleet(t, w, host.Pi, map[string]string{
		".pi/agents/bare.md":     "Work.\n",
		".pi/agents/late.md":     "\n---\ndescription: Works.\ncolor: teal\n---\nWork.\n",
		".pi/agents/unquoted.md": "---\ndescription: Works.\ncolor: #ff8800\n---\nWork.\n",
	})
	screen := w.Screen(120, 90, "pi")
	screen.WaitFor("scripted", "pi-subagents")
	startAll(w, screen, shades)
}

func TestOpencodeShowsAFixedFleet(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Opencode)
	shades := fixFleet(t, w, host.Opencode, map[string]string{
		".opencode/agents/coder.md": "---\ndescription: Works.\ncolor: cyan\n---\nWork.\n",
		"opencode.jsonc":            "{\n  // Ours.\n  \"agent\": {\"drafter\": {\"prompt\": \"Work.\"}}\n}\n",
	})
	screen := w.Screen(120, 40, "opencode")
	screen.WaitFor("Build")
	for _, name := range []string{"coder", "drafter"} { // Tab takes them in order
		screen.PressUntil("Tab", "(?i)"+name)
		showsShade(w, screen, name, shades[name])
	}
}
