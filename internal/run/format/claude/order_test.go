package claude_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/claude"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

func TestTheSessionAfterClearIsTheLaterOne(t *testing.T) {
	const prompt = `{"type":"user","message":{"content":"Go."}}` + "\n"
	now := time.Now().Truncate(time.Second)
	for _, left := range []string{"a", "b"} {
		for lag, isLeftLater := range map[time.Duration]bool{0: false, 8 * time.Millisecond: false, -time.Minute: false, time.Minute: true} {
			home := ostest.TempDir(t)
			for _, id := range []string{"a", "b", "teammate"} {
				path, content, written := filepath.Join(home, ".claude", "projects", "-shop", id+".jsonl"), prompt, now
				switch id {
				case left:
					content, written = prompt+`{"type":"cost-state"}`+"\n", now.Add(lag)
				case "teammate":
					written = now.Add(time.Hour)
				}
				if err := fileio.Create(path, []byte(content)); err != nil {
					t.Fatal(err)
				}
				if err := os.Chtimes(path, written, written); err != nil {
					t.Fatal(err)
				}
			}
			found := slices.DeleteFunc(claude.Format{}.List(run.Scope{Env: ostest.Env(home)}), func(r run.Recording) bool { return r.ID == "teammate" })
			if found[0].ID != left {
				found[0], found[1] = found[1], found[0]
			}
			if found[0].Updated.Before(found[1].Updated) == isLeftLater {
				t.Errorf("%s was left %v after the other's last line, and is dated %v against %v", left, lag, found[0].Updated, found[1].Updated)
			}
		}
	}
}
