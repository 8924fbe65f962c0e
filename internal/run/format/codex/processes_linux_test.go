package codex_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/agenthue/agenthue/internal/run/format/codex"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestAThreadIsAliveWhileItsLockIsHeld(t *testing.T) {
	home := t.TempDir()
	locks := filepath.Join(home, ".codex", "thread-writer-locks")
	runtest.Append(t, filepath.Join(locks, "left.lock"), "")
	held, err := os.Create(filepath.Join(locks, "held.lock"))
	if err == nil {
		err = syscall.Flock(int(held.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := (codex.Format{}).Processes(ostest.Env(home)); len(got) != 1 || got[0].RunID != "held" || got[0].PID != os.Getpid() {
		t.Errorf("while it is held: %+v", got)
	}
	_ = held.Close()
	if got := (codex.Format{}).Processes(ostest.Env(home)); len(got) != 0 {
		t.Errorf("afterwards: %+v", got)
	}
}
