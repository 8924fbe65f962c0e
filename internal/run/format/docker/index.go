package docker

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
)

// A layout is which of the host's migrations a store has had.
type layout struct {
	hasTitles  bool
	hasFolders bool // from 008
	hasItems   bool // from 014: a row for each item, and for each sub-session
	hasLists   bool // until 020: each session's items as one list
}

func layoutOf(c *sqlite.Conn) layout {
	return layout{c.Has("sessions", "title"), c.Has("sessions", "working_dir"), c.Has("session_items", "message_json"), c.Has("sessions", "messages")}
}

// folderColumn is SQL for where a session ran.
func (l layout) folderColumn() string {
	if l.hasFolders {
		return "working_dir"
	}
	return "''"
}

// titleOf is a session's title.
func (l layout) titleOf(c *sqlite.Conn, id string) string {
	if !l.hasTitles {
		return ""
	}
	return c.Text("SELECT title FROM sessions WHERE id = ?", id)
}

// listOf is a session's items as JSON, if it has no rows of them.
func (l layout) listOf(c *sqlite.Conn, id string) string {
	if !l.hasLists || l.hasItems && c.Text("SELECT 1 FROM session_items WHERE session_id = ? LIMIT 1", id) != "" {
		return ""
	}
	return c.Text("SELECT messages FROM sessions WHERE id = ?", id)
}

// A runIndex implements [sqlite.RunIndex].
type runIndex struct {
	db *sqlite.DB
	layout
}

func (index *runIndex) Runs(c *sqlite.Conn, isWanted func(string) bool) (runs []run.Recording) {
	index.layout = layoutOf(c)
	query := "SELECT id, created_at, " + index.folderColumn() + " FROM sessions"
	if index.hasItems {
		query += " WHERE parent_id IS NULL OR parent_id = ''"
	}
	for r := range c.Rows(query) {
		if folder := r.Text(2); isWanted(folder) {
			id := r.Text(0)
			runs = append(runs, run.Recording{Format: Format{index}, ID: id, Folder: folder, Updated: cmp.Or(index.lastTime(c, id), run.ParseTime(r.Text(1)))})
		}
	}
	return runs
}

// lastTime is the time of a session's last message. Its row says only when it was created.
func (index *runIndex) lastTime(c *sqlite.Conn, id string) time.Time {
	if index.hasItems {
		for r := range c.Rows("SELECT message_json FROM session_items WHERE session_id = ? ORDER BY position DESC", id) {
			if at := run.ParseTime(gjson.Get(r.Text(0), "created_at").Str); !at.IsZero() {
				return at
			}
		}
	}
	return time.Time{}
}

func (index *runIndex) Describe(recording *run.Recording) bool {
	isAsked := func(m *message) bool {
		if m.role == "user" && !m.isImplicit {
			recording.Title = run.Brief(m.words())
		} else if m.role == "assistant" { // a team can start by itself
			recording.Title = cmp.Or(run.Brief(m.content.Decode()), run.Brief(m.agent))
		}
		return recording.Title != ""
	}
	name := ""
	err := index.db.Read(func(c *sqlite.Conn) {
		name = nameIn(index.titleOf(c, recording.ID))
		for it := range itemsOf(index.listOf(c, recording.ID)) {
			if isAsked(&it.message) {
				return
			}
		}
		if index.hasItems {
			for r := range c.Rows(itemsQuery, recording.ID, int64(-1)) {
				if it := rowOf(r); it.parse() && isAsked(&it.message) {
					return
				}
			}
		}
	})
	isSpokenIn := err == nil && recording.Title != ""
	recording.Title = cmp.Or(name, recording.Title)
	return isSpokenIn
}
