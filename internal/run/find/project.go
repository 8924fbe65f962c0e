package find

import (
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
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
func areas(dir string, env project.Env) (found []area) {
	own, ok := project.CheckoutOf(dir, env)
	if !ok {
		return plainAreas(dir, env.RealHome())
	}
	checkouts := map[string]project.Checkout{}
	checkoutOf := func(folder string) project.Checkout {
		if _, ok := checkouts[folder]; !ok {
			checkouts[folder], _ = project.CheckoutOf(folder, env)
		}
		return checkouts[folder]
	}
	typed := project.Root(dir, env) // some hosts record the path with its links
	if own.IsLinked {
		found = append(found, area{spellings(own.Root, typed, dir), func(folder string) bool {
			return project.Same(checkoutOf(folder).Root, own.Root)
		}})
	}
	return append(found, area{spellings(append(own.Worktrees(), typed, dir)...), func(folder string) bool {
		return project.Same(checkoutOf(folder).Repository, own.Repository)
	}})
}

// plainAreas has one area for dir and each folder above it, short of the home folder.
func plainAreas(dir, home string) (found []area) {
	for folder := range fileio.Upwards(fileio.Resolve(dir)) {
		if len(found) > 0 && project.Same(folder, home) {
			break
		}
		found = append(found, area{spellings(folder, dir), func(other string) bool {
			return filepath.IsAbs(other) && project.SameFolder(other, folder)
		}})
		if project.Same(folder, home) {
			break
		}
	}
	return found
}

// spellings lists each way in which a host may have written the folders, once.
func spellings(folders ...string) (all []string) {
	for _, folder := range folders {
		all = append(all, project.Spellings(folder)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
