// Package plain reads logs whose lines begin with a name, and JSON lines of any shape.
package plain

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/text"
)

// Options says how to find the names, where they cannot be learnt.
type Options struct {
	AgentField, TextField string // gjson paths into any JSON lines

	// Prefix matches a line's prefix. The name is the group called "name", or else
	// the first group that matched, or else the whole match.
	Prefix *regexp.Regexp

	// Warn is told when no names are found. It may be nil.
	Warn func(warning string)
}

// WarnAfter is how long a live input may have no names before that is said.
const WarnAfter = 2 * time.Second

var errNeedsNoClock = errors.New("no warning can fall due")

// Read adds the input's lines to the log. It can be called again after a fault.
func (l *Log) Read(ctx context.Context, in *run.Input) error {
	if !in.IsFile || in.Watcher != nil {
		if err := l.readOnClock(ctx, in); !errors.Is(err, errNeedsNoClock) {
			return err
		}
	}
	return l.readAhead(ctx, in)
}

// readOnClock reads a followed file, or a pipe for as long as it may need a warning.
func (l *Log) readOnClock(ctx context.Context, in *run.Input) error {
	var warnAt time.Time
	return in.Repeat(ctx, l.out, func() error {
		switch {
		case in.Watcher == nil && (l.HasNames() || l.options.Warn == nil):
			return errNeedsNoClock
		case !l.owesWarning():
			warnAt = time.Time{}
		case warnAt.IsZero():
			warnAt = in.Now().Add(WarnAfter)
		}
		if in.Lines.Buffered() == "" {
			err := in.FillBy(ctx, l.out, warnAt)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				l.warnIfUnnamed("so far, ")
				return nil
			} else if in.Lines.Buffered() == "" {
				return err
			}
		}
		block, err := in.Lines.Next(lines.BlockSize)
		l.Add(block.Text)
		return err
	})
}

// readAhead leaves reading and cleaning, which are half the work, to another processor.
func (l *Log) readAhead(ctx context.Context, in *run.Input) error {
	type cleanBlock struct {
		text string
		err  error
	}
	blocks, stop := make(chan cleanBlock, 4), make(chan struct{})
	defer close(stop)
	go func() {
		for {
			block, err := in.Lines.Next(lines.BlockSize)
			select {
			case blocks <- cleanBlock{text.Clean(block.Text), err}:
			case <-stop:
				return
			}
			if err != nil {
				return
			}
		}
	}()
	for l.out.Err == nil && ctx.Err() == nil {
		if !in.IsFile && len(blocks) == 0 {
			if err := l.out.Sink.CaughtUp(); err != nil {
				return err
			}
		}
		block := <-blocks
		l.addClean(block.text)
		if errors.Is(block.err, io.EOF) {
			break
		} else if block.err != nil {
			return cmp.Or(l.out.Err, block.err)
		}
	}
	return cmp.Or(l.out.Err, ctx.Err())
}

func (l *Log) owesWarning() bool {
	return l.hasText && !l.HasNames() && l.options.Warn != nil
}

// End warns if no line had a name, unless that has been said.
func (l *Log) End() { l.warnIfUnnamed("") }

func (l *Log) warnIfUnnamed(opening string) {
	if !l.owesWarning() {
		return
	}
	warning := `found no agents' names: say where they are with --prefix REGEXP, such as --prefix '^<(\w+)>'`
	if l.options.Prefix != nil {
		warning = "found no agents' names: no line matches --prefix '" + l.options.Prefix.String() + "'"
	}
	l.options.Warn(opening + warning)
	l.options.Warn = nil
}
