package statusline

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/install"
	"github.com/agenthue/agenthue/internal/install/hook"
	"github.com/agenthue/agenthue/internal/install/hook/hooktest"
	"github.com/agenthue/agenthue/internal/install/installtest"
	"github.com/agenthue/agenthue/internal/jsonedit"
	"github.com/agenthue/agenthue/internal/shim"
	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

const settings = ".copilot/settings.json"

type installer struct{ Setting }

func newHome(t *testing.T, own string) *installtest.Home {
	return installtest.New(t, map[string]string{settings: own}, installer{Setting{File: "settings.json", Path: []string{"line"}, Shared: []string{"margin"}}})
}

func (installer) Target() install.Target                { return install.Target{Host: host.Copilot} }
func (installer) Check(*install.Plan) []install.Problem { return nil }
func (in installer) Add(p *install.Plan) error          { return in.Setting.Add(p, `"padding": 1`) }

func TestTheSetting(t *testing.T) {
	for own, want := range map[string]string{
		`{}`:             `[2,1,{}]`,
		`{"line": null}`: `[2,1,{"previous":null}]`,
		`{"line": {"command": "date", "refreshInterval": 1}}`:      `[1,1,{"previous":{"command":"date","refreshInterval":1}}]`,
		`{"line": {"command": "a shim b", "refreshInterval": 60}}`: `[2,1,{"previous":{"command":"a shim b","refreshInterval":60}}]`,
	} {
		h := newHome(t, own)
		h.Install()
		h.Expect(settings, "line.[refreshInterval,padding,agenthue]|@ugly", want)
		h.Expect(settings, "line.type", "command")
	}
}

// The person may tune our setting, and the record may be on another machine.
func TestTheirSettingComesBackFromOurs(t *testing.T) {
	const own = `{"line": {"command":"date"}}`
	h := newHome(t, own)
	h.Install()
	h.Replace(settings, `"refreshInterval": 2`, `"refreshInterval": 9`)
	h.Install()
	h.Expect(settings, "line.agenthue.previous.command", "date")
	h.Check(os.Remove(h.Path(".copilot/agenthue-install.json")))
	h.Uninstall()
	if got := h.Tree()[settings]; got != own {
		t.Errorf("got %s", got)
	}
}

func TestTheirChangesToOurSettingStay(t *testing.T) {
	for _, c := range []struct{ own, old, changed, want string }{
		{`{"line": {"command": "date", "margin": 1}}`, `"margin": 1, "agenthue"`, `"margin": 4, "agenthue"`, `{"command":"date","margin":4}`},
		{`{}`, `"agenthue": {}`, `"agenthue": {}, "margin": 4`, `{"margin":4}`},
		{`{}`, " shim copilot", "", ""},
	} {
		for _, installsAgain := range []bool{false, true} {
			h := newHome(t, c.own)
			h.Install()
			h.Write(settings, strings.Join(strings.Fields(h.Tree()[settings]), " "))
			h.Replace(settings, c.old, c.changed)
			command := h.Value(settings, "line.command")
			if installsAgain {
				h.Install()
				h.Expect(settings, "line.margin", gjson.Get(c.want, "margin").Raw)
			}
			h.Uninstall()
			if c.want != "" {
				h.Expect(settings, "line|@ugly", c.want)
			} else {
				h.Expect(settings, "line.command", command)
				h.Expect(settings, "line.agenthue", "")
			}
		}
	}
}

func TestTheFileKeepsItsLayoutWithOrWithoutTheRecord(t *testing.T) {
	const usual = "{\n  \"line\": {\n    \"command\": \"date\", // mine\n  }\n}\n"
	crlf := strings.ReplaceAll(usual, "\n", "\r\n")
	for _, own := range []string{usual, "\ufeff" + crlf, strings.ReplaceAll(usual, "  ", "\t"), `{"line": {"command": "date" /* mine */}}`} {
		for _, hasRecord := range []bool{true, false} {
			h := newHome(t, own)
			h.Install()
			got := h.Tree()[settings]
			if strings.HasSuffix(own, crlf) && (strings.Count(got, "\n") != strings.Count(got, "\r\n") || !strings.Contains(got, "\n    \"type\"")) {
				t.Errorf("the line ends or indents differ in %q", got)
			}
			if line := (Setting{File: settings}).Read(h.Dir).Get("line"); CommandOf(Previous(line), h.Env) != "date" {
				t.Errorf("their command is not found in %q", got)
			}
			if !hasRecord {
				h.LoseRecords()
			}
			h.Uninstall()
			h.ExpectFiles(map[string]string{settings: own})
		}
	}
}

func TestTheirLineShowsIfTheProgramIsGone(t *testing.T) {
	cases := map[string]string{"": "", "echo one&& echo two": "one two"}
	if runtime.GOOS != "windows" {
		cases[`echo "it's"; cat # mine`] = "it's input"
	}
	for own, want := range cases {
		h := newHome(t, `{"line": {"command": `+jsonedit.Quote(own)+`}}`)
		h.Program = h.Path("my programs/agenthue")
		h.Install()
		command := shell(context.Background(), h.Value(settings, "line.command"))
		command.Stdin, command.Env = strings.NewReader("input"), append(os.Environ(), "HOME="+h.Dir)
		if got, err := command.Output(); strings.Join(strings.Fields(string(got)), " ") != want || err != nil {
			t.Errorf("for %q: got %q, %v", own, got, err)
		}
	}
}

func TestTheirLineShowsIfTheProgramHangs(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("cmd.exe cannot limit a program's time")
	}
	h := newHome(t, `{"line": {"command": "cat"}}`)
	h.Program = h.Path("my programs/agenthue")
	h.Install()
	// The program's child outlives it, and must not hold the host's pipe open.
	h.Write("my programs/agenthue", "#!/bin/sh\nwhile [ -e \"$0\" ]; do sleep 1; done & wait\n")
	h.Check(os.Chmod(h.Program, 0o700))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := shell(ctx, h.Value(settings, "line.command"))
	command.Stdin, command.Env, command.WaitDelay = strings.NewReader("input"), append(os.Environ(), "HOME="+h.Dir), 10*time.Second
	if got, err := command.Output(); string(got) != "input" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRunCommand(t *testing.T) {
	cases := map[string][]string{"": nil, "echo one&& exit 1": nil, "echo one&& echo two": {"one", "two"}}
	h := installtest.New(t, map[string]string{"my line": "#!/bin/sh\ncat; printf '\\r\\n%s' $" + nestedVariable, "line.cmd": "@echo one"})
	t.Setenv("HOME", h.Dir)
	if runtime.GOOS == "windows" {
		cases["~/line.cmd"] = []string{"one"}
	} else {
		h.Check(os.Chmod(h.Path("my line"), 0o700))
		for _, path := range []string{h.Path("my line"), "~/my line", "${HOME}/my line"} {
			cases[path] = []string{"input", "1"}
		}
		cases["/bin/echo one"] = []string{"one"}
	}
	for command, want := range cases {
		if got := RunCommand(CommandOf(parse(`{"command": `+jsonedit.Quote(command)+`}`), h.Env), []byte("input")); !slices.Equal(got, want) {
			t.Errorf("%q prints %q, want %q", command, got, want)
		}
	}
	if got := CommandOf(parse(`{"type": "preset", "command": "date"}`), h.Env); got != "" {
		t.Errorf("a preset runs %q", got)
	}
}

func TestRunCommandDoesNotWaitForTheCommandsChildren(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the command needs sh")
	}
	t.Setenv("FOLDER", t.TempDir())
	const command = `(for _ in $(seq 60); do sleep 1; [ -d "$FOLDER" ] || exit; done; echo late) & echo mine`
	if got := RunCommand(command, nil); !slices.Equal(got, []string{"mine"}) {
		t.Errorf("got %q", got)
	}
}

func TestOwnIsThePersonsSettingWithOrWithoutOurs(t *testing.T) {
	for _, line := range []string{`{"command": "date"}`, `{"command": "agenthue shim copilot", "agenthue": {"previous": {"command": "date"}}}`} {
		h, own := newHome(t, `{"line": `+line+`}`), ""
		install.Check(checker{h.Installers[0].(installer), &own}, h.Options)
		if own != `{"command":"date"}` {
			t.Errorf("of %s, got %s", line, own)
		}
	}
}

// checker notes what a check finds to be the person's own setting.
type checker struct {
	installer
	own *string
}

func (c checker) Check(p *install.Plan) []install.Problem {
	*c.own = c.Own(p).Raw
	return nil
}

func TestIsNested(t *testing.T) {
	if IsNested(ostest.Env("")) || !IsNested(ostest.Env("", nestedVariable, "1")) {
		t.Error("it does not go by the variable")
	}
}

func TestBadges(t *testing.T) {
	run := hooktest.With("lead:running", "a:running", "b:running", "c:done")
	e, _ := hook.Parse("qwen", []byte(`{"cwd": "app"}`), ostest.Env(""), run.Ask)
	got := Draw(Ask(e, func(atWork []shim.Badge) []shim.Agent {
		return []shim.Agent{{ID: atWork[0].ID, Status: "waiting"}, {ID: atWork[1].ID, Status: "failed"}, {ID: "d"}}
	}))
	if want := "{app}  [a] needs you  [d]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	got = Draw(Ask(e, func([]shim.Badge) []shim.Agent {
		run.Err = errors.New("no home")
		return []shim.Agent{{ID: "e"}}
	}))
	if got += Draw(Ask(e, nil)); got != "" {
		t.Errorf("with no answer, got %q", got)
	}
}
