//go:build !unix

package fleet

import "os"

func inherit(*os.File, string, os.FileInfo) error { return nil }
