//go:build unix

package terminal

import (
	"errors"
	"io"
	"os"
	"time"

	"github.com/charmbracelet/x/termios"
	"golang.org/x/sys/unix"
)

// An input is the descriptor on which the terminal replies.
type input int

// listen turns off echo and line editing, if it is safe to ask.
func listen(file *os.File) (in input, restore func(), ok bool) {
	const selectLimit = 1024
	fd := int(file.Fd())
	mode, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err != nil || mode&unix.O_ACCMODE != unix.O_RDWR || fd >= selectLimit {
		return 0, nil, false
	}
	// A background job that touched the terminal would be stopped.
	own, _ := unix.Getpgid(0)
	if foreground, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil && foreground != 0 && foreground != own {
		return 0, nil, false
	}
	before, err := termios.GetTermios(fd)
	if err != nil {
		return 0, nil, false
	}
	quiet := *before
	quiet.Lflag &^= unix.ECHO | unix.ICANON
	quiet.Cc[unix.VMIN], quiet.Cc[unix.VTIME] = 0, 0
	if unix.IoctlSetTermios(fd, setModes, &quiet) != nil {
		return 0, nil, false
	}
	restore = func() { _ = unix.IoctlSetTermios(fd, setModes, before) }
	if isTyped, _ := input(fd).wait(0); isTyped {
		restore()
		return 0, nil, false
	}
	return input(fd), restore, true
}

// wait reports whether there is something to read. It uses select, because poll
// does not work on terminals on macOS.
func (in input) wait(within time.Duration) (bool, error) {
	var set unix.FdSet
	set.Set(int(in))
	timeout := unix.NsecToTimeval(within.Nanoseconds())
	ready, err := unix.Select(int(in)+1, &set, nil, nil, &timeout)
	if errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return err == nil && ready > 0, err
}

func (in input) read() ([]byte, error) {
	var chunk [1024]byte
	switch n, err := unix.Read(int(in), chunk[:]); {
	case n > 0:
		return chunk[:n], nil
	case errors.Is(err, unix.EINTR):
		return nil, nil
	}
	return nil, io.EOF
}
