package claude

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenthue/agenthue/internal/run"
)

// earliestNeighbour is when the session began, which spares opening each of a project's
// older ones. It is zero if the host's clock was ahead.
func (f *finder) earliestNeighbour() time.Time {
	if f.opening.began.After(time.Now()) {
		return time.Time{}
	}
	return f.opening.began
}

// addNeighbour considers a file beside the lead's: a sub-agent's in the flat layout, or another session.
func (f *finder) addNeighbour(name string) (isDecided bool) {
	id, isFlat := strings.CutPrefix(strings.TrimSuffix(name, ".jsonl"), "agent-")
	switch {
	case name == filepath.Base(f.lead):
		return true
	case f.opening.sessionID == "":
		return f.isOpen
	case !isFlat:
		f.unopened = append(f.unopened, name)
		return true
	}
	path := filepath.Join(f.dir, name)
	o, isDecided := run.OpeningOf(f.Cache, path, readOpening)
	if isDecided && o.sessionID == f.opening.sessionID {
		t := f.Thread(path, f.childParser())
		t.ID, f.found = id, append(f.found, t)
	}
	return isDecided
}

// openSessions looks among the other sessions for teammates that have their own processes,
// and for agents that work on after /clear.
func (f *finder) openSessions() {
	const few = 32 // Past that, it is worth searching the lead's file first for whether it has a team.
	if len(f.unopened) > few && len(f.threads) == 0 && !f.teams.hasAny() {
		return
	}
	f.unopened = slices.DeleteFunc(f.unopened, func(name string) (isDecided bool) {
		path := filepath.Join(f.dir, name)
		o, isDecided := run.OpeningOf(f.Cache, path, readOpening)
		if isDecided {
			f.noteTeammate(path, o)
			f.noteLaterLines(path, o)
		}
		return isDecided
	})
}

// A teammateFile is the session of a teammate that has its own process.
type teammateFile struct{ path, id, name string }

func (f *finder) noteTeammate(path string, o opening) {
	if o.teammate != "" && o.team != "" && path != f.lead && f.panes[path] == "" {
		f.pending = append(f.pending, teammateFile{path, o.teammate + "@" + o.team, o.teammate})
	}
}

// addTeammate takes in a teammate's own session, and reports true, if the lead has named it.
func (f *finder) addTeammate(file teammateFile) bool {
	isOwn := f.teams.has(file.id)
	if isOwn {
		f.addPane(file, time.Time{})
	}
	return isOwn
}
