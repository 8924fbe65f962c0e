// Package claude reads Claude Code's sessions, and its stream-json output.
package claude

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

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
	folders := projectFolders(scope)
	recordings := run.RunsIn(f, folders, func(name string) string {
		if id, ok := strings.CutSuffix(name, ".jsonl"); ok && !strings.HasPrefix(id, "agent-") {
			return id
		}
		return ""
	})
	orderLastTwo(recordings)
	return recordings
}

// orderLastTwo puts a session that has just been left before the one that follows it. At
// /clear the host writes to both at once, so their files' times may be equal, or the wrong way round.
func orderLastTwo(recordings []run.Recording) {
	const atOnce = 100 * time.Millisecond
	var last, before *run.Recording
	for i := range recordings {
		switch r := &recordings[i]; {
		case last == nil || r.Updated.After(last.Updated):
			last, before = r, last
		case before == nil || r.Updated.After(before.Updated):
			before = r
		}
	}
	if before == nil || last.Updated.Sub(before.Updated) > atOnce || isClosed(last.Path) == isClosed(before.Path) {
		return
	}
	if isClosed(last.Path) {
		last, before = before, last
	}
	if !before.Updated.Before(last.Updated) {
		before.Updated = last.Updated.Add(-time.Nanosecond)
	}
}

func (Format) Identify(in *run.Input) string { return sessionID(in.Path) }

func (Format) Describe(recording *run.Recording) bool {
	p := &parser{}
	isRun := merge.Describe(recording, p)
	if !isRun && recording.Title != "" { // a command may have run an agent, and agents work on after /clear
		_, err := os.Stat(subagentsOf(recording.Path))
		isRun = err == nil || hasLiveTeam(recording.Path)
	}
	if recording.ID == "" {
		recording.ID = sessionID(recording.Path)
	}
	recording.Title = cmp.Or(lastTitle(recording.Path), recording.Title)
	return isRun && !p.isTeammate
}

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	files := merge.NewFiles(in)
	lead := &parser{isPipe: !in.IsFile}
	source := merge.Threads{Lead: files.LeadWith(lead, func() merge.Parser { return &parser{} })}
	if in.IsFile {
		lead.nameAhead = lastName(in.Path)
		source.Lead.Name = lead.nameAhead
	}
	// A sub-agent's own file has siblings beside it, not children.
	if in.IsFile && !strings.HasPrefix(filepath.Base(in.Path), "agent-") {
		f := newFinder(files, in.Path)
		source.Find = func() []*merge.Thread { return f.find(ctx) }
	}
	err := merge.Read(ctx, in, source, out)
	if err == nil && lead.stream.isUnsettled {
		out.Emit(run.Event{Kind: run.Gap, Text: "most of the last turn's tokens, which a stream gives only at a turn's end"})
	}
	return err
}
