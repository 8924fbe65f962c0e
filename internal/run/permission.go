package run

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// A prompt is on a host's screen, and waits for the human. Most hosts do not record it in the run.
type prompt struct {
	question string
	since    time.Time
}

const unknownCall = "Allow a tool call?"

// prompts is those that are still open, by the agent that each is for.
func (t *Tracker) prompts(s *State, host HostSigns) map[string]prompt {
	open := map[string]prompt{}
	for id, since := range askers(s, host.Waiting) {
		// Not every host has a hook that fires at the answer, so any later sign counts as one.
		if p := t.progressOf(cmp.Or(id, LeadID)); !p.unblocked.After(since) && !host.hasMovedOnSince(since) {
			if id != "" {
				open[id] = prompt{p.permission(), since}
			} else if _, isAsking := open[LeadID]; !isAsking {
				open[LeadID] = prompt{unknownCall, since}
			}
		}
	}
	if p := host.Process; p != nil && p.Status == Waiting && len(open) == 0 && !s.Has(Waiting) && len(s.Agents) > 0 {
		id, question := t.guessAsker(p)
		open[cmp.Or(s.Agent(id), s.Agents[0]).ID] = prompt{question, p.Since}
	}
	return open
}

// askers is who waits, by the run's own ids. A hook may know an agent by several ids, which
// then have one time. The id "" stands for agents that are not in the run yet.
func askers(s *State, waiting map[string]time.Time) map[string]time.Time {
	if len(waiting) == 0 {
		return nil
	}
	byID := map[string]time.Time{}
	for _, a := range s.Agents {
		if since := cmp.Or(waiting[a.ID], waiting[a.Call]); !since.IsZero() {
			byID[a.ID] = since
		}
	}
	known := slices.Collect(maps.Values(byID))
	for _, since := range waiting {
		if !slices.ContainsFunc(known, since.Equal) && since.After(byID[""]) {
			byID[""] = since
		}
	}
	return byID
}

// hasMovedOnSince reports whether the host has said, after that time, that it does not wait.
func (h HostSigns) hasMovedOnSince(at time.Time) bool {
	return h.Process != nil && (h.Process.Status == Running || h.Process.Status == Idle) && h.Process.Since.After(at)
}

// permission words the prompt for the agent's oldest open call, since hosts ask in order.
func (p progress) permission() string {
	if len(p.calls) == 0 {
		return unknownCall
	}
	return "Allow " + p.calls[0].summary + "?"
}

// guessAsker is for a host that says that it waits, but not for which agent. That is
// the lead, unless only one agent's call can have caused the prompt.
func (t *Tracker) guessAsker(host *Process) (agent, question string) {
	if !host.WantsPermission {
		return LeadID, "A prompt is on the host's screen"
	}
	var callers, justNow []string
	for id, p := range t.progress {
		if len(p.calls) > 0 && p.calls[0].at.Before(host.Since.Add(writeDelay)) {
			callers = append(callers, id)
			if host.Since.Sub(p.calls[len(p.calls)-1].at) < writeDelay {
				justNow = append(justNow, id)
			}
		}
	}
	if len(justNow) == 1 {
		callers = justNow
	}
	if len(callers) != 1 {
		return LeadID, unknownCall
	}
	return callers[0], t.progress[callers[0]].permission()
}
