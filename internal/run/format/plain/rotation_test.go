package plain_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

// neverSuspends is a source of numbers that has the follower wake after every write.
type neverSuspends struct{}

func (neverSuspends) Uint64() uint64 { return 1<<64 - 1 }

// follow takes a step each time that the follower has caught up.
func follow(t *testing.T, path string, steps ...func()) (messages []run.Event) {
	var writes []runtest.Write
	for _, step := range steps {
		writes = append(writes, runtest.Write{After: time.Minute, Do: func() string { step(); return path }})
	}
	for _, e := range runtest.Follow(t, find.Request{Path: path}, writes, rand.New(neverSuspends{})).Events {
		if e.Kind == run.Message {
			messages = append(messages, e)
		}
	}
	return messages
}

// A rotator writes a log, and rotates it as logrotate would.
type rotator struct {
	t       *testing.T
	path    string
	written []string
}

func newRotator(t *testing.T) *rotator {
	r := &rotator{t: t, path: filepath.Join(t.TempDir(), "app.log")}
	runtest.Append(t, r.path, "")
	runtest.Append(t, r.path+".1", "old | from before\n")
	runtest.Append(t, strings.Replace(r.path, ".log", "-2.log", 1), "other | another's\n")
	return r
}

func (r *rotator) must(err error) {
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rotator) writeTo(path, said string) {
	r.written = append(r.written, said)
	runtest.Append(r.t, path, "a | "+said+"\n")
}

func (r *rotator) shift() {
	for n := 40; n > 0; n-- {
		_ = os.Rename(fmt.Sprint(r.path, ".", n), fmt.Sprint(r.path, ".", n+1))
	}
}

func (r *rotator) copyAndTruncate() {
	content, err := os.ReadFile(r.path)
	r.must(err)
	r.must(os.WriteFile(r.path+".1", content, 0o600))
	r.must(os.Truncate(r.path, 0))
}

// do takes the steps that the letters stand for.
func (r *rotator) do(letters string) {
	for _, letter := range letters {
		switch letter {
		case 'w':
			r.writeTo(r.path, fmt.Sprint("line ", len(r.written)))
		case 's': // the same line each time
			r.writeTo(r.path, "ping")
		case '1', '2': // by a writer that still has a rotated file open
			r.writeTo(r.path+"."+string(letter), fmt.Sprint("late ", len(r.written)))
		case 'r', 'm': // rename, with or without a new file
			r.shift()
			if r.must(os.Rename(r.path, r.path+".1")); letter == 'r' {
				runtest.Append(r.t, r.path, "")
			}
		case 'd': // rename by date
			r.must(os.Rename(r.path, strings.Replace(r.path, ".log", fmt.Sprintf("-2026-01-%02d.log", len(r.written)), 1)))
		case 'c':
			r.shift()
			r.copyAndTruncate()
		case 'o': // over the last copy
			r.copyAndTruncate()
		case 't':
			r.must(os.Truncate(r.path, 0))
		case 'x':
			r.must(os.Remove(r.path))
		}
	}
}

// check follows a script, in which the follower is suspended within each word.
func (r *rotator) check(script string) {
	var steps []func()
	for word := range strings.FieldsSeq(script) {
		steps = append(steps, func() { r.do(word) })
	}
	var got []string
	for _, e := range follow(r.t, r.path, steps...) {
		got = append(got, e.Text)
	}
	if strings.ContainsAny(script, "12") { // lines in two files have no order
		slices.Sort(got)
		slices.Sort(r.written)
	}
	if !slices.Equal(got, r.written) {
		r.t.Errorf("%s: got %q, want %q", script, got, r.written)
	}
}

func TestRotationLosesNoLine(t *testing.T) {
	for name, script := range map[string]string{
		"rename":                              "w wrw w r w",
		"rename, with no new file yet":        "w wm w",
		"rename twice while suspended":        "w wrwwrw w",
		"rename twice, and then silence":      "w wrwr",
		"rename by date":                      "w wdwdw",
		"rename, and the same lines again":    "s rs rss",
		"rename before the first line":        "wrwrw",
		"a writer keeps the old file":         "w r 1 w 1 w1 r w 2",
		"it does so while suspended":          "w rwrw2 1",
		"copy and truncate":                   "w wc w c w",
		"copy, and a longer file at once":     "w wcwwww",
		"copy twice while suspended":          "w wcwwcw w",
		"copy twice, and then silence":        "w wcwc",
		"copy before the first line":          "wcw",
		"copy, while the file was last empty": "w c wc w",
		"copy over the last copy":             "w wow wwo w",
		"truncate":                            "ww t w",
		"remove":                              "w wx w",
	} {
		t.Run(name, func(t *testing.T) { newRotator(t).check(script) })
	}
}

func TestRotationInAnyOrder(t *testing.T) {
	for seed := range uint64(60) {
		rng, script := rand.New(rand.NewPCG(seed, 0)), ""
		for range 30 {
			script += []string{"w", "w", " ", []string{"r", "c"}[seed%2]}[rng.IntN(4)]
		}
		newRotator(t).check(script)
	}
}

func TestARewrittenLogIsReadAgainOnlyIfItDiffers(t *testing.T) {
	ostest.SkipOnWindows(t, "MoveFileEx cannot replace a file that is open, however it is shared")
	r := newRotator(t)
	replace := func(content string) func() {
		return func() {
			runtest.Append(t, r.path+".new", content)
			r.must(os.Rename(r.path+".new", r.path))
		}
	}
	var got string
	for _, e := range follow(t, r.path,
		func() { runtest.Append(t, r.path, "a | 1\na | half") },
		func() { r.must(os.WriteFile(r.path, []byte("b | a longer first line\n"), 0o600)) },
		replace("b | a longer first line\nb | more\n"),
		replace("c | a longer first line\nb | more\n"),
	) {
		got += e.Raw
	}
	if want := "a | 1\na | half\nb | a longer first line\nb | more\nc | a longer first line\nb | more\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}
