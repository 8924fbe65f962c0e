package transcript

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agenthue/agenthue/internal/corpus"
)

// A log is a sink that writes a line for each event.
type log struct {
	lines    []string
	events   []Event
	caughtUp chan string
}

func (l *log) Event(e *Event) error {
	if e.Kind == Busy {
		return nil // it depends on which file is read first
	}
	l.events = append(l.events, *e)
	line := fmt.Sprint(e.Kind, " ", e.Agent)
	if e.To != "" {
		line += ">" + e.To
	}
	switch p := e.Profile; {
	case p != nil:
		line += fmt.Sprintf(" name=%s type=%s color=%s parent=%s", p.Name, p.Type, p.Color, p.Parent)
	case e.Kind == Usage:
		line += " " + strconv.Itoa(e.Tokens)
	default:
		line += " " + strings.Join(strings.Fields(fmt.Sprint(e.Status, " ", e.Tool, " ", e.Text)), " ")
	}
	l.lines = append(l.lines, strings.TrimSpace(line))
	return nil
}

func (l *log) Damaged(path string, line int, cause string) {
	l.lines = append(l.lines, fmt.Sprintf("damaged %s:%d %s", filepath.Base(path), line, cause))
}

func (l *log) CaughtUp() error {
	if l.caughtUp != nil {
		l.caughtUp <- l.String()
	}
	return nil
}

func (l *log) String() string { return strings.Join(l.lines, "\n") + "\n" }

func read(t *testing.T, in Input) *log {
	t.Helper()
	l := &log{}
	if err := Read(t.Context(), in, l); err != nil {
		l.lines = append(l.lines, "error "+strings.TrimPrefix(err.Error(), in.Path))
	}
	return l
}

func appendTo(t *testing.T, path, content string) {
	t.Helper()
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

// Each archive holds a run, the lead's file first, and last the events that it must give.
func TestFormats(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, want := archive.Files[:len(archive.Files)-1], string(archive.Files[len(archive.Files)-1].Data)
			for _, asSaved := range []func(string) string{
				func(s string) string { return s },
				func(s string) string { return "\ufeff" + strings.ReplaceAll(strings.TrimSuffix(s, "\n"), "\n", "\r\n") },
			} {
				dir := t.TempDir()
				t.Setenv("TMPDIR", dir)
				for _, file := range files {
					appendTo(t, filepath.Join(dir, strings.ReplaceAll(file.Name, "UID", strconv.Itoa(os.Getuid()))), asSaved(string(file.Data)))
				}
				if got := read(t, Input{Path: filepath.Join(dir, files[0].Name)}).String(); got != want {
					t.Fatalf("got:\n%s\nwant:\n%s", got, want)
				}
			}
			if len(files) == 1 && !strings.Contains(string(archive.Comment), "looks ahead") {
				stream := iotest.OneByteReader(strings.NewReader(string(files[0].Data)))
				if got := read(t, Input{Path: files[0].Name, Stream: stream}).String(); got != want {
					t.Errorf("as a stream:\n%s", got)
				}
			}
		})
	}
}

func TestRealRuns(t *testing.T) {
	for run, want := range map[string]string{
		"claude-twelve-agents":      "13 agents, 12 transfers, 0 handoffs, ends map[done:12], 3 human",
		"claude-named-agents":       "7 agents, 6 transfers, 0 handoffs, ends map[done:6], 3 human",
		"claude-background":         "4 agents, 3 transfers, 0 handoffs, ends map[stopped:3], 1 human",
		"claude-teammates":          "3 agents, 2 transfers, 0 handoffs, ends map[done:2], 1 human",
		"claude-inline":             "3 agents, 2 transfers, 0 handoffs, ends map[done:2], 1 human",
		"claude-stream-json":        "2 agents, 1 transfers, 0 handoffs, ends map[done:1], 0 human",
		"docker-agent/events.jsonl": "5 agents, 2 transfers, 2 handoffs, ends map[done:2], 1 human",
		"docker-agent/session.json": "5 agents, 2 transfers, 2 handoffs, ends map[done:2], 1 human",
		"pi":                        "1 agents, 0 transfers, 0 handoffs, ends map[], 1 human",
	} {
		path, _ := Locate(corpus.Path(t, "transcripts/"+run))
		l := read(t, Input{Path: path})
		agents, kinds, ends, human := map[string]bool{}, map[Kind]int{}, map[Status]int{}, 0
		for _, e := range l.events {
			switch kinds[e.Kind]++; {
			case e.Kind == Meet:
				agents[e.Agent] = true
			case e.Kind == End:
				ends[e.Status]++
			case e.Agent == "":
				human++
			case !agents[e.Agent]:
				t.Errorf("%s: %s was not introduced", run, e.Agent)
			}
		}
		got := fmt.Sprintf("%d agents, %d transfers, %d handoffs, ends %v, %d human", len(agents), kinds[Transfer], kinds[Handoff], ends, human)
		if got != want || len(l.lines) != len(l.events) {
			t.Errorf("%s: %s, want %s", run, got, want)
		}
	}
}

func TestPrefixes(t *testing.T) {
	for line, want := range map[string]string{
		"web-1   | up": "web-1", "Code Reviewer | ok": "Code Reviewer", "[代理] ok": "代理", "[a b]": "a b", "root: ok": "root", "root:": "root",
		"debug: x": "debug", "error | x": "error", "[INFO] x": "", "ValueError: x": "", "warning: x": "",
		"http://x": "", "Note that: x": "", "[12:30:01] x": "", "[2026-01-01T10:00:00Z] x": "", "| a | b": "", "a|b": "", "[x](y)": "", "12: x": "", "  a: b": "",
	} {
		if got, _ := splitPrefix(line); got != want {
			t.Errorf("%q names %q, want %q", line, got, want)
		}
	}
}

func TestARunMayFollowOtherOutputInAPipe(t *testing.T) {
	pipe := io.MultiReader(strings.NewReader("Pulling image...\n"), strings.NewReader(fmt.Sprintf(humanLine, "hello")))
	if got := read(t, Input{Stream: pipe}).String(); !strings.HasSuffix(got, "message  hello\n") {
		t.Errorf("got:\n%s", got)
	}
	if got := read(t, Input{Stream: strings.NewReader("{\n  \"cfg\": 1\n}\nweb | hi\n")}).String(); !strings.HasSuffix(got, "message web hi\n") {
		t.Errorf("a log that opens with JSON gave:\n%s", got)
	}
}

func TestALogMayQuoteJSON(t *testing.T) {
	const quoted = `{"type":"request","sessionId":"abc"}` + "\n"
	for _, pipe := range []io.Reader{
		strings.NewReader(quoted + "web | one\nweb | two\n"),
		io.MultiReader(strings.NewReader("web | one\n"), strings.NewReader(quoted), strings.NewReader("web | two\n")),
	} {
		if got := read(t, Input{Stream: pipe}).String(); !strings.HasSuffix(got, "message web two\n") {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestFields(t *testing.T) {
	const lines = `{"who":{"id":"a"},"say":"one"}` + "\n" + `{"other":1}` + "\n" + `{"say":"two"}` + "\n"
	for agentField, want := range map[string]string{
		"who.id": "meet a name=a type= color= parent=\nmessage a one\nmessage  two\n",
		"nobody": "message  one\nmessage  two\nerror : no line has both \"nobody\" and \"say\"\n",
		"":       "error : " + errUnknownJSON.Error() + "\n",
	} {
		if got := read(t, Input{Stream: strings.NewReader(lines), AgentField: agentField, TextField: "say"}).String(); got != want {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	}
}

const (
	humanLine = `{"type":"user","sessionId":"s","message":{"content":"%s"}}` + "\n"
	callLine  = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t1","name":"Agent","input":{"name":"scout","prompt":"look"}}]}}` + "\n"
	childLine = `{"type":"%s","isSidechain":true,"agentId":"a1","message":{"content":"%s"}}` + "\n"
)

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
	opening, closing, _ := strings.Cut(humanLine, "%s")
	l := &log{}
	huge := io.MultiReader(strings.NewReader(opening), io.LimitReader(endless('x'), 65<<20), strings.NewReader(closing),
		strings.NewReader(`{"a":`), io.LimitReader(endless('['), 20<<20), strings.NewReader("\n"), endless('x'))
	err := Read(t.Context(), Input{Stream: huge}, l)
	if len(l.events) != 2 || len(l.events[1].Text) != 65<<20 || !strings.HasPrefix(l.lines[2], "damaged") || !strings.Contains(fmt.Sprint(err), "limit of 256 MiB") {
		t.Errorf("%d events, %v", len(l.events), err)
	}
}

func TestProjectRuns(t *testing.T) {
	home := t.TempDir()
	project := filepath.Join(home, "my.app")
	claude, pi := filepath.Join(home, ".claude/projects", claudeSlug(project)), filepath.Join(home, ".pi/agent/sessions", piSlug(project))
	for age, path := range []string{claude + "/agent-1.jsonl", pi + "/new.jsonl", claude + "/old.jsonl"} {
		appendTo(t, path, fmt.Sprintf(humanLine, filepath.Base(path)))
		_ = os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour))
	}
	appendTo(t, claude+"/silent.jsonl", fmt.Sprintf(humanLine, "<local-command-stdout>"))
	runs := ProjectRuns(filepath.Join(project, "src"), home, "")
	if len(runs) != 3 || runs[0].Title() != "new.jsonl" || claudeSlug("/a.b/é_🤖") != "-a-b-----" || piSlug("/a/b") != "--a-b--" {
		t.Errorf("got %v", runs)
	}
}

func FuzzRead(f *testing.F) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range archives {
		archive, _ := txtar.ParseFile(path)
		f.Add(archive.Files[0].Data)
	}
	f.Fuzz(func(t *testing.T, run []byte) {
		met := map[string]bool{"": true}
		for _, e := range read(t, Input{Stream: strings.NewReader(string(run))}).events {
			if met[e.Agent] = met[e.Agent] || e.Kind == Meet; !met[e.Agent] || !met[e.To] {
				t.Fatalf("nobody introduced %+v", e)
			}
			if strings.ContainsFunc(e.Text+e.Tool+e.Raw, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
				t.Fatalf("a control character in %+v", e)
			}
		}
	})
}
