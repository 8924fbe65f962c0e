package fileio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// MaxSize is the most that [Read] reads, far above any real definition or settings file.
const MaxSize = 8 << 20

var errIrregular = errors.New("not a regular file")

// Read returns a regular file's bytes, in buffer if they fit. It refuses a pipe
// or device, which could block for ever. Its error is an [*Error].
func Read(path string, buffer []byte) ([]byte, error) {
	file, size, isRegular, err := open(path)
	if err != nil {
		return nil, Wrap(path, err)
	}
	defer file.Close()
	switch {
	case !isRegular:
		return nil, Wrap(path, errIrregular)
	case size > MaxSize:
		return nil, Wrap(path, fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20))
	}
	content := slices.Grow(buffer[:0], int(size))[:size]
	if _, err := io.ReadFull(file, content); err != nil {
		return nil, Wrap(path, err)
	}
	return content, nil
}

// ReadTail returns the last size bytes of a file, or nothing if it cannot be read.
func ReadTail(path string, size int64) []byte {
	file, info, err := OpenRegular(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	tail := make([]byte, min(info.Size(), size))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
	return tail[:n]
}

// OpenRegular is [Open], but refuses anything but a regular file. Opening a named pipe would wait for a writer.
func OpenRegular(path string) (*os.File, fs.FileInfo, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, nil, err
	} else if !info.Mode().IsRegular() {
		return nil, nil, errIrregular
	}
	file, err := Open(path)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, info, nil
}
