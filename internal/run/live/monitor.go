// Package live follows runs as they are written, and keeps track of their hosts. It draws nothing.
package live

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/text"
)

// Monitor is a run that is being read, on a goroutine of its own. Hold its lock to use it.
type Monitor struct {
	sync.Mutex
	*runteam.Run
	run.Tracker
	Target Target
	Host   run.HostSigns // as of the last NoteHosts

	// Successor is the id of the run that this run's host has gone on to, as after /clear.
	Successor string

	Joins    int // how often an agent's details, or the folder, have been given
	IsLog    bool
	IsLoaded bool   // all that was there at the start has been read
	HasEnded bool   // no more can come
	Err      error  // why, if it was not the end of a pipe
	Damage   string // what has been skipped, if anything

	recorder    Recorder
	pid         int // of the host, when it was last seen
	isClosed    bool
	damaged     int
	isFollowing bool // events are now read as they are written
	hasNews     bool
	onChange    func()
	stop        context.CancelFunc
}

// A Recorder keeps a run's events for a view. It is called under the monitor's lock.
type Recorder interface {
	// Add takes an event, and its place on the timeline.
	Add(e *run.Event, at time.Time)
	Close()
}

// Follow starts to read a target into an empty run. recorder may be nil, and onChange must not block.
func Follow(ctx context.Context, target Target, into *runteam.Run, recorder Recorder, onChange func()) *Monitor {
	m := &Monitor{Run: into, Target: target, recorder: recorder, onChange: onChange}
	ctx, m.stop = context.WithCancel(ctx)
	go func() {
		err := target.Read(ctx, sink{m})
		m.Lock()
		defer m.Unlock()
		m.IsLoaded, m.HasEnded, m.Err = true, true, err
		onChange()
	}()
	return m
}

// Load reads a target that does not wait for more. The monitor then stays as it is, but for time and its host.
func Load(ctx context.Context, target Target, into *runteam.Run) *Monitor {
	m := &Monitor{Run: into, Target: target, onChange: func() {}, stop: func() {}}
	m.Err = target.Read(ctx, sink{m})
	m.IsLoaded, m.HasEnded = true, m.Err != nil || target.IsPipe
	return m
}

// Close stops the reading. Do not hold the lock.
func (m *Monitor) Close() {
	m.stop()
	m.Lock()
	defer m.Unlock()
	if m.isClosed = true; m.recorder != nil {
		m.recorder.Close()
	}
}

// Known is the run's recording, with all that is known of it by now.
func (m *Monitor) Known() run.Recording { return m.Target.Known(&m.State) }

// NoteHosts takes in what the run's host says now, and shares the colours of a run that goes on.
func (m *Monitor) NoteHosts(hosts *find.Hosts) {
	before, now := m.Host, hosts.Signs(m.Known())
	m.Successor = ""
	switch {
	case now.Process != nil:
		m.pid = now.Process.PID
	case before.Process != nil:
		now.Gone = time.Now()
	case !before.Gone.IsZero():
		now.Gone = before.Gone // so that lines which come later show the run to be live
	}
	if m.Host = now; now.Process == nil {
		m.Successor = hosts.RunOf(m.pid)
	}
	if m.IsLoaded && !m.HasEnded {
		shareIfAtWork(m.Run, m.Target, now)
	}
}

// Snapshot tells how the run stands now.
func (m *Monitor) Snapshot() run.Snapshot {
	signs := run.Signs{Now: time.Now(), Written: m.Target.Updated, HasEnded: m.HasEnded || !m.IsLoaded}
	if !signs.HasEnded {
		signs.HostSigns, signs.IsOpenPipe = m.Host, m.Target.IsPipe
	}
	return m.Tracker.Snapshot(&m.State, signs)
}

// A sink folds events into a run, under its lock.
type sink struct{ *Monitor }

func (s sink) Event(e *run.Event) error {
	s.Lock()
	defer s.Unlock()
	if s.isClosed { // a read of a pipe cannot be interrupted, only refused
		return context.Canceled
	}
	s.Apply(e)
	heard := cmp.Or(e.Time, s.Updated, s.Target.Updated)
	if s.isFollowing || s.Target.IsPipe {
		heard = time.Now()
	}
	at := s.Track(&s.State, e, heard)
	if e.Kind == run.Join || e.Kind == run.Folder {
		s.Joins++
	}
	s.IsLog, s.hasNews = s.IsLog || e.Raw != "", s.hasNews || e.Kind != run.Open
	if s.recorder != nil {
		if s.recorder.Add(e, at); e.Kind.IsShown() {
			s.onChange()
		}
	}
	return nil
}

func (s sink) Damaged(path string, line int, cause string) {
	s.Lock()
	defer s.Unlock()
	s.damaged++
	s.Apply(&run.Event{Kind: run.Gap, Text: run.DamageGap})
	s.Damage, s.hasNews = fmt.Sprintf("skipped %s, the last at %s:%d: %s", text.Count(s.damaged, "damaged line"), filepath.Base(path), line, cause), true
}

func (s sink) CaughtUp() error {
	s.Lock()
	defer s.Unlock()
	if s.hasNews || !s.IsLoaded {
		// A reader may hold back a file's first lines until it is sure of their format.
		s.IsLoaded, s.isFollowing, s.hasNews = true, s.hasNews, false
		s.onChange()
	}
	return nil
}
