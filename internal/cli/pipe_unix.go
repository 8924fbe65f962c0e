//go:build unix

package cli

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// isClosedPipe reports whether a write failed because nobody reads any more.
func isClosedPipe(err error) bool { return errors.Is(err, unix.EPIPE) }

// onceUnread calls then when nobody reads a pipe any more, which a program with
// nothing to write would otherwise never learn.
func onceUnread(pipe *os.File, then func()) {
	// macOS reports nothing unless asked for some event. POLLRDBAND is one that never comes.
	const pollRDBand = 0x80
	watched := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: pollRDBand}}
	for {
		if _, err := unix.Poll(watched, -1); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
		then()
	}
}
