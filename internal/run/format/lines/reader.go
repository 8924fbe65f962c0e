// Package lines reads whole lines from pipes, and from files that may be
// growing, rewritten or rotated.
package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

const (
	// MaxLine is the longest line that is read. The longest reported is 64 MB.
	MaxLine = 256 << 20

	// BlockSize is a good amount to read at once.
	BlockSize = 128 << 10

	byteOrderMark = "\ufeff"
)

var errLongLine = fmt.Errorf("a line is longer than the limit of %d MiB", MaxLine>>20)

// A Block is some whole lines.
type Block struct {
	Text     string
	Offset   int64 // of Text in the input
	Number   int   // of the lines before it
	IsCutOff bool  // the input ended within the last line
}

// A Reader holds back a half-written last line. After io.EOF it can go on, if
// the input has grown.
type Reader struct {
	// Check, if set, sees lines before Next takes them. If it fails, so does Next,
	// and the lines stay buffered.
	Check func(lines string) error

	from    io.Reader
	partial []byte
	block   Block // read, but not yet taken
	offset  int64 // how far the input has been read
	number  int   // of the lines taken

	isFinal  bool // the input will not grow, so its last line needs no line end
	followed *followed
}

// NewReader reads an input that has ended once it gives io.EOF.
func NewReader(from io.Reader) *Reader { return &Reader{from: from, isFinal: true} }

// Buffered is the lines that have been read but not taken.
func (r *Reader) Buffered() string { return r.block.Text }

// Partial is the half-written line after those.
func (r *Reader) Partial() []byte { return r.partial }

// Start is the first bytes of all that has been read but not taken, up to limit.
func (r *Reader) Start(limit int) string {
	whole := r.block.Text[:min(len(r.block.Text), limit)]
	return whole + string(r.partial[:min(len(r.partial), limit-len(whole))])
}

// Finish says that a followed file will not grow after all.
func (r *Reader) Finish() { r.isFinal = true }

// Next takes the buffered lines, or else reads about size bytes of them.
func (r *Reader) Next(size int) (block Block, err error) {
	if r.block.Text == "" {
		err = r.Fill(size)
	}
	if r.Check != nil {
		if err := r.Check(r.block.Text); err != nil {
			return Block{}, err
		}
	}
	block, r.block = r.block, Block{}
	r.number += strings.Count(block.Text, "\n")
	return block, err
}

// Fill reads on until it can add a whole line to those buffered.
func (r *Reader) Fill(size int) error {
	if r.followed != nil && r.checkRewritten() {
		return nil
	}
	if whole, ok := r.from.(*io.SectionReader); ok {
		const least = 512
		size = int(min(int64(size), max(whole.Size(), least))) // a small file needs no large buffer
	}
	for {
		held := len(r.partial)
		if held > MaxLine {
			return errLongLine
		}
		if cap(r.partial)-held < size/2 {
			r.partial = slices.Grow(r.partial, min(max(held, size), MaxLine+size-held))
		}
		n, err := r.from.Read(r.partial[held:min(cap(r.partial), held+max(held, size))])
		r.partial, r.offset = r.partial[:held+n], r.offset+int64(n)
		r.followed.remember(r.partial[held:])
		if end := bytes.LastIndexByte(r.partial[held:], '\n'); end >= 0 {
			r.release(held + end + 1)
			return nil
		}
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return err
		case r.isFinal && len(r.partial) > 0:
			r.release(len(r.partial))
			r.block.IsCutOff = true
			return nil
		case r.followed == nil:
			return err
		default:
			if before := len(r.block.Text); !r.checkReplaced() {
				return err
			} else if len(r.block.Text) > before {
				return nil
			}
		}
	}
}

func (r *Reader) release(n int) {
	whole, start := r.partial[:n], r.offset-int64(len(r.partial))
	if start == 0 && bytes.HasPrefix(whole, []byte(byteOrderMark)) {
		whole, start = whole[len(byteOrderMark):], int64(len(byteOrderMark))
	}
	if r.block.Text == "" {
		r.block.Offset, r.block.Number = start, r.number
	}
	r.block.Text += string(whole)
	if cap(r.partial) > 8*BlockSize {
		r.partial = slices.Clone(r.partial[n:]) // let go of a huge line's room
	} else {
		r.partial = r.partial[:copy(r.partial, r.partial[n:])]
	}
}

// EachObject gives parse each line that may be a JSON object, and where it lies.
// Other lines but blank ones, and those that parse refuses, go to damaged.
func (b Block) EachObject(parse func(line string, offset int64) bool, damaged func(number int, cause string)) {
	for rest, number := b.Text, b.Number+1; rest != ""; number++ {
		offset := b.Offset + int64(len(b.Text)-len(rest))
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '{' && parse(line, offset):
		case b.IsCutOff && rest == "":
			damaged(number, "half written")
		default:
			damaged(number, "not a JSON object")
		}
	}
}

// Head ranges over a regular file's first lines, until about limit bytes are read.
func Head(path string, limit int64) func(yield func(line string) bool) {
	return func(yield func(string) bool) {
		file := File{Path: path}
		for size := 4 << 10; file.offset < limit; size = min(4*size, BlockSize) {
			block, err := file.Next(size, true)
			for line := range strings.Lines(block.Text) {
				line = strings.TrimSpace(line)
				if line != "" && !yield(line) {
					return
				}
			}
			if err != nil {
				return
			}
		}
	}
}

// At is the line that begins at offset.
func At(path string, offset int64) (string, error) {
	block, err := (&File{Path: path, offset: offset}).Next(4<<10, true)
	if line, _, _ := strings.Cut(block.Text, "\n"); line != "" {
		return strings.TrimSpace(line), nil
	} else if errors.Is(err, io.EOF) {
		return "", os.ErrNotExist
	}
	return "", err
}
