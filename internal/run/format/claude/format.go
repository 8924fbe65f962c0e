// Package claude reads Claude Code's sessions, and its stream-json output.
package claude

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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
		isPiOutput := has("agentId") && has("cwd") && !has("uuid") && !has("sessionId")
		return has("message.content") && !isPiOutput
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
	recordings := scope.RunsIn(f, folders, func(name string) string {
		if id, ok := strings.CutSuffix(name, ".jsonl"); ok && !strings.HasPrefix(id, "agent-") {
			return id
		}
		return ""
	})
	orderAtClear(recordings)
	return recordings
}

// orderAtClear dates a session that has been left before the one that follows it. At /clear
// the host writes to both at once, so their files' times may be equal, or the wrong way round.
// Only the latest files are opened, of which some may be teammates'.
func orderAtClear(recordings []run.Recording) {
	const atOnce, mostOpened = 100 * time.Millisecond, 32
	slices.SortFunc(recordings, func(a, b run.Recording) int { return b.Updated.Compare(a.Updated) })
	latest := recordings[:min(len(recordings), mostOpened)]
	closed := make([]func() bool, len(latest))
	for i, r := range latest {
		closed[i] = sync.OnceValue(func() bool { return isClosed(r.Path) })
	}
	for i := range latest {
		left, written := &latest[i], latest[i].Updated
		for j, next := range latest {
			if i != j && !next.Updated.After(left.Updated) && written.Sub(next.Updated) <= atOnce && closed[i]() && !closed[j]() {
				left.Updated = next.Updated.Add(-time.Nanosecond)
			}
		}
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
