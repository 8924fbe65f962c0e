package claude_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestFixtures(t *testing.T) { runtest.Fixtures(t) }

func TestManyOtherSessionsHideNoAgent(t *testing.T) {
	const call = `-- s.jsonl --
{"type":"assistant","sessionId":"s","timestamp":"2026-01-01T00:00:01Z","message":{"content":[{"type":"tool_use","id":"t","name":"Agent","input":{"name":"ann","prompt":"Go."}}]}}
`
	for name, c := range map[string]struct{ files, want string }{
		"a teammate with a session of its own": {call + `{"type":"user","timestamp":"2026-01-01T00:00:02Z","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"ok"}]},"toolUseResult":{"status":"teammate_spawned","agent_id":"ann@crew","name":"ann"}}
-- pane.jsonl --
{"type":"assistant","sessionId":"pane","agentName":"ann","teamName":"crew","timestamp":"2026-01-01T00:00:03Z","message":{"content":[{"type":"text","text":"From my pane."}]}}
`, "From my pane."},
		"a sub-agent that works on after clear": {call + `-- s/subagents/agent-a.jsonl --
{"type":"user","agentId":"a","timestamp":"2026-01-01T00:00:02Z","message":{"content":"Go."}}
-- next.jsonl --
{"type":"user","sessionId":"next","timestamp":"2026-01-01T00:00:03Z","message":{"content":"<command-name>/clear</command-name>"}}
-- next/subagents/agent-a.jsonl --
{"type":"assistant","agentId":"a","timestamp":"2026-01-01T00:00:04Z","message":{"content":[{"type":"text","text":"Done."}]}}
`, "which is in the run next"},
	} {
		t.Run(name, func(t *testing.T) {
			files, dir := txtar.Parse([]byte(c.files)).Files, t.TempDir()
			for n := range 40 {
				files = append(files, txtar.File{Name: fmt.Sprintf("other%d.jsonl", n), Data: []byte(`{"type":"user","sessionId":"other","message":{"content":"Hello."}}` + "\n")})
			}
			for _, file := range files {
				runtest.Append(t, filepath.Join(dir, file.Name), string(file.Data))
			}
			if got := runtest.Read(t, runtest.In(dir, "s.jsonl")).String(); !strings.Contains(got, c.want) {
				t.Errorf("%q is not in:\n%s", c.want, got)
			}
			runtest.Replay(t, files)
		})
	}
}
