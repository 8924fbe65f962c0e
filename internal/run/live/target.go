package live

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
)

// Target is a run that can be read.
type Target struct {
	run.Recording // as far as it is known

	Read   func(context.Context, run.Sink) error
	IsPipe bool
}

// TargetOf reads a recording as the request says.
func TargetOf(request find.Request, recording run.Recording) Target {
	t := Target{Recording: recording, IsPipe: true, Read: func(ctx context.Context, sink run.Sink) error { return find.Read(ctx, request, sink) }}
	if info, err := os.Stat(request.Path); request.Stream == nil && err == nil {
		t.Path, _ = filepath.Abs(request.Path)
		t.Updated, t.IsPipe = cmp.Or(recording.Updated, info.ModTime()), !info.Mode().IsRegular()
	}
	return t
}

// Is reports whether the target reads that recording.
func (t Target) Is(r run.Recording) bool { return t.Path == r.Path && (t.ID == "" || t.ID == r.ID) }

// HasMovedTo reports whether that recording is the target's, in another place. Claude
// Code moves a session's file when it enters a worktree.
func (t Target) HasMovedTo(r run.Recording) bool {
	return t.Path != r.Path && t.RunID() == r.ID && t.isGone()
}

func (t Target) isGone() bool {
	_, err := os.Stat(t.Path)
	return t.Path != "" && errors.Is(err, fs.ErrNotExist)
}

// SignsOnceRead is what tells whether a run that has just been read goes on.
func (t Target) SignsOnceRead(s *run.State, env project.Env) run.Signs {
	return run.Signs{HostSigns: find.RunningHosts(env).Signs(t.Known(s)), Now: time.Now(), Written: t.Updated, HasEnded: t.IsPipe}
}

// Known is the target's recording, with what reading it has added.
func (t Target) Known(s *run.State) run.Recording {
	r := t.Recording
	r.Format, r.ID = cmp.Or(r.Format, s.Recording.Format), cmp.Or(r.ID, s.Recording.ID)
	r.Folder, r.IsStream = cmp.Or(r.Folder, s.Folder), s.Recording.IsStream
	if s.IsNamed || r.Title == "" {
		r.Title = s.Title
	}
	if t.IsPipe {
		r.Path = ""
	}
	return r
}
