package fleet

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/project"
)

// ignores says what git ignores. It asks git once for each repository.
type ignores struct {
	byRepository map[string]map[string]bool
}

func newIgnores() *ignores { return &ignores{byRepository: map[string]map[string]bool{}} }

// has reports whether git ignores the file or folder at an absolute path. An
// ignored folder stands for all that is in it: its contents are not listed.
func (ig *ignores) has(repository, abs string) bool {
	if repository == "" {
		return false
	}
	if ig.byRepository[repository] == nil {
		ig.byRepository[repository] = ignoredIn(repository)
	}
	return ig.byRepository[repository][project.Key(abs)]
}

// IgnoredEntries says, by name, which of the files and folders directly in dir git ignores.
func IgnoredEntries(dir string) map[string]bool {
	ig, repository, names := newIgnores(), project.RepositoryRoot(dir), map[string]bool{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names[entry.Name()] = ig.has(repository, filepath.Join(dir, entry.Name()))
	}
	return names
}

// ignoredIn lists what is both untracked and ignored. It is empty if git is missing or fails.
func ignoredIn(repository string) map[string]bool {
	// With fsmonitor on, a repository's own config could name a program to run.
	git := exec.Command("git", "-C", repository, "-c", "core.fsmonitor=false",
		"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	// A git hook sets these for its own repository, which may not be this one.
	git.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	output, _ := git.Output()
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(string(output), "\x00") {
		ignored[project.Key(filepath.Join(repository, name))] = true
	}
	return ignored
}
