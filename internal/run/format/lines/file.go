package lines

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
)

// A File reads a file that is only appended to. It holds neither a descriptor
// nor a buffer between calls, so a run can have thousands.
type File struct {
	Path    string
	Buffers *Buffers // may be nil

	offset int64
	number int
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
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return Block{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Block{}, err
	} else if !info.Mode().IsRegular() {
		return Block{}, errors.New("not a regular file")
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
