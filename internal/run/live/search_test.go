package live

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

func TestSearchIsStaleSoonerForANewRun(t *testing.T) {
	for _, file := range []string{"project/new.jsonl", "new-project", "store/runs.db-wal"} {
		home, earlier := t.TempDir(), time.Now().Add(-time.Hour)
		for _, folder := range []string{"project", "store", "."} {
			path := filepath.Join(home, folder)
			if err := os.MkdirAll(path, 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.Chtimes(path, earlier, earlier); err != nil {
				t.Fatal(err)
			}
		}
		places := placesOf([]run.Recording{{Path: filepath.Join(home, "project", "old.jsonl")}, {Path: filepath.Join(home, "store", "runs.db")}})
		s := search{began: time.Now().Add(-3 * time.Second), took: 10 * time.Millisecond, places: places}
		if s.isStale() {
			t.Error("stale with nothing written")
		}
		if !(search{began: earlier, took: s.took}).isStale() {
			t.Error("not stale after an hour")
		}
		if err := os.WriteFile(filepath.Join(home, file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if !s.isStale() {
			t.Errorf("not stale after %s was written", file)
		}
	}
}
