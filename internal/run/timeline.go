package run

import (
	"slices"
	"sort"
	"time"

	"github.com/agenthue/agenthue/internal/draw/timeaxis"
)

// Timeline is when each agent of a run worked, and what happened meanwhile. Its
// zero value is an empty run. Its memory grows with the agents and not with the
// events: as it fills, moments that lie close together are kept as one.
type Timeline struct {
	Start, End time.Time
	Gaps       []timeaxis.Span // the longest stretches with no event, in order

	// IsUntimed is set while no event has had a time. Each event that is shown then
	// takes one second, from the start of 1970.
	IsUntimed bool

	lanes    []*Lane
	isNested bool // lanes are in the order of the tree
	byID     map[string]*Lane
	now      time.Time
	kept     int           // moments and spans, in all lanes
	grain    time.Duration // moments that are closer than this are one
}

// Lane is one agent's part of a [Timeline]. Each list is in order of time.
type Lane struct {
	Agent *Agent
	Depth int // how many callers are above it

	Work, Waits     []timeaxis.Span // at work; waiting for the human
	Tools, Failures []time.Time     // a log's lines count as tools
	Calls           []Call

	// Lines is how many lines of a log it wrote.
	Lines int

	// Worked is the time that it spent at work, up to its last event.
	Worked time.Duration

	status Status
	last   time.Time
	joined int
}

// Call is a task or the conversation being given to another agent. It is an
// alias, identical to widget.Call, so that a view passes calls on without a copy.
type Call = struct {
	At time.Time
	To string
}

// Apply folds in an event that s has just been given. It returns the event's
// place on the timeline, which differs from its Time if it has none.
func (t *Timeline) Apply(s *State, e *Event) time.Time {
	if e.Kind == Join {
		t.join(s.Agent(e.Agent))
	}
	if !e.Kind.IsActivity() {
		return t.now
	}
	if e.Agent == "" && e.Kind == Message && IsCommand(e.Text) && !e.Time.IsZero() {
		return e.Time // an /exit hours later is no part of the work
	}
	t.advance(e)
	lane, to := t.byID[e.Agent], t.byID[e.To]
	if lane == nil {
		t.follow(t.byID[LeadID]) // the human sets it to work
		return t.now
	}
	if e.Kind == Rewind && !lane.last.IsZero() {
		// A prompt that was cancelled leaves no line, so the work ended at the last one.
		t.followTo(lane, lane.last)
	}
	t.follow(lane)
	switch {
	case e.Status == Failed && (e.Kind == Result || e.Kind == Tool), e.Kind == Error:
		t.addMoment(&lane.Failures, lane.last)
	case e.Kind == Tool:
		t.addMoment(&lane.Tools, lane.last)
	case e.Raw != "":
		t.addMoment(&lane.Tools, lane.last)
		lane.Lines++
	case to != nil && (e.Kind == Transfer || e.Kind == Handoff):
		if n := len(lane.Calls); n == 0 || lane.last.Sub(lane.Calls[n-1].At) >= t.grain {
			lane.Calls, t.kept = append(lane.Calls, Call{lane.last, to.Agent.ID}), t.kept+1
		}
		if e.Kind == Handoff {
			t.follow(to)
		}
	}
	const mostKept, perLane = 1 << 17, 16
	if most := mostKept + perLane*len(t.lanes); t.kept > most {
		for t.kept > most*3/4 {
			t.coarsen()
		}
	}
	return t.now
}

func (t *Timeline) join(a *Agent) {
	t.isNested = false
	if lane := t.byID[a.ID]; lane != nil {
		lane.Agent = a
	} else if len(t.lanes) < MaxAgents || a.Parent != "" { // an endless log may have endless names
		if t.byID == nil {
			t.byID = map[string]*Lane{}
		}
		lane = &Lane{Agent: a, joined: len(t.lanes)}
		t.byID[a.ID], t.lanes = lane, append(t.lanes, lane)
	}
}

// advance sets now to the event's time. An event without one keeps the last.
func (t *Timeline) advance(e *Event) {
	isFirst := t.Start.IsZero()
	switch {
	case !e.Time.IsZero() && (isFirst || t.IsUntimed):
		t.beginAt(e.Time)
	case !e.Time.IsZero():
		t.now = e.Time
		t.noteGaps()
	case isFirst:
		t.beginAt(time.Unix(0, 0).UTC())
		t.IsUntimed = true
	case t.IsUntimed && e.Kind.IsShown():
		t.now = t.now.Add(time.Second)
	}
	extend(&t.Start, &t.End, t.now)
}

// beginAt sets the timeline's start, and moves the events that came without a time to it.
func (t *Timeline) beginAt(at time.Time) {
	t.Start, t.End, t.now, t.IsUntimed, t.grain = at, at, at, false, 0
	for _, lane := range t.lanes {
		if lane.last.IsZero() {
			continue
		}
		lane.last, lane.Worked = at, 0
		for _, spans := range [...][]timeaxis.Span{lane.Work, lane.Waits} {
			for i := range spans {
				spans[i] = timeaxis.Span{Start: at, End: at}
			}
		}
		for _, moments := range [...][]time.Time{lane.Tools, lane.Failures} {
			for i := range moments {
				moments[i] = at
			}
		}
		for i := range lane.Calls {
			lane.Calls[i].At = at
		}
	}
}

// noteGaps records the gap before the current event, or splits the gap that the event falls into:
// the file of a sub-agent may be found late.
func (t *Timeline) noteGaps() {
	switch {
	case !t.now.Before(t.End):
		t.insertGap(len(t.Gaps), t.End, t.now)
	case t.now.Before(t.Start):
		t.insertGap(0, t.now, t.Start)
	default:
		i := sort.Search(len(t.Gaps), func(i int) bool { return t.Gaps[i].End.After(t.now) })
		if i < len(t.Gaps) && t.Gaps[i].Start.Before(t.now) {
			gap := t.Gaps[i]
			t.Gaps = slices.Delete(t.Gaps, i, i+1)
			t.insertGap(i, t.now, gap.End)
			t.insertGap(i, gap.Start, t.now)
		}
	}
	const mostGaps = 64
	if len(t.Gaps) > mostGaps {
		shortest := 0
		for i, gap := range t.Gaps {
			if gap.End.Sub(gap.Start) < t.Gaps[shortest].End.Sub(t.Gaps[shortest].Start) {
				shortest = i
			}
		}
		t.Gaps = slices.Delete(t.Gaps, shortest, shortest+1)
	}
}

func (t *Timeline) insertGap(index int, start, end time.Time) {
	if end.Sub(start) >= timeaxis.ShortestGap {
		t.Gaps = slices.Insert(t.Gaps, index, timeaxis.Span{Start: start, End: end})
	}
}

// follow extends a lane's open span to now, and opens another if its agent's status has changed.
func (t *Timeline) follow(lane *Lane) {
	if lane != nil {
		t.followTo(lane, t.now)
	}
}

func (t *Timeline) followTo(lane *Lane, at time.Time) {
	before := lane.last
	if at.Before(before) {
		at = before
	}
	if lane.status == Running {
		lane.Worked += at.Sub(before)
	}
	if spans := lane.spansFor(lane.status); spans != nil {
		(*spans)[len(*spans)-1].End = at
	}
	if status := lane.Agent.Status; status != lane.status {
		spans := lane.spansFor(status)
		if status.IsFinal() && len(lane.Work) == 0 {
			spans = &lane.Work // its end is all that is known of it
		}
		if spans != nil && (len(*spans) == 0 || at.Sub((*spans)[len(*spans)-1].End) > t.grain) {
			*spans, t.kept = append(*spans, timeaxis.Span{Start: at, End: at}), t.kept+1
		}
		lane.status = status
	}
	lane.last = at
}

func (l *Lane) spansFor(status Status) *[]timeaxis.Span {
	switch status {
	case Running:
		return &l.Work
	case Waiting:
		return &l.Waits
	default:
		return nil
	}
}

func (t *Timeline) addMoment(moments *[]time.Time, at time.Time) {
	if n := len(*moments); n == 0 || at.Sub((*moments)[n-1]) >= t.grain {
		*moments, t.kept = append(*moments, at), t.kept+1
	}
}

// coarsen doubles the grain. It makes new lists, so that the old ones' memory is freed.
func (t *Timeline) coarsen() {
	t.grain, t.kept = max(2*t.grain, time.Millisecond), 0
	for _, l := range t.lanes {
		l.Work, l.Waits = joinSpans(l.Work, t.grain), joinSpans(l.Waits, t.grain)
		l.Tools = thin(l.Tools, t.grain, func(at time.Time) time.Time { return at })
		l.Failures = thin(l.Failures, t.grain, func(at time.Time) time.Time { return at })
		l.Calls = thin(l.Calls, t.grain, func(c Call) time.Time { return c.At })
		t.kept += len(l.Work) + len(l.Waits) + len(l.Tools) + len(l.Failures) + len(l.Calls)
	}
}

func thin[T any](all []T, grain time.Duration, timeOf func(T) time.Time) (kept []T) {
	for _, item := range all {
		if len(kept) == 0 || timeOf(item).Sub(timeOf(kept[len(kept)-1])) >= grain {
			kept = append(kept, item)
		}
	}
	return kept
}

func joinSpans(all []timeaxis.Span, grain time.Duration) (kept []timeaxis.Span) {
	for _, span := range all {
		if len(kept) == 0 || span.Start.Sub(kept[len(kept)-1].End) > grain {
			kept = append(kept, span)
		} else {
			kept[len(kept)-1].End = span.End
		}
	}
	return kept
}

// Lane is the lane of the agent with this id, or nil.
func (t *Timeline) Lane(id string) *Lane { return t.byID[id] }

// Worked is how long an agent has been at work by the timeline's end, if that is known.
func (t *Timeline) Worked(id string) (worked time.Duration, isKnown bool) {
	lane := t.byID[id]
	switch {
	case lane == nil || len(lane.Work) == 0 || t.IsUntimed:
		return 0, false
	case lane.status == Running:
		return lane.Worked + t.End.Sub(lane.last), true
	}
	return lane.Worked, true
}

// Lanes lists each agent below the one that started it, and otherwise in the
// order that they joined. The list is the timeline's own.
func (t *Timeline) Lanes() []*Lane {
	if t.isNested {
		return t.lanes
	}
	joined, children := make([]*Lane, len(t.lanes)), map[string][]*Lane{}
	for _, lane := range t.lanes {
		joined[lane.joined], lane.Depth = lane, -1
	}
	for _, lane := range joined {
		children[lane.Agent.Parent] = append(children[lane.Agent.Parent], lane)
	}
	t.lanes, t.isNested = make([]*Lane, 0, len(joined)), true
	var place func(*Lane, int)
	place = func(lane *Lane, depth int) {
		if lane.Depth < 0 {
			lane.Depth, t.lanes = depth, append(t.lanes, lane)
			for _, child := range children[lane.Agent.ID] {
				place(child, depth+1)
			}
		}
	}
	for _, lane := range joined {
		if t.byID[lane.Agent.Parent] == nil {
			place(lane, 0)
		}
	}
	for _, lane := range joined {
		place(lane, 0) // parents may form a ring
	}
	return t.lanes
}
