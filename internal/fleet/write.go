package fleet

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// ErrChanged reports that someone else wrote a file after it was read.
var ErrChanged = errors.New("it changed while it was being fixed")

// Replace swaps a file's bytes from before to after in one step, so that a kill
// or a full disk leaves it whole. Links to it, its mode, owner and extended
// attributes stay.
func Replace(path string, before, after []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// The name has no .md ending, so a host never loads a leftover.
	temp, err := os.CreateTemp(filepath.Dir(path), ".agenthue-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(after)
	if err = errors.Join(err, inherit(temp, path, info), temp.Chmod(info.Mode()), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	// Compared last, to leave another writer the least time.
	if now, err := yamlfile.Read(path, nil); err != nil || !bytes.Equal(now, before) {
		return ErrChanged
	}
	return os.Rename(temp.Name(), path)
}

// Create writes a new file, and fails if anything has that name.
func Create(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return yamlfile.Wrap(path, err)
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
