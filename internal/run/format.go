package run

import (
	"context"
	"path/filepath"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Format is one host's way to record runs.
type Format interface {
	// Host is the name that internal/host has for it.
	Host() string

	// Tools names the host's tools that edit files or ask the human.
	Tools() Tools

	// Knows reports whether the input is in this format.
	Knows(Opening) bool

	// List finds what may be runs, without opening each one's file. A store that
	// cannot be read is listed as one Recording with an Err.
	List(Scope) []Recording

	// Describe reads what List left out. It reports false for anything that is
	// not a run of its own, such as a sub-agent's session. It may set Err if the file cannot be read.
	Describe(*Recording) bool

	// Read sends a run's events to out, until the input, ctx or out ends.
	Read(ctx context.Context, in *Input, out *Emitter) error
}

// Opening is how an input begins.
type Opening struct {
	Path string // empty for a pipe

	// Text is one of the first lines, if they are JSON lines; the start of a JSON
	// document; or StoreOpening.
	Text string
}

// StoreOpening is how an SQLite file begins.
const StoreOpening = "SQLite format 3\x00"

// Scope says where to look for runs.
type Scope struct {
	Env project.Env

	// Folders limits the search to runs in or below them, unless it is empty. A
	// format may list more: each run's Folder is checked afterwards.
	Folders []string

	Cache *Cache // may be nil
}

// Recording refers to a recorded session.
type Recording struct {
	Format  Format
	ID      string
	Path    string // its file, or the store that holds it
	Folder  string // where the host ran
	Title   string // the name that the human gave it, or else what was first asked
	Updated time.Time

	// IsStream is set for a host's own output, in which each turn ends with a TurnEnd,
	// an End or an Error. So a turn that has none of them was cut off.
	IsStream bool

	// Err is set on a stand-in for the runs of a store that cannot be read. A stand-in
	// has only a Format, the store's Path, and the time that the store was last written.
	Err error
}

// Input is a run that is open for reading.
type Input struct {
	Path   string // a file, or a name for a pipe
	ID     string // which run of a store; empty for its latest
	Env    project.Env
	Lines  *lines.Reader // at the start of the file or pipe
	IsFile bool          // so it may have neighbours, and can be read again

	// Watcher waits for files to grow. It is nil for a pipe, and for a run that
	// is read only as far as it has been written.
	Watcher lines.Watcher

	Cache *Cache // may be nil
}

// Await waits for a change in a followed run, or else until the deadline, if
// there is one. It returns the paths that changed, or none if any may have.
func (in *Input) Await(ctx context.Context, out *Emitter, deadline time.Time) ([]string, error) {
	if out.Err == nil {
		out.Err = out.Sink.CaughtUp()
	}
	if out.Err != nil {
		return nil, out.Err
	}
	return in.Watcher.Wait(ctx, deadline)
}

// WatchOwnFolder has the watcher see changes to the input, also through a link.
func (in *Input) WatchOwnFolder() {
	in.Watcher.Watch(filepath.Dir(in.Path))
	if target, err := fileio.RealPath(in.Path); err == nil {
		in.Watcher.Watch(filepath.Dir(target))
	}
}
