package run

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/project"
)

// Process is a host that is running now, as it describes itself. It tells what a
// run's own lines cannot: that the run is still open, and that a prompt is on screen.
type Process struct {
	RunID  string
	PID    int       // 0 if the host does not say
	Began  time.Time // when the process started, if the host says
	Status Status    // Running, Idle or Waiting; empty if the host says only that it is alive
	Since  time.Time // when it took that status

	// The tmux pane that it is in, such as "%3", and the socket of its server, if the host says.
	Pane, Socket string

	// WantsPermission says that it waits for the human to allow a tool call.
	WantsPermission bool

	// IsOutOfSight is set for a record that was written in a container or on another
	// machine. Its PID means nothing here, so the host may or may not be running.
	IsOutOfSight bool
}

// ProcessLister is a [Format] whose host keeps a record of its processes.
type ProcessLister interface {
	Processes(project.Env) []Process

	// ProcessFolder is where the host keeps those records, or "" if they cannot be read
	// on this system. If it exists, a run below its parent that has no Process is over.
	ProcessFolder(project.Env) string
}

// PartialLister is a [ProcessLister] whose host records only some of its processes.
type PartialLister interface {
	// KeepsProcessRecord reports whether the run would have a Process while it is open.
	KeepsProcessRecord(Recording) bool
}

// RunID is the recording's ID or, until that is known, its file's name, which most hosts make from it.
func (r Recording) RunID() string {
	if r.ID != "" || r.Path == "" {
		return r.ID
	}
	return strings.TrimSuffix(filepath.Base(r.Path), ".jsonl")
}
