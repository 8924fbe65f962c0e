package fileio

import (
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// realPath asks the system, since filepath.EvalSymlinks fails through a junction:
// see https://go.dev/issue/40180.
func realPath(path string) (string, error) {
	handle, err := openHandle(filepath.Clean(path), 0)
	if err != nil {
		return "", err
	}
	defer syscall.CloseHandle(handle) //nolint:errcheck // nothing was written
	for name := make([]uint16, windows.MAX_PATH); ; {
		size, err := windows.GetFinalPathNameByHandle(windows.Handle(handle), &name[0], uint32(len(name)), 0)
		switch {
		case err != nil: // some RAM disks and virtual drives have no such name
			return filepath.EvalSymlinks(path)
		case int(size) < len(name):
			return TrimExtendedPrefix(windows.UTF16ToString(name)), nil
		}
		name = make([]uint16, size+1)
	}
}
