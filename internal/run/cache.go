package run

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Cache keeps what runs that are read together would each read again: folders' entries and
// the openings of their neighbours. It never sees a change, so a follower has none. A nil one keeps nothing.
type Cache struct{ folders, openings sync.Map }

// List is a folder's entries by name, with links followed. One that cannot be read has none.
func (c *Cache) List(folder string) []fs.FileInfo {
	if entries, isCached := c.Listed(folder); isCached {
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
	if c != nil {
		c.folders.Store(folder, entries)
	}
	return entries
}

// Listed is List for a folder that has been listed already.
func (c *Cache) Listed(folder string) (entries []fs.FileInfo, isCached bool) {
	if c != nil {
		cached, _ := c.folders.Load(folder)
		entries, isCached = cached.([]fs.FileInfo)
	}
	return entries, isCached
}

// OpeningOf is what read finds at the start of a file. That is kept unless read reports that too little is written.
func OpeningOf[T any](c *Cache, path string, read func(path string) (T, bool)) (opening T, isWhole bool) {
	if c == nil {
		return read(path)
	}
	cached, _ := c.openings.Load(path)
	if opening, isWhole = cached.(T); !isWhole {
		if opening, isWhole = read(path); isWhole {
			c.openings.Store(path, opening)
		}
	}
	return opening, isWhole
}
