package copilot

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

var _ run.ProcessLister = Format{}

func (Format) ProcessFolder(env project.Env) string { return sessionsFolder(env) }

// Processes looks for the file inuse.PID.lock, which Copilot CLI keeps in the folder of
// each session that it has open. A host that is killed leaves the file behind.
func (Format) Processes(env project.Env) []run.Process {
	folder := sessionsFolder(env)
	ids := merge.Names(folder)
	found := make([]run.Process, len(ids))
	parallel.For(len(ids), func(i int, _ *struct{}) {
		for _, name := range merge.Names(filepath.Join(folder, ids[i])) {
			rest, isInUse := strings.CutPrefix(name, "inuse.")
			if !isInUse {
				continue
			}
			if pid, err := strconv.Atoi(strings.TrimSuffix(rest, ".lock")); err == nil && holdsLock(pid, filepath.Join(folder, ids[i], name)) {
				found[i] = run.Process{RunID: ids[i], PID: pid}
			}
		}
	})
	return slices.DeleteFunc(found, func(p run.Process) bool { return p.RunID == "" })
}

// holdsLock reports whether the process that wrote a lock is still running. Its id alone
// does not tell, since it may be a container's or have been given to another process.
func holdsLock(pid int, lock string) bool {
	// Copilot CLI 1.0.102 keeps inuse.PID.hold open beside the lock.
	if isOpen, isKnown := fileio.HasWriter(strings.TrimSuffix(lock, ".lock") + ".hold"); isKnown {
		return isOpen
	}
	const rounding = 5 * time.Second // of a process's start, and of a file's time
	started, isRunning := project.StartTime(pid)
	info, err := os.Stat(lock)
	return isRunning && err == nil && started.Before(info.ModTime().Add(rounding))
}

// KeepsProcessRecord is false for the first versions, whose sessions had no folder to keep a lock in.
func (Format) KeepsProcessRecord(recording run.Recording) bool {
	return filepath.Base(recording.Path) == eventsFile
}
