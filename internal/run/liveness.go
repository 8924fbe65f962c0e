package run

import (
	"slices"
	"time"
)

const (
	// With no word from its host, a run counts as live for this long after its last line.
	liveFor = 30 * time.Minute

	// WaitsFor is how long it does if a question is open: whoever must answer may be away.
	WaitsFor = 8 * time.Hour
)

// Has reports whether any agent has this status.
func (s *State) Has(status Status) bool {
	return slices.ContainsFunc(s.Agents, func(a *Agent) bool { return a.Status == status })
}

// MayBeLive reports whether a run that has been quiet for so long counts as live.
func (s *State) MayBeLive(quiet time.Duration) bool {
	return quiet < liveFor || quiet < WaitsFor && s.Has(Waiting)
}

// IsAbandoned reports whether nothing more is to be expected of an agent that has
// been quiet for so long. A run that is resumed does not resume its agents.
func (a *Agent) IsAbandoned(isRunLive bool, quiet time.Duration) bool {
	return !isRunLive || a.Status != Waiting && quiet > WaitsFor
}

// LastStatus is how the agent stands if nothing more comes from it.
func (a *Agent) LastStatus() Status {
	switch {
	case a.Status != Running && a.Status != Waiting && a.Status != Queued:
		return a.Status
	case a.Parent == "" && a.Activity == "" && a.Question == "":
		return Idle // not every host records the end of a turn
	}
	return Stopped
}
