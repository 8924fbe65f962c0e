package merge

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Folders tells which files are new in the folders where a run's threads appear.
type Folders struct {
	Cache *run.Cache // may be nil

	watcher lines.Watcher // nil if the run is not followed
	listed  map[string]*listing
}

type listing struct {
	modified  time.Time // zero if the folder must be listed again
	seen      map[string]bool
	undecided []string
	isCached  bool // it comes from the Cache, and does not change
}

// Scan calls decide for each name that is new in a folder, in order. A name for
// which it returns false, as for a file that is still empty, comes again in the
// next scan.
func (f *Folders) Scan(folder string, decide func(name string) bool) {
	f.scan(folder, time.Time{}, decide)
}

// ScanSince is Scan for the names with a suffix, of files that were modified at or after a time.
func (f *Folders) ScanSince(folder, suffix string, since time.Time, decide func(name string) bool) {
	_, isCached := f.Cache.Listed(folder)
	isEarlier := func(name string) bool {
		info, err := os.Stat(filepath.Join(folder, name))
		return err != nil || info.ModTime().Before(since)
	}
	f.scan(folder, since, func(name string) bool {
		return !strings.HasSuffix(name, suffix) || !isCached && isEarlier(name) || decide(name)
	})
}

// scan passes over the files from before since only if the Cache has their times.
func (f *Folders) scan(folder string, since time.Time, decide func(name string) bool) {
	info, err := os.Stat(folder)
	f.watch(folder, err == nil)
	if err != nil || !info.IsDir() {
		return
	}
	l, wasListed := f.listed[folder]
	if !wasListed {
		if f.listed == nil {
			f.listed = map[string]*listing{}
		}
		l = &listing{seen: map[string]bool{}}
		f.listed[folder] = l
		var cached []fs.FileInfo
		cached, l.isCached = f.Cache.Listed(folder)
		for _, entry := range cached {
			if !entry.ModTime().Before(since) {
				l.undecided = append(l.undecided, entry.Name())
			}
		}
	}
	if !l.isCached && !l.modified.Equal(info.ModTime()) {
		l.addNew(folder, info.ModTime())
	}
	l.undecided = slices.DeleteFunc(l.undecided, decide)
}

func (l *listing) addNew(folder string, modified time.Time) {
	// A folder's time is coarse, so a second change may not move it.
	if l.modified = modified; time.Since(modified).Abs() < 2*time.Second {
		l.modified = time.Time{}
	}
	for _, name := range Names(folder) {
		if !l.seen[name] {
			l.seen[name] = true
			l.undecided = append(l.undecided, name)
		}
	}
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
