// Package pi reads pi's sessions and its --mode json output, with the agents of
// the extension pi-subagents.
package pi

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Format is pi's.
type Format struct{}

func (Format) Host() string { return host.Pi.Name }

func (Format) Tools() run.Tools {
	return run.Tools{
		Edits:     []string{"edit", "write"},
		Questions: []string{"ask_user", "ask_user_question", "question"},
	}
}

func (Format) Knows(opening run.Opening) bool {
	line := gjson.Parse(opening.Text)
	has := func(key string) bool { return line.Get(key).Exists() }
	isOutput := has("isSidechain") && has("agentId") && has("cwd") && !has("uuid") && !has("sessionId")
	return line.Get("type").Str == "session" && has("cwd") && has("id") || isOutput
}

func (f Format) List(scope run.Scope) []run.Recording {
	folders := scope.ProjectFolders(filepath.Join(host.Pi.DataDir(scope.Env), "sessions"), func(path string) string { return "--" + slug(path) })
	if moved := scope.Env("PI_CODING_AGENT_SESSION_DIR"); moved != "" {
		if rest, ok := strings.CutPrefix(moved, "~/"); ok {
			moved = filepath.Join(scope.Env.Home(), rest)
		}
		folders = append(folders, moved) // all projects' sessions, in one folder
	}
	return run.RunsIn(f, folders, func(name string) string {
		if stem, ok := strings.CutSuffix(name, ".jsonl"); ok {
			return stem[strings.LastIndexByte(stem, '_')+1:]
		}
		return ""
	})
}

func slug(path string) string {
	return strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(strings.TrimPrefix(path, "/"))
}

func (Format) Describe(run *run.Recording) bool {
	p := &parser{}
	return merge.Describe(run, p) && !p.isSubagent
}

func (Format) Identify(in *run.Input) string {
	if header := gjson.Parse(in.Start()); header.Get("type").Str == "session" {
		return header.Get("id").Str
	}
	return ""
}

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	files := merge.NewFiles(in)
	source := merge.Threads{Lead: files.Lead(func() merge.Parser { return &parser{} }), CallsComeFirst: true}
	if in.IsFile {
		source.Find = newFinder(files, in).find
	}
	return merge.Read(ctx, in, source, out)
}
