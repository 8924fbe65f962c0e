package opencode

import (
	"cmp"
	"iter"
	"math"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
)

// A layout is the tables in which one major version of opencode keeps its sessions.
// Version 2 copies the sessions of version 1 into its own tables under the same
// ids, and leaves the old tables, so a store can have both.
type layout struct {
	isV2               bool
	sessions, messages string // the names of tables
	order              string // of a session's messages

	hasReverts   bool // the earliest stores lack the column
	hasLog       bool // a table of events, which tells of deleted messages
	hasPartTable bool // in version 2, a reply's parts are in its own row or in this table
}

// layoutsOf is a store's layouts, the newest first.
func layoutsOf(c *sqlite.Conn) (layouts []layout) {
	if c.Has("session_v2", "directory") && c.Has("session_message", "data") {
		layouts = append(layouts, layout{
			isV2: true, sessions: "session_v2", messages: "session_message", order: "seq",
			hasReverts: c.Has("session_v2", "revert"), hasPartTable: c.Has("session_part", "data"),
		})
	}
	if c.Has("session", "directory") && c.Has("part", "data") {
		layouts = append(layouts, layout{
			sessions: "session", messages: "message", order: "time_created, id",
			hasReverts: c.Has("session", "revert"), hasLog: c.Has("event", "aggregate_id"),
		})
	}
	return layouts
}

// latestLayout picks the layout in which a session was last written. The header is zero if none has the session.
func latestLayout(c *sqlite.Conn, layouts []layout, id string) (latest layout, found header) {
	for _, l := range layouts {
		if h := l.header(c, id); h.id != "" && (found.id == "" || h.updated > found.updated) {
			latest, found = l, h
		}
	}
	return latest, found
}

// header is zero if there is no such session.
func (l *layout) header(c *sqlite.Conn, id string) header {
	revert, agent := "NULL", "NULL"
	if l.hasReverts {
		revert = "revert"
	}
	if l.isV2 {
		agent = "agent"
	}
	query := "SELECT parent_id, directory, title, time_created, time_updated, " + revert + ", " + agent + " FROM " + l.sessions + " WHERE id = ?"
	for r := range c.Rows(query, id) {
		return header{
			id: id, parent: r.Text(0), folder: r.Text(1), title: r.Text(2), created: r.Int(3), updated: r.Int(4),
			revertedTo: gjson.Get(r.Text(5), "messageID").Str, agent: r.Text(6),
		}
	}
	return header{}
}

// runs lists the sessions that have no parent. A run is as recent as the latest of
// its sessions, since the lead's does not change while it waits for the others.
func (l *layout) runs(c *sqlite.Conn, isWanted func(folder string) bool) (runs []run.Recording) {
	children, updated := map[string][]string{}, map[string]int64{}
	for r := range c.Rows("SELECT id, parent_id, directory, time_updated FROM " + l.sessions) {
		id, parent, folder := r.Text(0), r.Text(1), nativeFolder(r.Text(2))
		updated[id] = r.Int(3)
		if parent != "" {
			children[parent] = append(children[parent], id)
		} else if isWanted(folder) {
			runs = append(runs, run.Recording{ID: id, Folder: folder})
		}
	}
	for i := range runs {
		var latest int64
		for ids := []string{runs[i].ID}; len(ids) > 0; ids = append(ids[1:], children[ids[0]]...) {
			latest = max(latest, updated[ids[0]])
		}
		runs[i].Updated = run.UnixMilli(latest)
	}
	return runs
}

// descendants is the ids of all the sessions below one.
func (l *layout) descendants(c *sqlite.Conn, root string) (ids []string) {
	query := `
		WITH RECURSIVE tree(id) AS (VALUES (?1) UNION SELECT s.id FROM ` + l.sessions + ` s JOIN tree ON s.parent_id = tree.id)
		SELECT id FROM tree WHERE id != ?1`
	for r := range c.Rows(query, root) {
		ids = append(ids, r.Text(0))
	}
	return ids
}

// entries lists a session's messages from a time on, in order.
func (l *layout) entries(c *sqlite.Conn, session string, since int64) (entries []entry) {
	sequence := "0"
	if l.isV2 {
		sequence = "seq"
	}
	query := "SELECT id, rowid, time_created, " + sequence + " FROM " + l.messages + " WHERE session_id = ? AND time_created >= ? ORDER BY " + l.order
	for r := range c.Rows(query, session, since) {
		entries = append(entries, entry{id: r.Text(0), key: r.Int(1), created: r.Int(2), sequence: r.Int(3)})
	}
	return entries
}

// messagesAfter reads a session's messages in order, unparsed and without their parts. It
// begins after an entry that it gave before, or at the start if that is nil.
func (l *layout) messagesAfter(c *sqlite.Conn, session string, last *entry) iter.Seq2[entry, message] {
	last = cmp.Or(last, &entry{created: math.MinInt64, sequence: math.MinInt64})
	query := "SELECT id, rowid, time_created, data, 0, NULL, TRUE FROM message WHERE session_id = ? AND (time_created, id) > (?, ?) ORDER BY time_created, id"
	args := []any{session, last.created, last.id}
	if l.isV2 {
		hasPartRows := "FALSE"
		if l.hasPartTable {
			hasPartRows = "EXISTS (SELECT 1 FROM session_part WHERE message_id = m.id)"
		}
		query = "SELECT id, rowid, time_created, data, seq, type, " + hasPartRows + " FROM session_message m WHERE session_id = ? AND seq > ? ORDER BY seq"
		args = []any{session, last.sequence}
	}
	return func(yield func(entry, message) bool) {
		for r := range c.Rows(query, args...) {
			e := entry{id: r.Text(0), key: r.Int(1), created: r.Int(2), sequence: r.Int(4)}
			m := message{row: row{key: e.key, data: r.Text(3)}, isV2: l.isV2, role: r.Text(5), mayHavePartRows: r.Int(6) != 0}
			if !yield(e, m) {
				return
			}
		}
	}
}

func (l *layout) hasMessage(c *sqlite.Conn, id string) bool {
	return c.Text("SELECT 1 FROM "+l.messages+" WHERE id = ?", id) != ""
}

// message reads a message's own row. One that has been deleted has no data. It goes
// by the id too, since a deleted row's number may be used again.
func (l *layout) message(c *sqlite.Conn, e entry) message {
	m := message{row: row{key: e.key}, isV2: l.isV2}
	if l.isV2 {
		for r := range c.Rows("SELECT type, data FROM session_message WHERE rowid = ? AND id = ?", e.key, e.id) {
			m.role, m.data = r.Text(0), r.Text(1)
		}
	} else {
		m.data = c.Text("SELECT data FROM message WHERE rowid = ? AND id = ?", e.key, e.id)
	}
	m.parse()
	return m
}

// addParts reads those of a message's parts that have rows of their own, and returns their size.
func (l *layout) addParts(c *sqlite.Conn, m *message, id string) (size int) {
	query := "SELECT rowid, time_created, data FROM part WHERE message_id = ? ORDER BY id"
	if l.isV2 {
		if !l.hasPartTable || m.role != "assistant" || len(m.parts) > 0 {
			return 0
		}
		query = "SELECT ordinal + 1, time_created, data FROM session_part WHERE message_id = ? ORDER BY ordinal"
	}
	for r := range c.Rows(query, id) {
		p := row{key: r.Int(0), created: r.Int(1), data: r.Text(2)}
		m.parts, size = append(m.parts, p), size+len(p.data)
	}
	return size
}

// firstPrompt is a session's first message, without its parts. It has no data until
// the prompt is written.
func (l *layout) firstPrompt(c *sqlite.Conn, session string) message {
	query := `
		SELECT data FROM message m WHERE session_id = ? AND EXISTS (SELECT 1 FROM part WHERE message_id = m.id)
		ORDER BY time_created, id LIMIT 1`
	if l.isV2 {
		query = "SELECT data FROM session_message WHERE session_id = ? AND type = 'user' ORDER BY seq LIMIT 1"
	}
	m := message{row: row{data: c.Text(query, session)}, isV2: l.isV2, role: "user"}
	m.parse()
	return m
}

// firstAgent is the agent that first replied in a session of version 2, whose prompts name none.
func (l *layout) firstAgent(c *sqlite.Conn, session string) string {
	if !l.isV2 {
		return ""
	}
	const query = "SELECT data FROM session_message WHERE session_id = ? AND type = 'assistant' ORDER BY seq LIMIT 1"
	return gjson.Get(c.Text(query, session), "agent").Str
}

// at reads the place that a step gives for its body: a part's row in version 1, and
// a message's in version 2.
func (l *layout) at(c *sqlite.Conn, key int64) message {
	if !l.isV2 {
		return message{parts: []row{{data: c.Text("SELECT data FROM part WHERE rowid = ?", key)}}}
	}
	id := c.Text("SELECT id FROM session_message WHERE rowid = ?", key)
	m := l.message(c, entry{id: id, key: key})
	l.addParts(c, &m, id)
	return m
}

// removedMessages is the ids of a session's deleted messages, as far as the log has them.
func (l *layout) removedMessages(c *sqlite.Conn, session string) (ids []string) {
	if l.hasLog {
		for r := range c.Rows("SELECT data FROM event WHERE aggregate_id = ? AND type = 'message.removed.1'", session) {
			ids = append(ids, gjson.Get(r.Text(0), "messageID").Str)
		}
	}
	return ids
}
