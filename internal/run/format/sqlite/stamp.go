package sqlite

import (
	"os"
	"time"
)

// A stamp is the sizes and times of a store's files. It is taken without opening
// them, since closing a file drops all of this process's POSIX locks on it.
type stamp struct {
	main, wal            fileStamp
	hasIndex, hasJournal bool
}

type fileStamp struct{ size, modified int64 }

func fileStampOf(path string) fileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{}
	}
	return fileStamp{info.Size(), info.ModTime().UnixNano()}
}

func stampOf(path string) stamp {
	return stamp{
		main: fileStampOf(path), wal: fileStampOf(path + "-wal"),
		hasIndex: fileStampOf(path+"-shm") != fileStamp{}, hasJournal: fileStampOf(path+"-journal").size > 0,
	}
}

// stillHolds reports whether the store and its WAL are unchanged since the stamp was taken.
func (s stamp) stillHolds(path string) bool {
	return s.main == fileStampOf(path) && s.wal == fileStampOf(path+"-wal")
}

// isShared reports whether a host may have the store open.
func (s stamp) isShared() bool { return s.hasIndex && s.wal != fileStamp{} || s.hasJournal }

// isRecent reports whether a change may still come that leaves the stamp as it
// is: a file's time is coarse, and a commit takes effect after its last write.
func (s stamp) isRecent() bool { return time.Since(s.lastWrite()).Abs() < 2*time.Second }

func (s stamp) lastWrite() time.Time { return time.Unix(0, max(s.main.modified, s.wal.modified)) }
