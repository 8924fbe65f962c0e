package transcript

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Notifications do not cross network mounts, and can run out, so files are also
// looked at this often.
const pollEvery = time.Second

// A follower waits for a run's files to change.
type follower struct {
	watcher *fsnotify.Watcher // nil if the system has none to give
	watched map[string]bool
	poll    *time.Ticker
}

func newFollower(path string) *follower {
	f := &follower{watched: map[string]bool{}, poll: time.NewTicker(pollEvery)}
	f.watcher, _ = fsnotify.NewWatcher()
	f.watch(filepath.Dir(path))
	return f
}

// watch reports whether any folder is new, and so may have changed unseen.
func (f *follower) watch(folders ...string) (added bool) {
	for _, folder := range folders {
		if f.watcher != nil && !f.watched[folder] && f.watcher.Add(folder) == nil {
			f.watched[folder], added = true, true
		}
	}
	return added
}

// wait returns the path that changed, or "" when it is time to look at all.
func (f *follower) wait(ctx context.Context) (string, error) {
	var events <-chan fsnotify.Event
	var overflows <-chan error
	if f.watcher != nil {
		events, overflows = f.watcher.Events, f.watcher.Errors
	}
	select {
	case event := <-events:
		return event.Name, nil
	case <-overflows:
	case <-f.poll.C:
	case <-ctx.Done():
	}
	return "", ctx.Err()
}

func (f *follower) close() {
	if f.poll.Stop(); f.watcher != nil {
		_ = f.watcher.Close()
	}
}
