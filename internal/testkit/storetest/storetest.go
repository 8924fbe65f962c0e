// Package storetest writes stores as hosts do, and holds their readers to the
// same tests.
package storetest

import (
	"database/sql"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

// A Writer is a host that has its store open, in WAL mode, until the test ends.
type Writer struct {
	*sql.DB
	Path string
	t    *testing.T
}

// New creates a store, and runs some statements in it.
func New(t *testing.T, path string, statements ...string) *Writer {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	w := &Writer{db, path, t}
	w.Do("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
	w.Do(statements...)
	return w
}

// Do runs statements, and commits each.
func (w *Writer) Do(statements ...string) {
	w.t.Helper()
	for _, statement := range statements {
		if _, err := w.ExecContext(w.t.Context(), statement); err != nil {
			w.t.Errorf("%v: %s", err, statement)
		}
	}
}

// Quote makes a literal of a text.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Replay follows a store while its statements are run, a few at a time, and then
// reads it afresh. Each agent must get the same words and endings from both.
func Replay(t *testing.T, schema string, statements []string, rng *rand.Rand) (finished, live *runtest.Log) {
	t.Helper()
	request := runtest.In(t.TempDir(), "store.db")
	w := New(t, request.Path, schema)
	var writes []runtest.Write
	for _, statement := range statements {
		pause := time.Duration(rng.IntN(3)) * 100 * time.Millisecond
		writes = append(writes, runtest.Write{After: pause, Do: func() string { w.Do(statement); return w.Path + "-wal" }})
	}
	live = runtest.Follow(t, request, writes, rng)
	_ = w.Close()
	finished = runtest.Read(t, request)
	if got, want := live.Accounts(false), finished.Accounts(false); got != want {
		t.Fatalf("live:\n%s\n%s\nfinished:\n%s\n%s", got, live, want, finished)
	}
	runtest.CheckOrigins(t, finished)
	return finished, live
}
