package fileio

import (
	"io/fs"
	"os"
	"syscall"
)

// Open is [os.Open], except that other programs can still move or delete the file.
func Open(path string) (*os.File, error) {
	handle, err := openHandle(path, syscall.GENERIC_READ)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

func openHandle(path string, access uint32) (syscall.Handle, error) {
	const shareAll = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	handle := syscall.InvalidHandle
	name, err := syscall.UTF16PtrFromString(path)
	if err == nil {
		// Without backup semantics, a folder cannot be opened.
		handle, err = syscall.CreateFile(name, access, shareAll, nil, syscall.OPEN_EXISTING, syscall.FILE_FLAG_BACKUP_SEMANTICS, 0)
	}
	if err != nil {
		return handle, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return handle, nil
}
