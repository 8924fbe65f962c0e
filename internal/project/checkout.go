package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
)

// A Checkout is one working copy of a repository: a git worktree, a Jujutsu
// workspace or a Mercurial share. Its paths have their links resolved.
type Checkout struct {
	Root string
	// Repository is the same for all checkouts of one repository. It is the main
	// checkout's root, or git's own folder where that lies elsewhere.
	Repository string
	IsLinked   bool // it is not the main checkout
}

// CheckoutOf finds the checkout around an absolute path, which need not exist.
// Its root is the one that [Root] finds without signs.
func CheckoutOf(path string, env Env) (Checkout, bool) {
	if !filepath.IsAbs(path) { // recorded on another system, say
		return Checkout{}, false
	}
	root, ok := nearest(fileio.Resolve(path), env, nil)
	if !ok {
		return Checkout{}, false
	}
	own := pathIn(filepath.Join(root, git))
	shared := pathIn(filepath.Join(cmp.Or(own, filepath.Join(root, git)), "commondir"))
	if shared == "" {
		shared = cmp.Or(pathIn(filepath.Join(root, jujutsu, "repo")), pathIn(filepath.Join(root, mercurial, "sharedpath")))
	}
	return Checkout{root, checkoutAround(cmp.Or(shared, own, root)), shared != ""}, true
}

// checkoutAround is the folder that holds a store such as .git or .jj/repo. A bare
// repository or a submodule's store stands for itself.
func checkoutAround(store string) string {
	if parent := filepath.Dir(store); filepath.Base(parent) == jujutsu {
		store = parent
	}
	if slices.Contains([]string{git, jujutsu, mercurial}, filepath.Base(store)) {
		return filepath.Dir(store)
	}
	return store
}

// pathIn is the path that a file such as a worktree's .git points to, or "".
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

// Worktrees lists the roots of the repository's checkouts, this one first. Of
// Jujutsu's and Mercurial's, only this one and the main one are known.
func (c Checkout) Worktrees() []string {
	roots := []string{c.Root}
	add := func(root string) {
		if !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	store := c.Repository
	if holdsAny(c.Repository, git, jujutsu, mercurial) {
		add(c.Repository)
		store = filepath.Join(c.Repository, git)
	}
	entries, _ := os.ReadDir(filepath.Join(store, "worktrees"))
	for _, entry := range entries {
		if gitFile := pathIn(filepath.Join(store, "worktrees", entry.Name(), "gitdir")); gitFile != "" {
			add(filepath.Dir(gitFile))
		}
	}
	return roots
}
