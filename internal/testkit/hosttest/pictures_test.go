//go:build hosts && linux

package hosttest_test

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

var screens = flag.String("screens", "", "save the hosts' screens in this `folder`, for internal/testkit/tools/screenshot")

// keepScreen saves a screen under its test's name, if -screens asks for that.
func keepScreen(t *testing.T, screen *hosttest.Screen) {
	t.Helper()
	keepScreenAs(t, screen, "")
}

// keepScreenAs is [keepScreen] for one of several screens of a test.
func keepScreenAs(t *testing.T, screen *hosttest.Screen, name string) {
	t.Helper()
	if *screens == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(*screens, strings.ReplaceAll(path.Join(t.Name(), name), "/", "-")), []byte(screen.Capture()), 0o600); err != nil {
		t.Fatal(err)
	}
}

// TestPicture makes the screens for the README, which scripts/pictures draws.
func TestPicture(t *testing.T) {
	if *screens == "" {
		t.Skip("needs -screens")
	}
	for _, when := range []string{"before", "after"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			w := hosttest.New(t, hosttest.Claude)
			read := hosttest.Call{Tool: "Read", Input: input{"file_path": w.Path("project/README.md")}}
			defineAgents(w, map[string]string{"reviewer": "red", "coder": "blue"})
			w.Setenv("CLAUDE_CODE_TMUX_TRUECOLOR", "1")
			w.Write("project/CLAUDE.md", prompt) // which keeps the cue out of the picture
			if when == "after" {
				w.Output("agenthue", "install")
			}
			var start calls
			for _, job := range [][2]string{
				{"Explore", "Map the checkout flow"}, {"Explore", "Find the tax rules"}, {"Explore", "List payment tests"},
				{"reviewer", "Check the refund API"}, {"coder", "Migrate the orders"},
			} {
				start = append(start, claudeAgent(job[0], "work", input{"description": job[1]}))
			}
			w.Model.Play(script{
				"lead": {{Say: "I will split this up.", Calls: start}, {Say: "Five agents are at work."}},
				"work": {{Say: "Starting.", Calls: calls{read}}, {Until: hosttest.Never}},
			})
			// So many rows leave out the host's banner, which has the scratch folder's path.
			screen := claudeScreen(w, 62, map[string]int{"before": 28, "after": 30}[when])
			screen.Submit("Add refunds to the checkout.")
			w.Eventually(func() error {
				if got := backgrounds(screen, `◯ +([\w-]+) .* tokens`); len(got) != len(start) || slices.Contains(got, "") != (when == "before") {
					return fmt.Errorf("the panel has %q in\n%s", got, screen.Text())
				}
				return nil
			})
			screen.WaitFor("Waiting for 5")
			keepScreen(t, screen)
		})
	}
}
