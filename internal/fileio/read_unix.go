//go:build unix

package fileio

import (
	"io"
	"syscall"
)

// A descriptor is an open file. os.File would also offer each to the poller, which
// makes checking a fleet a tenth slower.
type descriptor int

// open does not wait for a pipe's writer.
func open(path string) (file descriptor, size int64, isRegular bool, err error) {
	fd, err := retry(func() (int, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	})
	if err != nil {
		return 0, 0, false, err
	}
	var stat syscall.Stat_t
	if _, err = retry(func() (int, error) { return 0, syscall.Fstat(fd, &stat) }); err != nil {
		_ = syscall.Close(fd)
	}
	return descriptor(fd), stat.Size, stat.Mode&syscall.S_IFMT == syscall.S_IFREG, err
}

func (d descriptor) Read(into []byte) (int, error) {
	n, err := retry(func() (int, error) { return syscall.Read(int(d), into) })
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

func (d descriptor) Close() error { return syscall.Close(int(d)) }

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != syscall.EINTR { //nolint:errorlint // system calls do not wrap
			return n, err
		}
	}
}
