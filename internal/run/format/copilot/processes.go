package copilot

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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
			if pid, err := strconv.Atoi(strings.TrimSuffix(rest, ".lock")); err == nil && project.IsRunning(pid, "") {
				found[i] = run.Process{RunID: ids[i], PID: pid}
			}
		}
	})
	return slices.DeleteFunc(found, func(p run.Process) bool { return p.RunID == "" })
}

// KeepsProcessRecord is false for the first versions, whose sessions had no folder to keep a lock in.
func (Format) KeepsProcessRecord(recording run.Recording) bool {
	return filepath.Base(recording.Path) == eventsFile
}
