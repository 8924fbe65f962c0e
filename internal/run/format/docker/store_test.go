package docker_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/testkit/corpus"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
	"github.com/agenthue/agenthue/internal/testkit/storetest"
)

const (
	listSchema = "CREATE TABLE sessions (id TEXT PRIMARY KEY, messages TEXT, created_at TEXT, working_dir TEXT)"
	itemSchema = `
		CREATE TABLE sessions (id TEXT PRIMARY KEY, created_at TEXT, working_dir TEXT, parent_id TEXT);
		CREATE TABLE session_items (id INTEGER PRIMARY KEY, session_id TEXT, position INTEGER, item_type TEXT, agent_name TEXT, message_json TEXT, implicit BOOLEAN, subsession_id TEXT)`
)

func insertItem(session, kind, agent, data string, isImplicit bool, child string) string {
	return fmt.Sprintf("INSERT INTO session_items VALUES (NULL, '%s', (SELECT count(*) FROM session_items WHERE session_id = '%[1]s'), '%s', '%s', %s, %t, nullif('%s', ''))",
		session, kind, agent, storetest.Quote(data), isImplicit, child)
}

// rowWrites stores a saved session as the host does: a reply as it streams, and
// a sub-session all at once.
func rowWrites(saved gjson.Result, parent string) []string {
	id := saved.Get("id").Str
	writes := []string{fmt.Sprintf("INSERT INTO sessions VALUES ('%s', '2026-01-01T00:00:00Z', '%s', nullif('%s', ''))", id, saved.Get("working_dir").Str, parent)}
	for _, item := range saved.Get("messages").Array() {
		agent, message, child := item.Get("message.agent*").Str, item.Get("message.message"), item.Get("sub_session")
		switch content := message.Get("content").Str; {
		case child.Exists():
			writes = append(writes, strings.Join(append(rowWrites(child, id), insertItem(id, "subsession", "", "", false, child.Get("id").Str)), ";"))
		case item.Get("error").Exists():
			writes = append(writes, insertItem(id, "error", "", item.Get("error").Raw, false, ""))
		case !message.Exists():
			writes = append(writes, insertItem(id, "summary", "", "", false, ""))
		case message.Get("role").Str == "assistant" && content != "":
			writes = append(writes, insertItem(id, "message", agent, fmt.Sprintf(`{"role":"assistant","content":%q}`, content[:2]), false, ""),
				"UPDATE session_items SET message_json = "+storetest.Quote(message.Raw)+" WHERE id = last_insert_rowid()")
		default:
			writes = append(writes, insertItem(id, "message", agent, message.Raw, item.Get("message.implicit").Bool(), ""))
		}
	}
	return writes
}

func listWrites(saved gjson.Result) []string {
	writes := []string{"INSERT INTO sessions VALUES ('s', '[]', '2026-01-01T00:00:00Z', '/project')"}
	for _, item := range saved.Get("messages").Array() {
		writes = append(writes, "UPDATE sessions SET messages = json_insert(messages, '$[#]', json("+storetest.Quote(item.Raw)+"))")
	}
	return writes
}

func savedFixture(t *testing.T) (saved gjson.Result, want string) {
	archive, err := txtar.ParseFile("testdata/saved.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(archive.Files[0].Data), string(archive.Files[1].Data)
}

func TestStoresReadAsSavedSessions(t *testing.T) {
	saved, want := savedFixture(t)
	for seed := range uint64(8) {
		rng := rand.New(rand.NewPCG(seed, 1))
		for schema, writes := range map[string][]string{itemSchema: rowWrites(saved, ""), listSchema: listWrites(saved)} {
			finished, live := storetest.Replay(t, schema, writes, rng)
			runtest.Equal(t, "finished, in "+schema, finished, want)
			runtest.Equal(t, "live, in "+schema, live, want)
		}
	}
}

func TestLatestRunIsTheLastSpokenIn(t *testing.T) {
	saved, _ := savedFixture(t)
	request := runtest.In(t.TempDir(), "home/.cagent/session.db")
	w := storetest.New(t, request.Path, itemSchema)
	w.Do(rowWrites(saved, "")...)
	w.Do("INSERT INTO sessions VALUES ('later', '2026-01-01T00:00:01Z', '/other', NULL), ('empty', '2026-01-02T00:00:00Z', '/other', NULL)",
		insertItem("later", "message", "", `{"role":"user","content":"Later.","created_at":"2026-01-01T00:00:02Z"}`, false, ""),
		insertItem("later", "message", "root", `{"role":`, false, ""),
		insertItem("later", "subsession", "", "", false, "later"))
	var got []string
	for run := range (find.Search{Env: request.Env}).Runs() {
		got = append(got, run.ID+" "+run.Folder+" "+run.Title)
	}
	if want := []string{"s /project Go.", "later /other Later."}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
	request.ID = "later"
	if got := runtest.Read(t, request).String(); !strings.Contains(got, "text=Later.\ndamaged session.db:") {
		t.Error(got)
	}
}

func TestRecordings(t *testing.T) {
	for _, name := range []string{"events.jsonl", "session.json"} {
		request := runtest.In(t.TempDir(), "")
		request.Path = corpus.Path(t, "transcripts/docker-agent/"+name)
		var state run.State
		kinds := map[run.Kind]int{}
		for _, e := range runtest.Read(t, request).Events {
			if kinds[e.Kind]++; state.Apply(&e) == nil && e.Agent != "" || e.Kind == run.End && e.Status != run.Done {
				t.Errorf("%s: %+v", name, e)
			}
		}
		got := fmt.Sprint(len(state.Agents), kinds[run.Transfer], kinds[run.Handoff], kinds[run.End], state.Agent("root").Tokens.Total())
		if want := "5 2 2 2 450"; got != want {
			t.Errorf("%s: agents, transfers, handoffs, ends and root's tokens are %s, want %s", name, got, want)
		}
	}
}
