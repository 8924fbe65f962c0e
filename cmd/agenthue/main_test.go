package main

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/testkit/ostest"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and docs")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"agenthue": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("USERPROFILE", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(env.WorkDir, ".home", ".claude"))
			env.Setenv("BIN", filepath.SplitList(env.Getenv("PATH"))[0]) // holds only agenthue
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "wine" {
				return false, errors.New("unknown condition " + name)
			}
			return ostest.IsWine(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "json": jsonAt, "valid": valid, "write": write},
	})
}

// exits STATUS ARGS… runs agenthue and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec("agenthue", args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// json PATH WANT checks one value in the last output.
func jsonAt(ts *testscript.TestScript, _ bool, args []string) {
	if got := gjson.Get(ts.ReadFile("stdout"), args[0]+"|@ugly").Raw; got != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

// valid xml checks the last output.
func valid(ts *testscript.TestScript, _ bool, _ []string) {
	output := []byte(ts.ReadFile("stdout"))
	for decoder := xml.NewDecoder(bytes.NewReader(output)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return
		}
		ts.Check(err)
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "script" {
			ts.Fatalf("text became markup")
		}
	}
}

// write FILE TEXT writes a file from a string with Go's escapes.
func write(ts *testscript.TestScript, _ bool, args []string) {
	content, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o700))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o600))
}
