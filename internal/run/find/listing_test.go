package find_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestListsAProjectsRunsWhereAVariableSays(t *testing.T) {
	for _, c := range []struct {
		name, fixture, variable string
		from, to                string // in the fixture's names
		want                    string
	}{
		{"Codex, less its agents", "codex/testdata/nicknames", "CODEX_HOME", "home/.codex", "", "codex t-0 Audit the shop."},
		{"Codex, archived", "codex/testdata/paths", "CODEX_HOME", "home/.codex/sessions/2026/01/01", "archived_sessions", "codex t-0 Ship it."},
		{"Codex, rewound", "codex/testdata/rewind", "CODEX_HOME", "home/.codex", "", "codex t-0 Use Redis."},
		{"Gemini CLI", "gemini/testdata/team", "GEMINI_CLI_HOME", "home", "", "gemini s1 Audit."},
		{"Gemini CLI, a document", "gemini/testdata/document", "GEMINI_CLI_HOME", "session", ".gemini/tmp/HASH/chats/session", "gemini s1 Map it."},
		{"Qwen Code", "qwen/testdata/team", "QWEN_RUNTIME_DIR", "home/.qwen/projects/-shop", "projects/SLUG", "qwen s1 Audit."},
		{"Qwen Code, after a command", "qwen/testdata/history", "QWEN_HOME", "run", "projects/SLUG/chats/s2", "qwen s2 Fix @a.go"},
	} {
		t.Run(c.name, func(t *testing.T) {
			archive, err := txtar.ParseFile("../format/" + c.fixture + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			moved := t.TempDir()
			project, _ := filepath.EvalSymlinks(t.TempDir())
			to := strings.NewReplacer("HASH", fmt.Sprintf("%x", sha256.Sum256([]byte(project))), "SLUG", run.Slug(project)).Replace(c.to)
			for _, file := range archive.Files {
				content := strings.ReplaceAll(string(file.Data), `"/shop"`, fmt.Sprintf("%q", project))
				runtest.Append(t, filepath.Join(moved, strings.Replace(file.Name, c.from, to, 1)), content)
			}
			runtest.Append(t, filepath.Join(moved, ".gemini/tmp/shop/.project_root"), project)
			env := func(name string) string { return map[string]string{c.variable: moved}[name] }
			var got []string
			for run := range find.OfProject(project, env) {
				got = append(got, run.Format.Host()+" "+run.ID+" "+run.Title)
			}
			if !slices.Equal(got, []string{c.want}) {
				t.Errorf("got %q, want %q", got, c.want)
			}
			for run := range find.OfProject(t.TempDir(), env) {
				t.Errorf("another project has %s", run.Path)
			}
		})
	}
}
