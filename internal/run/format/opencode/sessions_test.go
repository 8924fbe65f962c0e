package opencode_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/format/opencode"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
	"github.com/agenthue/agenthue/internal/testkit/storetest"
)

// A version writes the same things in the way of one version of the host.
type version struct {
	schema, sessions string
	session          func(id, parent string) writes
	turn             func(session, asked string) writes
	team             func() writes
}

func eachVersion(t *testing.T, test func(*testing.T, version, find.Request, *storetest.Writer)) {
	h := newHost()
	h2 := host2{h}
	for name, v := range map[string]version{
		"1": {
			schema, "session", func(id, parent string) writes { return session(id, parent, "New session - 2026-01-01T00:00:00.000Z") },
			func(id, asked string) writes {
				return slices.Concat(h.ask(id, "build", text(asked)), h.reply(id, "Done.", stops))
			},
			func() writes { return team(h) },
		},
		"2": {
			schema2, "session_v2", func(id, parent string) writes { return session2(id, parent, "", "") },
			func(id, asked string) writes { return slices.Concat(h2.ask(id, asked), h2.reply(id, "Done.", stops)) },
			func() writes { return team2(h2) },
		},
	} {
		t.Run("version "+name, func(t *testing.T) {
			request := runtest.In(t.TempDir(), "home/.local/share/opencode/opencode.db")
			test(t, v, request, storetest.New(t, request.Path, v.schema))
		})
	}
}

func TestForkCountsOnlyItsOwnTokens(t *testing.T) {
	eachVersion(t, func(t *testing.T, v version, request find.Request, w *storetest.Writer) {
		// A fork's copies keep their times, which lie before the fork's own.
		w.Do(timed(slices.Concat(v.turn(lead, "Copied."), v.session(lead, ""), v.turn(lead, "Own.")))...)
		log := runtest.Read(t, request)
		if got := stateOf(log).Agent(run.LeadID).Tokens.Total(); got != 10 || len(outline(log)) != 4 {
			t.Errorf("%d tokens, want the 10 of one reply:\n%s", got, log)
		}
	})
}

func TestRunIsListedByItsName(t *testing.T) {
	eachVersion(t, func(t *testing.T, v version, request find.Request, w *storetest.Writer) {
		w.Do(timed(slices.Concat(v.session(lead, ""), v.turn(lead, "Go.")))...)
		expect := func(want string, log *runtest.Log) {
			t.Helper()
			if listed := slices.Collect(find.Search{Env: request.Env}.Runs()); len(listed) != 1 || listed[0].Title != want || stateOf(log).Title != want {
				t.Errorf("listed as %+v and read as %q, want %q", listed, stateOf(log).Title, want)
			}
		}
		expect("Go.", runtest.Read(t, request))
		rename := runtest.Write{Do: func() string { w.Do("UPDATE " + v.sessions + " SET title = 'The lexer'"); return w.Path }}
		expect("The lexer", runtest.Follow(t, request, []runtest.Write{rename}, newHost().rng))
	})
}

func TestRunIsAsRecentAsItsAgents(t *testing.T) {
	eachVersion(t, func(t *testing.T, v version, request find.Request, w *storetest.Writer) {
		w.Do(timed(slices.Concat(v.session(lead, ""), v.turn(lead, "Go."), v.session("ses_a", lead),
			v.session("ses_other", ""), v.turn("ses_other", "Go."), v.session("ses_b", "ses_a")))...)
		if listed := slices.Collect(find.Search{Env: request.Env}.Runs()); len(listed) != 2 || listed[0].ID != lead {
			t.Errorf("%+v", listed)
		}
	})
}

func TestStoreThatCannotBeReadIsListedWithItsError(t *testing.T) {
	eachVersion(t, func(t *testing.T, v version, request find.Request, w *storetest.Writer) {
		w.Do(timed(v.team())...)
		_ = w.Close()
		if err := os.Truncate(request.Path, 5000); err != nil {
			t.Fatal(err)
		}
		listed := opencode.Format{}.List(run.Scope{Env: request.Env, Folders: []string{t.TempDir()}})
		if len(listed) != 1 || listed[0].Err == nil || !strings.Contains(listed[0].Err.Error(), "damaged") || listed[0].Updated.IsZero() {
			t.Errorf("%+v", listed)
		}
	})
}

func TestStoreOfALaterVersionIsListedWithItsError(t *testing.T) {
	request := runtest.In(t.TempDir(), "home/.local/share/opencode/opencode.db")
	storetest.New(t, request.Path, schema, "CREATE TABLE session_v2 (id, directory); CREATE TABLE session_message (data)")
	if listed := (opencode.Format{}).List(run.Scope{Env: request.Env}); len(listed) != 1 || listed[0].Err == nil {
		t.Errorf("%+v", listed)
	}
}

// FuzzStore replaces one row of a team's run, in each version's tables.
func FuzzStore(f *testing.F) {
	for row, data := range []string{
		`{"role":"assistant","time":{"completed":1},"error":{}}`, `{"type":"tool","tool":"task","state":{"status":"error","metadata":{"sessionId":"ses_lead"}}}`,
		`{"content":[{"type":"tool","name":"subagent","state":{"status":"completed","input":{"sessionID":"ses_lead"},"content":[]}},7]}`,
		`{"type":"idle","outcome":"failed"}`, `{"text":"<subagent sessionID=\"ses_a\" state=\"error\""}`, `[`,
	} {
		f.Add(uint8(row), data)
	}
	first, second := strings.Join(timed(team(newHost())), ";"), strings.Join(timed(team2(host2{newHost()})), ";")
	f.Fuzz(func(t *testing.T, row uint8, data string) {
		for table, statements := range map[string]string{"message": schema + first, "part": schema + first, "session_message": schema2 + second} {
			request := runtest.In(t.TempDir(), "s.db")
			w := storetest.New(t, request.Path, "BEGIN;"+statements+";COMMIT")
			if _, err := w.ExecContext(t.Context(), "UPDATE "+table+" SET data = ? WHERE rowid = 1 + ? % (SELECT count(*) FROM "+table+")", data, row); err != nil {
				t.Fatal(err)
			}
			log := &runtest.Log{}
			if err := find.Read(t.Context(), request, log); err != nil {
				t.Fatalf("one bad row of %s ends the run: %v", table, err)
			}
			var state run.State
			for _, e := range log.Events {
				if state.Apply(&e) == nil && e.Agent != "" {
					t.Fatalf("in %s, an agent that never joined has an event: %+v", table, e)
				}
			}
		}
	})
}
