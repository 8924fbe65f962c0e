// Package sqlite reads the SQLite files in which hosts keep their sessions. It
// creates no file, changes none, and holds no lock that a host would wait for.
package sqlite

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
)

const (
	// lockPatience is how long a store may stay locked before that is an error.
	lockPatience, retryEvery = time.Second, 10 * time.Millisecond

	// An idle connection is closed after this long. While it is open, a host that
	// exits cannot merge its WAL into the store and delete it.
	maxIdle = 100 * time.Millisecond
)

// A DB is a store that any goroutine may read. It is connected only while in use.
// A second connection would be slower: they take pages from each other's caches.
type DB struct {
	path     string
	followed context.Context // while it lasts, a lock is waited out; nil unless followed
	isUnread atomic.Bool

	mu     sync.Mutex
	conn   *Conn
	opened stamp // the files as they were when conn was made
	idle   *time.Timer
	err    error
}

// Open does not touch the store yet.
func Open(path string) *DB {
	// The WAL lies beside the file itself, not beside a link to it.
	if target, err := fileio.RealPath(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return &DB{path: path}
}

// Close disconnects. The store can still be read afterwards.
func (db *DB) Close() {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.disconnect()
}

func (db *DB) disconnect() {
	if db.conn != nil {
		db.idle.Stop()
		db.conn.close()
		db.conn = nil
	}
}

// Err is the first error of any read.
func (db *DB) Err() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.err
}

// Read runs queries on one state of the store. They must be brief, as a host's
// checkpoint cannot pass them, and may be run again if the files change under them.
func (db *DB) Read(queries func(*Conn)) error {
	for start := time.Now(); ; time.Sleep(retryEvery) {
		isTransient, err := db.try(queries)
		if err == nil {
			runtime.Gosched() // so that the next reader starts at once, not after this one has parsed its rows
			return nil
		}
		isPatient := time.Since(start) < lockPatience || errors.Is(err, errLocked) && db.followed != nil && db.followed.Err() == nil
		if !isTransient || !isPatient {
			db.mu.Lock()
			defer db.mu.Unlock()
			if db.err == nil {
				db.err = err
			}
			return err
		}
	}
}

func (db *DB) try(queries func(*Conn)) (isTransient bool, err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.conn == nil {
		db.connect()
	}
	c := db.conn
	c.exec("BEGIN")
	queries(c)
	c.exec("COMMIT")
	if c.err == nil && (db.opened.isShared() || db.opened.stillHolds(db.path)) {
		db.idle.Reset(maxIdle)
		return false, nil
	}
	db.disconnect()
	err = cmp.Or(c.err, errLocked) // with no error, the files changed during a read without locks
	return errors.Is(err, errLocked) || stampOf(db.path) != db.opened, err
}

// connect picks a way of opening in which SQLite creates no -wal or -shm file, as
// it otherwise does even to read. If no host has the store open, it takes no
// locks, and [DB.try] checks afterwards that the files did not change.
func (db *DB) connect() {
	opened := stampOf(db.path)
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(db.path), "/"), RawQuery: "mode=ro"}
	isExclusive := false
	switch {
	case opened.isShared():
		uri.RawQuery += "&readonly_shm=1"
	case opened.wal.size > 0:
		// Only in exclusive mode does SQLite keep the WAL's index in memory.
		uri.RawQuery += "&vfs=" + locklessVFS()
		isExclusive = true
	default:
		uri.RawQuery += "&immutable=1"
	}
	db.conn, db.opened, db.idle = connect(uri.String(), isExclusive), opened, time.AfterFunc(maxIdle, db.Close)
}

func locklessVFS() string {
	if runtime.GOOS == "windows" {
		return "win32-none"
	}
	return "unix-none"
}
