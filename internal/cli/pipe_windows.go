package cli

import (
	"errors"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// isClosedPipe reports whether a write failed because nobody reads any more.
func isClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_NO_DATA) || errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}

// onceUnread calls then when nobody reads a pipe any more, which a program with
// nothing to write would otherwise never learn. Windows has no way to wait for that.
func onceUnread(pipe *os.File, then func()) {
	const filePipeLocalInformation, closing = 24, 4 // from ntifs.h
	var info struct {
		_     [8]uint32
		state uint32
		_     uint32
	}
	query := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtQueryInformationFile")
	for ; info.state != closing; time.Sleep(100 * time.Millisecond) {
		var status windows.IO_STATUS_BLOCK
		failure, _, _ := query.Call(pipe.Fd(), uintptr(unsafe.Pointer(&status)), uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info), filePipeLocalInformation)
		if failure != 0 {
			return // it is no pipe
		}
	}
	then()
}
