//go:build !linux

package fileio

// HasWriter cannot tell on this system whether a process has a file open for writing.
func HasWriter(string) (has, isKnown bool) { return false, false }
