// Package docker reads docker-agent's events, its saved sessions and its store.
// An agent's name is its identity, so its runs need no linking of threads.
package docker

import (
	"context"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/host"
	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
)

// Format is docker-agent's. In a run that List found, it holds the index of the run's store.
type Format struct{ index *runIndex }

func (Format) Host() string { return host.DockerAgent.Name }

func (Format) Tools() run.Tools {
	return run.Tools{
		Edits:     []string{"edit_file", "write_file"},
		Questions: []string{"user_prompt"},
	}
}

func (Format) Knows(opening run.Opening) bool {
	if opening.Text == run.StoreOpening {
		return sqlite.Knows(opening, func(c *sqlite.Conn) bool {
			l := layoutOf(c)
			return l.hasItems || l.hasLists && c.Has("sessions", "created_at")
		})
	}
	switch gjson.Get(opening.Text, "type").Str {
	case "agent_info", "team_info", "agent_choice", "stream_started", "agent_switching", "tool_call_response":
		return true
	}
	return isSaved(opening.Text)
}

func (Format) List(scope run.Scope) []run.Recording {
	folder := host.DockerAgent.DataDir(scope.Env)
	if !filepath.IsAbs(folder) {
		return nil // there is no home folder
	}
	db := sqlite.Open(filepath.Join(folder, "session.db"))
	return db.List(Format{}, &runIndex{db: db}, scope)
}

func (f Format) Describe(recording *run.Recording) bool {
	return f.index == nil || f.index.Describe(recording)
}

func (Format) Read(ctx context.Context, in *run.Input, out *run.Emitter) error {
	t := newTeam(out, in.Env)
	defer t.showUnanswered()
	switch {
	case sqlite.IsStore(in):
		return readStore(ctx, in, t)
	case isSaved(in.Start()):
		return readSaved(in, t)
	}
	return readEvents(ctx, in, t)
}
