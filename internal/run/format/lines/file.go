package lines

import (
	"io"
	"os"
	"strings"
	"sync"

	"github.com/agenthue/agenthue/internal/fileio"
)

// A File reads a file that is only appended to, or one that is compressed. It holds no
// descriptor between calls, so a run can have thousands.
type File struct {
	Path    string
	Buffers *Buffers // may be nil

	offset int64
	number int

	decompressed *Reader // of a compressed file that is being read
	hasEnded     bool    // a compressed file does not grow
}

// Buffers lets many Files share a few buffers.
type Buffers struct{ pool sync.Pool }

func (b *Buffers) get() *[]byte {
	if buffer, ok := b.pool.Get().(*[]byte); ok {
		return buffer
	}
	return new(make([]byte, 0, 2*BlockSize))
}

// Next reads about size bytes of whole lines. With the file's last lines it may
// return io.EOF already. If isFinal, the last line needs no line end.
func (f *File) Next(size int, isFinal bool) (Block, error) {
	if plain, isCompressed := strings.CutSuffix(f.Path, CompressedSuffix); isCompressed {
		// Codex unpacks a rollout when its thread is resumed, and then appends to the plain file.
		if info, err := os.Stat(plain); err == nil && info.Size() > f.offset {
			f.Path, f.decompressed = plain, nil
		}
	}
	file, info, err := fileio.OpenRegular(f.Path)
	if err != nil {
		return Block{}, err
	}
	defer file.Close()
	if IsCompressed(f.Path) {
		return f.nextCompressed(size, info.Size())
	}
	if info.Size() < f.offset {
		f.offset, f.number = 0, 0
	}
	r := Reader{from: io.NewSectionReader(file, f.offset, info.Size()-f.offset), offset: f.offset, number: f.number, isFinal: isFinal}
	if f.Buffers != nil {
		buffer := f.Buffers.get()
		defer f.Buffers.pool.Put(buffer)
		r.partial = *buffer
	}
	block, err := r.Next(size)
	f.offset, f.number = r.offset-int64(len(r.partial)), r.number
	if err == nil && f.offset == info.Size() {
		err = io.EOF
	}
	return block, err
}
