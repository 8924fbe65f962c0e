package run

import (
	"slices"
	"time"
)

const (
	// LiveFor is how long a run counts as live after its last line, if its host gives no sign.
	LiveFor = 30 * time.Minute

	// WaitsFor is how long it counts as live if a question is open: the human may be away.
	WaitsFor = 8 * time.Hour
)

// Signs is what tells whether a run goes on, besides its events.
type Signs struct {
	HostSigns
	Now     time.Time
	Written time.Time // when the run's file was last written, if that is known

	IsOpenPipe bool
	HasEnded   bool // the input was a pipe, and has been read to its end
}

// HostSigns is what a run's host says of itself. Its zero value says nothing, as for a copy.
type HostSigns struct {
	Process *Process  // nil unless the host is known to be running
	Gone    time.Time // by when the host is known to have left the run, or zero

	// The tmux pane that the host is in, and the socket of its server, where those are known.
	Pane, Socket string

	// Waiting has the agents that the host's hooks have seen ask for permission, and when.
	Waiting map[string]time.Time
}

// HasLeftSince reports whether the host has left a run that was last written at that
// time. Any later line is from a host that gives no sign, such as one in a container.
func (h HostSigns) HasLeftSince(written time.Time) bool {
	return !h.Gone.IsZero() && written.Before(h.Gone.Add(writeDelay))
}

// liveness is whether a run goes on, and how that is known.
type liveness int

const (
	isOpen     liveness = iota // its host has it open, or its pipe is open
	isClosed                   // its host has left it, or its pipe has ended
	isRecent                   // there is no such sign, and it was written lately
	isTimedOut                 // there is no such sign, and it has long been quiet
)

func (t *Tracker) liveness(s *State, signs Signs, hasPrompt bool) liveness {
	quiet := min(signs.Now.Sub(t.Heard), signs.Now.Sub(signs.Written))
	switch {
	case signs.HasEnded && (s.Recording.IsStream || signs.Process == nil):
		return isClosed
	case signs.IsOpenPipe || signs.Process != nil:
		return isOpen
	case signs.HasLeftSince(t.Heard):
		return isClosed
	case quiet < LiveFor, quiet < WaitsFor && (hasPrompt || s.Has(Waiting)):
		return isRecent
	}
	return isTimedOut
}

// Has reports whether any agent has this status.
func (s *State) Has(status Status) bool {
	return slices.ContainsFunc(s.Agents, func(a *Agent) bool { return a.Status == status })
}
