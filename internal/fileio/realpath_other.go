//go:build !windows && !darwin

package fileio

import "path/filepath"

func realPath(path string) (string, error) { return filepath.EvalSymlinks(path) }
