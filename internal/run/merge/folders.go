package merge

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Folders tells which files are new in the folders where a run's threads appear.
type Folders struct {
	watcher lines.Watcher // nil if the run is not followed
	listed  map[string]*listing
}

type listing struct {
	modified  time.Time // zero if the folder must be listed again
	seen      map[string]bool
	undecided []string
}

// Scan calls decide for each name that is new in a folder, in order. A name for
// which it returns false, as for a file that is still empty, comes again in the
// next scan.
func (f *Folders) Scan(folder string, decide func(name string) bool) {
	info, err := os.Stat(folder)
	f.watch(folder, err == nil)
	if err != nil || !info.IsDir() {
		return
	}
	l := f.listed[folder]
	if l == nil {
		if f.listed == nil {
			f.listed = map[string]*listing{}
		}
		l = &listing{seen: map[string]bool{}}
		f.listed[folder] = l
	}
	if !l.modified.Equal(info.ModTime()) {
		// A folder's time is coarse, so a second change may not move it.
		l.modified = info.ModTime()
		if time.Since(l.modified).Abs() < 2*time.Second {
			l.modified = time.Time{}
		}
		for _, name := range Names(folder) {
			if !l.seen[name] {
				l.seen[name] = true
				l.undecided = append(l.undecided, name)
			}
		}
	}
	l.undecided = slices.DeleteFunc(l.undecided, decide)
}

// watch watches a folder or, to see it appear, the nearest above it that exists.
func (f *Folders) watch(folder string, exists bool) {
	if f.watcher == nil {
		return
	}
	for !exists && filepath.Dir(folder) != folder {
		folder = filepath.Dir(folder)
		_, err := os.Stat(folder)
		exists = err == nil
	}
	if folder != filepath.Clean(os.TempDir()) { // too busy, and polling will do
		f.watcher.Watch(folder)
	}
}

// Names lists a folder, in order. One that cannot be read has nothing in it.
func Names(folder string) []string {
	entries, _ := os.ReadDir(folder)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
