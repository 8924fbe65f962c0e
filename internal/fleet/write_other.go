//go:build !unix

package fleet

import "os"

func inherit(*os.File, os.FileInfo) error { return nil }
