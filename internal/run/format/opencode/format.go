// Package opencode reads opencode's store, its exports and the output of
// "opencode run --format json", in versions 1 and 2. All of them hold messages
// that are made of parts, so one decoder serves.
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

// Format is opencode's. In a run that List found, it holds the index of the run's store.
type Format struct{ index *runIndex }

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
		return sqlite.Knows(opening, func(c *sqlite.Conn) bool { return len(layoutsOf(c)) > 0 })
	}
	return isExport(opening.Text) || isStreamLine(opening.Text)
}

func isExport(start string) bool {
	h := exportHeader(start)
	return strings.HasPrefix(h.id, "ses") && h.folder != ""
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
		db := sqlite.Open(path)
		runs = append(runs, db.List(Format{}, &runIndex{db: db}, scope)...)
	}
	return runs
}

func (f Format) Describe(recording *run.Recording) bool {
	return f.index == nil || f.index.Describe(recording) // only a store's runs are listed
}

// storePaths includes the stores of development builds, which are named opencode-CHANNEL.db.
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
	out.Open(run.Recording{ID: gjson.Get(in.Start(), "sessionID").Str, IsStream: true})
	lead := merge.NewFiles(in).Lead(func() merge.Parser { return &streamParser{} })
	return merge.Read(ctx, in, merge.Threads{Lead: lead}, out)
}
