// Package live follows runs as they are written, and tells how each agent stands
// at this moment. It draws nothing.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/runteam"
	"github.com/agenthue/agenthue/internal/text"
	"github.com/agenthue/agenthue/internal/view/watch/history"
)

// Target is a run that can be read.
type Target struct {
	run.Recording // as far as it is known

	// Read sends the run to a sink, and waits for more.
	Read   func(context.Context, run.Sink) error
	IsPipe bool
}

// Is reports whether the source reads that run.
func (s Target) Is(run run.Recording) bool {
	return s.Path == run.Path && (s.ID == "" || s.ID == run.ID)
}

// HasMovedTo reports whether that run is the source's, in another place. Claude Code
// moves a session's file when it enters a worktree.
func (s Target) HasMovedTo(run run.Recording) bool {
	return s.Path != run.Path && s.ProcessKey() == run.ID && s.isGone()
}

func (s Target) isGone() bool {
	_, err := os.Stat(s.Path)
	return s.Path != "" && errors.Is(err, fs.ErrNotExist)
}

// Monitor is a run that is being read, on a goroutine of its own. Hold its lock to use it.
type Monitor struct {
	sync.Mutex
	*runteam.Run
	Target   Target
	Timeline run.Timeline
	History  *history.History // nil if only the state is kept

	Joins    int // how often an agent's profile, or the folder, has been given
	IsLog    bool
	IsLoaded bool   // all that was there at the start has been read
	HasEnded bool   // no more can come
	Err      error  // why, if it was not the end of a pipe
	Damage   string // what has been skipped, if anything

	signs       map[string]*signs
	pending     run.PendingCalls
	heard       time.Time // the latest sign of life of all
	process     *run.Process
	exited      time.Time // when its process was found to be gone
	isClosed    bool
	damaged     int
	isFollowing bool // events are now read as they are written
	hasNews     bool
	now         func() time.Time
	onChange    func()
	stop        context.CancelFunc
}

// signs is what a follower knows of an agent besides its state. The times are by
// this machine's clock, which a run that is replayed or has no times does not share.
type signs struct{ first, last time.Time }

// Follow starts to read a source into an empty run. onChange must not block.
func Follow(ctx context.Context, source Target, recording *runteam.Run, entries *history.History, onChange func()) *Monitor {
	r := &Monitor{Run: recording, Target: source, History: entries, signs: map[string]*signs{}, pending: run.PendingCalls{}, now: time.Now, onChange: onChange}
	ctx, r.stop = context.WithCancel(ctx)
	go func() {
		err := source.Read(ctx, sink{r})
		r.Lock()
		defer r.Unlock()
		r.IsLoaded, r.HasEnded, r.Err = true, true, err
		onChange()
	}()
	return r
}

// Close stops the reading. Do not hold the lock.
func (r *Monitor) Close() {
	r.stop()
	r.Lock()
	defer r.Unlock()
	if r.isClosed = true; r.History != nil {
		r.History.Close()
	}
}

// NoteProcess looks for the run's host among those that are running.
func (r *Monitor) NoteProcess(processes map[string]run.Process) {
	if process, ok := processes[r.Target.ProcessKey()]; ok {
		r.process = &process
	} else if r.process != nil {
		r.process, r.exited = nil, r.now()
	}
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
	at := s.Timeline.Apply(&s.State, e)
	if e.Kind == run.Join || e.Kind == run.Folder {
		s.Joins++
	} else if e.Kind.IsActivity() {
		s.noteSign(e)
	}
	if s.History != nil {
		s.History.Add(e, at)
	}
	s.IsLog, s.hasNews = s.IsLog || e.Raw != "", true
	if s.History != nil && e.Kind.IsShown() {
		s.onChange()
	}
	return nil
}

func (r *Monitor) noteSign(e *run.Event) {
	heard := cmp.Or(e.Time, r.Updated, r.Target.Updated)
	if r.isFollowing || r.Target.IsPipe {
		heard = r.now()
	}
	if heard.After(r.heard) {
		r.heard = heard
	}
	a := r.Agent(cmp.Or(e.Agent, run.LeadID))
	if a == nil {
		return
	}
	s := r.signs[a.ID]
	if s == nil {
		s = &signs{first: heard}
		r.signs[a.ID] = s
	}
	s.last = heard
	if to := r.signs[e.To]; to != nil { // it has been given something to go on with
		to.last = heard
	}
	r.pending.Apply(e)
}

func (s sink) Damaged(path string, line int, cause string) {
	s.Lock()
	defer s.Unlock()
	s.damaged++
	s.Damage, s.hasNews = fmt.Sprintf("skipped %s, the last at %s:%d: %s", text.Count(s.damaged, "damaged line"), filepath.Base(path), line, cause), true
}

func (s sink) CaughtUp() error {
	s.Lock()
	defer s.Unlock()
	if s.hasNews || !s.IsLoaded {
		// A reader may wait with a file's first lines until it is sure of their format.
		s.IsLoaded, s.isFollowing, s.hasNews = true, s.hasNews, false
		s.onChange()
	}
	return nil
}
