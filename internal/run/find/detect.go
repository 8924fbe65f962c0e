package find

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/plain"
)

const (
	// The format is decided from this many lines, or from those that arrive within patience.
	openingLines, openingBytes = 200, 4 << 20
	patience                   = 250 * time.Millisecond

	// JSON of no known format is refused only after this many lines, since a run or a log may follow.
	maxUnknownLines = 1000
)

var (
	errUnknownJSON     = errors.New("JSON lines of no known format: name their fields with --agent-field and --text-field")
	errUnknownDocument = errors.New("a JSON document of no known format; other JSON needs one object on each line")
	errEnough          = errors.New("enough has been read")
)

// detect is the input's format, or nil for a plain log. It consumes nothing.
func (r *reading) detect(ctx context.Context) (run.Format, error) {
	if r.in.IsFile && isStore(r.in.Path) {
		if format := formatOf(run.Opening{Path: r.in.Path, Text: run.StoreOpening}); format != nil {
			return format, nil
		}
		return nil, errors.New("an SQLite store, but neither opencode's nor docker-agent's")
	}
	opening, err := r.lookAhead(ctx, false)
	switch {
	case err != nil:
		return nil, err
	case opening.isLog():
		return nil, nil
	case opening.format != nil:
		return opening.format, nil
	}
	return nil, opening.unknownJSON()
}

// path returns the input's path, or "" for a pipe.
func (r *reading) path() string {
	if r.in.IsFile {
		return r.in.Path
	}
	return ""
}

func isStore(path string) bool {
	file, err := fileio.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	opening := make([]byte, len(run.StoreOpening))
	_, _ = io.ReadFull(file, opening)
	return string(opening) == run.StoreOpening
}

// lookAhead buffers lines until it can tell what they are, and tallies them.
// isWithinLog says that a log's lines came before.
func (r *reading) lookAhead(ctx context.Context, isWithinLog bool) (*tally, error) {
	t, from := &tally{path: r.path()}, r.in.Lines
	var began time.Time
	isLate := false
	err := r.in.Repeat(ctx, r.out, func() error {
		if !isWithinLog && t.bytes < binarySample {
			if err := refuseBinaryLines(from); err != nil {
				return err
			}
		}
		t.add(from.Buffered()[t.bytes:])
		if t.isDocument && t.format == nil {
			t.format = formatOf(run.Opening{Path: t.path, Text: strings.TrimSpace(from.Buffered())})
		}
		if began.IsZero() && t.lines > 0 {
			began = r.in.Now()
		}
		var deadline time.Time
		switch {
		case t.isFull(), t.isSurelyRun(), isWithinLog && t.isLog():
			return errEnough
		case r.in.Watcher != nil && !isWithinLog && t.format != nil && !t.isLog():
			return errEnough // a host's file may have one line for a long while
		case t.lines == 0:
		case t.unknownJSON() == nil:
			deadline = began.Add(patience)
		case !isLate:
			deadline = began.Add(plain.WarnAfter)
		}
		err := r.in.FillBy(ctx, r.out, deadline)
		switch {
		case errors.Is(err, io.EOF) && t.lines == 0 && r.in.Watcher != nil && jsonscan.Valid(string(from.Partial())):
			// A saved session on one line, with no line end.
			t.format = formatOf(run.Opening{Path: t.path, Text: string(from.Partial())})
			if t.format != nil {
				return errEnough
			}
		case !errors.Is(err, os.ErrDeadlineExceeded):
		case t.unknownJSON() == nil:
			return errEnough
		default:
			isLate = true
			if r.warn != nil {
				r.warn("so far, " + t.unknownJSON().Error())
			}
			return nil
		}
		return err
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return t, err
}
