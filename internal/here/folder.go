// Package here gives each project or worktree a lasting slot in the palette.
package here

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
)

// Folder is a repository or worktree, or else a plain folder.
type Folder struct {
	Path         string // absolute, with links resolved
	IsRepository bool
}

// Label is the folder's short name.
func (f Folder) Label() string { return filepath.Base(f.Path) }

// Find returns the repository or worktree that holds path, or else the folder
// itself. An empty path is the working folder, even if that has been deleted.
func Find(path string, env project.Env) (Folder, error) {
	start, err := resolve(path)
	switch {
	case err != nil && path == "" && filepath.IsAbs(env("PWD")):
		start = env("PWD")
	case err != nil:
		return Folder{}, fileio.Wrap(cmp.Or(path, "."), err)
	}
	if checkout, ok := project.CheckoutOf(start, env); ok {
		return Folder{checkout.Root, true}, nil
	}
	return Folder{start, false}, nil
}

func resolve(path string) (string, error) {
	if runtime.GOOS == "windows" {
		path, _ = filepath.Abs(path) // which knows \dir and C:dir
	} else if !filepath.IsAbs(path) {
		working, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// Not joined, since ".." after a link leads to the parent of its target.
		path = working + string(filepath.Separator) + path
	}
	path, err := fileio.RealPath(path)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", errors.New("not a folder")
	}
	return path, nil
}
