package project

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
)

// The entries that mark the top of a checkout.
const (
	git       = ".git"
	jujutsu   = ".jj"
	mercurial = ".hg"
)

// Root is the top of the project around an absolute path: the nearest folder
// upwards that holds a repository or one of the signs. Failing that, it is dir.
// The search follows links first, as hosts do, but the result keeps dir's spelling
// where it can.
func Root(dir string, env Env, signs ...string) string {
	root, ok := nearest(fileio.Resolve(dir), env, signs)
	if !ok {
		return dir
	}
	for typed := range fileio.Upwards(dir) {
		if SameFolder(typed, root) {
			return typed
		}
	}
	return root
}

// RepositoryRoot is the top of the checkout around an absolute path, or "". Unlike
// [Root], it follows no links, and counts a repository of the home folder.
func RepositoryRoot(path string) string {
	for dir := range fileio.Upwards(path) {
		if holdsAny(dir, git, jujutsu, mercurial) {
			return dir
		}
	}
	return ""
}

// nearest searches upwards from a resolved path. It stops short of the home folder
// and the disk's root, since a repository of dotfiles does not make one project of
// everything below it.
func nearest(dir string, env Env, signs []string) (string, bool) {
	if !filepath.IsAbs(dir) {
		return "", false
	}
	home := env.RealHome()
	for at := range fileio.Upwards(dir) {
		if Same(at, home) || fileio.IsRoot(at) {
			break
		}
		if holdsAny(at, git, jujutsu, mercurial) || holdsAny(at, signs...) {
			return at, true
		}
	}
	return "", false
}

func holdsAny(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}
