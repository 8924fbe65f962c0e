// Package corpus finds the optional third-party test data, which is kept beside
// the checkout in ../shared/data, or wherever AGENTHUE_CORPUS points.
package corpus

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path locates a file of the corpus, and skips the test if it is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	root := cmp.Or(os.Getenv("AGENTHUE_CORPUS"), filepath.Join(here, "../../../../../shared/data"))
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the test corpus has no %s", name)
	}
	return path
}

// JSON decodes a file of the corpus.
func JSON[T any](t testing.TB, name string) (value T) {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}
