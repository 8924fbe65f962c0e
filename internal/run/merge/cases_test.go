package merge_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

// tables reads testdata. Each file of an archive is a case: a [script], a line =>, and its events.
func tables(t *testing.T) map[string]*txtar.Archive {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	archives := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives[path] = archive
	}
	return archives
}

func TestCases(t *testing.T) {
	const whole = 1000
	for path, archive := range tables(t) {
		for i, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) {
				script, want, _ := strings.Cut(string(file.Data), "=>\n")
				if *runtest.Update {
					want = play(t, script, whole)
					archive.Files[i].Data = []byte(script + "=>\n" + want)
				}
				batches := []int{whole}
				if !strings.Contains(script, "---") { // a finished run reads the same however it is cut up
					batches = append(batches, 1, 2)
				}
				for _, batch := range batches {
					if got := play(t, script, batch); got != want {
						t.Fatalf("%s, read by %d steps:\n%s", path, batch, udiff.Unified("want", "got", want, got))
					}
				}
			})
		}
		if *runtest.Update && os.WriteFile(path, txtar.Format(archive), 0o666) != nil {
			t.Fatal("cannot write", path)
		}
	}
}

func TestEachRuleNamesACaseThatExists(t *testing.T) {
	cases := map[string]bool{}
	for _, archive := range tables(t) {
		for _, file := range archive.Files {
			cases[file.Name] = true
		}
	}
	sources, _ := filepath.Glob("*.go")
	for _, source := range sources {
		code, _ := os.ReadFile(source)
		for _, match := range regexp.MustCompile(` \[(?:(\w+)/([\w-]+)|[\w ]+: "([^"]+)")\]`).FindAllStringSubmatch(string(code), -1) {
			if _, err := os.Stat(filepath.Join("..", "format", match[1], "testdata", match[2]+".txtar")); err != nil && !cases[match[3]] {
				t.Errorf("%s names%s, which does not exist", source, match[0])
			}
		}
	}
}
