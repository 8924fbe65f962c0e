package here

import (
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/fileio/filelock"
	"github.com/agenthue/agenthue/internal/project"
)

// lockWait is the longest that a prompt waits for other callers, one of which may have been suspended.
const lockWait = 500 * time.Millisecond

// Use returns a folder's slot, and notes that it was used.
func Use(folder Folder, env project.Env) int { return update(folder, env, history.use) }

// Peek returns a folder's slot, and leaves the order of use as it is.
func Peek(folder Folder, env project.Env) int { return update(folder, env, history.add) }

// update changes the stored history, and returns the folder's slot. It cannot
// fail: where nothing can be saved, a new folder's slot comes from its path.
func update(folder Folder, env project.Env, change func(history, Folder) history) int {
	path := statePath(env)
	data, _ := fileio.Read(path, nil) // A missing file is an empty history.
	h, _ := parseHistory(string(data))
	position := h.index(folder)
	if slices.Equal(h, change(slices.Clone(h), folder)) {
		return h[position].slot
	}
	if slot, err := save(path, folder, change); err == nil {
		return slot
	}
	if position >= 0 {
		return h[position].slot
	}
	hash := fnv.New32a()
	hash.Write([]byte(folder.Path))
	return int(hash.Sum32() >> 16 % slotCount)
}

// statePath is "" without a home folder.
func statePath(env project.Env) string {
	if env.StateDir() == "" {
		return ""
	}
	return filepath.Join(env.StateDir(), "folders")
}

// save rewrites the file in place under a lock. A rename would cost more than all
// the rest, and a write that is cut short spoils only the lines that it reached.
func save(path string, folder Folder, change func(history, Folder) history) (int, error) {
	if path == "" {
		return 0, errors.New("no home folder")
	}
	unlock, err := filelock.Lock(path, lockWait)
	if err != nil {
		return 0, err
	}
	defer unlock()
	before, err := fileio.Read(path, nil)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	h, err := parseHistory(string(before))
	if err != nil {
		return 0, err
	}
	h = change(h, folder)
	return h[h.index(folder)].slot, overwrite(path, h.encode())
}

// overwrite never empties the file, which callers read without the lock.
func overwrite(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Truncate(int64(len(data))), file.Close())
}
