package find

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
)

// An area is a set of folders whose runs belong together.
type area struct {
	folders []string // runs lie in or below these
	holds   func(folder string) bool
}

// areas is where to look for the runs of the project around dir, in order. The
// first that has any runs is the project's.
//
// A repository's runs are those of all its folders and worktrees, but a linked
// worktree that has runs of its own keeps to them. Outside a repository, they
// are those of the nearest folder, from dir upwards, that has any.
func areas(dir, home string) (found []area) {
	given := dir
	dir, home = fileio.Resolve(dir), fileio.Resolve(home)
	own, ok := checkoutOf(dir, home)
	if !ok {
		for folder := dir; ; folder = filepath.Dir(folder) {
			found = append(found, area{[]string{folder, given}, func(other string) bool { return fileio.Resolve(other) == folder }})
			if parent := filepath.Dir(folder); parent == folder || parent == home || folder == home {
				return found
			}
		}
	}
	// Some hosts record the path that was typed, with its links.
	if below, err := filepath.Rel(own.root, dir); err == nil && below != "." {
		given = strings.TrimSuffix(given, string(filepath.Separator)+below)
	}
	checkouts := map[string]checkout{}
	checkoutAround := func(folder string) checkout {
		if _, ok := checkouts[folder]; !ok {
			checkouts[folder], _ = checkoutOf(fileio.Resolve(folder), home)
		}
		return checkouts[folder]
	}
	if own.isLinked {
		found = append(found, area{[]string{own.root, given}, func(folder string) bool { return checkoutAround(folder).root == own.root }})
	}
	return append(found, area{append(own.worktrees(), own.root, given), func(folder string) bool { return checkoutAround(folder).repository == own.repository }})
}

// A checkout is one worktree of a git repository.
type checkout struct {
	root       string
	repository string // the git folder that its worktrees share
	isLinked   bool
}

// checkoutOf passes over a repository of the home folder, which is no project.
func checkoutOf(dir, home string) (checkout, bool) {
	for root := range fileio.Upwards(dir) {
		if root == home || !filepath.IsAbs(root) {
			break
		}
		c := checkout{root: root, repository: filepath.Join(root, ".git")}
		info, err := os.Stat(c.repository)
		if err != nil {
			continue
		}
		if !info.IsDir() {
			c.repository = pathIn(c.repository)
			if common := pathIn(filepath.Join(c.repository, "commondir")); common != "" {
				c.repository, c.isLinked = common, true
			}
		}
		return c, c.repository != ""
	}
	return checkout{}, false
}

// pathIn is the path that one of git's files holds, or "".
func pathIn(file string) string {
	data, _ := fileio.Read(file, nil)
	path := strings.TrimSpace(strings.TrimPrefix(string(data), "gitdir:"))
	if path == "" {
		return ""
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return fileio.Resolve(path)
}

func (c checkout) worktrees() (roots []string) {
	if filepath.Base(c.repository) == ".git" {
		roots = append(roots, filepath.Dir(c.repository))
	}
	entries, _ := os.ReadDir(filepath.Join(c.repository, "worktrees"))
	for _, entry := range entries {
		if gitFile := pathIn(filepath.Join(c.repository, "worktrees", entry.Name(), "gitdir")); gitFile != "" {
			roots = append(roots, filepath.Dir(gitFile))
		}
	}
	return slices.Compact(roots)
}
