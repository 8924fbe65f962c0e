package merge_test

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
	"github.com/agenthue/agenthue/internal/testkit/runtest"
)

// A jsonParser reads lines that are {"Steps": […]}. It adds a step for a bad line too,
// as a parser may before it finds the fault.
type jsonParser struct{}

func newJSONParser() merge.Parser { return jsonParser{} }

func (jsonParser) Parse(line string, to *merge.Steps) bool {
	var parsed struct{ Steps merge.Steps }
	if json.Unmarshal([]byte(line), &parsed) != nil {
		to.Add(merge.Step{Kind: merge.Say, Text: "Half a line."})
		return false
	}
	*to = append(*to, parsed.Steps...)
	return true
}

func lineOf(steps ...merge.Step) string {
	line, _ := json.Marshal(map[string]any{"Steps": steps})
	return string(line) + "\n"
}

func TestDescribe(t *testing.T) {
	step := func(kind merge.Kind, text string) string { return lineOf(merge.Step{Kind: kind, Text: text}) }
	for _, c := range []struct {
		content, title string
		isRun          bool
	}{
		{step(merge.Prompt, " Round\nit. ") + step(merge.Prompt, "No."), "Round it.", true},
		{"{bad\n" + step(merge.Prompt, " ") + step(merge.Prompt, "/model") + step(merge.Prompt, "Go."), "Go.", true},
		{step(merge.Prompt, "/review") + step(merge.Say, "Fine."), "/review", true},
		{step(merge.Prompt, "/clear") + step(merge.Stop, ""), "/clear", false},
		{step(merge.Title, "cart") + step(merge.Prompt, "Go."), "cart", true},
		{step(merge.Say, "Hello."), "Hello.", true},
		{lineOf(merge.Step{Kind: merge.Call, Tool: "Read"}), "Read", true},
		{"", "", false},
	} {
		recording := run.Recording{Path: filepath.Join(t.TempDir(), "run")}
		runtest.Append(t, recording.Path, step(merge.Folder, "/shop")+step(merge.Folder, "/later")+c.content)
		if isRun := merge.Describe(&recording, jsonParser{}); isRun != c.isRun || recording.Title != c.title || recording.Folder != "/shop" {
			t.Errorf("got %t, %+v, want %t, %q", isRun, recording, c.isRun, c.title)
		}
	}
}

func TestBodiesAreReadAgain(t *testing.T) {
	dir, long := t.TempDir(), strings.Repeat("x", 50)
	lead, child := filepath.Join(dir, "lead"), filepath.Join(dir, "child")
	content := lineOf(merge.Step{Kind: merge.Prompt, Text: "Go."}) + "{bad\n" + lineOf(
		merge.Step{Kind: merge.Say, Text: " One."}, merge.Step{Kind: merge.Say, Text: " Two."}, merge.Step{Kind: merge.Say, Text: long}, merge.Step{Kind: merge.Say, Text: long + "y"},
		merge.Step{Kind: merge.Call, Call: "c1", Tool: "Read", JSON: `"a"`}, merge.Step{Kind: merge.Call, Call: "c2", Tool: "Read", JSON: `"b"`},
		merge.Step{Kind: merge.Result, Call: "c1", JSON: `"c"`}, merge.Step{Kind: merge.Send, Name: "stranger", Text: "Hi.", JSON: "{}"},
		merge.Step{Kind: merge.Spawn, Call: "t", Task: &merge.Task{AgentInfo: run.AgentInfo{ID: "a"}}},
		merge.Step{Kind: merge.Spawn, Call: "t2", Task: &merge.Task{AgentInfo: run.AgentInfo{ID: "b", Description: "Helps"}}},
	)
	runtest.Append(t, lead, content)
	runtest.Append(t, child, lineOf(merge.Step{Kind: merge.Prompt, Text: "Look."})+strings.TrimSpace(lineOf(merge.Step{Kind: merge.Say, Text: "No line end."})))
	for isFile, want := range map[bool]int{true: 9, false: 0} {
		in, log := &run.Input{Path: lead, IsFile: isFile, Lines: lines.NewReader(strings.NewReader(content))}, &runtest.Log{}
		files := merge.NewFiles(in)
		found := []*merge.Thread{files.Thread(child, newJSONParser), files.Thread(filepath.Join(dir, "missing"), newJSONParser)}
		found[0].ID = "a"
		if err := merge.Read(t.Context(), in, merge.Threads{Lead: files.Lead(newJSONParser), Find: func() []*merge.Thread { return found }}, &run.Emitter{Sink: log}); err != nil {
			t.Fatal(err)
		}
		runtest.CheckOrigins(t, log)
		stored := slices.DeleteFunc(slices.Clone(log.Events), func(e run.Event) bool { return e.Origin.Bodies == nil })
		if len(stored) != want || strings.Contains(log.String(), "Half") || strings.Count(log.String(), "damaged") != 1 || !strings.Contains(log.String(), "damaged lead:2") {
			t.Errorf("%d bodies can be read again, want %d:\n%s", len(stored), want, log)
		}
	}
}

func TestABodyThatHasChangedIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	bodies := merge.NewFiles(&run.Input{}).Thread(path, newJSONParser).Bodies
	if _, err := bodies.Body(0, 0); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("with no file: %v", err)
	}
	runtest.Append(t, path, lineOf(merge.Step{Kind: merge.Say, Text: "Other."}))
	if _, err := bodies.Body(0, 0); err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("with another line: %v", err)
	}
}

// A run may have thousands of files, so a parser is kept only while its file may grow.
func TestAParserLastsAsLongAsItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run")
	runtest.Append(t, path, strings.Repeat(lineOf(merge.Step{Kind: merge.Say}), 100))
	for want, watcher := range map[int]lines.Watcher{1: &watched{}, 2: nil} {
		made := 0
		reader := merge.NewFiles(&run.Input{Watcher: watcher}).Thread(path, func() merge.Parser { made++; return jsonParser{} }).Reader
		for err := error(nil); !errors.Is(err, io.EOF); {
			_, _, err = reader.Next(1 << 10)
		}
		if _, _, _ = reader.Next(1 << 10); made != want {
			t.Errorf("got %d parsers, want %d", made, want)
		}
	}
}

// watched notes the folders that it is asked to watch.
type watched struct {
	lines.Watcher
	folders []string
}

func (w *watched) Watch(folder string) { w.folders = append(w.folders, folder) }

func TestScanGivesEachNameUntilItIsDecided(t *testing.T) {
	top, watcher := t.TempDir(), &watched{}
	folder, files := filepath.Join(top, "a", "b"), merge.NewFiles(&run.Input{Watcher: watcher})
	scans := func(want string) {
		t.Helper()
		got := ""
		files.Scan(folder, func(name string) bool { got += name; return name != "u" })
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	add := func(name string, modified time.Time) {
		t.Helper()
		runtest.Append(t, filepath.Join(folder, name), "")
		if err := os.Chtimes(folder, modified, modified); err != nil {
			t.Fatal(err)
		}
	}
	scans("")
	old, recent := time.Now().Add(-time.Hour), time.Now().Add(time.Second)
	add("u", old)
	add("a", old)
	scans("au")
	add("b", old) // a folder whose time has not moved is not listed again
	scans("u")
	add("c", recent)
	scans("ubc")
	add("d", recent) // unless that time is so recent that it may hide a change
	scans("ud")
	if want := []string{top, folder}; !slices.Equal(slices.Compact(watcher.folders), want) {
		t.Errorf("it watches %v, want %v", watcher.folders, want)
	}

	merge.NewFiles(&run.Input{}).Scan(top, func(string) bool { return true }) // with no watcher

	watcher.folders = nil
	files.Scan(filepath.Join(os.TempDir(), "agenthue-no-such-folder"), nil)
	if watcher.folders != nil {
		t.Errorf("it watches %v, which is too busy", watcher.folders)
	}
}
