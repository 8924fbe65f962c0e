package runtest

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
)

// Update is the flag that rewrites the events which fixtures must give.
var Update = flag.Bool("update", false, "rewrite the events that fixtures must give")

// Fixtures tests each archive in testdata. An archive holds a run, the file to
// open first, and last a file "want" with the events that it must give. UID in a
// name stands for the user's id, and the folder tmp is the temporary one.
//
// A run of one file must read the same from a pipe, unless its comment says that
// it "looks ahead". Any must read the same live, unless that says "not live".
func Fixtures(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) { fixture(t, path) })
	}
}

func fixture(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	files, want := archive.Files[:len(archive.Files)-1], &archive.Files[len(archive.Files)-1].Data
	save := func(asSaved func(string) string) find.Request {
		dir := t.TempDir()
		for _, file := range files {
			Append(t, filepath.Join(dir, realName(file.Name)), asSaved(string(file.Data)))
		}
		return In(dir, files[0].Name)
	}
	saved := save(func(s string) string { return s })
	got := Read(t, saved)
	if *Update {
		*want = []byte(got.String())
		if os.WriteFile(path, txtar.Format(archive), 0o666) != nil {
			t.Fatal("cannot write", path)
		}
	}
	Equal(t, "as written", got, string(*want))
	CheckOrigins(t, got)
	Equal(t, "with a BOM, CRLF and no last line end", Read(t, save(func(s string) string {
		return "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(s, "\n"), "\n", "\r\n")
	})), string(*want))
	saved.Cache = new(run.Cache)
	saved.Cache.List(filepath.Dir(saved.Path))
	Equal(t, "with its folder already listed", Read(t, saved), string(*want))
	Equal(t, "again from the same cache", Read(t, saved), string(*want))
	if len(files) == 1 && !strings.Contains(string(archive.Comment), "looks ahead") {
		request := In(t.TempDir(), files[0].Name)
		request.Stream = iotest.OneByteReader(strings.NewReader(string(files[0].Data)))
		Equal(t, "from a pipe", Read(t, request), string(*want))
	}
	if !strings.Contains(string(archive.Comment), "not live") {
		Replay(t, files)
	}
}

func realName(name string) string {
	return strings.ReplaceAll(name, "UID", strconv.Itoa(max(os.Getuid(), 0)))
}

// In is a request for a file in a scratch folder, which holds "home" and "tmp".
func In(dir, name string) find.Request {
	env := map[string]string{"HOME": filepath.Join(dir, "home"), "USERPROFILE": filepath.Join(dir, "home"), "TMPDIR": filepath.Join(dir, "tmp")}
	return find.Request{Path: filepath.Join(dir, name), Env: func(name string) string { return env[name] }}
}

// Read reads a run. An error is the log's last line.
func Read(t *testing.T, request find.Request) *Log {
	t.Helper()
	l := &Log{}
	if err := find.Read(t.Context(), request, l); err != nil {
		l.lines = append(l.lines, "error"+strings.TrimPrefix(err.Error(), request.Path))
	}
	return l
}

// Equal stops the test unless the log reads as wanted.
func Equal(t *testing.T, how string, got *Log, want string) {
	t.Helper()
	if got.String() != want {
		t.Fatalf("%s:\n%s", how, udiff.Unified("want", "got", want, got.String()))
	}
}

// CheckOrigins reads each event's body again, where it has an origin.
func CheckOrigins(t *testing.T, l *Log) {
	t.Helper()
	for _, e := range l.Events {
		if e.Origin.Bodies == nil {
			continue
		}
		var want string
		switch e.Kind {
		case run.Tool:
			want = e.Input
		case run.Result:
			want = e.Output.Text()
		default:
			want = e.Text
		}
		if got, err := e.Origin.Body(); got != want || err != nil {
			t.Errorf("%s: read again, it is %q, %v", Describe(&e), got, err)
		}
	}
}

// Append adds to a file, which it creates if need be.
func Append(t interface{ Fatal(...any) }, path, content string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = file.WriteString(content)
		_ = file.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
}
