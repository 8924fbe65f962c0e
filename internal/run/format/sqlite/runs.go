package sqlite

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
)

// Knows reports whether an input is a store for which isOurs holds. It is also true
// of a store that cannot be read, so that the attempt to read it gives the cause.
func Knows(opening run.Opening, isOurs func(*Conn) bool) (knows bool) {
	db := Open(opening.Path)
	defer db.Close()
	return db.Read(func(c *Conn) { knows = isOurs(c) }) != nil || knows
}

// IsStore reports whether an input is an SQLite file.
func IsStore(in *run.Input) bool {
	const size = len(run.StoreOpening)
	if in.IsFile && in.Lines.Start(size) == "" {
		_ = in.Lines.Fill(size) // a reader of lines meets the same error
	}
	return in.Lines.Start(size) == run.StoreOpening
}

// A RunIndex finds the runs in a host's store.
type RunIndex interface {
	// Runs lists the sessions without a parent whose folder is wanted.
	Runs(c *Conn, isWanted func(folder string) bool) []run.Recording

	// Describe does what [run.Format] asks of its Describe.
	Describe(*run.Recording) bool
}

// List is the runs in a scope. A store that is missing has none. One that cannot be
// read gives a stand-in with the error, since it may hold the latest run.
func (db *DB) List(format run.Format, index RunIndex, scope run.Scope) (runs []run.Recording) {
	if info, err := os.Stat(db.path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	isWanted := func(folder string) bool {
		return len(scope.Folders) == 0 || slices.ContainsFunc(scope.Folders, func(above string) bool {
			_, isInside := project.Inside(above, folder)
			return isInside
		})
	}
	if err := db.Read(func(c *Conn) { runs = index.Runs(c, isWanted) }); err != nil {
		return []run.Recording{{Format: format, Path: db.path, Updated: stampOf(db.path).lastWrite(), Err: err}}
	}
	for i := range runs {
		runs[i].Path = db.path
	}
	return runs
}

// ErrNoSuchRun is for an id that the store does not have.
var ErrNoSuchRun = errors.New("the store has no session with that id")

// Choose is the id of the run to read, which it also tells out: the one asked for,
// or else the latest in which anything is said. A follower waits for the first.
func (db *DB) Choose(ctx context.Context, index RunIndex, in *run.Input, out *run.Emitter) (string, error) {
	for in.ID == "" {
		id := db.latest(index)
		if err := db.Err(); err != nil {
			return "", err
		} else if id != "" {
			out.Open(run.Recording{ID: id})
			return id, nil
		} else if in.Watcher == nil {
			return "", errors.New("the store has no run yet")
		} else if _, err := in.Await(ctx, out, time.Time{}); err != nil {
			return "", err
		}
	}
	return in.ID, nil
}

func (db *DB) latest(index RunIndex) (id string) {
	var runs []run.Recording
	if db.Read(func(c *Conn) { runs = index.Runs(c, func(string) bool { return true }) }) != nil {
		return ""
	}
	slices.SortStableFunc(runs, func(a, b run.Recording) int { return a.Updated.Compare(b.Updated) })
	for _, recording := range slices.Backward(runs) {
		if index.Describe(&recording) {
			return recording.ID
		}
	}
	return ""
}
