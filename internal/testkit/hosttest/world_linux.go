package hosttest

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// patience bounds every wait. It is long because the machine may be busy, and only a failing test uses it up.
const patience = 90 * time.Second

// World is a scratch folder in which one host runs. It is removed when its test passes, and kept when it fails.
type World struct {
	Dir     string // holds bin/, home/, project/ and tmp/
	Home    string
	Project string // a git repository with a README.md, where commands start
	Model   *Model

	t    testing.TB
	host Host
	env  []string
}

// New makes a world whose PATH has the host and agenthue.
func New(t testing.TB, host Host) *World {
	t.Helper()
	w := &World{t: t, host: host, Model: &Model{}}
	w.check(checkIsolated())
	dir, err := os.MkdirTemp("", "world-") //nolint:usetesting // It must outlive a test that fails.
	w.check(err)
	w.Dir, err = filepath.EvalSymlinks(dir)
	w.check(err)
	w.Home, w.Project = w.Path("home"), w.Path("project")
	server := httptest.NewServer(w.Model)
	t.Cleanup(func() {
		w.killAll()
		server.CloseClientConnections()
		server.Close()
		w.remove()
	})

	for _, folder := range []string{"bin", "home", "tmp"} {
		w.check(os.Mkdir(w.Path(folder), 0o700))
	}
	installed, setup := cache(os.Getenv(cacheVariable)), hosts()[host]
	w.check(os.Symlink(w.Module(setup.program), w.Path("bin/"+host.Command())))
	w.check(os.Symlink(filepath.Join(os.Getenv(buildVariable), "agenthue"), w.Path("bin/agenthue")))
	w.env = []string{
		"PATH=" + w.Path("bin") + ":" + installed.path("bin") + ":/usr/bin:/bin", "HOME=" + w.Home, "TMPDIR=" + w.Path("tmp"),
		"SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=xterm-256color", "COLORTERM=truecolor", "DO_NOT_TRACK=1", "npm_config_offline=true",
	}
	fill := strings.NewReplacer(
		"${HOME}", w.Home, "${PROJECT}", w.Project, "${MODEL}", server.URL, "${KEY}", "not-a-real-key", "${MODULES}", w.Module(""),
	).Replace
	for name, value := range setup.env {
		w.Setenv(name, fill(value))
	}
	for name, content := range setup.files {
		w.Write("home/"+name, fill(content))
	}
	w.Write("project/README.md", "A project to test in.\n")
	w.Output("git", "init", "--quiet")
	return w
}

// Path returns the full path of a name such as "project/README.md".
func (w *World) Path(name string) string { return filepath.Join(w.Dir, name) }

// Module returns the path of a file below the host's node_modules.
func (w *World) Module(name string) string {
	return cache(os.Getenv(cacheVariable)).module(w.host, name)
}

// Write writes a file, named as for Path, and makes its folders.
func (w *World) Write(name, content string) {
	w.t.Helper()
	w.check(os.MkdirAll(filepath.Dir(w.Path(name)), 0o700))
	w.check(os.WriteFile(w.Path(name), []byte(content), 0o600))
}

// Read returns a file, named as for Path.
func (w *World) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(w.Path(name))
	w.check(err)
	return string(content)
}

// Setenv sets a variable for the commands that start from now on.
func (w *World) Setenv(name, value string) { w.env = append(w.env, name+"="+value) }

// Prompt returns the command that has the host answer one prompt and exit. The flags follow the prompt.
func (w *World) Prompt(prompt string, flags ...string) []string {
	return slices.Concat([]string{w.host.Command()}, hosts()[w.host].headless, []string{prompt}, flags)
}

// Eventually calls try until it returns nil, and fails the test with the last error if that takes too long.
func (w *World) Eventually(try func() error) {
	w.t.Helper()
	deadline := time.Now().Add(patience)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			w.t.Fatalf("after %v: %v", patience, err)
		}
		time.Sleep(pollInterval)
	}
}

func (w *World) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *World) remove() {
	if !w.t.Failed() {
		_ = os.RemoveAll(w.Dir) // A host's helper may still be writing as it dies.
		return
	}
	requests, err := json.MarshalIndent(w.Model.Requests(), "", "  ")
	w.check(err)
	w.Write("requests.json", string(requests))
	w.t.Logf("the world is kept in %s, with the model's requests.json", w.Dir)
}
