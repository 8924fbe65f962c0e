package claude

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Processes reads the file that each Claude Code keeps in sessions/ while it runs.
func (Format) Processes(env project.Env) (found []run.Process) {
	folder := filepath.Join(host.Claude.DataDir(env), "sessions")
	if !filepath.IsAbs(folder) {
		return nil
	}
	for _, name := range merge.Names(folder) {
		if filepath.Ext(name) != ".json" {
			continue
		}
		data, _ := fileio.Read(filepath.Join(folder, name), nil) // it may have just exited
		record := gjson.ParseBytes(data)
		p := run.Process{RunID: record.Get("sessionId").Str, Status: run.Running, Since: run.UnixMilli(record.Get("statusUpdatedAt").Int())}
		switch status, reason := record.Get("status").Str, record.Get("waitingFor").Str; {
		case status == "idle":
			p.Status = run.Idle
		case status == "waiting" && reason != "dialog open": // the human opened that one
			p.Status, p.WantsPermission = run.Waiting, reason == "permission prompt"
		}
		if p.RunID != "" && isRunning(int(record.Get("pid").Int()), record.Get("procStart").String()) {
			found = append(found, p)
		}
	}
	return found
}

// isRunning guards against the file of a host that was killed. On Linux, the time
// at which it started tells it from a later process with its id.
func isRunning(pid int, started string) bool {
	if pid <= 0 {
		return false
	}
	if runtime.GOOS == "linux" {
		const startField = 19 // counted from the one after the name, which may hold spaces
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		return len(fields) > startField && fields[0] != "Z" && (started == "" || fields[startField] == started)
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
