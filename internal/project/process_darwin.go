package project

import (
	"time"

	"golang.org/x/sys/unix"
)

// processStart gives the time as `TZ=UTC ps -o lstart=` prints it.
func processStart(pid int) (string, bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return "", false
	}
	return time.Unix(info.Proc.P_starttime.Sec, 0).UTC().Format(time.ANSIC), true
}
