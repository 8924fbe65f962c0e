// Package copilot reads Copilot CLI's sessions, and its --output-format json.
// One file holds the events of all of a session's agents.
package copilot

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/parallel"
	"github.com/agenthue/agenthue/internal/project"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Each session has a folder, named by its id, with these files.
const eventsFile, workspaceFile = "events.jsonl", "workspace.yaml"

// Format is Copilot CLI's.
type Format struct {
	scope *run.Scope // of a listing that is limited, so that Describe need not read other projects' runs
}

func (Format) Host() string { return host.Copilot.Name }

func (Format) Tools() run.Tools {
	return run.Tools{
		Edits:     []string{"create", "edit"},
		Patches:   []string{"apply_patch"},
		Questions: []string{"ask_user"},
		Plans:     []string{"exit_plan_mode"},
	}
}

func (Format) Knows(opening run.Opening) bool {
	line := gjson.Parse(opening.Text)
	switch subject, _, hasDot := strings.Cut(line.Get("type").Str, "."); subject {
	case "session", "user", "assistant", "tool", "subagent":
		return hasDot && line.Get("data").IsObject() && (line.Get("parentId").Exists() || line.Get("data.copilotVersion").Exists())
	}
	return false
}

func sessionsFolder(env project.Env) string {
	if home := host.Copilot.DataDir(env); filepath.IsAbs(home) {
		return filepath.Join(home, "session-state")
	}
	return ""
}

// List cannot go by the scope's folders, since only a session's files name its project.
func (f Format) List(scope run.Scope) []run.Recording {
	if len(scope.Folders) > 0 {
		f.scope = &scope
	}
	folder := sessionsFolder(scope.Env)
	names := merge.Names(folder)
	runs := make([]run.Recording, len(names))
	parallel.For(len(names), func(i int, _ *struct{}) {
		path := filepath.Join(folder, names[i])
		id, isFlat := strings.CutSuffix(names[i], ".jsonl") // as the first versions wrote it
		if !isFlat {
			path = filepath.Join(path, eventsFile)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			runs[i] = run.Recording{Format: f, ID: id, Path: path, Updated: info.ModTime()}
		}
	})
	return slices.DeleteFunc(runs, func(r run.Recording) bool { return r.Path == "" })
}

func (f Format) Describe(recording *run.Recording) bool {
	if f.scope != nil {
		if folder := lines.FirstField(recording.Path, "data.context.cwd"); folder != "" && !f.scope.MayHold(folder) {
			return false
		}
	}
	hasBegun := merge.Describe(recording, &parser{})
	recording.Title = cmp.Or(givenName(recording.Path), recording.Title)
	return hasBegun
}

// givenName returns the name that the person gave a session with /rename, or "".
func givenName(events string) string {
	if filepath.Base(events) != eventsFile {
		return ""
	}
	var workspace struct {
		Name      string `yaml:"name"`
		UserNamed bool   `yaml:"user_named"`
	}
	data, _ := fileio.Read(filepath.Join(filepath.Dir(events), workspaceFile), nil) // A copy may lack it.
	if yaml.Unmarshal(data, &workspace) != nil || !workspace.UserNamed {
		return ""
	}
	return run.Brief(workspace.Name)
}

func (Format) Identify(in *run.Input) string { return gjson.Get(in.Start(), "data.sessionId").Str }

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	if gjson.Get(in.Start(), "type").Str != "session.start" {
		out.Open(run.Recording{IsStream: true})
	} else if name := givenName(in.Path); name != "" {
		out.Emit(run.Event{Kind: run.Title, Text: name})
	}
	lead := merge.NewFiles(in).Lead(func() merge.Parser {
		if in.Watcher != nil {
			return &parser{history: &history{}}
		}
		return &parser{}
	})
	return merge.Read(ctx, in, merge.Threads{Lead: lead}, out)
}
