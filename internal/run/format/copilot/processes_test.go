package copilot_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run/format/copilot"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestASessionIsAliveWhileTheProcessOfItsLockIs(t *testing.T) {
	moved := t.TempDir()
	for id, name := range map[string]string{
		"open": fmt.Sprintf("inuse.%d.lock", os.Getpid()), "killed": fmt.Sprintf("inuse.%d.lock", math.MaxInt32), "closed": "events.jsonl",
		"reused": fmt.Sprintf("inuse.%d.lock", os.Getpid()),
	} {
		runtest.Append(t, filepath.Join(moved, "session-state", id, name), "")
	}
	yesterday := time.Now().AddDate(0, 0, -1)
	if err := os.Chtimes(filepath.Join(moved, "session-state", "reused", fmt.Sprintf("inuse.%d.lock", os.Getpid())), yesterday, yesterday); err != nil {
		t.Fatal(err)
	}
	got := copilot.Format{}.Processes(ostest.Env(t.TempDir(), "COPILOT_HOME", moved))
	if len(got) != 1 || got[0].RunID != "open" || got[0].PID != os.Getpid() {
		t.Errorf("got %+v", got)
	}
}
