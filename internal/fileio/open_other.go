//go:build !windows

package fileio

import "os"

// Open is [os.Open]. On Windows too, other programs can still move or delete the file.
func Open(path string) (*os.File, error) { return os.Open(path) }
