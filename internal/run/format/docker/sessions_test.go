package docker_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/format/docker"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
	"github.com/agenthue/agenthue/internal/testkit/storetest"
)

func teamFile(names ...string) string {
	return "agents:\n  " + strings.Join(names, ":\n    model: a/b\n    instruction: Work.\n  ") + ":\n    model: a/b\n    instruction: Work.\n"
}

// Colours follow the order of joining.
func TestStreamAndStoreJoinInTheSameOrder(t *testing.T) {
	speakers := []string{"root", "editor", "writer"}
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"the team file's":           {map[string]string{"teams/news.yaml": teamFile("root", "writer", "critic", "editor")}, "root writer critic editor"},
		"of the file that has all":  {map[string]string{"a.yaml": teamFile("root", "coder"), "b.yaml": teamFile("root", "writer", "editor")}, "root writer editor"},
		"of acting, with no file":   {nil, "root editor writer"},
		"of acting, with another's": {map[string]string{"a.yaml": teamFile("root", "coder")}, "root editor writer"},
	} {
		t.Run(name, func(t *testing.T) {
			folder, elsewhere := t.TempDir(), t.TempDir()
			for name, content := range c.files {
				runtest.Append(t, filepath.Join(folder, name), content)
			}
			store, stream := runtest.In(elsewhere, "session.db"), runtest.In(elsewhere, "events.jsonl")
			w := storetest.New(t, store.Path, itemSchema, "INSERT INTO sessions VALUES ('s', '2026-01-01T00:00:00Z', "+storetest.Quote(folder)+", NULL)")
			runtest.Append(t, stream.Path, `{"type":"team_info","available_agents":[{"name":"root"},{"name":"writer"},{"name":"critic"},{"name":"editor"}]}`+"\n")
			for _, name := range speakers {
				w.Do(insertItem("s", "message", name, `{"role":"assistant","content":"Hello."}`, false, ""))
				runtest.Append(t, stream.Path, fmt.Sprintf(`{"type":"stream_started","agent_name":%q,"session_id":"s"}`+"\n", name))
			}
			// A store names its folder. For a stream, the working folder stands in.
			for dir, request := range map[string]find.Request{elsewhere: store, folder: stream} {
				t.Chdir(dir)
				state := stateOf(runtest.Read(t, request))
				var joined []string
				for _, a := range state.Agents {
					joined = append(joined, a.ID)
				}
				if got := strings.Join(joined, " "); got != c.want || state.Recording.ID != "s" {
					t.Errorf("%s: run %q has %s, want %s", filepath.Base(request.Path), state.Recording.ID, got, c.want)
				}
			}
		})
	}
}

func stateOf(l *runtest.Log) *run.State {
	state := &run.State{}
	for _, e := range l.Events {
		state.Apply(&e)
	}
	return state
}

func TestNamesAttachmentsAndBranches(t *testing.T) {
	request := runtest.In(t.TempDir(), "home/.cagent/session.db")
	const reply = `{"role":"assistant","content":"Done.","usage":{"input_tokens":10},"created_at":"2026-01-01T00:00:0%dZ"}`
	w := storetest.New(t, request.Path, itemSchema, "ALTER TABLE sessions ADD title TEXT",
		"INSERT INTO sessions VALUES ('s', '2026-01-01T00:00:05.5Z', '/project', NULL, 'Running agent')",
		insertItem("s", "message", "", `{"role":"user","content":"","multi_content":[{"text":"Read it."},{"text":"<attached_file path=\"a\">\nhello\n</attached_file>"}]}`, false, ""),
		insertItem("s", "message", "root", fmt.Sprintf(reply, 4), false, ""), // copied by the branch
		insertItem("s", "message", "root", fmt.Sprintf(reply, 5), false, ""))
	for _, want := range []string{"Read it.", "The lexer"} {
		log := runtest.Read(t, request)
		runtest.CheckOrigins(t, log)
		listed, state := slices.Collect(find.Search{Env: request.Env}.Runs()), stateOf(log)
		if len(listed) != 1 || listed[0].Title != want || state.Title != want || strings.Contains(log.String(), "hello") {
			t.Errorf("listed as %+v, want %q:\n%s", listed, want, log)
		}
		if got := state.Agent("root").Tokens.Total(); got != 10 {
			t.Errorf("%d tokens, want the 10 of the branch's own reply", got)
		}
		w.Do("UPDATE sessions SET title = 'The lexer'")
	}
}

func TestStoreThatCannotBeReadIsListedWithItsError(t *testing.T) {
	request := runtest.In(t.TempDir(), "home/.cagent/session.db")
	_ = storetest.New(t, request.Path, itemSchema).Close()
	if err := os.Truncate(request.Path, 5000); err != nil {
		t.Fatal(err)
	}
	if listed := (docker.Format{}).List(run.Scope{Env: request.Env}); len(listed) != 1 || listed[0].Err == nil {
		t.Errorf("%+v", listed)
	}
}
