package run

import (
	"cmp"
	"slices"
	"time"
)

const (
	// SilentAfter is how long an agent at work may give no sign before it is Silent.
	SilentAfter = time.Minute

	// A failure is listed before the agents at work for this long.
	failureIsNewsFor = 5 * time.Minute
)

// Standing is how an agent stands at one moment.
type Standing struct {
	*Agent

	// Now is the agent's Status, as the time and the host's signs correct it.
	Now Status

	Doing   string        // what it is doing, what it asks, or why it failed
	Elapsed time.Duration // at work
	Quiet   time.Duration // since its last sign of life, or since it began to wait
	Asked   time.Time     // when it began to wait, if it is Waiting

	Lane       int // its index in the timeline
	isTimedOut bool
	urgency    urgency
}

// Reported is Now as reports give it, where a silent agent is running.
func (a Standing) Reported() Status {
	if a.Now == Silent {
		return Running
	}
	return a.Now
}

// OpenQuestion is what the agent waits for the human to answer, or "".
func (a Standing) OpenQuestion() string {
	if a.Now != Waiting {
		return ""
	}
	return a.Doing
}

// IsBusy reports whether an agent with this status is at work or waits for the human.
func (s Status) IsBusy() bool { return s == Running || s == Silent || s == Waiting }

// Snapshot is how a run stands at one moment.
type Snapshot struct {
	Agents []Standing // those who need the human first
	IsLive bool
	Quiet  time.Duration // since the last sign of life of any agent
	Counts map[Status]int

	// Of the agents that never ended, CutOff is how many are known to have stopped, and
	// TimedOut is how many are only taken to have, after a long silence.
	CutOff, TimedOut int
}

// Working is how many agents are at work, silent or not.
func (s Snapshot) Working() int { return s.Counts[Running] + s.Counts[Silent] }

// Busy is how many are at work, or wait for the human.
func (s Snapshot) Busy() int { return s.Working() + s.Counts[Waiting] }

// Snapshot says how each agent stands now. Every view of a run takes its statuses from here.
func (t *Tracker) Snapshot(s *State, signs Signs) Snapshot {
	prompts, lanes := t.prompts(s, signs.HostSigns), t.Timeline.Lanes()
	m := moment{Tracker: t, now: signs.Now, liveness: t.liveness(s, signs, len(prompts) > 0), host: signs.Process, isStream: s.Recording.IsStream}
	if m.liveness == isRecent && signs.Written.After(t.Heard) {
		m.now = t.Heard.Add(signs.Now.Sub(signs.Written)) // a copy is as old as its file, whatever times it holds
	}
	snapshot := Snapshot{Agents: make([]Standing, len(lanes)), IsLive: m.isLive(), Quiet: max(0, m.now.Sub(t.Heard)), Counts: map[Status]int{}}
	// A lane comes after its caller's, so going backwards meets the callees first.
	hasBusyCallee := map[string]bool{}
	for i, lane := range slices.Backward(lanes) {
		a := m.stand(lane)
		if p, ok := prompts[a.ID]; ok && snapshot.IsLive && a.Now != Waiting {
			a.Asked = cmp.Or(p.since, t.Heard)
			waited := max(0, signs.Now.Sub(a.Asked))
			a.Now, a.Doing, a.Quiet, a.Elapsed, a.isTimedOut = Waiting, p.question, waited, max(0, a.Elapsed-waited), false
		}
		if a.Now == Silent && hasBusyCallee[a.ID] {
			a.Now = Running // it waits for them
		}
		if a.Now.IsBusy() {
			hasBusyCallee[a.Parent] = true
		}
		a.Lane, a.urgency = i, urgencyOf(&a, snapshot.IsLive)
		snapshot.Agents[i] = a
		snapshot.Counts[a.Now]++
		if a.isTimedOut {
			snapshot.TimedOut++
		} else if a.Now == Stopped && a.Status != Stopped {
			snapshot.CutOff++
		}
	}
	slices.SortFunc(snapshot.Agents, func(a, b Standing) int {
		const mostInView = 30
		if a.urgency == b.urgency && a.urgency >= failedEarlier && len(lanes) > mostInView {
			return b.Lane - a.Lane // of many that have ended, the latest matter most
		}
		return cmp.Or(a.CompareUrgency(b), a.Lane-b.Lane)
	})
	return snapshot
}

// A moment is what all the agents of one snapshot have in common.
type moment struct {
	*Tracker
	now      time.Time
	liveness liveness
	host     *Process
	isStream bool
}

func (m *moment) isLive() bool { return m.liveness == isOpen || m.liveness == isRecent }

func (m *moment) stand(lane *Lane) Standing {
	a := Standing{Agent: lane.Agent, Now: lane.Agent.Status, Doing: cmp.Or(lane.Agent.Question, lane.Agent.Activity), Elapsed: lane.Worked}
	p := m.progressOf(a.ID)
	if !p.last.IsZero() {
		a.Quiet = max(0, m.now.Sub(p.last))
	}
	if m.Timeline.IsUntimed {
		a.Elapsed = p.last.Sub(p.first)
	}
	if !a.Now.IsBusy() && a.Now != Queued {
		return a
	}
	isCutOff := m.liveness == isClosed || m.hasRestartedSince(p.last)
	// A run that is resumed does not resume its agents, and not every host records that.
	isForgotten := a.Now != Waiting && a.Quiet > WaitsFor && (len(p.calls) == 0 || m.host == nil || m.host.Status == Idle)
	a.isTimedOut = !isCutOff && (m.liveness == isTimedOut || isForgotten)
	isOver := isCutOff || a.isTimedOut
	// Not every host records the end of a turn, and a prompt that is cancelled leaves no line.
	mayRest := a.Parent == "" && a.Doing == "" && !m.isStream
	isHostIdle := m.host != nil && m.host.Status == Idle && (a.Quiet > SilentAfter || m.host.Since.After(a.Updated))
	switch {
	case mayRest && isCutOff && p.owesReply:
		a.Now, a.Doing = Stopped, "gave no reply"
	case mayRest && (isOver || isHostIdle):
		a.Now = Idle
	case isOver && a.Now == Waiting:
		a.Now, a.Doing = Stopped, "got no answer to: "+a.Doing
	case isOver:
		a.Now, a.Doing = Stopped, "no end was recorded"
	case a.Now == Waiting && !p.asked.IsZero():
		a.Asked, a.Quiet = p.asked, max(0, m.now.Sub(p.asked))
	case a.Now == Running:
		if a.Elapsed += a.Quiet; a.Quiet >= SilentAfter {
			a.Now = Silent
		}
	}
	return a
}

// hasRestartedSince reports whether a process that began after that time has written to the run.
func (m *moment) hasRestartedSince(at time.Time) bool {
	return m.host != nil && !at.IsZero() && m.host.Began.After(at.Add(writeDelay)) && m.Heard.After(m.host.Began)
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
	case a.Now == Waiting:
		return waiting
	case a.Now == Failed && isLive && a.Quiet < failureIsNewsFor:
		return justFailed
	case a.Now == Silent:
		return silent
	case a.Now == Running:
		return working
	case a.ID == LeadID:
		return restingLead
	case a.Now == Queued:
		return queued
	case a.Now == Failed:
		return failedEarlier
	case a.Now == Idle:
		return idle
	}
	return ended
}

// CompareUrgency is negative if a needs the human more than b does.
func (a Standing) CompareUrgency(b Standing) int { return cmp.Compare(a.urgency, b.urgency) }

// NeedsHuman reports whether the agent waits, has just failed, or has fallen silent.
func (a Standing) NeedsHuman() bool { return a.urgency <= silent }

// InLaneOrder sorts agents as the timeline has them, an order that does not change with their statuses.
func InLaneOrder(agents []Standing) []Standing {
	return slices.SortedFunc(slices.Values(agents), func(a, b Standing) int { return a.Lane - b.Lane })
}
