package run

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Listings keeps what folders hold, so that runs which are read together do not each list
// their folder again. It never sees a change, so a follower has none. A nil one keeps nothing.
type Listings struct{ byFolder sync.Map }

// Of is a folder's entries by name, with links followed. One that cannot be read has none.
func (l *Listings) Of(folder string) []fs.FileInfo {
	if entries, isKept := l.Kept(folder); isKept {
		return entries
	}
	file, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.Readdir(0)
	for i, entry := range entries {
		if entry.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		if target, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil {
			entries[i] = target
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	if l != nil {
		l.byFolder.Store(folder, entries)
	}
	return entries
}

// Kept is Of for a folder that has been listed already.
func (l *Listings) Kept(folder string) (entries []fs.FileInfo, isKept bool) {
	if l != nil {
		kept, _ := l.byFolder.Load(folder)
		entries, isKept = kept.([]fs.FileInfo)
	}
	return entries, isKept
}
