package live

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/find"
	"github.com/agenthue/agenthue/internal/run/format/lines"
)

// Most of a machine's runs are over. These checks find that out at the least cost.

// mayBeLive judges a listed run by its host's signs, its age and its lead's file.
func mayBeLive(ctx context.Context, recording run.Recording, hosts *find.Hosts) bool {
	age := time.Since(recording.Updated)
	if age >= run.WaitsFor && !hosts.MayBeOpen(recording) {
		return false
	}
	switch signs := hosts.Signs(recording); {
	case signs.Process != nil:
		return true
	case age >= run.WaitsFor || signs.HasLeftSince(recording.Updated):
		return false
	case age < run.LiveFor || len(signs.Waiting) > 0:
		return true
	}
	return !isSettled(ctx, recording)
}

// isSettled reports whether a lead's file shows no open question and no sub-agent. With
// either, a run may be live though that file has been quiet for hours.
func isSettled(ctx context.Context, recording run.Recording) bool {
	if filepath.Ext(recording.Path) != ".jsonl" {
		return false
	}
	file, info, err := fileio.OpenRegular(recording.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	var lead leadAlone
	content := lines.NewReader(io.NewSectionReader(file, 0, info.Size()))
	// Without IsFile, the format looks for no other files.
	out, in := &run.Emitter{Sink: &lead}, &run.Input{Path: recording.Path, Env: func(string) string { return "" }, Lines: content}
	out.Open(recording)
	return cmp.Or(recording.Format.Read(ctx, in, out), out.Err) == nil && !lead.Has(run.Waiting)
}

// leadAlone is a sink that fails at the first sign of a sub-agent.
type leadAlone struct{ run.State }

var errHasSubagent = errors.New("the run has a sub-agent")

func (l *leadAlone) Event(e *run.Event) error {
	isUnansweredSpawn := e.Kind == run.Tool && e.Status == run.Queued
	if l.Apply(e); len(l.Agents) > 1 || isUnansweredSpawn {
		return errHasSubagent
	}
	return nil
}

func (*leadAlone) Damaged(string, int, string) {}

func (*leadAlone) CaughtUp() error { return nil }

// isWorthColoring reports whether a run may be live. It reads a quiet one without colours,
// since finding a fleet's colours costs more than reading the run.
func (r Reader) isWorthColoring(ctx context.Context, recording run.Recording, hosts *find.Hosts) bool {
	if time.Since(recording.Updated) < run.LiveFor || hosts.Signs(recording).Process != nil {
		return true
	}
	m := r.load(ctx, recording, hosts, Colorless())
	return m.Snapshot().IsLive
}
