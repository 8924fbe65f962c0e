package claudeplugin

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

const (
	opening = `{"type":"user","sessionId":"s","message":{"content":"Go."}}` + "\n"
	calls   = `{"type":"assistant","message":{"content":[` +
		`{"type":"tool_use","id":"t1","name":"Agent","input":{"subagent_type":"Explore","prompt":"One."}},` +
		`{"type":"tool_use","id":"t2","name":"Agent","input":{"subagent_type":"Explore","prompt":"Two."}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":""}]},"toolUseResult":{"status":"async_launched","agentId":"a1"}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t2","content":""}]},"toolUseResult":{"status":"async_launched","agentId":"a2"}}
`
)

// expectSlots checks an answer against the palette, where the lead has slot 0.
func expectSlots(t *testing.T, q Question, want map[string]int) {
	t.Helper()
	team := agenthue.NewTeam()
	badges, err := q.Answer(t.Context(), team, func(string) runteam.Fleet { return nil }, func(string) string { return "" })
	if err != nil || len(badges) != len(want) {
		t.Fatalf("got %v, %v", badges, err)
	}
	for key, slot := range want {
		if got, want := badges[key].Style.Background, team.Palette().Slot(slot).Fill.String(); got != want {
			t.Errorf("%s has %q, want %s", key, got, want)
		}
	}
}

func writeTranscript(t *testing.T, path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Error(err)
	}
}

func TestAgentsNotOnDiskFollowTheRest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	live := []LiveAgent{{ID: "late", Started: 9}, {ID: "early", Started: 3}, {ID: "a2", Started: 1}}
	expectSlots(t, Question{Transcript: path, Agents: live}, map[string]int{"a2": 1, "early": 2, "late": 3})
	writeTranscript(t, path, opening+calls)
	expectSlots(t, Question{Transcript: path, Agents: live}, map[string]int{"a1": 1, "t1": 1, "a2": 2, "t2": 2, "early": 3, "late": 4})
}

func TestWaitsForAnAgentThatHasJustStarted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	writeTranscript(t, path, opening)
	defer time.AfterFunc(2*pollInterval, func() { writeTranscript(t, path, opening+calls) }).Stop()
	live := []LiveAgent{{ID: "a2", Started: float64(time.Now().UnixMilli())}}
	expectSlots(t, Question{Transcript: path, Agents: live}, map[string]int{"a1": 1, "t1": 1, "a2": 2, "t2": 2})
}

func TestMarksPartOnlyAgentsThatLookAlike(t *testing.T) {
	team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.ANSI256))
	first, second := team.Join("a", agenthue.WithColor("red")), team.Join("b", agenthue.WithColor("red"))
	if got := newBadge(second, []agenthue.Identity{second}).Mark; got != " " {
		t.Errorf("alone, it has the mark %q", got)
	}
	if got := newBadge(second, []agenthue.Identity{first, second}).Mark; got != second.Mark() {
		t.Errorf("beside its twin, it has the mark %q", got)
	}
}
