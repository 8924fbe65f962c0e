// Package codex reads Codex's rollouts, one for each thread, and the output of
// codex exec --json.
package codex

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Format is Codex's.
type Format struct {
	scope *run.Scope   // of a listing that is limited, so that Describe need not read other projects' runs
	names *threadNames // of a listing
}

func (Format) Host() string { return host.Codex.Name }

func (Format) Tools() run.Tools {
	return run.Tools{
		Patches:   []string{"apply_patch"},
		Questions: []string{"request_user_input"},
	}
}

func (Format) Knows(opening run.Opening) bool {
	line := gjson.Parse(opening.Text)
	has := func(key string) bool { return line.Get(key).Exists() }
	switch line.Get("type").Str {
	case "session_meta", "response_item", "event_msg", "turn_context":
		return line.Get("payload").IsObject()
	case "thread.started":
		return has("thread_id")
	case "item.started", "item.completed":
		return has("item.type")
	case "": // the first rollouts had no envelope
		return line.Get("record_type").Str == "state" || has("id") && has("timestamp") && has("instructions")
	}
	return false
}

// List cannot go by the scope's folders: only a rollout's first line tells its project.
func (f Format) List(scope run.Scope) []run.Recording {
	home := host.Codex.DataDir(scope.Env)
	if home == "" {
		return nil
	}
	f.names = &threadNames{home: home}
	if len(scope.Folders) > 0 {
		f.scope = &scope
	}
	folders := []string{filepath.Join(home, archiveFolder), filepath.Join(home, sessionsFolder)}
	eachDay(home, merge.Names, func(string) bool { return true }, func(day string) { folders = append(folders, day) })
	runs := scope.RunsIn(f, folders, func(name string) string { return parseName(name).thread })
	return joinSegments(slices.DeleteFunc(runs, isUnpacked))
}

// isUnpacked reports whether a compressed rollout has a plain copy, which is never older.
func isUnpacked(recording run.Recording) bool {
	if !lines.IsCompressed(recording.Path) {
		return false
	}
	_, err := os.Stat(plainName(recording.Path))
	return err == nil
}

// Compresses marks the format as one whose host compresses its files.
func (Format) Compresses() {}

// joinSegments lists a thread once, by its first file and the time of its last.
func joinSegments(runs []run.Recording) []run.Recording {
	later := map[string]run.Recording{}
	runs = slices.DeleteFunc(runs, func(file run.Recording) bool {
		isLater := parseName(filepath.Base(file.Path)).segment != ""
		if isLater && !file.Updated.Before(later[file.ID].Updated) {
			later[file.ID] = file
		}
		return isLater
	})
	for i := range runs {
		if last, ok := later[runs[i].ID]; ok && last.Updated.After(runs[i].Updated) {
			runs[i].Updated = last.Updated
		}
		delete(later, runs[i].ID)
	}
	for _, file := range later {
		runs = append(runs, file)
	}
	return runs
}

func (f Format) Describe(recording *run.Recording) bool {
	if f.scope != nil {
		if folder := lines.FirstField(recording.Path, "payload.cwd"); folder != "" && !f.scope.MayHold(folder) {
			return false
		}
	}
	p := &parser{}
	if !merge.Describe(recording, p) || p.header.isSubagent {
		// A compressed file that is cut short may give no line at all, and so hide the latest run.
		if p.header.ID == "" && lines.IsCompressed(recording.Path) {
			if _, err := lines.At(recording.Path, 0); !errors.Is(err, fs.ErrNotExist) {
				recording.Err = err
			}
		}
		return false
	}
	if f.names != nil {
		recording.Title = cmp.Or(f.names.of(recording.ID), recording.Title)
	}
	return true
}

func (Format) Identify(in *run.Input) string { return parseName(filepath.Base(in.Path)).thread }

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	files := merge.NewFiles(in)
	p := &parser{isAlone: true}
	alone := merge.Threads{Lead: withBodiesIfPlain(files.LeadWith(p, func() merge.Parser { return &parser{isAlone: true} }))}
	if first := gjson.Parse(in.Start()); first.Get("type").Str == "thread.started" {
		out.Open(run.Recording{IsStream: true, ID: strings.Clone(first.Get("thread_id").Str)})
		files.AtEnd(alone.Lead, p.endStream)
	}
	if !in.IsFile {
		return merge.Read(ctx, in, alone, out)
	}
	h, _ := readHeader(in.Path, nil)
	f := newFinder(files, in, h.ID)
	f.scan()
	if name := namesIn(f.home, in.Cache).of(h.ID); name != "" {
		out.Emit(run.Event{Kind: run.Title, Text: name})
	}
	mayGrow := f.home != "" && in.Watcher != nil
	if h.ID == "" || !mayGrow && len(f.found) == 0 && len(f.lead.segments) == 1 {
		return merge.Read(ctx, in, alone, out)
	}
	lead := &merge.Thread{Path: in.Path, Reader: &f.lead}
	if !slices.ContainsFunc(f.lead.segments, func(t *merge.Thread) bool { return t.Bodies == nil }) {
		lead.Bodies = &f.lead
	}
	lead.ID = h.ID
	return merge.Read(ctx, in, merge.Threads{Lead: lead, Find: f.find}, out)
}
