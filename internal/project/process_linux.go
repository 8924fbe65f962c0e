package project

import (
	"os"
	"strconv"
	"strings"
)

// processStart gives clock ticks since boot, as proc_pid_stat(5) has them.
func processStart(pid int) (string, bool) {
	const startField = 19 // counted from the state, which follows a name that may hold spaces
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	stat := string(data)
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startField || fields[0] == "Z" {
		return "", false
	}
	return fields[startField], true
}
