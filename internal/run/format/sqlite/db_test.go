package sqlite_test

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenthue/agenthue/internal/run/format/sqlite"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/storetest"
)

const schema = "CREATE TABLE t (word); INSERT INTO t VALUES ('a'), ('b')"

func words(db *sqlite.DB) (all string) {
	if err := db.Read(func(c *sqlite.Conn) { all = c.Text("SELECT group_concat(word, '') FROM t") }); err != nil {
		return err.Error()
	}
	return all
}

func filesIn(t *testing.T, dir string) map[string][32]byte {
	files := map[string][32]byte{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			t.Fatal(err)
		}
		files[entry.Name()] = sha256.Sum256(data)
	}
	return files
}

func TestNoFileIsCreatedOrChanged(t *testing.T) {
	source := filepath.Join(t.TempDir(), "s.db")
	storetest.New(t, source, schema, "PRAGMA wal_checkpoint(TRUNCATE)", "INSERT INTO t VALUES ('c')")
	read := func(suffix string) string { data, _ := os.ReadFile(source + suffix); return string(data) }
	main, wal, index := read(""), read("-wal"), read("-shm")
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"closed":        {map[string]string{"": main}, "ab"},
		"killed":        {map[string]string{"": main, "-wal": wal, "-shm": index}, "abc"},
		"no index":      {map[string]string{"": main, "-wal": wal}, "abc"},
		"empty index":   {map[string]string{"": main, "-wal": wal, "-shm": ""}, "abc"},
		"only an index": {map[string]string{"": main, "-shm": index}, "ab"},
		"empty WAL":     {map[string]string{"": main, "-wal": "", "-shm": index}, "ab"},
		"torn WAL":      {map[string]string{"": main, "-wal": wal[:len(wal)-9]}, "ab"},
		"cut short":     {map[string]string{"": main[:len(main)/2]}, "the store is damaged or cut short"},
		"overwritten":   {map[string]string{"": main[:100] + strings.Repeat("x", len(main)-100)}, "the store is damaged or cut short"},
	} {
		for _, mode := range []os.FileMode{0o700, 0o500} {
			t.Run(fmt.Sprintf("%s, %o", name, mode), func(t *testing.T) {
				dir := t.TempDir()
				path := filepath.Join(dir, "an odd #name%41é.db")
				for suffix, content := range c.files {
					if err := os.WriteFile(path+suffix, []byte(content), mode&0o600); err != nil {
						t.Fatal(err)
					}
				}
				_ = os.Chmod(dir, mode)
				defer func() { _ = os.Chmod(dir, 0o700) }()
				before, db := filesIn(t, dir), sqlite.Open(path)
				got := words(db)
				if db.Close(); got != c.want || !maps.Equal(before, filesIn(t, dir)) {
					t.Errorf("read %q, want %q; the files were %x, and are %x", got, c.want, before, filesIn(t, dir))
				}
			})
		}
	}
}

// TestHost is the other process of startHost: locks work only between processes.
func TestHost(t *testing.T) {
	path := os.Getenv("STORE_TO_WRITE")
	if path == "" {
		t.Skip("run by other tests")
	}
	w := storetest.New(t, path)
	for statements := bufio.NewScanner(os.Stdin); statements.Scan(); {
		first := ""
		rows, err := w.QueryContext(t.Context(), statements.Text())
		if err == nil && rows.Next() {
			_ = rows.Scan(&first, new(any), new(any))
		}
		if err == nil {
			err = rows.Err()
			_ = rows.Close()
		}
		_, _ = fmt.Fprintln(os.Stdout, first, err)
	}
}

// startHost returns a way to run a statement, which must succeed without waiting.
func startHost(t *testing.T, path string) (do func(statement string), exit func()) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestHost$")
	cmd.Env = append(os.Environ(), "STORE_TO_WRITE="+path)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewReader(out)
	exit = func() { _ = in.Close(); _, _ = io.Copy(io.Discard, answers); _ = cmd.Wait() }
	t.Cleanup(exit)
	return func(statement string) {
		t.Helper()
		_, _ = fmt.Fprintln(in, statement)
		// A checkpoint's first column says whether it was blocked.
		if answer, _ := answers.ReadString('\n'); strings.TrimLeft(answer, "0 ") != "<nil>\n" {
			t.Fatalf("%s: %s", statement, answer)
		}
	}, exit
}

func TestHostComesAndGoes(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "s.db")
	_ = storetest.New(t, path, schema).Close()
	db, want := sqlite.Open(path), "ab"
	for range 2 {
		if got := words(db); got != want {
			t.Fatalf("with no host: %q, want %q", got, want)
		}
		do, exit := startHost(t, path)
		for _, statement := range []string{"INSERT INTO t VALUES ('c')", "PRAGMA wal_checkpoint(TRUNCATE)", "INSERT INTO t VALUES ('c')"} {
			do(statement)
			if want += strings.Repeat("c", strings.Count(statement, "INSERT")); words(db) != want {
				t.Fatalf("after %s: %q, want %q", statement, words(db), want)
			}
		}
		do("BEGIN IMMEDIATE; INSERT INTO t VALUES ('x')")
		if got := words(db); got != want {
			t.Fatalf("during a transaction: %q, want %q", got, want)
		}
		do("ROLLBACK")
		db.Close()
		if exit(); len(filesIn(t, dir)) != 1 {
			t.Fatal("the host could not fold its WAL away")
		}
	}
}

func TestLocked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.db")
	do, _ := startHost(t, path)
	do(schema)
	do("PRAGMA locking_mode = EXCLUSIVE; INSERT INTO t VALUES ('c')")
	if got := words(sqlite.Open(path)); !strings.Contains(got, "locked by another program") {
		t.Error(got)
	}
}

func TestWALLiesBesideALinksTarget(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "s.db"), filepath.Join(t.TempDir(), "link.db")
	storetest.New(t, path, schema)
	ostest.Symlink(t, path, link)
	db := sqlite.Open(link)
	defer db.Close()
	if got := words(db); got != "ab" {
		t.Error(got)
	}
}
