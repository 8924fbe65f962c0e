package opencode

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// Runs implements [store.RunIndex].
func (f Format) Runs(c *sqlite.Conn, isWanted func(string) bool) (runs []run.Recording) {
	for r := range c.Rows("SELECT id, directory, time_updated FROM session WHERE parent_id IS NULL") {
		if folder := filepath.FromSlash(r.Text(1)); isWanted(folder) {
			runs = append(runs, run.Recording{Format: f, ID: r.Text(0), Folder: folder, Updated: run.UnixMilli(r.Int(2))})
		}
	}
	return runs
}

func (f Format) Describe(recording *run.Recording) bool {
	if f.db == nil {
		return true // a file, which only its reader describes
	}
	const oneMessage = 1
	messages, command := (&storedRun{db: f.db}).newFeed(recording.ID), ""
	for err := error(nil); err == nil; {
		var steps []merge.Step
		steps, _, err = messages.Next(oneMessage)
		for _, step := range steps {
			switch said := run.Brief(step.Text); {
			case step.Kind == merge.Prompt && (said == "" || run.IsCommand(said)):
				command = said
			case step.Kind == merge.Prompt:
				recording.Title = said
				return true
			case step.Kind == merge.Say || step.Kind == merge.Call || step.Kind == merge.Spawn:
				recording.Title = cmp.Or(command, said, step.Tool)
				return true
			}
		}
	}
	recording.Title = command
	return false
}

// With some providers, a reply's text is written only after its calls have begun.
// They and their agents wait this long for it, so as to be shown in order.
const textPatience = 1500 * time.Millisecond

// A storedRun is a session of the store, with all below it.
type storedRun struct {
	db       *sqlite.DB
	id, path string
	isLive   bool
	found    sync.Map // the ids of the sub-agents that have a thread
	calls    tally    // by agent: those that have been read, but whose prompts have not

	now    func() time.Time // only if live
	recent atomic.Int64     // the time of the last find, less textPatience
}

func readStore(ctx context.Context, in *run.Input, out *run.Emitter) error {
	db := sqlite.OpenInput(ctx, in)
	defer db.Close()
	id, err := db.Choose(ctx, Format{db}, in, out)
	if err != nil {
		return err
	}
	var h header
	if err := db.Read(func(c *sqlite.Conn) { h = storedHeader(c, id) }); err != nil {
		return err
	} else if h.id == "" {
		return sqlite.ErrNoSuchRun
	}
	stored := &storedRun{db: db, id: id, path: in.Path, isLive: in.Watcher != nil}
	if stored.isLive {
		stored.now = in.Watcher.Now
		stored.noteTime()
	}
	messages := stored.newFeed(id)
	messages.isLead, messages.opening, messages.reverts = true, new(h.opening()), &reverts{session: id}
	lead := &merge.Thread{Path: in.Path, Reader: messages, Bodies: stored}
	lead.ID = id
	err = merge.Read(ctx, in, merge.Threads{Lead: lead, Find: stored.find, IsConsistent: true}, out)
	return cmp.Or(err, db.Err())
}

func storedHeader(c *sqlite.Conn, id string) header {
	for r := range c.Rows("SELECT parent_id, directory, title, time_created FROM session WHERE id = ?", id) {
		return header{id: id, parent: r.Text(0), folder: r.Text(1), title: r.Text(2), created: r.Int(3)}
	}
	return header{}
}

const firstMessage = `
	SELECT data FROM message m WHERE session_id = ? AND EXISTS (SELECT 1 FROM part WHERE message_id = m.id)
	ORDER BY time_created, id LIMIT 1`

func (stored *storedRun) noteTime() { stored.recent.Store(stored.now().Add(-textPatience).UnixMilli()) }

// noteCalls lets the agents of some calls be found, without waiting for a write.
func (stored *storedRun) noteCalls(steps []merge.Step) {
	for i := 0; i < len(steps) && stored.isLive; i++ {
		if step := &steps[i]; step.Kind == merge.Spawn {
			stored.calls.add(step.Task.ID)
			stored.db.ReadAgain()
		}
	}
}

// find passes over a session until it has its prompt, by when its call names it,
// and over a recent one until that call has been read.
func (stored *storedRun) find() (threads []*merge.Thread) {
	const descendants = `
		WITH RECURSIVE tree(id) AS (VALUES (?1) UNION SELECT s.id FROM session s JOIN tree ON s.parent_id = tree.id)
		SELECT id FROM tree WHERE id != ?1`
	if stored.isLive {
		stored.noteTime()
	}
	var headers []header
	err := stored.db.Read(func(c *sqlite.Conn) {
		headers = nil
		for r := range c.Rows(descendants, stored.id) {
			id := r.Text(0)
			if _, isFound := stored.found.Load(id); isFound {
				continue
			}
			first := message{row: row{data: c.Text(firstMessage, id)}}
			first.parse()
			if first.data != "" && (stored.calls.has(id) || !stored.isLive || first.created <= stored.recent.Load()) {
				h := storedHeader(c, id)
				h.agent, h.created = first.agent, first.created
				headers = append(headers, h)
			}
		}
	})
	if err != nil {
		return nil // it ends the run, through db.Err
	}
	for _, h := range headers {
		stored.found.Store(h.id, true)
		messages := stored.newFeed(h.id)
		messages.opening = &merge.Step{Kind: merge.Usage, Time: run.UnixMilli(h.created)}
		t := h.child(stored.path, messages)
		t.Bodies, threads = stored, append(threads, t)
	}
	return threads
}

// isYetToBeFound reports whether the next find will return a child of parent.
func (stored *storedRun) isYetToBeFound(child, parent string) (is bool) {
	if _, isFound := stored.found.Load(child); !isFound {
		// An error ends the run, through db.Err.
		_ = stored.db.Read(func(c *sqlite.Conn) {
			is = storedHeader(c, child).parent == parent && c.Text(firstMessage, child) != ""
		})
	}
	return is
}

// Body implements [run.BodyReader]. A step's place is its part's row.
func (stored *storedRun) Body(at int64, which uint32) (string, error) {
	data := ""
	if err := stored.db.Read(func(c *sqlite.Conn) { data = c.Text("SELECT data FROM part WHERE rowid = ?", at) }); err != nil {
		return "", err
	}
	var p part
	p.scan(jsonscan.New(data))
	prompt, _ := p.prompt()
	return merge.BodyAmong([]merge.Step{prompt, p.beginning(), p.result()}, which)
}
