package live

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
)

// mostFollowed bounds descriptors, since a run that is followed keeps its lead's file
// open. Runs past it are read again at each search that finds them changed.
const mostFollowed = 100

// Machine keeps up with every run on this machine that may be live. It polls: on some
// systems, notifications would take a descriptor for each of thousands of files.
type Machine struct {
	Reader
	onChange func()

	mu        sync.Mutex
	monitors  map[runKey]*Monitor
	hasLooked bool
	warning   string

	followed map[runKey]bool
	seen     map[runKey]time.Time // when each run had been written, at the last search
}

type runKey struct{ path, id string }

// FollowAll follows runs until ctx ends. onChange must not block.
func (r Reader) FollowAll(ctx context.Context, onChange func()) *Machine {
	m := &Machine{Reader: r, onChange: onChange, monitors: map[runKey]*Monitor{}, followed: map[runKey]bool{}, seen: map[runKey]time.Time{}}
	go m.poll(ctx)
	return m
}

func (m *Machine) poll(ctx context.Context) {
	var last search
	for earlier := (&find.Hosts{}); ctx.Err() == nil; sleep(ctx, untilTick(2*time.Second)) {
		hosts := find.RunningHosts(m.Env)
		for _, monitor := range m.all() {
			monitor.Lock()
			monitor.NoteHosts(hosts)
			monitor.Unlock()
		}
		if hosts.HasNewRun(earlier) || last.isStale() {
			began := time.Now()
			candidates := find.Candidates(run.Scope{Env: m.Env})
			last = search{began: began, took: time.Since(began), places: placesOf(candidates)}
			m.admit(ctx, candidates, hosts)
		}
		earlier = hosts
	}
}

// admit reads the runs that may be live and are not followed yet, and drops those that are over.
func (m *Machine) admit(ctx context.Context, candidates []run.Recording, hosts *find.Hosts) {
	for key, monitor := range m.all() {
		if !monitor.mayGoOn() || monitor.Target.isGone() { // if it has moved, the search finds it there
			m.replace(key, nil)
		}
	}
	hasRead, warning := false, ""
	for _, recording := range candidates {
		if hidesLiveRun(recording) && warning == "" {
			warning = missingRun(find.Unreadable(recording)).Error()
		}
		key := runKey{recording.Path, recording.ID}
		if ctx.Err() != nil || recording.Err != nil || !m.isDue(ctx, key, recording, hosts) {
			continue
		}
		hasRead, m.seen[key] = true, recording.Updated
		if !recording.Format.Describe(&recording) {
			continue
		}
		if len(m.followed) < mostFollowed {
			m.replace(key, m.follow(ctx, recording, hosts))
			m.followed[key] = true
		} else {
			m.replace(key, m.load(ctx, recording, hosts, m.NewRun()))
		}
		if !m.monitors[key].mayGoOn() {
			m.replace(key, nil)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.hasLooked || hasRead || warning != m.warning {
		m.hasLooked, m.warning = true, warning
		m.onChange()
	}
}

// Warning says why a live run may be missing from Runs, or is "".
func (m *Machine) Warning() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.warning
}

// isDue reports whether a run is to be read now.
func (m *Machine) isDue(ctx context.Context, key runKey, recording run.Recording, hosts *find.Hosts) bool {
	seen, wasSeen := m.seen[key]
	switch monitor := m.monitors[key]; {
	case m.followed[key]:
		return false
	case wasSeen && !seen.Equal(recording.Updated):
		return true
	case monitor != nil:
		return len(m.followed) < mostFollowed || monitor.hasSubagentAtWork()
	case wasSeen:
		return hosts.MayBeOpen(recording) && hosts.Signs(recording).Process != nil
	case mayBeLive(ctx, recording, hosts):
		return true
	case time.Since(recording.Updated) < run.WaitsFor:
		m.seen[key] = recording.Updated // so that it is read once it is written again, and not before
	}
	return false
}

// replace closes a run's monitor, and keeps another in its place unless that is nil.
func (m *Machine) replace(key runKey, monitor *Monitor) {
	if old := m.monitors[key]; old != nil {
		defer old.Close()
	}
	delete(m.followed, key)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.monitors[key] = monitor; monitor == nil {
		delete(m.monitors, key)
	}
}

// follow returns once the run is loaded, so that only one is being loaded at a time.
func (m *Machine) follow(ctx context.Context, recording run.Recording, hosts *find.Hosts) *Monitor {
	loaded := make(chan struct{})
	signal := sync.OnceFunc(func() { close(loaded) })
	request := find.Request{Path: recording.Path, ID: recording.ID, Env: m.Env, Follow: true, Watcher: poller{}}
	monitor := Follow(ctx, TargetOf(request, recording), m.NewRun(), nil, func() {
		signal()
		m.onChange()
	})
	<-loaded
	monitor.Lock()
	defer monitor.Unlock()
	monitor.NoteHosts(hosts)
	return monitor
}

// mayGoOn reports whether a run is worth keeping. One that has just ended is, so that its
// end can be announced. So is one with unfinished sub-agents, whose files no search sees.
func (m *Monitor) mayGoOn() bool {
	m.Lock()
	defer m.Unlock()
	const announcedWithin = time.Minute
	snapshot := m.Snapshot()
	mayWake := m.Host.Gone.IsZero() && snapshot.Quiet < run.WaitsFor && m.hasSubagentAtWork()
	hasJustEnded := min(snapshot.Quiet, time.Since(m.Host.Gone)) < announcedWithin
	return !m.HasEnded && (snapshot.IsLive || mayWake || hasJustEnded)
}

func (m *Monitor) hasSubagentAtWork() bool {
	return slices.ContainsFunc(m.Agents, func(a *run.Agent) bool { return a.Parent != "" && a.Status.IsBusy() })
}

func (m *Machine) all() map[runKey]*Monitor {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.monitors)
}

// Runs is the runs that are live or have just ended, those that need the human first.
// Each has only its most urgent agent, and any others that need the human. hasLooked
// is false until the first search is over.
func (m *Machine) Runs() (runs []Summary, hasLooked bool) {
	m.mu.Lock()
	hasLooked = m.hasLooked
	m.mu.Unlock()
	for _, monitor := range m.all() {
		monitor.Lock()
		if s := monitor.summary(run.Standing.NeedsHuman); len(s.Agents) > 0 {
			runs = append(runs, s)
		}
		monitor.Unlock()
	}
	slices.SortFunc(runs, compareSummaries)
	return runs, hasLooked
}
