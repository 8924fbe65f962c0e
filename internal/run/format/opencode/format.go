// Package opencode reads opencode's store, its exports and the output of
// "opencode run --format json". All three hold the same parts.
package opencode

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Format is opencode's. That of a listed run has the run's store.
type Format struct{ db *sqlite.DB }

func (Format) Host() string { return host.Opencode.Name }

func (Format) Tools() run.Tools {
	return run.Tools{
		Edits:     []string{"edit", "multiedit", "write"},
		Patches:   []string{"apply_patch", "patch"},
		Questions: []string{"question"},
		Plans:     []string{"plan_exit"},
	}
}

func (Format) Knows(opening run.Opening) bool {
	if opening.Text == run.StoreOpening {
		return sqlite.Knows(opening, func(c *sqlite.Conn) bool { return c.Has("session", "directory") && c.Has("part", "data") })
	}
	return isExport(opening.Text) || isStreamLine(opening.Text)
}

func isExport(start string) bool {
	return strings.HasPrefix(gjson.Get(start, "info.id").Str, "ses") && gjson.Get(start, "info.directory").Exists()
}

func isStreamLine(line string) bool {
	switch gjson.Get(line, "type").Str {
	case "step_start", "step_finish", "text", "tool_use", "error":
		return gjson.Get(line, "sessionID").Exists()
	}
	return false
}

func (Format) List(scope run.Scope) (runs []run.Recording) {
	for _, path := range storePaths(scope.Env) {
		f := Format{sqlite.Open(path)}
		runs = append(runs, f.db.List(f, scope)...)
	}
	return runs
}

// storePaths includes those of builds other than releases, which each have their own.
func storePaths(env project.Env) (paths []string) {
	folder, moved := host.Opencode.DataDir(env), env("OPENCODE_DB")
	switch {
	case filepath.IsAbs(moved):
		return []string{moved}
	case !filepath.IsAbs(folder):
		return nil // there is no home folder
	case moved != "":
		return []string{filepath.Join(folder, moved)}
	}
	for _, name := range merge.Names(folder) {
		if name == "opencode.db" || strings.HasPrefix(name, "opencode-") && strings.HasSuffix(name, ".db") {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	switch {
	case sqlite.IsStore(in):
		return readStore(ctx, in, out)
	case isExport(in.Start()):
		return readExport(ctx, in, out)
	}
	lead := merge.NewFiles(in).Lead(func() merge.Parser { return &streamParser{} })
	return merge.Read(ctx, in, merge.Threads{Lead: lead}, out)
}

// A header is what the store and an export both say of a session.
type header struct {
	id, parent, folder, title, agent string
	created                          int64
}

// opening is the step that comes before a lead's messages.
func (h *header) opening() merge.Step {
	return merge.Step{Kind: merge.Folder, Text: filepath.FromSlash(h.folder), Time: run.UnixMilli(h.created)}
}

// child is a sub-agent's thread. A plugin may start one with no call, and a
// revert deletes calls but not their sessions.
func (h *header) child(path string, feed merge.StepReader) *merge.Thread {
	t := &merge.Thread{Path: path, Reader: feed, MayHaveNoCall: true, EndsItself: true}
	t.ID, t.Parent, t.Type = h.id, h.parent, h.agent
	t.Description = strings.TrimSuffix(h.title, " (@"+h.agent+" subagent)")
	return t
}
