package find

import (
	"os"
	"path/filepath"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
)

// Hosts is what the hosts on this machine said of themselves at one moment.
type Hosts struct {
	env       project.Env
	at        time.Time
	processes map[hostRun]run.Process

	// homes has, by host, the folder in which each open run has a process.
	homes map[string]string
}

type hostRun struct{ host, id string }

// RunningHosts reads each host's own record of its processes.
func RunningHosts(env project.Env) *Hosts {
	h := &Hosts{env: env, at: time.Now(), processes: map[hostRun]run.Process{}, homes: map[string]string{}}
	for _, format := range formats() {
		lister, ok := format.(run.ProcessLister)
		if !ok {
			continue
		}
		for _, process := range lister.Processes(env) {
			h.processes[hostRun{format.Host(), process.RunID}] = process
		}
		if folder := lister.ProcessFolder(env); filepath.IsAbs(folder) {
			if _, err := os.Stat(folder); err == nil { // older versions keep no record
				h.homes[format.Host()] = filepath.Dir(folder)
			}
		}
	}
	return h
}

// Signs is what a run's host says of it.
func (h *Hosts) Signs(r run.Recording) (signs run.HostSigns) {
	if r.Format == nil || r.RunID() == "" {
		return signs
	}
	key := hostRun{r.Format.Host(), r.RunID()}
	if process, ok := h.processes[key]; ok {
		signs.Process, signs.Pane, signs.Socket = &process, process.Pane, process.Socket
	} else if h.isAtHome(r) {
		signs.Gone = h.at
	}
	return signs
}

// isAtHome reports whether the run is not a copy, and its host records its processes.
func (h *Hosts) isAtHome(r run.Recording) bool {
	home := h.homes[r.Format.Host()]
	if home == "" {
		return false
	}
	_, isInside := project.Inside(home, r.Path)
	return isInside
}

// IsRunning reports whether the host's own record has the run. It reads no file.
func (h *Hosts) IsRunning(r run.Recording) bool {
	_, ok := h.processes[hostRun{r.Format.Host(), r.ID}]
	return ok
}

// RunOf is the id of the run that a process has open, or "".
func (h *Hosts) RunOf(pid int) string {
	for key, process := range h.processes {
		if process.PID == pid && pid != 0 {
			return key.id
		}
	}
	return ""
}

// HasNewRun reports whether a host has opened a run since earlier.
func (h *Hosts) HasNewRun(earlier *Hosts) bool {
	for key := range h.processes {
		if _, ok := earlier.processes[key]; !ok {
			return true
		}
	}
	return false
}
