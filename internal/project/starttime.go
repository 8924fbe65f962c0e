package project

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// StartTime is the stamp of [ProcessStart] as a time. It is zero if the system will not say.
func StartTime(pid int) (started time.Time, isRunning bool) {
	stamp, isRunning := ProcessStart(pid)
	count, err := strconv.ParseInt(stamp, 10, 64)
	switch {
	case err != nil:
		started, _ = time.Parse(time.ANSIC, stamp) // macOS
	case runtime.GOOS == "windows":
		const unixEpoch, perMicrosecond = 116_444_736_000_000_000, 10 // as a FILETIME
		started = time.UnixMicro((count - unixEpoch) / perMicrosecond)
	default:
		const tick = time.Second / 100 // Linux's USER_HZ
		data, _ := os.ReadFile("/proc/uptime")
		seconds, _, _ := strings.Cut(string(data), " ")
		if uptime, err := time.ParseDuration(seconds + "s"); err == nil {
			started = time.Now().Add(time.Duration(count)*tick - uptime)
		}
	}
	return started, isRunning
}
