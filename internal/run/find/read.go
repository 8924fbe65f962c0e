package find

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/format/plain"
)

// Request says what to read, and how.
type Request struct {
	Path   string    // a file, or a name for Stream
	ID     string    // which run of a store; empty for its latest
	Stream io.Reader // read instead of Path, if set
	Env    project.Env

	Follow  bool          // wait for the run to go on
	Watcher lines.Watcher // for Follow; nil is the system's

	Cache *run.Cache // of the [Search] that has just found the run, or nil; not for Follow

	plain.Options
}

// Read sends a run's events to sink until it ends, ctx ends or sink fails.
// Cancelling does not interrupt a read of a stream.
func Read(ctx context.Context, r Request, sink run.Sink) error {
	noting := &notingSink{Sink: sink}
	err := r.read(ctx, &run.Emitter{Sink: noting}, &noting.hasShown)
	if flushErr := sink.CaughtUp(); err == nil { // what was read before a fault is still shown
		return flushErr
	}
	return fileio.Wrap(r.Path, err)
}

func (r *Request) read(ctx context.Context, out *run.Emitter, hasShown *bool) error {
	in := &run.Input{Path: r.Path, ID: r.ID, Env: r.Env, Cache: r.Cache, Lines: lines.NewPipeReader(r.Stream)}
	if r.Stream == nil {
		file, err := fileio.Open(r.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		in.IsFile = err == nil && info.Mode().IsRegular()
		if !in.IsFile {
			in.Lines = lines.NewPipeReader(file)
		} else if in.Lines, err = linesOf(file, info.Size(), r.Follow); err != nil {
			return err
		}
		defer in.Lines.Close()
		if in.IsFile && r.Follow {
			in.Watcher = r.Watcher
			if in.Watcher == nil {
				watcher := lines.NewWatcher()
				defer watcher.Close()
				in.Watcher = watcher
			}
			in.WatchOwnFolder()
		}
	}
	if !in.IsFile && (r.AgentField != "" || r.Prefix != nil) { // Otherwise the pipe is checked as its format is detected.
		if err := refuseBinaryPipe(in.Lines); err != nil {
			return err
		}
	}
	if r.AgentField != "" {
		return plain.ReadFields(ctx, in, r.Options, out)
	}
	reading := &reading{in: in, out: out, hasShown: hasShown, warn: r.Warn, log: plain.NewLog(r.Options, out)}
	if r.Prefix != nil {
		return reading.readWithPrefix(ctx)
	}
	return reading.read(ctx)
}

// linesOf returns the lines of a regular file, or an error if it is binary. A store passes.
func linesOf(file *os.File, size int64, isFollowed bool) (*lines.Reader, error) {
	if lines.IsCompressed(file.Name()) {
		content := lines.NewReader(lines.Decompress(file, size))
		return content, checkCompressed(content)
	}
	start := make([]byte, binarySample)
	n, _ := file.ReadAt(start, 0) // Reading the lines meets the same error.
	if opening := string(start[:n]); !strings.HasPrefix(opening, run.StoreOpening) {
		if err := refuseBinary(opening); err != nil {
			return nil, err
		}
	}
	if isFollowed {
		return lines.Follow(file), nil
	}
	return lines.NewReader(file), nil
}

// A notingSink notes whether any event has been one that is shown.
type notingSink struct {
	run.Sink
	hasShown bool
}

func (s *notingSink) Event(e *run.Event) error {
	s.hasShown = s.hasShown || e.Kind.IsShown()
	return s.Sink.Event(e)
}
