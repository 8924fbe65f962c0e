package find

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/plain"
)

// A reading reads an input as a log or as a run, and can switch within its first
// lines: a run may follow other output, and a log may quote a line of a run.
type reading struct {
	in       *run.Input
	out      *run.Emitter
	log      *plain.Log
	warn     func(string)
	hasShown *bool

	logLines  int // how many log lines have been searched for the start of a run
	quoteLine int // the number of the last such line that looked like a run's, but stood alone
	hadRun    bool
}

var (
	errIsLog    = errors.New("the run has turned out to be a log")
	errMayBeRun = errors.New("a line of the log may begin a run")
)

func (r *reading) readWithPrefix(ctx context.Context) error {
	if r.in.IsFile && isStore(r.in.Path) {
		return errors.New("an SQLite store has no lines for --prefix")
	}
	return r.endLog(r.log.Read(ctx, r.in))
}

func (r *reading) read(ctx context.Context) error {
	format, err := r.detect(ctx)
	if format == nil {
		r.log.Learn(firstLines(r.in.Lines.Buffered()))
	}
	for err == nil {
		if format != nil {
			err = r.readRun(ctx, format)
			if !errors.Is(err, errIsLog) {
				return err
			}
		}
		format, err = r.readLog(ctx)
		if format == nil {
			return r.endLog(err)
		}
	}
	return err
}

func (r *reading) endLog(err error) error {
	if err == nil && !r.hadRun {
		r.log.End()
	}
	return err
}

// readRun reads the input in a format. It returns errIsLog if the opening turns out to be mostly a log's lines.
func (r *reading) readRun(ctx context.Context, format run.Format) error {
	opening := tally{format: format}
	r.in.Lines.Check = func(block string) error {
		opening.add(block)
		if block != "" && opening.objects > 0 && opening.isLog() {
			return errIsLog
		}
		return nil
	}
	if !r.hadRun {
		r.out.Open(run.Recording{Format: format, Path: r.path(), ID: identify(format, r.in)})
	}
	r.hadRun = true
	err := cmp.Or(format.Read(ctx, r.in, r.out), r.out.Err)
	if errors.Is(err, errIsLog) {
		r.out.Err = nil // a format may have kept it there
	} else if err == nil && !*r.hasShown {
		return errors.New("it begins like a run of " + format.Host() + ", but nothing is said or done in it")
	}
	return err
}

// identify returns the id under which a run is listed. A pipe has none.
func identify(format run.Format, in *run.Input) string {
	if in.ID != "" || !in.IsFile {
		return in.ID
	} else if identifier, ok := format.(run.Identifier); ok {
		return strings.Clone(identifier.Identify(in))
	}
	// A host names a session's file by its id, but a saved stream can have any name.
	const uuidLength = 36
	stem, isLines := strings.CutSuffix(filepath.Base(in.Path), ".jsonl")
	if isLines && (len(stem) == uuidLength || strings.Contains(in.Start(), `Id":"`+stem+`"`)) {
		return stem
	}
	return ""
}

// readLog reads to the end, or until a run begins, whose format it returns.
func (r *reading) readLog(ctx context.Context) (run.Format, error) {
	for {
		var runAt int
		r.in.Lines.Check = func(block string) error {
			runAt = r.findRunLine(block)
			if runAt >= 0 {
				return errMayBeRun
			}
			return nil
		}
		if err := r.log.Read(ctx, r.in); !errors.Is(err, errMayBeRun) {
			return nil, err
		}
		r.log.Add(r.in.Lines.Take(runAt))
		next, err := r.lookAhead(ctx, true)
		if err != nil {
			return nil, err
		}
		// In a log with names, one line is a quotation, and two in a row are a run.
		isSecond := r.quoteLine > 0 && r.quoteLine == r.logLines
		if !next.isLog() && (next.objects > 1 || isSecond || r.hadRun || !r.log.HasNames()) {
			return next.format, nil
		}
		for line := range strings.Lines(r.in.Lines.Buffered()) {
			r.log.Add(r.in.Lines.Take(len(line)))
			break
		}
		r.logLines++
		r.quoteLine = r.logLines
	}
}

// findRunLine is the offset of a line that a host could have written, or -1.
func (r *reading) findRunLine(block string) int {
	const longestPreamble = 1000
	offset := 0
	for line := range strings.Lines(block) {
		if r.logLines >= longestPreamble {
			break
		} else if formatOfLine(r.path(), strings.TrimSpace(line)) != nil {
			return offset
		}
		r.logLines, offset = r.logLines+1, offset+len(line)
	}
	return -1
}
