package hook

import (
	"errors"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook/hooktest"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/shim"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

func TestAHookStartsFromAnOddPathAndNeverFails(t *testing.T) {
	ostest.SkipOnWindows(t, "the program is a shell script")
	const program = "it's a $folder/agenthue"
	h := installtest.New(t, map[string]string{program: "#!/bin/sh\necho \"$* $" + pidVariable + " $(cat)\"; echo no >&2; exit 2\n"})
	h.Check(os.Chmod(h.Path(program), 0o700))
	h.Program = h.Path(program)
	entry := Set{}.entry("linux", &install.Plan{Host: host.Codex, Options: h.Options})
	for _, want := range []string{"shim codex " + strconv.Itoa(os.Getpid()) + " \n", ""} {
		shell := exec.Command("/bin/sh", "-c", gjson.Get(entry, "hooks.0.command").Str)
		shell.Env = []string{"HOME=" + h.Dir, "PATH=" + os.Getenv("PATH")}
		if got, err := shell.CombinedOutput(); string(got) != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
		h.Check(os.RemoveAll(h.Program))
	}
}

func TestAHookOnWindows(t *testing.T) {
	p := &install.Plan{Host: host.Qwen, Options: installtest.New(t, nil).Options}
	p.Program = `C:\Users\Jo O'Neil’s $PC\agenthue.exe`
	const command = `try { & 'C:\Users\Jo O''Neil’’s $PC\agenthue.exe' shim qwen } catch {}; exit 0`
	for shell, set := range map[string]Set{"": {Timeout: 7}, "powershell": {Timeout: 7, ChoosesShell: true}} {
		entry := set.entry("windows", p)
		got := gjson.Get(entry, "hooks.0")
		if !gjson.Valid(entry) || got.Get("command").Str != command || got.Get("shell").Str != shell || got.Get("timeout").Int() != 7 || !IsOurs(entry) {
			t.Errorf("for the shell %q: %s", shell, entry)
		}
	}
	if line := CommandLine("windows", p); strings.Contains(line, pidVariable) {
		t.Errorf("cmd.exe gets %s", line)
	}
	if entry := (Set{ChoosesShell: true}).entry("darwin", p); gjson.Get(entry, "hooks.0.shell").Exists() || !IsOurs(entry) {
		t.Errorf("on macOS: %s", entry)
	}
}

type installer struct{ Set }

func (installer) Target() install.Target                { return install.Target{Host: host.Codex} }
func (installer) Check(*install.Plan) []install.Problem { return nil }

func TestHooksComeAfterThePersonsOwn(t *testing.T) {
	in := installer{Set{File: "hooks.json", Events: []string{"Stop", "SessionEnd"}}}
	files := map[string]string{".codex/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}}`}
	h := installtest.New(t, files, in)
	h.Install()
	h.Expect(".codex/hooks.json", "hooks.[Stop.#,Stop.0.hooks.0.command,SessionEnd.#]", `[2,"mine",1]`)
	installtest.Conformance(t, in, files)
}

func TestEnd(t *testing.T) {
	run := hooktest.With()
	if e, _ := Parse("codex", []byte("{}"), ostest.Env(""), run.Ask); e.End() != nil || run.Told() != "ended" {
		t.Errorf("told %q", run.Told())
	}
}

func TestThePersonsHooksAreNotOurs(t *testing.T) {
	const ours = `{"command": "AGENTHUE_HOST_PID=$PPID agenthue shim codex"}`
	for _, hooks := range []string{"", `{"command": "my shim codex"}`, `{"command": "try { & 'mine' }"}`, ours + `, {"command": "mine"}`} {
		if IsOurs(`{"hooks": [` + hooks + `]}`) {
			t.Errorf("%s passes for ours", hooks)
		}
	}
}

func TestParse(t *testing.T) {
	env := ostest.Env("", pidVariable, "42", "COLORTERM", "truecolor")
	e, err := Parse("qwen", []byte("\ufeff"+`{"hook_event_name": "Stop", "session_id": "s1", "cwd": "/app", "transcript_path": "s1.jsonl"}`+"\r\n"), env, nil)
	if want := (shim.Question{Host: "qwen", Folder: "/app", Run: "s1", Path: "s1.jsonl", PID: 42, Depth: 24}); err != nil || e.Name != "Stop" || e.AgentID != "lead" || !reflect.DeepEqual(e.Question, want) {
		t.Errorf("got %+v, %v", e, err)
	}
	// A child's hook has the child's own transcript.
	e, _ = Parse("codex", []byte(`{"agent_id": "a1", "transcript_path": "a1.jsonl"}`), ostest.Env("", "COLORTERM", "rxvt"), nil)
	if want := (shim.Question{Host: "codex"}); e.AgentID != "a1" || !reflect.DeepEqual(e.Question, want) {
		t.Errorf("got %+v", e)
	}
	for _, input := range []string{"", "[]", `{"cwd": `} {
		if _, err := Parse("qwen", []byte(input), env, nil); err == nil {
			t.Errorf("%q is taken", input)
		}
	}
}

func TestStopWaitingAddsNoAgent(t *testing.T) {
	for agent, want := range map[string]string{"": "lead running", "a1": "a1 running", "a2": "", "chore": ""} {
		run := hooktest.With("a1:waiting", "a2:done")
		e, _ := Parse("qwen", []byte(`{"agent_id": "`+agent+`"}`), ostest.Env(""), run.Ask)
		if err := e.StopWaiting(); err != nil || run.Told() != want {
			t.Errorf("for %q: told %q, %v; want %q", agent, run.Told(), err, want)
		}
		if run.Err = errors.New("no home"); !errors.Is(e.StopWaiting(), run.Err) {
			t.Errorf("for %q: the error is lost", agent)
		}
	}
}

func TestFindByAlias(t *testing.T) {
	answer := shim.Answer{Agents: []shim.Badge{{ID: "a1"}, {ID: "c2", Aliases: []string{"a2"}}}}
	for id, want := range map[string]string{"a1": "a1", "a2": "c2", "a3": ""} {
		if got, ok := Find(answer, id); got.ID != want || ok != (want != "") {
			t.Errorf("%s finds %q, %v", id, got.ID, ok)
		}
	}
}
