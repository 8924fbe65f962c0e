package copilot_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run/format/copilot"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestAnOpenHoldFileOutranksTheProcessID(t *testing.T) {
	home := t.TempDir()
	inContainer := filepath.Join(home, "session-state", "container", fmt.Sprint("inuse.", math.MaxInt32))
	killed := filepath.Join(home, "session-state", "killed", fmt.Sprint("inuse.", os.Getpid()))
	for _, path := range []string{inContainer + ".lock", killed + ".lock", killed + ".hold"} {
		runtest.Append(t, path, "")
	}
	hold, err := os.Create(inContainer + ".hold")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = hold.Close() })
	if _, isKnown := fileio.HasWriter(hold.Name()); !isKnown {
		t.Skip("this file system does not say who has a file open")
	}
	if got := (copilot.Format{}).Processes(ostest.Env(t.TempDir(), "COPILOT_HOME", home)); len(got) != 1 || got[0].RunID != "container" {
		t.Errorf("got %+v", got)
	}
}
