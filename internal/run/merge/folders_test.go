package merge_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestScanSince(t *testing.T) {
	since := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		cache *run.Cache
		want  []string
	}{
		"alone":          {nil, []string{"exact.jsonl", "new.jsonl", "unlisted.jsonl", "new.jsonl"}},
		"from the cache": {new(run.Cache), []string{"exact.jsonl", "new.jsonl", "new.jsonl"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for name, after := range map[string]time.Duration{"old.jsonl": -time.Minute, "exact.jsonl": 0, "new.jsonl": time.Minute, "new.txt": time.Minute} {
				runtest.Append(t, filepath.Join(dir, name), "{}\n")
				if err := os.Chtimes(filepath.Join(dir, name), time.Time{}, since.Add(after)); err != nil {
					t.Fatal(err)
				}
			}
			c.cache.List(dir)
			runtest.Append(t, filepath.Join(dir, "unlisted.jsonl"), "{}\n")
			folders := merge.Folders{Cache: c.cache}
			var got []string
			for range 2 {
				folders.ScanSince(dir, ".jsonl", since, func(name string) bool {
					got = append(got, name)
					return name != "new.jsonl"
				})
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
