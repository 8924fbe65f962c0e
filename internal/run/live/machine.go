package live

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/agenthue/agenthue"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/runteam"
)

// mostFollowed bounds descriptors: each run keeps its lead's file open.
const mostFollowed = 100

// Machine follows every run on this machine that may be live. It polls: on some
// systems, notifications would take a descriptor for each of thousands of files.
type Machine struct {
	env      project.Env
	onChange func()

	mu        sync.Mutex
	followed  map[runKey]*Monitor
	hasLooked bool

	// passed is the runs that were read and found to be over, with their times then.
	passed map[runKey]time.Time
}

type runKey struct{ path, id string }

// FollowAll follows runs until ctx ends. onChange must not block.
func FollowAll(ctx context.Context, env project.Env, onChange func()) *Machine {
	m := &Machine{env: env, onChange: onChange, followed: map[runKey]*Monitor{}, passed: map[runKey]time.Time{}}
	go m.poll(ctx)
	return m
}

func (m *Machine) poll(ctx context.Context) {
	var known map[string]run.Process
	var last search
	for ctx.Err() == nil {
		processes := find.Processes(m.env)
		hasChanged := !maps.Equal(processes, known)
		if hasChanged && !m.followsAll(processes) || last.isStale() {
			began := time.Now()
			candidates := find.Candidates(run.Scope{Env: m.env})
			last = search{began: began, took: time.Since(began), places: placesOf(candidates)}
			m.admit(ctx, candidates, processes)
		}
		for _, r := range m.runs() {
			r.Lock()
			r.NoteProcess(processes)
			r.Unlock()
		}
		if known = processes; hasChanged {
			m.onChange()
		}
		sleep(ctx, untilTick(2*time.Second))
	}
}

func (m *Machine) followsAll(processes map[string]run.Process) bool {
	others := maps.Clone(processes)
	for key := range m.followed {
		delete(others, key.id)
	}
	return len(others) == 0
}

// admit reads the runs that have been written lately, and keeps those that are
// not over. A lead's file may be quiet for hours while its agents write.
func (m *Machine) admit(ctx context.Context, candidates []run.Recording, processes map[string]run.Process) {
	const mostRead = 500 // in one search, since a home that was just copied has nothing but new files
	for key, r := range m.runs() {
		m.dropIfOver(key, r)
	}
	read := 0
	for _, recording := range candidates {
		key := runKey{recording.Path, recording.ID}
		_, isRunning := processes[recording.ID]
		if !isRunning && (time.Since(recording.Updated) > run.WaitsFor || read >= mostRead || m.passed[key].Equal(recording.Updated)) {
			continue
		} else if m.followed[key] != nil || len(m.followed) >= mostFollowed || ctx.Err() != nil {
			continue
		}
		read++
		if m.passed[key] = recording.Updated; recording.Err == nil && recording.Format.Describe(&recording) {
			r := m.follow(ctx, recording, processes)
			m.mu.Lock()
			m.followed[key] = r
			m.mu.Unlock()
			m.dropIfOver(key, r)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.hasLooked || read > 0 {
		m.hasLooked = true
		m.onChange()
	}
}

// follow returns once the run is loaded, so that only one is being loaded at a time.
func (m *Machine) follow(ctx context.Context, recording run.Recording, processes map[string]run.Process) *Monitor {
	loaded := make(chan struct{})
	signal := sync.OnceFunc(func() { close(loaded) })
	source := Target{Recording: recording, Read: func(ctx context.Context, sink run.Sink) error {
		return find.Read(ctx, find.Request{Path: recording.Path, ID: recording.ID, Env: m.env, Follow: true, Watcher: poller{}}, sink)
	}}
	// Agents are only named here, so their team needs no colours.
	team := agenthue.NewTeam(agenthue.WithProfile(colorprofile.NoTTY))
	r := Follow(ctx, source, runteam.New(team, nil), nil, func() {
		signal()
		m.onChange()
	})
	<-loaded
	r.Lock()
	defer r.Unlock()
	r.NoteProcess(processes)
	return r
}

func (m *Machine) dropIfOver(key runKey, r *Monitor) {
	r.Lock()
	// One whose host has exited is kept too, or the next search would take it for live.
	// A search sees only the lead's file, so one with unfinished agents is kept if there is room.
	quiet := r.now().Sub(r.heard)
	mayWake := len(m.followed) <= mostFollowed/2 && slices.ContainsFunc(r.Agents, func(a *run.Agent) bool { return a.Parent != "" && a.Status == run.Running })
	mayGoOn := !r.HasEnded && (!r.IsLoaded || r.process != nil || r.MayBeLive(quiet) || mayWake && quiet < run.WaitsFor)
	r.Unlock()
	if !mayGoOn || r.Target.isGone() { // if it has moved, the search finds it there
		r.Close()
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.followed, key)
	}
}

func (m *Machine) runs() map[runKey]*Monitor {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.followed)
}

// Summary is how a live run stands. Its snapshot has only the first agent, and any
// others that need the human.
type Summary struct {
	run.Recording
	Snapshot

	Labels map[string]string // by id
}

// Live is the live runs, those that need the human first. hasLooked is false
// until the first search is over.
func (m *Machine) Live() (live []Summary, hasLooked bool) {
	for _, r := range m.runs() {
		r.Lock()
		if snapshot := r.Snapshot(); snapshot.IsLive && len(snapshot.Agents) > 0 {
			live = append(live, r.summary(snapshot))
		}
		r.Unlock()
	}
	slices.SortFunc(live, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(a.Agents[0].urgency, b.Agents[0].urgency), cmp.Compare(a.Folder, b.Folder), cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
	})
	m.mu.Lock()
	defer m.mu.Unlock()
	return live, m.hasLooked
}

func (r *Monitor) summary(snapshot Snapshot) Summary {
	s := Summary{Recording: r.Target.Recording, Snapshot: snapshot, Labels: map[string]string{}}
	s.Folder, s.Title, s.Agents = cmp.Or(s.Folder, r.Folder), cmp.Or(s.Title, r.Title), nil
	for i, a := range snapshot.Agents {
		if i == 0 || a.NeedsHuman() {
			state := *a.Agent // the reader goes on changing its own
			a.Agent, s.Labels[a.ID] = &state, r.Team.Identity(a.ID).Label()
			s.Agents = append(s.Agents, a)
		}
	}
	return s
}

// A poller stands in for notifications.
type poller struct{}

func (poller) Watch(string) {}

func (poller) Now() time.Time { return time.Now() }

func (poller) Wait(ctx context.Context, deadline time.Time) ([]string, error) {
	wait := untilTick(2 * time.Second)
	if !deadline.IsZero() {
		wait = min(wait, time.Until(deadline))
	}
	sleep(ctx, wait)
	return nil, ctx.Err()
}

// untilTick has all who poll wake together, which costs less than waking in turn.
func untilTick(every time.Duration) time.Duration {
	return time.Until(time.Now().Truncate(every).Add(every))
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
