//go:build !unix

package cli

import "os"

// onceUnread cannot tell here, so the next write finds the pipe closed.
func onceUnread(*os.File, func()) {}
