package fileio

import (
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func realPath(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(path) {
		return path, err
	}
	if stored, ok := storedName(path); ok {
		return stored, nil
	}
	// A file is not asked for its name: with hard links, the system may give another of them.
	if stored, ok := storedName(filepath.Dir(path)); ok {
		return filepath.Join(stored, filepath.Base(path)), nil
	}
	return path, nil
}

// storedName is a folder's path in the case and composition that it has on disk.
func storedName(dir string) (string, bool) {
	fd, err := unix.Open(dir, unix.O_EVTONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer unix.Close(fd)
	name := new([unix.PathMax]byte)
	var pinner runtime.Pinner // the address is passed as a number
	pinner.Pin(name)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name))))
	return unix.ByteSliceToString(name[:]), err == nil
}
