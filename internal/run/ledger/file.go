package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fileio/filelock"
	"github.com/agenthue/agenthue/internal/project"
)

// version is that of both files.
const version = 1

// entriesEnding makes RUN.jsonl of RUN.json.
const entriesEnding = "l"

// What is stored stays bounded. The limits are in docs/limits.md.
const (
	maxWorkers = 1000
	maxFreed   = 256
	maxLines   = 2 << 20 // bytes, or about 15,000 agents
	maxName    = 200
	maxFiles   = 1000
	maxAge     = 90 * 24 * time.Hour
)

// lockWait is the longest that one writer waits for another, which may be reading a long run for the first time.
const lockWait = 5 * time.Second

// Key names a run.
type Key struct{ Host, Run string }

func folder(env project.Env) string {
	if env == nil || env.StateDir() == "" {
		return ""
	}
	return filepath.Join(env.StateDir(), "runs")
}

// path is "" if the run can have no file.
func (k Key) path(env project.Env) string {
	name := url.QueryEscape(k.Host) + "." + url.QueryEscape(k.Run)
	if folder(env) == "" || k.Host == "" || k.Run == "" || len(name) > maxName {
		return ""
	}
	return filepath.Join(folder(env), name+".json")
}

// Keys lists the runs that have a ledger, without opening any.
func Keys(env project.Env) map[Key]bool {
	keys := map[Key]bool{}
	files, _ := os.ReadDir(folder(env)) // With no folder there are none.
	for _, file := range files {
		name, isLedger := strings.CutSuffix(file.Name(), ".json")
		name, err := url.QueryUnescape(name)
		if host, id, found := strings.Cut(name, "."); isLedger && found && err == nil {
			keys[Key{host, id}] = true
		}
	}
	return keys
}

// Read returns a run's ledger, or as much of it as is not damaged. It is empty if the run has none.
func Read(env project.Env, key Key) *Ledger {
	l, _ := read(key.path(env))
	return l
}

func read(path string) (l *Ledger, data []byte) {
	l = new(Ledger)
	if path == "" {
		return l, nil
	}
	data, _ = fileio.Read(path, nil) // A file that cannot be read counts as empty.
	err := json.Unmarshal(data, &l.head)
	if l.Version > version {
		return &Ledger{head: head{Version: l.Version}}, data
	}
	l.stored = sync.OnceValue(func() []byte {
		lines, _ := fileio.Read(path+entriesEnding, nil)
		return lines
	})
	if err != nil || l.Version != version || slices.ContainsFunc(l.Workers, func(w Worker) bool { return len(w.IDs) == 0 }) {
		// A crash may leave this file empty. The entries still have everyone's colour and number.
		l.head = head{}
		for _, e := range l.After("") {
			l.count(e.Type, e.Number)
		}
	}
	return l, data
}

// Update changes a run's ledger under a lock, and reports whether the change was
// saved. It calls change even where nothing can be.
func Update(env project.Env, key Key, change func(*Ledger)) bool {
	path := key.path(env)
	isLocked := false
	if path != "" {
		if unlock, err := filelock.Lock(path, lockWait); err == nil {
			defer unlock()
			isLocked = true
		}
	}
	l, before := read(path)
	l.isLocked = isLocked
	change(l)
	if l.IsReadOnly() || l.saveEntries(path) != nil {
		return false
	}
	l.Version = version
	after, _ := json.Marshal(l.head) // Only a time past the year 9999 fails, which no host writes.
	if bytes.Equal(before, after) {
		return true
	}
	if len(before) == 0 {
		defer prune(filepath.Dir(path))
	}
	return swap(path, path, after) == nil
}

// saveEntries adds the new entries to the file. It writes the file afresh if that is
// missing or cut short, and with only the later half of its lines once it is full.
func (l *Ledger) saveEntries(path string) error {
	if len(l.added) == 0 {
		return nil
	}
	stored := l.storedLines()
	if len(stored)+len(l.added) <= maxLines && bytes.HasSuffix(stored, []byte("\n")) {
		file, err := os.OpenFile(path+entriesEnding, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = file.Write(l.added)
		return errors.Join(err, file.Close())
	}
	kept := entries{added: slices.Concat(stored[:bytes.LastIndexByte(stored, '\n')+1], l.added)}
	if len(kept.added) > maxLines {
		_, kept.added, _ = bytes.Cut(kept.added[len(kept.added)-maxLines/2:], []byte("\n"))
	}
	for _, w := range l.Workers {
		if _, found := kept.findLine(w.Key()); !found {
			kept.addLine(w.Entry)
		}
	}
	return swap(path, path+entriesEnding, kept.added)
}

// swap replaces one of a ledger's files whole, since readers take no lock. It does not wait
// for the disk: a ledger that is lost in a crash is made again from the run.
func swap(ledger, path string, data []byte) error {
	err := os.WriteFile(ledger+".new", data, 0o600)
	if err == nil {
		err = os.Rename(ledger+".new", path)
	}
	if err != nil {
		_ = os.Remove(ledger + ".new")
	}
	return err
}

// prune removes the ledgers that are too old, and the oldest of too many.
func prune(folder string) {
	type dated struct {
		path    string
		changed time.Time
	}
	var ledgers []dated
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasSuffix(file.Name(), ".json") {
			ledgers = append(ledgers, dated{filepath.Join(folder, file.Name()), info.ModTime()})
		}
	}
	slices.SortFunc(ledgers, func(a, b dated) int { return b.changed.Compare(a.changed) })
	for i, l := range ledgers {
		if i >= maxFiles || time.Since(l.changed) > maxAge {
			for _, ending := range []string{entriesEnding, "", ".lock", ".new"} {
				_ = os.Remove(l.path + ending) // Another writer may have pruned it.
			}
		}
	}
}
