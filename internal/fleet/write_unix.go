//go:build unix

package fleet

import (
	"errors"
	"os"
	"syscall"

	"github.com/pkg/xattr"
)

func inherit(temp *os.File, path string, original os.FileInfo) error {
	stat, ok := original.Sys().(*syscall.Stat_t)
	if !ok {
		return nil
	}
	if stat.Nlink > 1 {
		return errors.New("it has other hard links, which an atomic write would cut")
	}
	// Only root may give a file away; anyone may keep a group of their own.
	if temp.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = temp.Chown(-1, int(stat.Gid))
	}
	// Access lists are among these. Some belong to the system, which sets them itself.
	names, _ := xattr.List(path)
	for _, name := range names {
		if value, err := xattr.Get(path, name); err == nil {
			_ = xattr.FSet(temp, name, value)
		}
	}
	return nil
}
