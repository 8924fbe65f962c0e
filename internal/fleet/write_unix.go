//go:build unix

package fleet

import (
	"errors"
	"os"
	"syscall"
)

func inherit(temp *os.File, original os.FileInfo) error {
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
	return nil
}
