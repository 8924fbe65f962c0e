// Package installtest runs installers in a scratch home folder.
package installtest

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/install"
)

// Home is a scratch home folder. Its files are named with slashes.
type Home struct {
	*testing.T
	install.Options
	Dir        string
	Vars       map[string]string // the environment
	Installers []install.Installer
}

// New returns a home with some files, into which the installers install.
func New(t *testing.T, files map[string]string, installers ...install.Installer) *Home {
	h := &Home{T: t, Dir: t.TempDir(), Installers: installers, Options: install.Options{Program: "/bin/agenthue"}}
	h.Vars = map[string]string{"HOME": h.Dir, "USERPROFILE": h.Dir}
	h.Env = func(name string) string { return h.Vars[name] }
	for name, content := range files {
		h.Write(name, content)
	}
	return h
}

// Check fails the test on an error.
func (h *Home) Check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// Path returns the path of a named file.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Write writes a file, and the folders above it.
func (h *Home) Write(name, content string) {
	h.Check(os.MkdirAll(filepath.Dir(h.Path(name)), 0o700))
	h.Check(os.WriteFile(h.Path(name), []byte(content), 0o600))
}

// EnterProject makes "app" a repository, and a folder of it, such as "app/src", the working folder.
func (h *Home) EnterProject(folder string) {
	h.Check(os.MkdirAll(h.Path("app/.git"), 0o700))
	h.Check(os.MkdirAll(h.Path(folder), 0o700))
	h.Chdir(h.Path(folder))
}

// Replace replaces text that a file must have.
func (h *Home) Replace(name, old, replacement string) {
	h.Helper()
	content := h.Tree()[name]
	if !strings.Contains(content, old) {
		h.Fatalf("%s lacks %s: %s", name, old, content)
	}
	h.Write(name, strings.Replace(content, old, replacement, 1))
}

// Tree returns each file's content, and each folder as its name and a slash.
func (h *Home) Tree() map[string]string {
	tree := map[string]string{}
	h.Check(fs.WalkDir(os.DirFS(h.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(h.Path(name)); entry.IsDir() {
			tree[name+"/"] = ""
		} else {
			tree[name] = string(content)
		}
		return err
	}))
	return tree
}

// Value returns what a gjson path finds in a file.
func (h *Home) Value(name, path string) string {
	return gjson.Get(strings.TrimPrefix(h.Tree()[name], "\ufeff"), path).String()
}

// Expect checks a [Home.Value].
func (h *Home) Expect(name, path, want string) {
	h.Helper()
	if got := h.Value(name, path); got != want {
		h.Errorf("%s in %s is %q, want %q", path, name, got, want)
	}
}

// ExpectTree checks the whole [Home.Tree].
func (h *Home) ExpectTree(want map[string]string) {
	h.Helper()
	h.expectSame(h.Tree(), want)
}

// Plans returns the plans for an install, or for an uninstall.
func (h *Home) Plans(uninstall bool) (plans []*install.Plan) {
	h.Helper()
	for _, in := range h.Installers {
		if uninstall {
			removals, err := install.Remove(in, h.Env)
			h.Check(err)
			plans = append(plans, removals...)
		} else {
			p, err := install.Add(in, h.Options)
			h.Check(err)
			plans = append(plans, p)
		}
	}
	return plans
}

func (h *Home) apply(plans []*install.Plan) (changes int) {
	h.Helper()
	for _, p := range plans {
		h.Check(p.Apply())
		changes += len(p.Changes)
	}
	return changes
}

// Install installs, and returns the number of changes.
func (h *Home) Install() int {
	h.Helper()
	return h.apply(h.Plans(false))
}

// Uninstall uninstalls, and returns the number of changes.
func (h *Home) Uninstall() int {
	h.Helper()
	return h.apply(h.Plans(true))
}

// Problems returns what the installers' own checks find, each as its two sentences.
func (h *Home) Problems() (problems []string) {
	for _, in := range h.Installers {
		for _, problem := range install.Check(in, h.Options) {
			problems = append(problems, problem.What+" "+problem.Mend)
		}
	}
	return problems
}

// LoseRecords removes the installers' records.
func (h *Home) LoseRecords() {
	h.Helper()
	for name := range h.Tree() {
		if isRecord(name) {
			h.Check(os.Remove(h.Path(name)))
		}
	}
}

func isRecord(name string) bool { return path.Base(name) == "agenthue-install.json" }

// Files is [Home.Tree] without the folders and the records.
func (h *Home) Files() map[string]string {
	files := h.Tree()
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "/") || isRecord(name) })
	return files
}

// ExpectFiles checks all of [Home.Files].
func (h *Home) ExpectFiles(want map[string]string) {
	h.Helper()
	h.expectSame(h.Files(), want)
}

func (h *Home) expectSame(got, want map[string]string) {
	h.Helper()
	names := maps.Clone(got)
	maps.Copy(names, want)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		content, isThere := got[name]
		if wanted, isWanted := want[name]; isThere != isWanted || content != wanted {
			h.Errorf("%s: got %.600q (%v), want %.600q (%v)", name, content, isThere, wanted, isWanted)
		}
	}
}
