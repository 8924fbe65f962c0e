package transcript

import (
	"errors"
	"io"
	"os"
	"strings"
	"sync"
)

// A prefetcher parses sub-agents' files on other processors, just ahead of the
// calls that will need them.
type prefetcher struct {
	waiting []*childFile // in the order that the lead's file names them
	pending int
	buffers sync.Pool
}

// A prefetched is the start of a file, parsed.
type prefetched struct {
	done   sync.WaitGroup
	lines  lineReader
	parsed []parsedLine
	atEnd  bool
}

// A parsedLine is a record, or else why the line is damaged.
type parsedLine struct {
	*record
	line  int
	cause string
}

// These bound the memory that is held for later.
const prefetchFiles, prefetchBytes = 12, 1 << 20

func (p *prefetcher) topUp(parse func(string) *record, final bool) {
	for ; p.pending < prefetchFiles && len(p.waiting) > 0; p.waiting = p.waiting[1:] {
		if file := p.waiting[0]; !file.taken && file.ahead == nil {
			ahead := &prefetched{lines: lineReader{final: final}}
			file.ahead, p.pending = ahead, p.pending+1
			ahead.done.Go(func() { p.read(file.path, ahead, parse) })
		}
	}
}

// read stops at any fault, which the ordinary reader then meets and reports.
func (p *prefetcher) read(path string, into *prefetched, parse func(string) *record) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	lines := &into.lines
	lines.from, lines.partial = file, p.buffer()
	defer p.recycle(lines)
	lines.beforeRead = func() error {
		if lines.offset > prefetchBytes {
			return io.ErrShortBuffer
		}
		return nil
	}
	for err == nil {
		var r *record
		r, err = lines.nextRecord(parse, func(line int, cause string) { into.parsed = append(into.parsed, parsedLine{nil, line, cause}) })
		if err == nil {
			into.parsed = append(into.parsed, parsedLine{record: r})
		}
	}
	lines.beforeRead, into.atEnd = nil, errors.Is(err, io.EOF)
}

func (p *prefetcher) buffer() []byte {
	if spare, ok := p.buffers.Get().(*[]byte); ok {
		return (*spare)[:0]
	}
	return nil
}

// recycle takes a reader's buffer, and leaves it only its half-written line.
func (p *prefetcher) recycle(lines *lineReader) {
	spare := lines.partial
	// Even an empty part of a buffer or a block would keep all of it alive.
	lines.partial, lines.block = append([]byte(nil), spare...), strings.Clone(lines.block)
	p.buffers.Put(&spare)
}
