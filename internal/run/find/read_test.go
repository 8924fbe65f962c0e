package find_test

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

const runLine = `{"type":"user","sessionId":"s","message":{"content":"%s"}}` + "\n"

func said(words ...string) (lines string) {
	for _, word := range words {
		lines += fmt.Sprintf(runLine, word)
	}
	return lines
}

// A timeline is a sink that notes what is shown, and when.
type timeline struct {
	start time.Time
	notes []string
}

func (l *timeline) note(what string) {
	l.notes = append(l.notes, fmt.Sprint(time.Since(l.start), " ", what))
}

func (l *timeline) Event(e *run.Event) error {
	if e.Kind == run.Message {
		l.note(e.Agent + ">" + strings.Replace(e.Text, strings.TrimSpace(said("quoted")), "JSON", 1))
	}
	return nil
}

func (l *timeline) Damaged(string, int, string) { l.note("damaged") }

func (l *timeline) CaughtUp() error { return nil }

func TestSlowPipes(t *testing.T) {
	const unknown = `{"level":"info"}` + "\n"
	for name, c := range map[string]struct {
		writes []string // ten seconds apart
		want   string
	}{
		"a log waits a moment, once": {[]string{"web | a\n", "db | b\n"}, "250ms web>a, 10s db>b"},
		"a run does not wait":        {[]string{said("a", "b", "c")}, "0s >a, 0s >b, 0s >c"},
		"a run after a preamble":     {[]string{"Pulling image...\n", said("a"), said("b")}, "250ms >Pulling image..., 2.25s warning: so far, found no agents' names, 10.25s >a, 20s >b"},
		"a preamble with names":      {[]string{"[setup] a\n[setup] b\n", "done\n" + said("c", "d")}, "250ms setup>a, 250ms setup>b, 10s setup>done, 10.25s >c, 10.25s >d"},
		"a slow run after names":     {[]string{"[setup] a\n", said("quoted"), said("b")}, "250ms setup>a, 10.25s setup>JSON, 20.25s >b"},
		"a preamble all at once":     {[]string{"Pulling image...\n" + said("a")}, "250ms damaged, 250ms >a"},
		"a log quotes a run":         {[]string{"web | a\n", said("quoted"), "web | b\n"}, "250ms web>a, 10.25s web>JSON, 20s web>b"},
		"it does so first":           {[]string{said("quoted") + "web | a\n", "web | b\n"}, "250ms >JSON, 250ms web>a, 10s web>b"},
		"first, and then a pause":    {[]string{said("a"), "web | b\n", "db | c\n"}, "250ms >a, 10s web>b, 20s db>c"},
		"a run with a stray name":    {[]string{said("a"), "[mcp] up\n", said("b"), said("c")}, "250ms >a, 10s mcp>up, 20.25s >b, 30s >c"},
		"unknown JSON, then a log":   {[]string{unknown, "web | a\n"}, `2s warning: so far, JSON lines, 10s >{"level":"info"}, 10s web>a`},
		"a document, then a log":     {[]string{"{\n  \"a\": 1\n}\n", "web | a\n"}, `2s warning: so far, a JSON document, 10s >{, 10s >  "a": 1, 10s >}, 10s web>a`},
		"unknown JSON alone":         {[]string{unknown, unknown}, "2s warning: so far, JSON lines, 20s error: pipe: JSON lines"},
		"unknown JSON without end":   {[]string{strings.Repeat(unknown, 1000), unknown}, "0s error: pipe: JSON lines"},
		"no names":                   {[]string{"one\n", "two\n"}, "250ms >one, 2.25s warning: so far, found no agents' names, 10s >two"},
		"nothing":                    {[]string{"", "\n"}, "10.25s >"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				from, to := io.Pipe()
				written := make(chan struct{})
				go func() {
					defer close(written)
					for _, write := range c.writes {
						_, _ = io.WriteString(to, write)
						time.Sleep(10 * time.Second)
					}
					_ = to.Close()
				}()
				l := &timeline{start: time.Now()}
				gist := func(message string) string {
					message, _, _ = strings.Cut(message, " of no known")
					message, _, _ = strings.Cut(message, ": say")
					return message
				}
				request := runtest.In("/nowhere", "")
				request.Path, request.Stream, request.Warn = "pipe", from, func(warning string) { l.note("warning: " + gist(warning)) }
				if err := find.Read(t.Context(), request, l); err != nil {
					l.note("error: " + gist(err.Error()))
				}
				if got := strings.Join(l.notes, ", "); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
				_ = from.Close()
				<-written
			})
		})
	}
}

func TestARunMayFollowALongLogInAFile(t *testing.T) {
	request := runtest.In(t.TempDir(), "log")
	runtest.Append(t, request.Path, strings.Repeat("[setup] step\n", 300)+said("a", "b"))
	l := runtest.Read(t, request)
	if got := l.String(); strings.Count(got, "message setup text=step") != 300 || !strings.HasSuffix(got, "message text=a\nmessage text=b\n") {
		t.Errorf("got:\n%s", got)
	}
	runtest.CheckOrigins(t, l)
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestHugeLines(t *testing.T) {
	if testing.Short() {
		t.Skip("hundreds of megabytes")
	}
	opening, closing, _ := strings.Cut(runLine, "%s")
	request, sizes := runtest.In(t.TempDir(), "pipe"), &sizes{}
	request.Stream = io.MultiReader(strings.NewReader(opening), io.LimitReader(endless('x'), 65<<20), strings.NewReader(closing),
		strings.NewReader(`{"a":`), io.LimitReader(endless('['), 20<<20), strings.NewReader("\n"), endless('x'))
	err := find.Read(t.Context(), request, sizes)
	if sizes.longest != 65<<20 || len(sizes.notes) != 1 || !strings.Contains(fmt.Sprint(err), "limit of 256 MiB") {
		t.Errorf("%+v, %v", sizes, err)
	}
}

type sizes struct {
	timeline
	longest int
}

func (s *sizes) Event(e *run.Event) error {
	s.longest = max(s.longest, len(e.Text))
	return nil
}

func FuzzRead(f *testing.F) {
	archives, _ := filepath.Glob("../format/*/testdata/*.txtar")
	for _, path := range archives {
		if archive, err := txtar.ParseFile(path); err == nil && len(archive.Files) > 0 {
			f.Add(archive.Files[0].Data)
		}
	}
	f.Add([]byte("10:00:00 web.1 | a\rb\u202e\n+ db-0 › pg\ndb-0 pg up\na/b c$ d\n[0] e\nf:g: cache hit\n" + said("h", "i")))
	isUnsafe := func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t' || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		request, joined := runtest.In("/nowhere", "pipe"), map[string]bool{"": true}
		request.Stream = strings.NewReader(string(input))
		for _, e := range runtest.Read(t, request).Events {
			joined[e.Agent] = joined[e.Agent] || e.Kind == run.Join
			if !joined[e.Agent] || !joined[e.To] {
				t.Fatalf("nobody introduced %+v", e)
			}
			if strings.ContainsFunc(e.Text+e.Tool+e.Raw, isUnsafe) {
				t.Fatalf("a control character in %+v", e)
			}
			if e.NameAt > e.Prefix || e.Prefix > len(e.Raw) {
				t.Fatalf("the prefix is outside the line in %+v", e)
			}
		}
	})
}
