package claude

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

var _ run.ProcessLister = Format{}

// ProcessFolder is where each Claude Code keeps a file while it runs.
func (Format) ProcessFolder(env project.Env) string {
	return filepath.Join(host.Claude.DataDir(env), "sessions")
}

func (f Format) Processes(env project.Env) []run.Process { return processesIn(f.ProcessFolder(env)) }

func processesIn(folder string) (found []run.Process) {
	if !filepath.IsAbs(folder) {
		return nil
	}
	for _, name := range merge.Names(folder) {
		if filepath.Ext(name) != ".json" {
			continue
		}
		data, _ := fileio.Read(filepath.Join(folder, name), nil) // it may have just exited
		if p, stamp := readProcess(gjson.ParseBytes(data)); p.RunID != "" && (p.IsOutOfSight || project.IsRunning(p.PID, stamp)) {
			found = append(found, p)
		}
	}
	return found
}

// readProcess also returns the stamp of the process's start, which tells the file of
// a host that was killed from that of a later process with its id.
func readProcess(record gjson.Result) (p run.Process, stamp string) {
	p = run.Process{
		RunID: record.Get("sessionId").Str, PID: int(record.Get("pid").Int()), Began: run.UnixMilli(record.Get("startedAt").Int()),
		Status: run.Running, Since: run.UnixMilli(record.Get("statusUpdatedAt").Int()),
		IsOutOfSight: isOtherDomain(record.Get("pidDomain").Str),
	}
	switch status, reason := record.Get("status").Str, record.Get("waitingFor").Str; {
	case status == "idle":
		p.Status = run.Idle
	case status == "waiting" && reason != "dialog open": // the human opened that one
		p.Status, p.WantsPermission = run.Waiting, reason == "permission prompt"
	}
	if place := record.Get("tmux").Str; strings.Contains(place, ".%") { // SESSION:@WINDOW.%PANE
		p.Pane = place[strings.LastIndex(place, ".%")+1:]
	}
	if runtime.GOOS == "windows" {
		return p, record.Get("procStartFt").String()
	}
	return p, record.Get("procStart").String()
}

// isOtherDomain reports whether a record's process ids are a container's or another
// machine's. On Linux, the host names their domain as "linux:MACHINE:pid:[NAMESPACE]".
func isOtherDomain(domain string) bool {
	rest, isLinux := strings.CutPrefix(domain, "linux:")
	if !isLinux {
		return false
	}
	machine, namespace, _ := strings.Cut(rest, ":")
	data, _ := fileio.Read("/etc/machine-id", nil) // many containers have none
	own := strings.TrimSpace(string(data))
	return project.IsOtherNamespace(namespace) || machine != "" && own != "" && machine != own
}

// hasLiveTeam reports whether the session in a file is open now, and teammates may be
// at work in it. Those that work on after /clear need not have written anything since.
func hasLiveTeam(path string) bool {
	dataDir := filepath.Dir(filepath.Dir(filepath.Dir(path)))
	return len(merge.Names(filepath.Join(dataDir, "teams"))) > 0 &&
		slices.ContainsFunc(processesIn(filepath.Join(dataDir, "sessions")), func(p run.Process) bool { return p.RunID == stemOf(path) })
}
