package opencode

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// reverts finds where the human went back in a session. A revert is pending until
// the next prompt, which deletes the abandoned messages. From then on only the
// session's log of events tells of them. A nil *reverts finds none.
type reverts struct {
	session string

	isChecked, hasColumn, hasLog bool

	pending string // the first message to be abandoned
	at      int64
	removed []string // in order

	shown    string // the pending revert that has been marked
	previous string // the last message that was begun
}

func (r *reverts) load(c *sqlite.Conn) {
	if r == nil {
		return
	}
	if !r.isChecked {
		r.hasColumn, r.hasLog = c.Has("session", "revert"), c.Has("event", "aggregate_id")
	}
	r.pending, r.removed = "", nil
	if r.hasColumn {
		for row := range c.Rows("SELECT revert, time_updated FROM session WHERE id = ?", r.session) {
			r.pending, r.at = gjson.Get(row.Text(0), "messageID").Str, row.Int(1)
		}
	}
	if r.hasLog {
		for row := range c.Rows("SELECT data FROM event WHERE aggregate_id = ? AND type = 'message.removed.1'", r.session) {
			r.removed = append(r.removed, gjson.Get(row.Text(0), "messageID").Str)
		}
		slices.Sort(r.removed)
	}
}

// markBefore marks a revert that lies between the last message and this one.
func (r *reverts) markBefore(e entry, to *merge.Steps) {
	if r == nil {
		return
	}
	if at, _ := slices.BinarySearch(r.removed, r.previous); at < len(r.removed) && r.removed[at] < e.id && r.shown == "" {
		to.Add(rewind(e.created))
	}
	r.previous, r.shown, r.isChecked = e.id, "", true
}

// markPending is for when all messages have been read.
func (r *reverts) markPending(to *merge.Steps) {
	if r != nil && r.pending != "" && r.pending != r.shown {
		r.shown = r.pending
		to.Add(rewind(r.at))
	}
}

func rewind(at int64) merge.Step {
	return merge.Step{Kind: merge.Rewind, Time: run.UnixMilli(at), Text: "rewound"}
}
