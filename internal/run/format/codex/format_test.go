package codex_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

func TestFixtures(t *testing.T) { runtest.Fixtures(t) }

func rewind(t *testing.T) (files []txtar.File, want string) {
	archive, err := txtar.ParseFile("testdata/rewind.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files[:3], string(archive.Files[3].Data)
}

func TestFollowsARewind(t *testing.T) {
	files, _ := rewind(t)
	for seed := range uint64(10) {
		dir := t.TempDir()
		request := runtest.In(dir, files[0].Name)
		runtest.Append(t, request.Path, "")
		var writes []runtest.Write
		for _, file := range files {
			for line := range strings.Lines(string(file.Data)) {
				path := filepath.Join(dir, file.Name)
				writes = append(writes, runtest.Write{After: time.Second, Do: func() string {
					runtest.Append(t, path, line)
					return path
				}})
			}
		}
		live := runtest.Follow(t, request, writes, rand.New(rand.NewPCG(seed, 0)))
		if got, want := live.Accounts(false), runtest.Read(t, request).Accounts(false); got != want {
			t.Fatalf("live:\n%s\nfinished:\n%s", got, want)
		}
	}
}

func TestReadsAThreadFromAnyOfItsFiles(t *testing.T) {
	files, want := rewind(t)
	dir := t.TempDir()
	// The thread was taken up again, and rewound, months after its first file was last written.
	for i := range files[1:] {
		files[1+i].Name = strings.NewReplacer("2026/01", "2026/06", "2026-01", "2026-06").Replace(files[1+i].Name)
	}
	for _, file := range files {
		runtest.Append(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	if err := os.Chtimes(filepath.Join(dir, files[0].Name), time.Time{}, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)); err != nil {
		t.Fatal(err)
	}
	for _, file := range files[:2] {
		runtest.Equal(t, file.Name, runtest.Read(t, runtest.In(dir, file.Name)), want)
	}
}
