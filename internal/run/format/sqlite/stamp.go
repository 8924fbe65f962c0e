package sqlite

import (
	"os"
	"time"
)

// A stamp is what shows of a store's files without opening them: closing one
// would drop all of this process's locks on it.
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

// stillHolds reports whether what was read without locks is as it was, with
// nothing added.
func (s stamp) stillHolds(path string) bool {
	return s.main == fileStampOf(path) && s.wal == fileStampOf(path+"-wal")
}

// isShared reports whether a host may have the store open.
func (s stamp) isShared() bool { return s.hasIndex && s.wal != fileStamp{} || s.hasJournal }

// isRecent reports whether a change may still come that leaves the stamp as it
// is: a file's time is coarse, and a commit takes effect after its last write.
func (s stamp) isRecent() bool {
	return time.Since(time.Unix(0, max(s.main.modified, s.wal.modified))).Abs() < 2*time.Second
}
