package transcript

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// Input is a run to read.
type Input struct {
	Path   string    // a file, or a name for Stream
	Stream io.Reader // read instead of Path, if set
	Follow bool      // wait for a file to grow

	// AgentField and TextField are gjson paths into any JSON lines.
	AgentField, TextField string
}

// Read sends a run's events to sink until it ends, ctx ends or sink fails.
// Cancelling does not interrupt a read of a stream.
func Read(ctx context.Context, in Input, sink Sink) error {
	r := &reading{Input: in, out: &emitter{sink: sink}}
	err := r.open()
	if err == nil {
		defer r.close()
		r.lines.beforeRead = func() error {
			if r.file == nil && ctx.Err() == nil {
				return sink.CaughtUp()
			}
			return ctx.Err()
		}
		err = r.run(ctx)
	}
	if err == nil || errors.Is(err, io.EOF) {
		return sink.CaughtUp()
	}
	_ = sink.CaughtUp() // what was read before the fault is still shown
	return yamlfile.Wrap(in.Path, err)
}

type reading struct {
	Input
	out      *emitter
	lines    *lineReader
	opened   *os.File
	file     *os.File // opened, if it is a regular file
	follower *follower
}

func (r *reading) open() (err error) {
	r.lines = &lineReader{from: r.Stream, final: true}
	if r.Stream != nil {
		return nil
	}
	if r.opened, err = os.Open(r.Path); err != nil {
		return err
	}
	r.lines.from = r.opened
	if info, err := r.opened.Stat(); err == nil && info.Mode().IsRegular() {
		r.file = r.opened
		if r.Follow {
			r.lines.final, r.follower = false, newFollower(r.Path)
		}
	}
	return nil
}

func (r *reading) close() {
	if r.opened != nil {
		_ = r.opened.Close()
	}
	if r.follower != nil {
		r.follower.close()
	}
}

// repeat calls step until it fails, waiting at each end of a followed file.
func (r *reading) repeat(ctx context.Context, step func() error) error {
	for {
		err := step()
		if errors.Is(err, io.EOF) && r.follower != nil {
			_, err = r.await(ctx)
		}
		if r.out.err != nil {
			return r.out.err
		} else if err != nil {
			return err
		}
	}
}

// await waits for a change. A file that was rewritten or replaced is read from
// its start, unless it goes on from what has been read.
func (r *reading) await(ctx context.Context) (changed string, err error) {
	if err := r.out.sink.CaughtUp(); err != nil {
		return "", err
	}
	if changed, err = r.follower.wait(ctx); err != nil {
		return "", err
	}
	was, wasErr := r.file.Stat()
	now, nowErr := os.Stat(r.Path)
	if wasErr != nil || nowErr != nil || !now.Mode().IsRegular() {
		return changed, nil
	}
	if isSame := os.SameFile(was, now); isSame && !r.lines.goesOnIn(r.file) || !isSame && was.Size() <= r.lines.offset {
		r.reopen()
	}
	return changed, nil
}

func (r *reading) reopen() {
	file, err := os.Open(r.Path)
	if err != nil {
		return // it is tried again at the next change
	}
	_ = r.file.Close()
	r.opened, r.file, r.lines.from = file, file, file
	if _, err := file.Seek(r.lines.offset, io.SeekStart); err != nil || !r.lines.goesOnIn(file) {
		_, _ = file.Seek(0, io.SeekStart)
		*r.lines = lineReader{from: file, beforeRead: r.lines.beforeRead}
	}
}

var errDecided = errors.New("the format is known")

func (r *reading) run(ctx context.Context) error {
	if r.AgentField != "" {
		return r.readFields(ctx)
	}
	var kind format
	if err := r.repeat(ctx, func() (err error) {
		if kind, err = detect(r.lines); err == nil {
			return errDecided
		} else if errors.Is(err, io.EOF) && isExport(gjson.ParseBytes(r.lines.partial)) && gjson.ValidBytes(r.lines.partial) {
			r.lines.final = true // a saved session on one line, with no line end
			return nil
		}
		return err
	}); !errors.Is(err, errDecided) {
		return err
	}
	return r.readAs(ctx, kind)
}

func (r *reading) readAs(ctx context.Context, kind format) error {
	switch kind {
	case claudeSession:
		return r.readSession(ctx, kind, parseClaude)
	case piSession:
		return r.readSession(ctx, kind, parsePi)
	case dockerExport:
		return r.readExport()
	case dockerEvents:
		decoder := newDockerDecoder(r.out)
		defer decoder.flush()
		return r.eachObject(ctx, decoder.decode)
	default:
		return r.readLog(ctx)
	}
}

// readLog reads a plain log. A live one may prove to be the preamble of a run.
func (r *reading) readLog(ctx context.Context) error {
	decoder := &plainDecoder{out: r.out, names: names{}}
	if r.file != nil && r.follower == nil {
		return decoder.decodeFile(r.lines)
	}
	kind := plainLog
	err := r.repeat(ctx, func() error {
		if r.lines.number < maxPreamble && r.lines.block == "" {
			if err := r.lines.fill(); err != nil {
				return err
			}
			if kind, _ = formatOf(r.lines.block, true); kind == claudeSession || kind == piSession || kind == dockerEvents {
				return errDecided
			}
		}
		block, err := nextCleanBlock(r.lines)
		if decoder.decode(block); r.lines.number < maxPreamble {
			r.lines.number += strings.Count(block, "\n")
		}
		return err
	})
	if errors.Is(err, errDecided) {
		return r.readAs(ctx, kind)
	}
	return err
}

func (r *reading) eachObject(ctx context.Context, decode func(string)) error {
	damaged := func(line int, cause string) { r.out.sink.Damaged(r.Path, line, cause) }
	return r.repeat(ctx, func() error {
		line, err := r.lines.nextObject(isJSON, damaged)
		if err == nil {
			decode(line)
		}
		return err
	})
}

func (r *reading) readFields(ctx context.Context) error {
	decoder := &fieldDecoder{out: r.out, names: names{}, agentField: r.AgentField, textField: r.TextField}
	err := r.eachObject(ctx, decoder.decode)
	if errors.Is(err, io.EOF) && decoder.lines > 0 && decoder.matches == 0 {
		return fmt.Errorf("no line has both %q and %q", r.AgentField, r.TextField)
	}
	return err
}

func (r *reading) readExport() error {
	r.lines.final = true
	var document strings.Builder
	for {
		block, err := r.lines.nextBlock()
		switch document.WriteString(block); {
		case document.Len() > MaxLine:
			return fmt.Errorf("a JSON document larger than the limit of %d MiB", MaxLine>>20)
		case errors.Is(err, io.EOF):
			return errors.Join(newDockerDecoder(r.out).decodeExport(document.String()), r.out.err)
		case err != nil:
			return err
		}
	}
}
