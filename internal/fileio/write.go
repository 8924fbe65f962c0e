package fileio

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
)

// Why [Replace] leaves a file as it is.
var (
	ErrChanged   = errors.New("it changed after it was read")
	ErrReadOnly  = errors.New("it is read-only")
	ErrOwner     = errors.New("a rewrite would change its owner or group")
	ErrHardLinks = errors.New("it has other hard links, which an atomic write would cut")
)

// CheckReplace reports what would stop [Replace], as far as that can be told
// without writing.
func CheckReplace(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return checkReplace(info)
}

func checkReplace(info os.FileInfo) error {
	switch {
	case !info.Mode().IsRegular():
		return errIrregular
	case info.Mode()&0o200 == 0:
		return ErrReadOnly
	}
	return checkOwnership(info)
}

// Replace swaps a file's bytes from before to after in one step, so that a kill
// or a full disk leaves it whole. Symbolic links to it, its mode, owner and
// extended attributes stay.
func Replace(path string, before, after []byte) error {
	path, err := RealPath(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err == nil {
		err = checkReplace(info)
	}
	if err != nil {
		return err
	}
	return throughTemp(path, 0o600, func(temp *os.File) error {
		_, err := temp.Write(after)
		err = errors.Join(err, keepOwner(temp, info))
		copyAttributes(temp, path)
		if err = errors.Join(err, temp.Chmod(info.Mode()), temp.Sync(), temp.Close()); err != nil {
			return err
		}
		// Compared last, to leave another writer the least time.
		if now, err := Read(path, nil); err != nil || !bytes.Equal(now, before) {
			return ErrChanged
		}
		return os.Rename(temp.Name(), path)
	})
}

// Create writes a new file and the folders above it. The file appears whole or
// not at all. If anything has that name, the error is [fs.ErrExist].
func Create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	err := throughTemp(path, 0o666, func(temp *os.File) error {
		_, err := temp.Write(data)
		if err = errors.Join(err, temp.Sync(), temp.Close()); err != nil {
			return err
		}
		// A link, unlike a rename, never replaces a file.
		if os.Link(temp.Name(), path) == nil {
			return nil
		}
		if _, err := os.Lstat(path); err == nil {
			return &fs.PathError{Op: "create", Path: path, Err: syscall.EEXIST}
		}
		return os.Rename(temp.Name(), path) // FAT and some shared folders have no hard links
	})
	if err != nil {
		return Wrap(path, err)
	}
	return nil
}

// throughTemp gives write a new file beside path, and removes it afterwards,
// even if the program is interrupted meanwhile.
func throughTemp(path string, mode fs.FileMode, write func(temp *os.File) error) error {
	defer holdInterrupts()()
	// The name has no ending that a host loads, in case a kill leaves it behind.
	name := filepath.Join(filepath.Dir(path), fmt.Sprintf(".agenthue-%x.tmp", rand.Uint64()))
	temp, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("its folder takes no new file, which an atomic write needs: %w", errors.Unwrap(err))
	}
	defer os.Remove(name)
	defer temp.Close()
	return write(temp)
}
