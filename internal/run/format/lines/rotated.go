package lines

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenthue/agenthue/internal/fileio"
)

// A rotatedFile is one that rotation has put beside the followed file.
type rotatedFile struct {
	os.FileInfo
	tail []byte // its last bytes, which tell it from a later file that gets the same inode
}

// openNewlyRotated opens the rotated files that were not there at the last check,
// the oldest first. It leaves out those already open, and current, which may be nil.
func (f *followed) openNewlyRotated(current os.FileInfo) (places []place) {
	// A file that is being renamed can be missing from one listing, so the last two are kept.
	before := slices.Concat(f.listedBefore, f.listed)
	open := slices.Concat(f.renamed, []place{{info: f.info}, {info: current}})
	f.listedBefore, f.listed = f.listed, nil
	for _, path := range rotatedPaths(f.path) {
		file, info, err := fileio.OpenRegular(path)
		if err != nil {
			continue
		}
		if info.Size() == 0 {
			_ = file.Close()
			continue
		}
		f.listed = append(f.listed, rotatedFile{info, tailOf(file, info.Size())})
		isSeen := slices.ContainsFunc(before, func(r rotatedFile) bool {
			return os.SameFile(r.FileInfo, info) && bytes.Equal(r.tail, tailOf(file, r.Size()))
		})
		if isSeen || slices.ContainsFunc(open, func(p place) bool { return os.SameFile(p.info, info) }) {
			_ = file.Close()
		} else {
			places = append(places, place{file: file, info: info})
		}
	}
	slices.SortFunc(places, func(a, b place) int { return compareAge(a.info, b.info) })
	return places
}

func tailOf(file *os.File, end int64) []byte {
	size := min(end, 256)
	return readAt(file, end-size, int(size))
}

// isListed reports whether the file being read is among the rotated ones.
func (f *followed) isListed() bool {
	return slices.ContainsFunc(f.listed, func(r rotatedFile) bool { return os.SameFile(f.info, r.FileInfo) })
}

// compareAge puts the older file first. Within one tick of the clock, that is the
// higher number, as in log.2 and log.1, or the earlier date.
func compareAge(a, b os.FileInfo) int {
	byName := cmp.Or(len(a.Name())-len(b.Name()), strings.Compare(a.Name(), b.Name()))
	if stamp := a.Name()[len(strings.TrimRight(a.Name(), "0123456789")):]; strings.HasSuffix(a.Name(), "."+stamp) && len(stamp) < dateDigits {
		byName = -byName
	}
	return cmp.Or(a.ModTime().Compare(b.ModTime()), byName)
}

const dateDigits = 8

// rotatedPaths lists app.log.1, app.log-20260101, app.log.old and app-2026-01-01.log
// for app.log. It leaves out compressed files, and app-2.log, which is another's log.
func rotatedPaths(path string) (paths []string) {
	if target, err := fileio.RealPath(path); err == nil {
		path = target
	}
	dir, name := filepath.Split(path)
	extension := filepath.Ext(name)
	entries, _ := os.ReadDir(filepath.Clean(dir))
	for _, entry := range entries {
		suffix, hasName := strings.CutPrefix(entry.Name(), name)
		middle, hasStem := strings.CutPrefix(entry.Name(), strings.TrimSuffix(name, extension))
		middle, hasExtension := strings.CutSuffix(middle, extension)
		if hasName && (isStamp(suffix) || suffix == ".old") || hasStem && hasExtension && isStamp(middle) && len(middle) > dateDigits {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func isStamp(s string) bool {
	return len(s) > 1 && strings.IndexByte(".-_", s[0]) >= 0 && strings.Trim(s, "0123456789.-_T") == ""
}
