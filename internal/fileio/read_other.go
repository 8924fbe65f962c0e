//go:build !unix

package fileio

import "os"

func open(path string) (file *os.File, size int64, isRegular bool, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, false, err
	}
	file, err = Open(path)
	return file, info.Size(), info.Mode().IsRegular(), err
}
