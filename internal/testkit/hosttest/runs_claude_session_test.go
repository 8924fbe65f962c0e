//go:build hosts && linux

package hosttest_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

// reported waits until the latest run's report has just these sub-agents, each as "TYPE STATUS".
func reported(w *hosttest.World, want ...string) (report gjson.Result) {
	w.Eventually(func() error {
		result := w.Run("agenthue", "report", "--format", "json")
		report = gjson.Parse(result.Stdout)
		var got []string
		for _, a := range report.Get(`agents.#(id!="lead")#`).Array() {
			got = append(got, a.Get("type").Str+" "+a.Get("status").Str)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("the report has %q, want %q: %s", got, want, result.Stderr)
		}
		return nil
	})
	return report
}

func TestClaudeAgentsWorkOnAfterClear(t *testing.T) {
	for _, mode := range []string{"in-process", "tmux"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			w, read := claudeWorld(t)
			w.Setenv("CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS", "1")
			var mayEnd atomic.Bool
			slow := func(name string) steps {
				return steps{{Say: name + " begins.", Calls: calls{read}}, {Say: name + " reports.", Until: mayEnd.Load}}
			}
			w.Model.Play(script{
				"lead":   worker("Lead", claudeAgent("architect", "design")),
				"form":   worker("Team", claudeAgent("builder", "ada", input{"name": "ada"})),
				"design": slow("Architect"),
				"ada":    slow("Ada"),
			})
			screen := claudeScreen(w, 200, 50, "--teammate-mode", mode)
			screen.Submit(prompt)
			screen.WaitFor("Lead reports.")
			screen.Submit("Now cue-form.")
			screen.WaitFor("Team reports.")
			before := reported(w, "architect running", "builder running")

			screen.Submit("/clear")
			w.Eventually(func() error {
				if latest := w.Output("agenthue", "cat"); !strings.Contains(latest, "/clear") {
					return fmt.Errorf("the latest run is still:\n%s", latest)
				}
				return nil
			})
			const who = `agents.#(id!="lead")#.[id,label,accent]`
			if after := reported(w, "architect running", "builder running"); after.Get(who).Raw != before.Get(who).Raw {
				t.Errorf("they were %s, and are %s", before.Get(who), after.Get(who))
			}
			mayEnd.Store(true)
			reported(w, "architect done", "builder idle")
		})
	}
}

func TestClaudeNameAndPaste(t *testing.T) {
	t.Parallel()
	w, _ := claudeWorld(t)
	w.Model.Play(script{"lead": {{Say: "All tidy."}}})
	screen := claudeScreen(w, 200, 50)
	pasted := "Oops at:" + strings.Repeat("\n    a line of the trace", 20)
	screen.Tmux("set-buffer", pasted)
	screen.Tmux("paste-buffer", "-p")
	screen.WaitFor("Pasted text")
	screen.Submit(prompt)
	screen.WaitFor("All tidy.")
	w.Eventually(func() error { // the host draws a reply before it writes it
		if got := w.Run("agenthue", "cat"); !strings.Contains(got.Stdout, "All tidy.") {
			return fmt.Errorf("cat gives %+v", got)
		}
		return nil
	})
	if got := parseEvents(t, w.Output("agenthue", "cat", "--format", "json"))[0].Text; got != pasted+"\n\n"+prompt {
		t.Errorf("the prompt is %q", got)
	}
	screen.Submit("/rename cart-rounding")
	w.Eventually(func() error {
		if title := gjson.Get(w.Output("agenthue", "runs", "--format", "json"), "runs.0.title").Str; title != "cart-rounding" {
			return fmt.Errorf("the run is listed as %q", title)
		}
		return nil
	})
}

// The same script gives a stream and a session's files, and then a fork of that session.
func TestClaudeTokens(t *testing.T) {
	t.Parallel()
	w, read := claudeWorld(t)
	w.Setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "chosen")
	s, _ := nested(read)
	s["other"] = steps{{Say: "Another way."}}
	w.Model.Play(s)
	tokens := func(args ...string) string {
		return gjson.Get(w.Output(append([]string{"agenthue", "report", "--format", "json"}, args...)...), "tokens.@ugly").Raw
	}
	agrees := func(prompt string, flags ...string) {
		t.Helper()
		w.Write("stream", w.Output(w.Prompt(prompt, append(flags, "--output-format", "stream-json", "--verbose")...)...))
		if streamed, saved := tokens(w.Path("stream")), tokens(); streamed != saved || gjson.Get(saved, "output").Int() == 0 {
			t.Errorf("%v: the stream has %s, and its session %s", flags, streamed, saved)
		}
	}
	agrees(prompt)
	agrees("Try cue-other.", "--continue", "--fork-session")
}
