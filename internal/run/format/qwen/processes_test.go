package qwen_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/qwen"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestASessionIsAliveWhileItsProcessIs(t *testing.T) {
	home := t.TempDir()
	register := func(id string, pid int, started string) {
		record := fmt.Sprintf(`{"pid":%d,"procStart":"boot:%s","sessionId":%q}`, pid, started, id)
		runtest.Append(t, filepath.Join(home, ".qwen", "sessions", id+".json"), record)
	}
	started, _ := project.ProcessStart(os.Getpid())
	register("open", os.Getpid(), started)
	register("killed", math.MaxInt32, "1")
	if started != "" {
		register("reused", os.Getpid(), "1")
	}
	if got := (qwen.Format{}).Processes(ostest.Env(home)); len(got) != 1 || got[0].RunID != "open" {
		t.Errorf("got %+v", got)
	}
}

func TestAProcessInAContainerIsOutOfSight(t *testing.T) {
	if !project.IsOtherNamespace("pid:[1]") {
		t.Skip("this system has no namespaces")
	}
	home := t.TempDir()
	runtest.Append(t, filepath.Join(home, ".qwen", "sessions", "1.json"), fmt.Sprintf(`{"pid":%d,"pidNs":1,"sessionId":"s"}`, math.MaxInt32))
	if got := (qwen.Format{}).Processes(ostest.Env(home)); len(got) != 1 || !got[0].IsOutOfSight {
		t.Errorf("got %+v", got)
	}
}

func TestAHeadlessRunKeepsNoProcessRecord(t *testing.T) {
	chats := t.TempDir()
	runtest.Append(t, filepath.Join(chats, "terminal.runtime.json"), "{}")
	for id, want := range map[string]bool{"terminal": true, "headless": false} {
		if got := (qwen.Format{}).KeepsProcessRecord(run.Recording{Path: filepath.Join(chats, id+".jsonl")}); got != want {
			t.Errorf("%s: got %v", id, got)
		}
	}
}
