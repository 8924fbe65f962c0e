package find_test

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/testkit/corpus"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestRecordingsReadTheSameLive(t *testing.T) {
	if testing.Short() {
		t.Skip("thousands of writes")
	}
	t.Setenv("REPLAYS", cmp.Or(os.Getenv("REPLAYS"), "1"))
	replayAll(t, "runs")
	replayAll(t, "newer-runs")
}

func replayAll(t *testing.T, folder string) {
	for name, c := range corpus.JSON[map[string]struct{ Folder, Open string }](t, folder+"/truth.json") {
		root := corpus.Path(t, folder+"/"+c.Folder)
		opened, _ := filepath.Glob(filepath.Join(root, c.Open))
		if filepath.Ext(c.Open) == ".db" || len(opened) == 0 {
			continue
		}
		lead := opened[0]
		if inside, _ := filepath.Glob(filepath.Join(lead, "*.jsonl")); len(inside) > 0 {
			lead = inside[0]
		}
		t.Run(name, func(t *testing.T) { runtest.Replay(t, filesOf(t, root, lead)) })
	}
}

// filesOf is a recording's files, the lead's first.
func filesOf(t *testing.T, root, lead string) (files []txtar.File) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, root+string(filepath.Separator))
		if err != nil || entry.IsDir() || path != lead && !strings.Contains(filepath.Dir(name), string(filepath.Separator)) || strings.HasPrefix(name, "project") {
			return err
		}
		data, err := os.ReadFile(path)
		file := txtar.File{Name: strings.Replace(name, "pi-subagents-0", "pi-subagents-UID", 1), Data: data}
		if path == lead {
			files = slices.Insert(files, 0, file)
		} else {
			files = append(files, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
