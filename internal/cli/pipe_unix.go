//go:build unix

package cli

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// onceUnread calls then when nobody reads a pipe any more, which a program with
// nothing to write would otherwise never learn.
func onceUnread(pipe *os.File, then func()) {
	watched := []unix.PollFd{{Fd: int32(pipe.Fd())}}
	for {
		if _, err := unix.Poll(watched, -1); !errors.Is(err, unix.EINTR) {
			break
		}
	}
	if watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
		then()
	}
}
