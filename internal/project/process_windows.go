package project

import (
	"errors"
	"strconv"

	"golang.org/x/sys/windows"
)

// processStart gives the creation time as a FILETIME, in decimal.
func processStart(pid int) (string, bool) {
	const stillActive = 259
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return "", errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing was written
	// A process that has ended can be opened for as long as anyone holds a handle to it.
	var code uint32
	if windows.GetExitCodeProcess(process, &code) == nil && code != stillActive {
		return "", false
	}
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(process, &created, &exited, &kernel, &user) != nil {
		return "", true
	}
	return strconv.FormatUint(uint64(created.HighDateTime)<<32|uint64(created.LowDateTime), 10), true
}
