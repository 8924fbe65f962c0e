package find_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

// A machine is a scratch folder with projects and hosts' records. Each run that
// is added is newer than those before.
type machine struct {
	*testing.T
	root string
	vars map[string]string
	runs int
}

func newMachine(t *testing.T) *machine {
	if runtime.GOOS == "windows" {
		t.Skip("long paths and links")
	}
	root, _ := filepath.EvalSymlinks(t.TempDir())
	return &machine{T: t, root: root, vars: map[string]string{"HOME": root + "/home"}}
}

func (m *machine) env(name string) string { return m.vars[name] }

func (m *machine) write(path string, lines ...string) {
	path = filepath.Join(m.root, path)
	runtest.Append(m, path, strings.Join(lines, "\n")+"\n")
	m.runs++
	_ = os.Chtimes(path, time.Time{}, time.Now().Add(time.Duration(m.runs-1000)*time.Minute))
}

func (m *machine) folder(path string) string {
	_ = os.MkdirAll(filepath.Join(m.root, path), 0o700)
	return filepath.Join(m.root, path)
}

func (m *machine) claude(config, project, id string, said ...string) {
	slug := run.Slug(m.folder(project))
	if len(m.folder(project)) > len(slug) {
		slug += "-hash"
	}
	var lines []string
	for _, text := range said {
		line, _ := json.Marshal(map[string]any{"type": "user", "sessionId": id, "cwd": m.folder(project), "message": map[string]any{"content": text}})
		lines = append(lines, string(line))
	}
	m.write(config+"/projects/"+slug+"/"+id+".jsonl", lines...)
}

func (m *machine) want(from, titles string) {
	m.Helper()
	var got []string
	for run := range find.OfProject(m.folder(from), m.env) {
		got = append(got, run.Title)
	}
	if strings.Join(got, ", ") != titles {
		m.Errorf("from %s: %q, want %q", from, got, titles)
	}
}

const config = "home/.claude"

func TestARepositorysRuns(t *testing.T) {
	m := newMachine(t)
	for _, repository := range []string{"shop", "shop/vendor/lib", "shop-ui", "shop.ui", "home"} {
		m.folder(repository + "/.git")
	}
	for _, worktree := range []string{"busy", "fresh"} {
		m.write(worktree+"/.git", "gitdir: "+m.root+"/shop/.git/worktrees/"+worktree)
		m.write("shop/.git/worktrees/"+worktree+"/commondir", "../..")
		m.write("shop/.git/worktrees/"+worktree+"/gitdir", m.root+"/"+worktree+"/.git")
	}
	for i, project := range []string{"shop", "shop/api", "busy", "shop/vendor/lib", "shop-ui", "shop.ui", "home/notes", "home/notes-old"} {
		m.claude(config, project, fmt.Sprint("id", i), project)
	}
	_ = os.Symlink(m.root+"/shop", m.root+"/link")
	for from, want := range map[string]string{
		"shop": "busy, shop/api, shop", "shop/web/src": "busy, shop/api, shop", "link/api": "busy, shop/api, shop", "fresh": "busy, shop/api, shop",
		"busy/api": "busy", "shop/vendor/lib": "shop/vendor/lib", "shop-ui": "shop-ui", "shop.ui": "shop.ui",
		"home/notes/drafts": "home/notes", "home/other": "", "home": "",
	} {
		m.want(from, want)
	}
}

func TestALongPath(t *testing.T) {
	m := newMachine(t)
	deep := strings.Repeat("deep-é/", 40)
	m.claude(config, deep+"one", "a", "one")
	m.claude(config, deep+"two", "b", "two")
	m.want(deep+"one/src", "one")
}

func TestTitlesAndWhatIsNoRun(t *testing.T) {
	m := newMachine(t)
	const cleared, reply = "<command-name>/clear</command-name>", `{"type":"assistant","message":{"content":"Reviewed."}}`
	m.claude(config, "p", "a", cleared, "<local-command-stdout></local-command-stdout>", "Mend\n the \x1b[2Jcart.")
	m.claude(config, "p", "b", "<command-name>/review</command-name><command-args>12</command-args>")
	folder := config + "/projects/" + run.Slug(m.folder("p"))
	m.write(folder+"/b.jsonl", reply)
	m.claude(config, "p", "silent", cleared)
	m.claude(config, "p", "agent-1", "A sub-agent's.")
	m.write(folder+"/mate.jsonl", `{"type":"user","teamName":"t","agentName":"mo","cwd":"`+m.folder("p")+`","message":{"content":"A teammate's."}}`)
	m.want("p", "/review 12, Mend the cart.")
}

func TestEachHostsVariables(t *testing.T) {
	m := newMachine(t)
	m.vars["CLAUDE_CONFIG_DIR"], m.vars["PI_CODING_AGENT_DIR"], m.vars["PI_CODING_AGENT_SESSION_DIR"] = m.root+"/c", m.root+"/pi", m.root+"/flat"
	pi := func(path, project, said string, more ...string) {
		header := `{"type":"session","id":"x","parentSession":"y","cwd":"` + m.folder(project) + `"}`
		m.write(path, append(append([]string{header}, more...), `{"type":"message","message":{"role":"user","content":"`+said+`"}}`)...)
	}
	sessions := "pi/sessions/-" + strings.ReplaceAll(m.folder("p"), "/", "-") + "--/"
	m.claude(config, "p", "a", "moved away")
	pi(sessions+"1_b.jsonl", "p", "pi")
	m.claude("c", "p", "c", "claude")
	pi("flat/2_d.jsonl", "p", "flat")
	pi("flat/3_e.jsonl", "q", "another project's")
	pi(sessions+"4_f.jsonl", "p", "a sub-agent's", `{"type":"session_info","name":"scout#12345678"}`)
	m.want("p", "flat, claude, pi")
}

func TestLocate(t *testing.T) {
	m := newMachine(t)
	m.claude(config, "p", "abcd-1", "one")
	m.claude(config, "p", "abcd-22", "two")
	m.claude(config, "p", "silent", "/clear")
	folder := config + "/projects/" + run.Slug(m.folder("p"))
	for name, want := range map[string]string{
		"abcd-1": "abcd-1.jsonl", "abcd-2": "abcd-22.jsonl", "silent": "silent.jsonl", "abcd": "2 runs' ids begin so", "zzzz": "no run with that id",
		m.folder(folder): "abcd-22.jsonl", m.folder(folder + "/abcd-1"): "abcd-1.jsonl", m.folder("p"): "abcd-22.jsonl", m.folder("q"): "no .jsonl run",
	} {
		if run, err := find.Locate(name, m.env); !strings.Contains(fmt.Sprint(run.Path, err), want) {
			t.Errorf("%s: %s, %v; want %s", name, run.Path, err, want)
		}
	}
}

func TestAnUnreadableStoreMattersOnlyIfItIsNewer(t *testing.T) {
	m := newMachine(t)
	const store = "home/.local/share/opencode/opencode.db"
	m.write(store, "no store")
	m.claude(config, "p", "a", "after it")
	if latest, err := find.Latest(m.folder("p"), m.env); latest.Title != "after it" {
		t.Errorf("found %q: %v", latest.Title, err)
	}
	m.write(store, "written again")
	if latest, err := find.Latest(m.folder("p"), m.env); err == nil || !strings.Contains(err.Error(), "opencode.db") {
		t.Errorf("found %q: %v", latest.Title, err)
	}
}
