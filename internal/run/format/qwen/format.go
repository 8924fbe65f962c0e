// Package qwen reads Qwen Code's sessions, and its stream-json output.
package qwen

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

// Format is Qwen Code's. Its lines resemble Claude Code's, so it is asked first.
type Format struct{}

func (Format) Host() string { return host.Qwen.Name }

func (Format) Tools() run.Tools {
	return run.Tools{
		Edits:     []string{"edit", "replace", "write_file"},
		Questions: []string{"ask_user_question"},
		Plans:     []string{"exit_plan_mode"},
	}
}

func (Format) Knows(opening run.Opening) bool {
	line := gjson.Parse(opening.Text)
	has := func(key string) bool { return line.Get(key).Exists() }
	return has("uuid") && (has("message.parts") || has("systemPayload") || has("qwen_code_version"))
}

func (f Format) List(scope run.Scope) []run.Recording {
	folders := scope.ProjectFolders(filepath.Join(host.Qwen.DataDir(scope.Env), "projects"), run.Slug)
	for i := range folders {
		folders[i] = filepath.Join(folders[i], "chats")
	}
	return scope.RunsIn(f, folders, func(name string) string {
		if id, ok := strings.CutSuffix(name, ".jsonl"); ok && !strings.Contains(id, ".") {
			return id
		}
		return ""
	})
}

func (Format) Describe(recording *run.Recording) bool {
	p := &parser{}
	if !merge.Describe(recording, p) || p.agentID != "" {
		return false
	}
	named := gjson.Get(lines.Last(recording.Path, `"subtype":"custom_title"`), "systemPayload")
	recording.Title = cmp.Or(run.Brief(givenName(named)), recording.Title)
	return true
}

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	files, source := merge.NewFiles(in), merge.Threads{CallsComeFirst: true}
	if id := gjson.Get(in.Start(), "session_id"); id.Exists() {
		out.Open(run.Recording{IsStream: true, ID: strings.Clone(id.Str)})
		source.Lead = files.Lead(func() merge.Parser { return &stream{} })
		return merge.Read(ctx, in, source, out)
	}
	source.Lead = files.Lead(func() merge.Parser { return &parser{} })
	if path, err := filepath.Abs(in.Path); err == nil && in.IsFile {
		project := filepath.Dir(filepath.Dir(path))
		if filepath.Base(project) == "chats" { // the session is archived
			project = filepath.Dir(project)
		}
		folder := filepath.Join(project, "subagents", strings.TrimSuffix(filepath.Base(path), ".jsonl"))
		source.Find = (&finder{Files: files, folder: folder, isLive: in.Watcher != nil, children: map[string]*child{}, unread: map[string]bool{}}).find
	}
	return merge.Read(ctx, in, source, out)
}
