//go:build aix || linux || solaris

package terminal

import "golang.org/x/sys/unix"

const setModes = unix.TCSETS
