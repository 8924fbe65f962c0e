package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
)

const version = 1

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
	return filepath.Join(folder(env), name+".jsonl")
}

// Keys lists the runs that have a ledger, without opening any.
func Keys(env project.Env) map[Key]bool {
	keys := map[Key]bool{}
	files, _ := os.ReadDir(folder(env)) // With no folder there are none.
	for _, file := range files {
		name, isLedger := strings.CutSuffix(file.Name(), ".jsonl")
		name, err := url.QueryUnescape(name)
		if host, id, found := strings.Cut(name, "."); isLedger && found && err == nil {
			keys[Key{host, id}] = true
		}
	}
	return keys
}

// Read returns a run's ledger, which is empty if it has none or the file is damaged.
func Read(env project.Env, key Key) *Ledger {
	l, _ := read(key.path(env))
	return l
}

func read(path string) (l *Ledger, data []byte) {
	l = new(Ledger)
	data, _ = fileio.Read(path, nil) // A file that cannot be read counts as empty.
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	err := json.Unmarshal(first, &l.head)
	switch {
	case l.Version > version:
		return &Ledger{head: head{Version: l.Version}}, data
	case err != nil || l.Version != version || slices.ContainsFunc(l.Workers, func(w Worker) bool { return len(w.IDs) == 0 }):
		return new(Ledger), data
	}
	l.lines = slices.Clip(rest[:bytes.LastIndexByte(rest, '\n')+1])
	return l, data
}

// Update changes a run's ledger under a lock. It cannot fail: where nothing can be
// saved, change still runs, and the run's colours come from its transcript.
func Update(env project.Env, key Key, change func(*Ledger)) {
	path := key.path(env)
	isLocked := false
	if path != "" && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		lock := flock.New(path + ".lock")
		defer lock.Close()
		ctx, cancel := context.WithTimeout(context.Background(), lockWait)
		defer cancel()
		isLocked, _ = lock.TryLockContext(ctx, time.Millisecond)
	}
	l, before := read(path)
	change(l)
	if !isLocked || l.Version > version {
		return
	}
	if after := l.encode(); !bytes.Equal(before, after) {
		// Readers take no lock, so the file is swapped whole. A file lost in a crash is made again from the run.
		if os.WriteFile(path+".new", after, 0o600) != nil || os.Rename(path+".new", path) != nil {
			_ = os.Remove(path + ".new")
		}
		if len(before) == 0 {
			prune(filepath.Dir(path))
		}
	}
}

func (l *Ledger) encode() []byte {
	if len(l.lines) > maxLines {
		_, l.lines, _ = bytes.Cut(l.lines[len(l.lines)-maxLines/2:], []byte("\n"))
		for _, w := range l.Workers {
			l.Add(w.Entry)
		}
	}
	l.Version = version
	first, _ := json.Marshal(l.head) // It holds only strings, numbers and times of this era.
	return slices.Concat(first, []byte("\n"), l.lines)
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
		if info, err := file.Info(); err == nil && strings.HasSuffix(file.Name(), ".jsonl") {
			ledgers = append(ledgers, dated{filepath.Join(folder, file.Name()), info.ModTime()})
		}
	}
	slices.SortFunc(ledgers, func(a, b dated) int { return b.changed.Compare(a.changed) })
	for i, l := range ledgers {
		if i >= maxFiles || time.Since(l.changed) > maxAge {
			for _, ending := range []string{"", ".lock", ".new"} {
				_ = os.Remove(l.path + ending) // Another writer may have pruned it.
			}
		}
	}
}
