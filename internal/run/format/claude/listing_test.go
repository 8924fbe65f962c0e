package claude_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/claude"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

const (
	asked   = `{"type":"user","sessionId":"s","timestamp":"2026-01-01T00:00:00Z","message":{"content":"Round the total."}}` + "\n"
	cleared = `{"type":"user","sessionId":"next","timestamp":"2026-01-01T00:00:10Z","message":{"content":"<command-name>/clear</command-name>"}}` + "\n"
)

func named(title string) string {
	return `{"type":"custom-title","customTitle":"` + title + `"}` + "\n"
}

func writeAll(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, content := range files {
		runtest.Append(t, filepath.Join(dir, name), content)
	}
	return dir
}

func TestDescribe(t *testing.T) {
	const path = "projects/p/id.jsonl"
	longTurn := `{"type":"assistant","message":{"content":"` + strings.Repeat("word ", 20_000) + `"}}` + "\n"
	process := fmt.Sprintf(`{"pid":%d,"sessionId":"id"}`, os.Getpid())
	for name, c := range map[string]struct {
		files map[string]string
		want  string // the title, or "" for no run
	}{
		"the first prompt":             {map[string]string{path: asked}, "Round the total."},
		"the last name":                {map[string]string{path: named("first") + asked + longTurn + named("second") + named("third")}, "third"},
		"a name before a long turn":    {map[string]string{path: asked + named("cart") + longTurn, "projects/p/id/custom-title.json": named("cart")}, "cart"},
		"a name carried over /clear":   {map[string]string{path: named("cart") + asked + longTurn}, "cart"},
		"a name that a call quotes":    {map[string]string{path: asked + `{"type":"user","toolUseResult":` + strings.TrimSpace(named("no")) + "}\n"}, "Round the total."},
		"only /clear":                  {map[string]string{path: named("cart") + cleared, "sessions/1.json": process}, ""},
		"agents work on after /clear":  {map[string]string{path: cleared, "projects/p/id/subagents/agent-a.meta.json": "{}"}, "/clear"},
		"a team works on after /clear": {map[string]string{path: cleared, "sessions/1.json": process, "teams/t/config.json": "{}"}, "/clear"},
		"another session's team":       {map[string]string{path: cleared, "teams/t/config.json": "{}"}, ""},
	} {
		recording := run.Recording{Path: filepath.Join(writeAll(t, c.files), path)}
		isRun := claude.Format{}.Describe(&recording)
		if isRun != (c.want != "") || isRun && recording.Title != c.want || recording.ID != "id" {
			t.Errorf("%s: got %t, %+v, want the title %q", name, isRun, recording, c.want)
		}
	}
}

func TestARunKnowsItsID(t *testing.T) {
	const stream = `{"type":"system","subtype":"init","session_id":"out"}` + "\n" + `{"type":"assistant","session_id":"out","message":{"content":"Hello."}}` + "\n"
	for _, c := range []struct {
		path, content string
		isPipe        bool
		want          string
	}{
		{"projects/p/listed.jsonl", asked, false, "listed false"},
		{"renamed.jsonl", asked, false, "s false"},
		{"agent-a.jsonl", asked, false, " false"},
		{"pipe", asked, true, "s false"},
		{"saved.jsonl", stream, false, "out true"},
		{"pipe", stream, true, "out true"},
	} {
		request := runtest.In(writeAll(t, map[string]string{c.path: c.content}), c.path)
		if c.isPipe {
			request.Stream = strings.NewReader(c.content)
		}
		recording := stateOf(runtest.Read(t, request)).Recording
		if got := fmt.Sprint(recording.ID, " ", recording.IsStream); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}

func stateOf(log *runtest.Log) (state run.State) {
	for _, e := range log.Events {
		state.Apply(&e)
	}
	return state
}

func TestListFindsAProjectsFolders(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"-work-shop", "-work-shop-web", "-work-other", "C--Work-App", "----C--Work-App", "c--Work-App-web", "D--Other", "shared", "-chosen"} {
		files[".claude/projects/"+name+"/s"+name+".jsonl"] = asked
	}
	home, inWindows := writeAll(t, files), []string{"s----C--Work-App", "sC--Work-App", "sshared"}
	if project.Same("c", "C") { // VS Code gives the drive in lower case
		inWindows = append(inWindows, "sc--Work-App-web")
	}
	for _, c := range []struct {
		folder, dirName string
		want            []string
	}{
		{"/work/shop", "", []string{"s-work-shop", "s-work-shop-web", "sshared"}},
		{"/work/shop", "-chosen", []string{"s-chosen", "s-work-shop", "s-work-shop-web", "sshared"}},
		{"/work/shop", "-work-shop", []string{"s-work-shop", "s-work-shop-web", "sshared"}},
		{`C:\Work\App`, "", inWindows},
	} {
		var got []string
		for _, recording := range (claude.Format{}).List(run.Scope{Env: ostest.Env(home, "CLAUDE_CODE_PROJECT_DIR_NAME", c.dirName), Folders: []string{c.folder}}) {
			got = append(got, recording.ID)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(c.want))) {
			t.Errorf("%s, %q: got %v, want %v", c.folder, c.dirName, got, c.want)
		}
	}
}

// With only a teammate in a pane, the sessions share no file. The moment at which
// the earlier one was closed is all that ties them.
func TestATeammateInAPaneWorksOnAfterClear(t *testing.T) {
	const spawned = `{"type":"assistant","timestamp":"2026-01-01T00:00:01Z","message":{"content":[{"type":"tool_use","id":"t","name":"Agent","input":{"name":"pat","prompt":"Read."}}]}}
{"type":"user","timestamp":"2026-01-01T00:00:02Z","message":{"content":[{"type":"tool_result","tool_use_id":"t"}]},"toolUseResult":{"status":"teammate_spawned","agent_id":"pat@session-s"}}
`
	const pane = `{"type":"user","timestamp":"2026-01-01T00:00:02Z","agentName":"pat","teamName":"session-s","message":{"content":"Read."}}` + "\n"
	const closed = `{"type":"cost-state"}` + "\n"
	clearedAt := time.Date(2026, 1, 1, 0, 0, 10, 0, time.UTC)
	for name, c := range map[string]struct {
		ending   string
		modified time.Duration // after /clear
		want     bool
	}{
		"closed at that moment": {closed, 100 * time.Millisecond, true},
		"closed before":         {closed, -5 * time.Second, false},
		"closed later":          {closed, time.Minute, false},
		"still open":            {"", 100 * time.Millisecond, false},
	} {
		dir := writeAll(t, map[string]string{"s.jsonl": asked + spawned + c.ending, "pane.jsonl": pane, "next.jsonl": cleared})
		if err := os.Chtimes(filepath.Join(dir, "s.jsonl"), time.Time{}, clearedAt.Add(c.modified)); err != nil {
			t.Fatal(err)
		}
		state := stateOf(runtest.Read(t, runtest.In(dir, "next.jsonl")))
		if pat := state.Agent("pat@session-s"); (pat != nil) != c.want || pat != nil && (pat.StartedIn != "s" || pat.Call != "t") {
			t.Errorf("%s: got %+v", name, pat)
		}
	}
}

func TestTheRunBeforeClearSaysThatAnAgentWorksOn(t *testing.T) {
	for copied, want := range map[string]int{`{"agentType":"E"}`: 1, `{"agentType":"E","finished":true}`: 0} {
		dir := writeAll(t, map[string]string{
			"s.jsonl": asked, "s/subagents/agent-a.jsonl": asked, "next.jsonl": cleared, "next/subagents/agent-a.meta.json": copied,
		})
		if missing := stateOf(runtest.Read(t, runtest.In(dir, "s.jsonl"))).Missing; len(missing) != want {
			t.Errorf("%s: the totals lack %q", copied, missing)
		}
	}
}
