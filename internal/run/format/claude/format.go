// Package claude reads Claude Code's sessions, and its stream-json output.
package claude

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Format is Claude Code's.
type Format struct{}

func (Format) Host() string { return host.Claude.Name }

func (Format) Tools() run.Tools {
	return run.Tools{
		Edits:     []string{"Edit", "MultiEdit", "Write", "NotebookEdit"},
		Questions: []string{"AskUserQuestion"},
		Plans:     []string{"ExitPlanMode"},
	}
}

func (Format) Knows(opening run.Opening) bool {
	line := gjson.Parse(opening.Text)
	has := func(key string) bool { return line.Get(key).Exists() }
	switch line.Get("type").Str {
	case "user", "assistant":
		return has("message.content") && (has("uuid") || !has("agentId") || has("sessionId") || !has("cwd"))
	case "system":
		return has("session_id") && has("subtype") || has("parentUuid") && has("isSidechain")
	case "attachment", "queue-operation", "mode", "permission-mode", "api-request-route", "agent-setting", "agent-name", "agent-color", "custom-title", "last-prompt":
		return has("sessionId")
	case "file-history-snapshot", "fork-context-ref":
		return true
	}
	return false
}

func (f Format) List(scope run.Scope) []run.Recording {
	folders := scope.ProjectFolders(filepath.Join(host.Claude.DataDir(scope.Env), "projects"), run.Slug)
	return run.RunsIn(f, folders, func(name string) string {
		if id, ok := strings.CutSuffix(name, ".jsonl"); ok && !strings.HasPrefix(id, "agent-") {
			return id
		}
		return ""
	})
}

func (Format) Describe(run *run.Recording) bool {
	p := &parser{}
	hasBegun := merge.Describe(run, p)
	if !hasBegun && run.Title != "" { // a command may have run an agent, with no word from the lead
		_, err := os.Stat(filepath.Join(strings.TrimSuffix(run.Path, ".jsonl"), "subagents"))
		hasBegun = err == nil
	}
	return hasBegun && !p.isTeammate
}

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	files := merge.NewFiles(in)
	var last settings
	if in.IsFile {
		last = lastSettings(in.Path)
	}
	source := merge.Threads{Lead: files.Lead(func() merge.Parser { return &parser{last: last} })}
	source.Lead.Name = last.name
	if last.color != "default" {
		source.Lead.Color = last.color
	}
	// A sub-agent's own file has siblings beside it, not children.
	if in.IsFile && !strings.HasPrefix(filepath.Base(in.Path), "agent-") {
		source.Find = newFinder(files, in.Path).find
	}
	return merge.Read(ctx, in, source, out)
}
