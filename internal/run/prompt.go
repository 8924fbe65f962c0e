package run

import (
	"slices"
	"strings"
	"time"
)

// PendingCalls is each agent's calls that have no result yet. One of them may be
// why a host asks for permission.
type PendingCalls map[string][]pendingCall

type pendingCall struct {
	id, summary string
	at          time.Time
}

// Apply folds in an event.
func (p PendingCalls) Apply(e *Event) {
	calls, ok := p[e.Agent]
	switch {
	case e.Kind == Tool:
		const most = 32 // some hosts never record a result
		p[strings.Clone(e.Agent)] = append(calls[max(0, len(calls)-most):], pendingCall{strings.Clone(e.Call), e.Tool + " " + e.Text, e.Time})
	case e.Kind == Result && ok:
		p[strings.Clone(e.Agent)] = slices.DeleteFunc(calls, func(c pendingCall) bool { return c.id == e.Call })
	case e.Kind == End, e.Kind == TurnEnd, e.Kind == Error:
		delete(p, e.Agent)
	}
}

// Prompt is whom a prompt on a waiting host's screen is for, and what it asks. The
// host does not say, so it is the lead unless just one agent's call can have caused it.
func (p PendingCalls) Prompt(host *Process) (agent, question string) {
	if !host.WantsPermission {
		return LeadID, "A prompt is on the host's screen"
	}
	const soonAfter = 2 * time.Second
	var callers, justNow []string
	for id, calls := range p {
		if len(calls) > 0 && calls[0].at.Before(host.Since.Add(soonAfter)) {
			callers = append(callers, id)
			if host.Since.Sub(calls[len(calls)-1].at) < soonAfter {
				justNow = append(justNow, id)
			}
		}
	}
	if len(justNow) == 1 {
		callers = justNow
	}
	if len(callers) != 1 {
		return LeadID, "Allow a tool call?"
	}
	return callers[0], "Allow " + p[callers[0]][0].summary + "?"
}
