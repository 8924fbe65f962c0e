package lines

import (
	"context"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Watcher waits for files to change. It is also a follower's only clock, so
// that a test can stand in for both.
type Watcher interface {
	// Watch adds a folder, if it exists.
	Watch(folder string)

	// Wait returns the paths that changed, or none when any may have. It returns
	// by the deadline, unless that is zero.
	Wait(ctx context.Context, deadline time.Time) ([]string, error)

	Now() time.Time
}

// Notifications do not cross network mounts, and can run out, so files are also
// looked at this often.
const pollEvery = time.Second

// SystemWatcher is a Watcher of real files.
type SystemWatcher struct {
	notifier *fsnotify.Watcher // nil if the system has none to give
	watched  map[string]bool
	isNew    bool // a folder was added, and may have changed before that
	poll     *time.Ticker
}

// NewWatcher returns a watcher that must be closed.
func NewWatcher() *SystemWatcher {
	w := &SystemWatcher{watched: map[string]bool{}, poll: time.NewTicker(pollEvery)}
	w.notifier, _ = fsnotify.NewBufferedWatcher(256)
	return w
}

func (w *SystemWatcher) Now() time.Time { return time.Now() }

func (w *SystemWatcher) Watch(folder string) {
	if w.notifier != nil && !w.watched[folder] && w.notifier.Add(folder) == nil {
		w.watched[folder], w.isNew = true, true
	}
}

func (w *SystemWatcher) Wait(ctx context.Context, deadline time.Time) ([]string, error) {
	if w.isNew {
		w.isNew = false
		return nil, ctx.Err()
	}
	var events <-chan fsnotify.Event
	var overflows <-chan error
	var timeout <-chan time.Time
	if w.notifier != nil {
		events, overflows = w.notifier.Events, w.notifier.Errors
	}
	if !deadline.IsZero() {
		timeout = time.After(time.Until(deadline))
	}
	select {
	case event := <-events:
		changed := []string{event.Name}
		for range len(events) {
			changed = append(changed, (<-events).Name)
		}
		return changed, nil
	case <-overflows:
	case <-w.poll.C:
	case <-timeout:
	case <-ctx.Done():
	}
	return nil, ctx.Err()
}

// Close releases the system's resources.
func (w *SystemWatcher) Close() {
	w.poll.Stop()
	if w.notifier != nil {
		_ = w.notifier.Close()
	}
}
