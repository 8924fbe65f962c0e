package project

// ProcessStart returns a stamp of when a process started, which tells it from a
// later process with the same id. It is false if no such process is running.
// The stamp is "" if the system will not say.
func ProcessStart(pid int) (stamp string, isRunning bool) {
	if pid <= 0 || pid != int(int32(pid)) {
		return "", false
	}
	return processStart(pid)
}

// IsRunning reports whether the process that had this id and this stamp of
// [ProcessStart] is still running. With an empty stamp, any process with the id counts.
func IsRunning(pid int, stamp string) bool {
	now, isRunning := ProcessStart(pid)
	return isRunning && (stamp == "" || now == "" || stamp == now)
}
