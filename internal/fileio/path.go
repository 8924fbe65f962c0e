package fileio

import (
	"iter"
	"path/filepath"
	"strings"
)

// RealPath follows the links in a path that exists, Windows' junctions among them.
// On macOS and Windows, folders get the case that they have on disk. Only an
// absolute path is sure to give an absolute one.
func RealPath(path string) (string, error) { return realPath(path) }

// TrimExtendedPrefix turns Windows' \\?\C:\dir into C:\dir, and \\?\UNC\server into \\server.
func TrimExtendedPrefix(path string) string {
	if rest, ok := strings.CutPrefix(path, `\\?\UNC\`); ok {
		return `\\` + rest
	}
	return strings.TrimPrefix(path, `\\?\`)
}

// Resolve is [RealPath] for as much of a path as exists.
func Resolve(path string) string {
	if resolved, err := RealPath(path); err == nil {
		return resolved
	}
	if IsRoot(path) {
		return path
	}
	return filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path))
}

// IsRoot reports whether a path has no folder above it.
func IsRoot(path string) bool { return path == filepath.Dir(path) }

// Upwards yields a path and then each folder above it, the root included.
func Upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := path; yield(at) && !IsRoot(at); {
			at = filepath.Dir(at)
		}
	}
}
