//go:build !linux

package codex

import "io/fs"

// inodeOf is only needed on Linux, since no other system lists its locks.
func inodeOf(fs.FileInfo) uint64 { return 0 }
