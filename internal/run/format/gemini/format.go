// Package gemini reads Gemini CLI's sessions, as JSON lines or as the single
// document of older versions, and its stream-json output.
package gemini

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/fileio"
	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/lines"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Format is Gemini CLI's.
type Format struct{}

func (Format) Host() string { return host.Gemini.Name }

func (Format) Tools() run.Tools {
	return run.Tools{
		Edits:     []string{"replace", "write_file"},
		Questions: []string{"ask_user"},
		Plans:     []string{"exit_plan_mode"},
	}
}

func (Format) Knows(opening run.Opening) bool {
	line := gjson.Parse(opening.Text)
	has := func(key string) bool { return line.Get(key).Exists() }
	switch line.Get("type").Str {
	case "":
		return has("sessionId") && has("projectHash")
	case "gemini":
		return has("id") && has("timestamp") && has("content")
	case "init":
		return has("session_id") && has("timestamp") && has("model")
	}
	return false
}

func (f Format) List(scope run.Scope) []run.Recording {
	home := host.Gemini.DataDir(scope.Env)
	if home == "" {
		return nil
	}
	// Under its sandbox on macOS, Gemini CLI records in ~/.cache/.gemini.
	sandboxed := filepath.Join(filepath.Dir(home), ".cache", filepath.Base(home))
	return append(f.listIn(home, scope), f.listIn(sandboxed, scope)...)
}

func (f Format) listIn(home string, scope run.Scope) []run.Recording {
	// Older versions name a project's folder by the hash of its path.
	hashed := map[string]string{}
	for _, folder := range scope.Folders {
		sum := sha256.Sum256([]byte(folder))
		hashed[filepath.Join(home, "tmp", hex.EncodeToString(sum[:]), "chats")] = folder
	}
	var folders []string
	for _, name := range merge.Names(filepath.Join(home, "tmp")) {
		if chats := filepath.Join(home, "tmp", name, "chats"); len(scope.Folders) == 0 || hashed[chats] != "" || scope.MayHold(projectOf(chats)) {
			folders = append(folders, chats)
		}
	}
	runs := scope.RunsIn(f, folders, func(name string) string {
		if ext := filepath.Ext(name); strings.HasPrefix(name, "session-") && (ext == ".jsonl" || ext == ".json") {
			return name[strings.LastIndexByte(name, '-')+1 : len(name)-len(ext)] // only the start of the id
		}
		return ""
	})
	for i := range runs {
		runs[i].Folder = hashed[filepath.Dir(runs[i].Path)]
	}
	return runs
}

// projectOf is the folder that the sessions in chats ran in, or "".
func projectOf(chats string) string {
	own := filepath.Dir(chats)
	for root := range lines.Head(filepath.Join(own, ".project_root"), 1) {
		return strings.Clone(root)
	}
	registry, _ := fileio.Read(filepath.Join(own, "..", "..", "projects.json"), nil)
	for path, name := range gjson.GetBytes(registry, "projects").ForEach {
		if name.Str == filepath.Base(own) {
			return path.Str
		}
	}
	return ""
}

func (Format) Describe(recording *run.Recording) bool {
	if recording.Folder == "" {
		recording.Folder = projectOf(filepath.Dir(recording.Path))
	}
	p, describe := &parser{}, merge.Describe
	if filepath.Ext(recording.Path) == ".json" {
		describe = describeDocument
	}
	isRun := describe(recording, p) && !p.isSubagent
	if p.sessionID != "" {
		recording.ID = p.sessionID
	}
	return isRun
}

func (Format) Identify(in *run.Input) string { return gjson.Get(in.Start(), "sessionId").Str }

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	files, source := merge.NewFiles(in), merge.Threads{CallsComeFirst: true}
	opening := strings.TrimSpace(in.Start())
	firstLine, _, _ := strings.Cut(opening, "\n")
	folder := ""
	if path, err := filepath.Abs(in.Path); err == nil && in.IsFile {
		folder = projectOf(filepath.Dir(path))
	}
	switch {
	case gjson.Get(opening, "type").Str == "init":
		out.Open(run.Recording{IsStream: true, ID: strings.Clone(gjson.Get(opening, "session_id").Str)})
		source.Lead = streamThread(files)
	case strings.TrimSpace(firstLine) == "{" || gjson.Get(firstLine, "messages").Exists():
		source.Lead = &merge.Thread{Path: in.Path, Reader: &document{in: in, parser: parser{folder: folder}}}
	default:
		source.Lead = files.Lead(func() merge.Parser { return &parser{folder: folder} })
		if id := gjson.Get(opening, "sessionId").Str; in.IsFile && filepath.IsLocal(id) {
			source.Find = findIn(files, filepath.Join(filepath.Dir(in.Path), id))
		}
	}
	return merge.Read(ctx, in, source, out)
}

// findIn finds sub-agents' files, which name neither the agent's type nor its call.
func findIn(files *merge.Files, folder string) func() []*merge.Thread {
	return func() (found []*merge.Thread) {
		files.Scan(folder, func(name string) bool {
			if id, ok := strings.CutSuffix(name, ".jsonl"); ok {
				t := files.Thread(filepath.Join(folder, name), func() merge.Parser { return &parser{isChild: true} })
				t.ID, t.EndsItself = id, true
				found = append(found, t)
			}
			return true
		})
		return found
	}
}
