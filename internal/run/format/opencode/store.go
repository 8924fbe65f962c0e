package opencode

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agenthue/agenthue/internal/run"
	"github.com/agenthue/agenthue/internal/run/format/jsonscan"
	"github.com/agenthue/agenthue/internal/run/format/sqlite"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// With some providers, a reply's text is written only after its calls have begun.
// The calls and their agents wait this long for the text, so as to be shown after it.
const textPatience = 1500 * time.Millisecond

// A storedRun is a session of the store, with all the sessions below it.
type storedRun struct {
	layout
	db       *sqlite.DB
	id, path string
	isLive   bool
	found    sync.Map // the ids of the sub-agents that have a thread

	// calls counts the calls that have been read while their agents' prompts have not:
	// by the agent's id, or by the prompt if the call does not name its agent yet.
	calls tally

	now    func() time.Time // only if live
	recent atomic.Int64     // the time of the last find, less textPatience
}

func readStore(ctx context.Context, in *run.Input, out *run.Emitter) error {
	db := sqlite.OpenInput(ctx, in)
	defer db.Close()
	id, err := db.Choose(ctx, &runIndex{db: db}, in, out)
	if err != nil {
		return err
	}
	stored := &storedRun{db: db, id: id, path: in.Path, isLive: in.Watcher != nil}
	var h header
	err = db.Read(func(c *sqlite.Conn) {
		stored.layout, h = latestLayout(c, layoutsOf(c), id)
		if h.id != "" {
			h.agent = cmp.Or(stored.firstAgent(c, id), h.agent)
		}
	})
	if err != nil || h.id == "" {
		return cmp.Or(err, sqlite.ErrNoSuchRun)
	}
	if stored.isLive {
		stored.now = in.Watcher.Now
		stored.noteTime()
	}
	reader := stored.newReader(h)
	reader.opening, reader.history = reader.openLead(&h), &history{hasChildBetween: stored.hasChildBetween}
	lead := &merge.Thread{Path: in.Path, Reader: reader, Bodies: stored}
	lead.ID = id
	err = merge.Read(ctx, in, merge.Threads{Lead: lead, Find: stored.find, IsConsistent: true}, out)
	return cmp.Or(err, db.Err())
}

func (stored *storedRun) noteTime() { stored.recent.Store(stored.now().Add(-textPatience).UnixMilli()) }

// noteCalls lets the agents of some calls be found, without waiting for a write.
func (stored *storedRun) noteCalls(steps []merge.Step) {
	if !stored.isLive {
		return
	}
	for i := range steps {
		if step := &steps[i]; step.Kind == merge.Spawn {
			stored.calls.add(cmp.Or(step.Task.ID, step.Text))
			stored.db.ReadAgain()
		}
	}
}

// isCalled reports whether the call that gave a session its first prompt has been read.
func (stored *storedRun) isCalled(id string, first *message) bool {
	if stored.calls.has(id) {
		return true
	}
	if !stored.calls.take(first.prompt().Text) {
		return false
	}
	stored.calls.add(id)
	return true
}

// find returns the threads of new sub-agents. A session counts once it has its
// prompt. In a live run, a recent one must also wait until its call has been read.
func (stored *storedRun) find() (threads []*merge.Thread) {
	if stored.isLive {
		stored.noteTime()
	}
	type child struct {
		header
		first message
	}
	var children []child
	err := stored.db.Read(func(c *sqlite.Conn) {
		children = nil
		for _, id := range stored.descendants(c, stored.id) {
			if _, isFound := stored.found.Load(id); isFound {
				continue
			}
			if first := stored.firstPrompt(c, id); first.data != "" {
				children = append(children, child{stored.header(c, id), first})
			}
		}
	})
	if err != nil {
		return nil // it ends the run, through db.Err
	}
	for _, c := range children {
		if stored.isLive && !stored.isCalled(c.id, &c.first) && c.first.created > stored.recent.Load() {
			continue
		}
		stored.found.Store(c.id, true)
		c.agent = cmp.Or(c.first.agent, c.agent)
		reader := stored.newReader(c.header)
		// An empty step tells when the agent began, so that its rows need not be read before then.
		reader.opening = merge.Steps{{Kind: merge.Usage, Time: run.UnixMilli(c.first.created)}}
		t := c.child(stored.path, reader)
		t.Bodies, threads = stored, append(threads, t)
	}
	return threads
}

// isYetToBeFound reports whether the next find will return a child of parent.
func (stored *storedRun) isYetToBeFound(child, parent string) (is bool) {
	if _, isFound := stored.found.Load(child); !isFound {
		// An error ends the run, through db.Err.
		_ = stored.db.Read(func(c *sqlite.Conn) {
			is = stored.header(c, child).parent == parent && stored.firstPrompt(c, child).data != ""
		})
	}
	return is
}

// hasChildBetween reports whether a session directly below the lead's was created between two times.
func (stored *storedRun) hasChildBetween(after, before int64) (has bool) {
	query := "SELECT 1 FROM " + stored.sessions + " WHERE parent_id = ? AND time_created > ? AND time_created < ?"
	// An error ends the run, through db.Err.
	_ = stored.db.Read(func(c *sqlite.Conn) { has = c.Text(query, stored.id, after, before) != "" })
	return has
}

// Body implements [run.BodyReader].
func (stored *storedRun) Body(at int64, which uint32) (string, error) {
	var m message
	if err := stored.db.Read(func(c *sqlite.Conn) { m = stored.at(c, at) }); err != nil {
		return "", err
	}
	steps := []merge.Step{m.prompt()}
	for _, r := range m.parts {
		var p part
		p.scan(jsonscan.New(r.data))
		prompt, _ := p.prompt()
		steps = append(steps, prompt, p.beginning(), p.result())
	}
	return merge.BodyAmong(steps, which)
}
