package find

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/ledger"
)

// Hosts is what the hosts on this machine said of themselves at one moment.
type Hosts struct {
	env       project.Env
	at        time.Time
	processes map[ledger.Key]run.Process

	// homes has, by host, the folder in which each open run has a process.
	homes map[string]string

	ledgers func() map[ledger.Key]bool
}

// RunningHosts reads each host's own record of its processes.
func RunningHosts(env project.Env) *Hosts {
	h := &Hosts{env: env, at: time.Now(), processes: map[ledger.Key]run.Process{}, homes: map[string]string{}}
	h.ledgers = sync.OnceValue(func() map[ledger.Key]bool { return ledger.Keys(env) })
	for _, format := range formats() {
		lister, ok := format.(run.ProcessLister)
		if !ok {
			continue
		}
		for _, process := range lister.Processes(env) {
			// A container that was killed leaves its record, and the run may be resumed here.
			key := ledger.Key{Host: format.Host(), Run: process.RunID}
			if other, ok := h.processes[key]; !ok || other.IsOutOfSight && (!process.IsOutOfSight || process.Began.After(other.Began)) {
				h.processes[key] = process
			}
		}
		if folder := lister.ProcessFolder(env); filepath.IsAbs(folder) {
			if _, err := os.Stat(folder); err == nil { // older versions keep no record
				h.homes[format.Host()] = filepath.Dir(folder)
			}
		}
	}
	return h
}

// Signs is what tells whether a run's host still has it open.
func (h *Hosts) Signs(r run.Recording) run.HostSigns {
	if r.Format == nil || r.RunID() == "" {
		return run.HostSigns{}
	}
	signs := h.recordedSigns(r)
	if !r.IsStream || r.Path == "" {
		return signs
	}
	// A stream in a file is like one in a pipe: it ends when its writer closes it.
	switch hasWriter, isKnown := fileio.HasWriter(r.Path); {
	case isKnown && !hasWriter:
		return run.HostSigns{Gone: h.at}
	case hasWriter && signs.Process == nil:
		signs.Process, signs.Gone = &run.Process{RunID: r.RunID()}, time.Time{}
	}
	return signs
}

// recordedSigns is what a run's host says of it, in its own records and through its shim.
func (h *Hosts) recordedSigns(r run.Recording) run.HostSigns {
	key := keyOf(r)
	shim := ledger.Read(h.env, key).Presence
	isShimOutOfSight := project.IsOtherNamespace(shim.Namespace)
	hasShimLeft := !shim.Ended.IsZero() || shim.PID > 0 && !isShimOutOfSight && !project.IsRunning(shim.PID, shim.Started)
	var signs run.HostSigns
	if !hasShimLeft {
		signs = run.HostSigns{Pane: shim.Pane, Socket: shim.Socket, Waiting: shim.Waiting}
	}
	switch process, isListed := h.processes[key]; {
	case isListed && !process.IsOutOfSight:
		if signs.Process = &process; process.Pane != "" && process.Pane != signs.Pane {
			signs.Pane, signs.Socket = process.Pane, process.Socket
		}
	case process.IsOutOfSight, isShimOutOfSight && !hasShimLeft: // with neither a Process nor Gone, time decides
		if process.WantsPermission && len(signs.Waiting) == 0 {
			signs.Waiting = map[string]time.Time{unnamedAgent: process.Since}
		}
	case h.isRecorded(r): // the shim's process may have gone on to another run
		return run.HostSigns{Gone: h.at}
	case hasShimLeft:
		signs.Gone = cmp.Or(shim.Ended, h.at)
	case shim.PID > 0:
		signs.Process = &run.Process{RunID: key.Run, PID: shim.PID}
	}
	return signs
}

// unnamedAgent stands for whichever agent waits, where a host does not say. No run has this id.
const unnamedAgent = "?"

func keyOf(r run.Recording) ledger.Key { return ledger.Key{Host: r.Format.Host(), Run: r.RunID()} }

// isRecorded reports whether the host would list a process for the run, were it open. That
// holds for a run in the host's own folder and for a saved stream, but not for a copy.
func (h *Hosts) isRecorded(r run.Recording) bool {
	home := h.homes[r.Format.Host()]
	if home == "" {
		return false
	}
	_, isInside := project.Inside(home, r.Path)
	partial, isPartial := r.Format.(run.PartialLister)
	return (isInside || r.IsStream && r.ID != "" && r.Path != "") && (!isPartial || partial.KeepsProcessRecord(r))
}

// MayBeOpen reports whether a listed run's Signs may have a Process. It is cheap enough
// to ask of thousands of runs, and so passes over ledgers that have been idle for long.
func (h *Hosts) MayBeOpen(r run.Recording) bool {
	const longestIdle = 7 * 24 * time.Hour
	if _, isListed := h.processes[keyOf(r)]; isListed {
		return true
	}
	return h.at.Sub(r.Updated) < longestIdle && h.ledgers()[keyOf(r)] && !h.isRecorded(r)
}

// RunOf is the id of the run that a process has open, or "".
func (h *Hosts) RunOf(pid int) string {
	for key, process := range h.processes {
		if process.PID == pid && pid != 0 && !process.IsOutOfSight {
			return key.Run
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
