package live

import (
	"cmp"
	"slices"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/view/render"
	"github.com/agenthue/agenthue/widget"
)

const (
	// SilentAfter is how long an agent at work may give no sign before that is pointed out.
	SilentAfter = time.Minute

	// A failure comes before the agents at work for this long.
	failureIsNewsFor = 5 * time.Minute
)

// Standing is how an agent stands at one moment.
type Standing struct {
	*run.Agent

	// Now is its status, which the time and the host's process may overrule.
	Now widget.Status

	Doing   string        // what it is doing, what it asks, or why it failed
	Elapsed time.Duration // at work
	Quiet   time.Duration // since its last sign of life

	Lane    int // its index in the timeline
	urgency urgency
}

// Snapshot is how a run stands at one moment.
type Snapshot struct {
	Agents []Standing // those who need the human first
	IsLive bool
	Quiet  time.Duration // since the last sign of life of all
	Counts map[widget.Status]int
}

// Working is how many agents are at work, silent or not.
func (r Snapshot) Working() int { return r.Counts[widget.Running] + r.Counts[widget.Silent] }

// Busy is how many are at work, or wait for the human.
func (r Snapshot) Busy() int { return r.Working() + r.Counts[widget.Waiting] }

// Snapshot tells how the run stands now.
func (r *Monitor) Snapshot() Snapshot {
	now, lanes := r.now(), r.Timeline.Lanes()
	snapshot := Snapshot{Agents: make([]Standing, len(lanes)), IsLive: r.isLive(now), Quiet: max(0, now.Sub(r.heard)), Counts: map[widget.Status]int{}}
	// Lanes come after their callers', so going backwards finds each caller's callees first.
	hasBusyCallee := map[string]bool{}
	for i, lane := range slices.Backward(lanes) {
		a := r.stand(lane, now, snapshot.IsLive)
		if a.Now == widget.Silent && hasBusyCallee[a.ID] {
			a.Now = widget.Running // it waits for them
		}
		if a.Now == widget.Running || a.Now == widget.Silent || a.Now == widget.Waiting {
			hasBusyCallee[a.Parent] = true
		}
		a.Lane = i
		snapshot.Agents[i] = a
	}
	if snapshot.IsLive && r.process != nil && r.process.Status == run.Waiting {
		r.notePrompt(snapshot.Agents, now)
	}
	for i := range snapshot.Agents {
		a := &snapshot.Agents[i]
		a.urgency = urgencyOf(a, snapshot.IsLive)
		snapshot.Counts[a.Now]++
	}
	slices.SortFunc(snapshot.Agents, func(a, b Standing) int {
		const mostInView = 30
		if a.urgency == b.urgency && a.urgency >= failedEarlier && len(lanes) > mostInView {
			return b.Lane - a.Lane // of a crowd that has ended, the latest matter most
		}
		return cmp.Or(cmp.Compare(a.urgency, b.urgency), a.Lane-b.Lane)
	})
	return snapshot
}

func (r *Monitor) isLive(now time.Time) bool {
	const lastWrites = 2 * time.Second // of a host that is exiting
	quiet := now.Sub(r.heard)
	switch {
	case r.HasEnded || !r.IsLoaded:
		return false
	case r.Target.IsPipe || r.process != nil:
		return true
	case r.heard.Before(r.exited.Add(lastWrites)):
		return false
	}
	return r.MayBeLive(quiet)
}

func (r *Monitor) stand(lane *run.Lane, now time.Time, isLive bool) Standing {
	a := Standing{Agent: lane.Agent, Now: render.Status(lane.Agent.Status), Doing: cmp.Or(lane.Agent.Question, lane.Agent.Activity), Elapsed: lane.Worked}
	if s := r.signs[a.ID]; s != nil {
		if a.Quiet = max(0, now.Sub(s.last)); r.Timeline.IsUntimed {
			a.Elapsed = s.last.Sub(s.first)
		}
	}
	last, isAbandoned := a.LastStatus(), a.IsAbandoned(isLive, a.Quiet)
	// A prompt that is cancelled before any reply leaves no line: only the host knows.
	isHostIdle := r.process != nil && r.process.Status == run.Idle &&
		(a.Quiet > SilentAfter || r.process.Since.After(a.Updated))
	switch {
	case last == a.Status:
	case last == run.Idle && (isAbandoned || isHostIdle):
		a.Now = widget.Idle
	case isAbandoned && a.Now == widget.Waiting:
		a.Now, a.Doing = widget.Stopped, "got no answer to: "+a.Doing
	case isAbandoned:
		a.Now, a.Doing = widget.Stopped, "no end was recorded"
	case a.Now == widget.Running:
		if a.Elapsed += a.Quiet; a.Quiet >= SilentAfter {
			a.Now = widget.Silent
		}
	}
	return a
}

// notePrompt has an agent wait for the prompt that is on the host's screen.
func (r *Monitor) notePrompt(agents []Standing, now time.Time) {
	if len(agents) == 0 || r.Has(run.Waiting) {
		return
	}
	id, question := r.pending.Prompt(r.process)
	asker := &agents[max(0, slices.IndexFunc(agents, func(a Standing) bool { return a.ID == id }))]
	waited := max(0, now.Sub(cmp.Or(r.process.Since, now)))
	asker.Now, asker.Doing, asker.Quiet, asker.Elapsed = widget.Waiting, question, waited, max(0, asker.Elapsed-waited)
}

// An urgency is low for those who most need the human.
type urgency int

const (
	waiting urgency = iota
	justFailed
	silent
	working
	restingLead
	queued
	failedEarlier
	idle
	ended
)

func urgencyOf(a *Standing, isLive bool) urgency {
	switch {
	case a.Now == widget.Waiting:
		return waiting
	case a.Now == widget.Failed && isLive && a.Quiet < failureIsNewsFor:
		return justFailed
	case a.Now == widget.Silent:
		return silent
	case a.Now == widget.Running:
		return working
	case a.ID == run.LeadID:
		return restingLead
	case a.Now == widget.Queued:
		return queued
	case a.Now == widget.Failed:
		return failedEarlier
	case a.Now == widget.Idle:
		return idle
	}
	return ended
}

// NeedsHuman reports whether the agent waits, has just failed, or has fallen silent.
func (a Standing) NeedsHuman() bool { return a.urgency <= silent }
