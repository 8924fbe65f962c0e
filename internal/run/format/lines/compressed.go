package lines

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/agenthue/agenthue/internal/fileio"
)

// CompressedSuffix ends the name of a file of lines that is compressed with zstd.
const CompressedSuffix = ".zst"

// A compressed file may expand to minExpanded bytes, or maxRatio times its size if that
// is more. Runs expand 5 to 30 times. The window is what the decoder keeps in memory.
const minExpanded, maxRatio, maxWindow = 64 << 20, 500, 128 << 20

var errExpands = fmt.Errorf("it expands to more than the limit of %d times its size", maxRatio)

// IsCompressed reports whether a file's name says that it is compressed.
func IsCompressed(path string) bool { return strings.HasSuffix(path, CompressedSuffix) }

// Decompress returns the content of a compressed file of some size. It needs no closing.
func Decompress(from io.Reader, size int64) io.Reader {
	// With a concurrency of 1 the decoder starts no goroutine. Only bad options could make it fail.
	decoder, _ := zstd.NewReader(from, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	return &decompressor{decoder: decoder, left: max(minExpanded, maxRatio*size)}
}

type decompressor struct {
	decoder *zstd.Decoder
	left    int64
}

func (d *decompressor) Read(into []byte) (int, error) {
	n, err := d.decoder.Read(into)
	if d.left -= int64(n); d.left < 0 {
		return 0, errExpands
	} else if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("cannot be decompressed with zstd: %w", err)
	}
	return n, err
}

// nextCompressed is Next for a compressed file. Most are only asked for their first
// lines, so the decoder, which is large, is kept only from the second call on.
func (f *File) nextCompressed(size int, fileSize int64) (Block, error) {
	if f.hasEnded {
		return Block{}, io.EOF
	}
	r := f.decompressed
	if r == nil {
		content := Decompress(&reopener{path: f.Path}, fileSize)
		if _, err := io.CopyN(io.Discard, content, f.offset); err != nil {
			return Block{}, err
		}
		r = &Reader{from: content, offset: f.offset, number: f.number, isFinal: true}
		if f.offset > 0 {
			f.decompressed = r
		}
	}
	block, err := r.Next(size)
	f.offset, f.number = r.offset-int64(len(r.partial)), r.number
	if err != nil {
		f.decompressed, f.hasEnded = nil, true
	}
	return block, err
}

// A reopener reads a file without holding it open.
type reopener struct {
	path   string
	offset int64
}

func (r *reopener) Read(into []byte) (int, error) {
	file, _, err := fileio.OpenRegular(r.path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	n, err := file.ReadAt(into, r.offset)
	r.offset += int64(n)
	return n, err
}
