package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	// MaxLine is the longest line that is read. The longest reported is 64 MB.
	MaxLine = 256 << 20

	blockSize = 128 << 10
	tailSize  = 4 << 10
)

var errLongLine = fmt.Errorf("a line is longer than the limit of %d MiB", MaxLine>>20)

// A lineReader yields whole lines, and holds back a half-written last one. After
// io.EOF it can go on, if the input has grown.
type lineReader struct {
	from       io.Reader
	beforeRead func() error // may be nil
	partial    []byte
	block      string // whole lines not yet taken
	number     int    // of the last line taken
	offset     int64
	tail       []byte // the last bytes before offset
	final      bool   // the input will not grow, so its last line needs no line end
	unfinished bool   // the block is such a line
}

// fill reads on until it can add a whole line to the block.
func (l *lineReader) fill() error {
	for {
		if l.beforeRead != nil {
			if err := l.beforeRead(); err != nil {
				return err
			}
		}
		held := len(l.partial)
		if held > MaxLine {
			return errLongLine
		}
		if cap(l.partial)-held < blockSize/2 {
			l.partial = slices.Grow(l.partial, min(max(held, blockSize), MaxLine+blockSize-held))
		}
		n, err := l.from.Read(l.partial[held:cap(l.partial)])
		l.partial, l.offset = l.partial[:held+n], l.offset+int64(n)
		if n > 0 && !l.final {
			l.tail = append(l.tail, l.partial[max(held, held+n-tailSize):]...)
			l.tail = l.tail[max(0, len(l.tail)-tailSize):]
		}
		end := bytes.LastIndexByte(l.partial[held:], '\n')
		switch {
		case end >= 0:
			l.release(held + end + 1)
			return nil
		case errors.Is(err, io.EOF) && l.final && len(l.partial) > 0:
			l.unfinished = true
			l.release(len(l.partial))
			return nil
		case err != nil:
			return err
		}
	}
}

// goesOnIn reports whether a file still has what was read last, in its place.
func (l *lineReader) goesOnIn(file io.ReaderAt) bool {
	found := make([]byte, len(l.tail))
	n, _ := file.ReadAt(found, l.offset-int64(len(found)))
	return bytes.Equal(found[:n], l.tail)
}

func (l *lineReader) release(n int) {
	lines := l.partial[:n]
	if l.offset == int64(len(l.partial)) {
		lines = bytes.TrimPrefix(lines, []byte("\ufeff"))
	}
	l.block += string(lines)
	if cap(l.partial) > 8*blockSize {
		l.partial = slices.Clone(l.partial[n:]) // let go of a huge line's room
	} else {
		l.partial = l.partial[:copy(l.partial, l.partial[n:])]
	}
}

// nextBlock takes all the whole lines that are at hand.
func (l *lineReader) nextBlock() (block string, err error) {
	if l.block == "" {
		err = l.fill()
	}
	block, l.block = l.block, ""
	return block, err
}

func (l *lineReader) next() (line string, err error) {
	if l.block == "" {
		if err := l.fill(); err != nil {
			return "", err
		}
	}
	line, l.block, _ = strings.Cut(l.block, "\n")
	l.number++
	return line, nil
}

// nextObject is the next JSON object that isSound accepts. Other lines, but for
// blank ones, go to damaged.
func (l *lineReader) nextObject(isSound func(string) bool, damaged func(line int, cause string)) (string, error) {
	for {
		line, err := l.next()
		switch line = strings.TrimSpace(line); {
		case err != nil:
			return "", err
		case line == "":
		case line[0] == '{' && isSound(line):
			return line, nil
		case l.unfinished && l.block == "":
			damaged(l.number, "half written")
		default:
			damaged(l.number, "not a JSON object")
		}
	}
}

func (l *lineReader) nextRecord(parse func(string) *record, damaged func(line int, cause string)) (r *record, err error) {
	_, err = l.nextObject(func(line string) bool { r = parse(line); return r != nil }, damaged)
	return r, err
}
