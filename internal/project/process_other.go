//go:build !linux && !darwin && !windows

package project

import (
	"errors"
	"os"
	"syscall"
)

func processStart(pid int) (string, bool) {
	process, err := os.FindProcess(pid)
	return "", err == nil && !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
