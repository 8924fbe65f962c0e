//go:build hosts && linux

package hosttest_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/testkit/hosttest"
)

func startSubagent(kind, cue string) hosttest.Call {
	return hosttest.Call{Tool: "subagent", Input: input{"agent": kind, "description": "Do " + cue, "prompt": task(cue)}}
}

func TestOpencode2Run(t *testing.T) {
	t.Parallel()
	w := hosttest.New(t, hosttest.Opencode2)
	w.Write("project/.opencode/agents/editor.md", "---\ndescription: Edits.\nmode: subagent\npermission: {task: allow}\n---\nEdit.\n")
	s, want := delegation(startSubagent, "explore", hosttest.Call{Tool: "read", Input: input{"path": "README.md"}})
	r := newRun(t, w, s)
	r.headless()
	r.shows(want)
}

func TestOpencodeNameAttachmentAndFork(t *testing.T) {
	for _, host := range []hosttest.Host{hosttest.Opencode, hosttest.Opencode2} {
		t.Run(string(host), func(t *testing.T) {
			t.Parallel()
			w := hosttest.New(t, host)
			w.Write("project/note.txt", "The words of a file.\n")
			w.Model.Play(script{"lead": {{Say: "First."}}, "again": {{Say: "Second."}}})
			tokens := func() int64 {
				return gjson.Get(w.Output("agenthue", "report", "--format", "json"), "tokens.output").Int()
			}

			w.Output(host.Command(), "run", "cue-lead", "--title", "The lexer", "--file", "note.txt")
			if got := gjson.Get(w.Output("agenthue", "runs", "--format", "json"), "runs.0.title").Str; got != "The lexer" {
				t.Errorf("the run is listed as %q", got)
			}
			if shown := w.Output("agenthue", "cat"); !strings.Contains(shown, "cue-lead") || strings.Contains(shown, "words of a file") {
				t.Errorf("the prompt is not shown as typed:\n%s", shown)
			}
			oneReply := tokens()

			w.Output(host.Command(), "run", "--continue", "--fork", "cue-again")
			if shown := w.Output("agenthue", "cat"); !strings.Contains(shown, "First.") || !strings.Contains(shown, "cue-again") {
				t.Fatalf("the latest run is not the fork:\n%s", shown)
			}
			if got := tokens(); got != oneReply || got == 0 {
				t.Errorf("the fork has %d tokens, want the %d of one reply", got, oneReply)
			}
		})
	}
}
