package sqlite

import (
	"cmp"
	"context"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// A host may write a row for each word, so a follower waits this long after a
// change and then reads all the changes at once.
const burst = 25 * time.Millisecond

// OpenInput opens the store that in names. If that is followed, its watcher from
// now on wakes only when the store may have changed.
func OpenInput(ctx context.Context, in *run.Input) *DB {
	db := Open(in.Path)
	if in.Watcher != nil {
		w := &watcher{Watcher: in.Watcher, db: db}
		w.look()
		db.followed, in.Watcher = ctx, w
	}
	return db
}

// ReadAgain makes a follower's next wait end at once.
func (db *DB) ReadAgain() { db.isUnread.Store(true) }

type watcher struct {
	lines.Watcher
	db        *DB
	seen      stamp
	wasRecent bool
}

func (w *watcher) look() {
	w.seen = stampOf(w.db.path)
	w.wasRecent = w.seen.isRecent()
}

func (w *watcher) Wait(ctx context.Context, deadline time.Time) ([]string, error) {
	if err := cmp.Or(w.db.Err(), ctx.Err()); err != nil || w.db.isUnread.Swap(false) {
		return nil, err
	}
	w.db.Close()
	for stampOf(w.db.path) == w.seen {
		changed, err := w.Watcher.Wait(ctx, deadline)
		if err != nil {
			return nil, err
		}
		if isPoll := len(changed) == 0; isPoll && (w.wasRecent || !deadline.IsZero()) {
			break
		}
	}
	for until := w.Now().Add(burst); w.Now().Before(until); {
		if _, err := w.Watcher.Wait(ctx, until); err != nil {
			return nil, err
		}
	}
	w.look()
	return nil, nil
}
