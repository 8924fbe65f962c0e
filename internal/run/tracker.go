package run

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Tracker keeps what a [Snapshot] needs besides the State: the timeline, and when
// each agent last gave a sign of life. Its zero value is an empty run.
type Tracker struct {
	Timeline Timeline
	Heard    time.Time // the latest sign of life of any agent

	progress map[string]*progress // by agent
}

// progress is how far one agent has got.
type progress struct {
	first, last time.Time // signs of life
	asked       time.Time // when its open question came, or zero
	owesReply   bool      // the human has asked for something, and it has done nothing since

	calls []pendingCall

	// unblocked is the latest time at which the agent was surely not waiting for permission.
	unblocked time.Time
}

// A pendingCall has no result yet, and so may be why a host asks for permission.
type pendingCall struct {
	id, summary string
	at          time.Time
}

// writeDelay is how long a host may take to record what has happened.
const writeDelay = 2 * time.Second

// Track folds in an event that s has just been given, and returns the event's place
// on the timeline. heard is when the event came by this machine's clock, which a
// run that is replayed, or has no times, does not share.
func (t *Tracker) Track(s *State, e *Event, heard time.Time) time.Time {
	at := t.Timeline.Apply(s, e)
	if !e.Kind.IsActivity() {
		return at
	}
	if heard.After(t.Heard) {
		t.Heard = heard
	}
	a := s.Agent(cmp.Or(e.Agent, LeadID))
	if a == nil {
		return at
	}
	p := t.progress[a.ID]
	if p == nil {
		if t.progress == nil {
			t.progress = map[string]*progress{}
		}
		p = &progress{first: heard}
		t.progress[a.ID] = p
	}
	p.last = heard
	if e.Agent != "" || e.Kind == Rewind {
		p.owesReply = false
	} else if e.Kind == Message && e.To == "" && !IsCommand(e.Text) {
		p.owesReply = true
	}
	if a.Status != Waiting {
		p.asked = time.Time{}
	} else if p.asked.IsZero() || e.Agent == "" && !IsCommand(e.Text) {
		p.asked = heard
	}
	if to := t.progress[e.To]; to != nil { // it has been given something to go on with
		to.last = heard
	}
	p.noteCalls(e, cmp.Or(e.Time, heard))
	return at
}

func (p *progress) noteCalls(e *Event, at time.Time) {
	switch e.Kind {
	case Tool:
		const most = 32 // some hosts never record a result
		if e.Status == "" {
			p.calls = append(p.calls[max(0, len(p.calls)-most):], pendingCall{strings.Clone(e.Call), e.Tool + " " + e.Text, at})
		}
	case Result:
		p.calls = slices.DeleteFunc(p.calls, func(c pendingCall) bool { return c.id == e.Call })
		if len(p.calls) == 0 { // while another call is open, the prompt may be for that one
			p.unblocked = at
		}
	case Message, Transfer:
		// The words that lead up to a call may be recorded after its prompt appears.
		if before := at.Add(-writeDelay); e.Agent != "" && before.After(p.unblocked) {
			p.unblocked = before
		}
	case End, TurnEnd, Error, Rewind:
		p.calls, p.unblocked = nil, at
	default:
	}
}

// progressOf is empty for an agent that has given no sign.
func (t *Tracker) progressOf(id string) progress {
	if p := t.progress[id]; p != nil {
		return *p
	}
	return progress{}
}
