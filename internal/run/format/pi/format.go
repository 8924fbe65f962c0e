// Package pi reads pi's sessions and its --mode json output, with the agents of
// two unrelated extensions: @tintinweb/pi-subagents, whose tool is Agent, and the
// unscoped pi-subagents, whose tool is subagent. Here the latter's agents are delegates.
package pi

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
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
	return scope.RunsIn(f, folders, func(name string) string {
		if stem, ok := strings.CutSuffix(name, ".jsonl"); ok {
			return stem[strings.LastIndexByte(stem, '_')+1:]
		}
		return ""
	})
}

// slug is a path as pi writes it in the name of a project's folder.
func slug(path string) string {
	return strings.TrimPrefix(strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(path), "-")
}

func (Format) Describe(recording *run.Recording) bool {
	p := &parser{}
	if !merge.Describe(recording, p) || p.isSubagent {
		return false
	}
	if named := gjson.Parse(lines.Last(recording.Path, `"type":"session_info"`)); named.Get("type").Str == "session_info" {
		recording.Title = cmp.Or(run.Brief(named.Get("name").Str), recording.Title)
	}
	return true
}

func (Format) Identify(in *run.Input) string {
	if header := gjson.Parse(in.Start()); header.Get("type").Str == "session" {
		return header.Get("id").Str
	}
	return ""
}

func (f Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	if strings.Contains(in.Start(), `{"type":"agent_start"`) {
		out.Open(run.Recording{IsStream: true})
	}
	files, source, hasOutputs := merge.NewFiles(in), merge.Threads{CallsComeFirst: true}, false
	if in.IsFile {
		agents := newFinder(files, in)
		delegates := newDelegateFinder(files, agents.lead)
		source.Find = func() []*merge.Thread { return append(agents.find(), delegates.find()...) }
		hasOutputs = agents.hasOutputs(f.Identify(in))
	}
	source.Lead = files.Lead(func() merge.Parser { return &parser{hasOutputs: hasOutputs} })
	return merge.Read(ctx, in, source, out)
}
