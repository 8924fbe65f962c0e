package fileio

import (
	"errors"

	"golang.org/x/sys/unix"
)

// HasWriter reports whether any process has a file open for writing, in a container too.
// isKnown is false for another user's file, and for one that another machine may write.
func HasWriter(path string) (has, isKnown bool) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false, false
	}
	defer func() { _ = unix.Close(fd) }()
	var system unix.Statfs_t
	if unix.Fstatfs(fd, &system) != nil {
		return false, false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC, unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC:
		return false, false
	}
	// Linux grants a read lease only while there is no writer. Closing the file gives it back.
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	has = errors.Is(err, unix.EAGAIN)
	return has, has || err == nil
}
