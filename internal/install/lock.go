package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPatience = time.Minute
	lockInterval = 20 * time.Millisecond
)

// lock waits for any other install or uninstall to end. The lock is a file which unlock removes,
// along with the folders that are then empty, so that an uninstall leaves nothing.
func (d dataFolder) lock(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	path := filepath.Join(d.path, "install.lock")
	for {
		held, err := tryLock(path)
		if held != nil {
			return func() { d.unlock(held) }, nil
		}
		if errors.Is(err, fs.ErrPermission) && runtime.GOOS != "windows" || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOTDIR) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, cmp.Or(err, fmt.Errorf("another install or uninstall is still running: it holds %s", path))
		case <-time.After(lockInterval):
		}
	}
}

// tryLock returns nil if the lock is taken. An error may only mean that its last holder is removing it.
func tryLock(path string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lock := flock.New(path)
	if isHeld, err := lock.TryLock(); !isHeld {
		return nil, err
	}
	// A lock on a file that has been removed meanwhile keeps nobody out.
	opened, _ := file.Stat()
	if named, _ := os.Stat(path); !os.SameFile(opened, named) {
		return nil, lock.Unlock()
	}
	return lock, nil
}

func (d dataFolder) unlock(lock *flock.Flock) {
	// Windows removes a file only when nobody has it open. Elsewhere it must go while it is still held.
	if runtime.GOOS == "windows" {
		_ = lock.Unlock()
	}
	_ = os.Remove(lock.Path())
	_ = lock.Unlock()
	for folder := d.path; folder != d.base && removeFolder(folder); {
		folder = filepath.Dir(folder)
	}
}
