package opencode

import (
	"io"
	"slices"

	"github.com/agenthue/agenthue/internal/run/format/sqlite"
	"github.com/agenthue/agenthue/internal/run/merge"
)

// A message is given its time before its attachments are read, so it can be
// written after later ones. This many milliseconds back are listed again.
const mostDelay = 60_000

// A stepReader reads one session of the store. A message is read again until it is whole.
type stepReader struct {
	decoder
	run *storedRun
	id  string

	queue    []entry // the messages that are not whole, first the `begun` that have been read
	begun    int
	isListed bool
	listed   map[string]bool // only if live
	latest   int64           // the time of the last listed

	// opening is given before any row is read. That of a sub-agent only says when it
	// began, so that its rows need not be read before their turn.
	opening *merge.Step

	held    merge.Steps
	reverts *reverts // only of the lead
}

type entry struct {
	id           string
	key, created int64
	given        progress
}

func (run *storedRun) newFeed(id string) *stepReader {
	f := &stepReader{run: run, id: id}
	if run.isLive {
		f.listed = map[string]bool{}
	}
	return f
}

func (f *stepReader) Next(size int) (_ []merge.Step, read int, err error) {
	if step := f.opening; step != nil {
		f.opening = nil
		return []merge.Step{*step}, 0, nil
	}
	var fresh []entry
	var messages []message
	err = f.run.db.Read(func(c *sqlite.Conn) {
		fresh = f.list(c)
		messages, read = f.load(c, append(f.queue, fresh...), size)
		f.reverts.load(c)
	})
	if err != nil {
		return nil, 0, err
	}
	f.enqueue(fresh)
	f.recent = f.run.recent.Load()
	steps := f.decodeAll(messages)
	isAtEnd := f.begun == len(f.queue)
	if isAtEnd {
		f.reverts.markPending(&steps)
	}
	if at := slices.IndexFunc(steps, f.isEarly); at >= 0 {
		steps, f.held = steps[:at:at], steps[at:]
	}
	f.run.noteCalls(steps)
	if isAtEnd || f.held != nil {
		err = io.EOF
	}
	return steps, read, err
}

// isEarly reports whether a live step must be held until another thread has caught up.
func (f *stepReader) isEarly(step merge.Step) bool {
	switch {
	case !f.run.isLive:
	case step.Kind == merge.Return || step.Kind == merge.Report: // of an agent whose words are yet to be read
		return step.Status.IsFinal() && f.run.isYetToBeFound(step.Agent, f.id)
	case step.Kind == merge.Prompt && !f.isLead: // whose call is yet to be
		return !f.run.calls.take(f.id) && step.Time.UnixMilli() > f.recent
	}
	return false
}

func (f *stepReader) list(c *sqlite.Conn) (fresh []entry) {
	if f.isListed && !f.run.isLive {
		return nil
	}
	const query = "SELECT id, rowid, time_created FROM message WHERE session_id = ? AND time_created >= ? ORDER BY time_created, id"
	for r := range c.Rows(query, f.id, f.latest-mostDelay) {
		if id := r.Text(0); !f.listed[id] {
			fresh = append(fresh, entry{id: id, key: r.Int(1), created: r.Int(2)})
		}
	}
	return fresh
}

func (f *stepReader) enqueue(fresh []entry) {
	f.queue, f.isListed = append(f.queue, fresh...), true
	if f.run.isLive {
		for _, e := range fresh {
			f.listed[e.id], f.latest = true, max(f.latest, e.created)
		}
	}
}

// load reads the messages that were begun, and about size bytes of those after,
// and stops before a reply. One that has been deleted has no data.
func (f *stepReader) load(c *sqlite.Conn, queue []entry, size int) (messages []message, read int) {
	const usualPartCount = 4
	for i := range queue {
		m := message{row: row{key: queue[i].key}, parts: make([]row, 0, usualPartCount)}
		// A deleted row's number may be used again.
		m.data = c.Text("SELECT data FROM message WHERE rowid = ? AND id = ?", m.key, queue[i].id)
		if m.parse(); i > f.begun && read >= size && m.role == "assistant" {
			break
		}
		read += len(m.data)
		for r := range c.Rows("SELECT rowid, time_created, data FROM part WHERE message_id = ? ORDER BY id", queue[i].id) {
			p := row{r.Int(0), r.Int(1), r.Text(2)}
			m.parts, read = append(m.parts, p), read+len(p.data)
		}
		messages = append(messages, m)
	}
	return messages, read
}

// decodeAll takes the messages that are whole out of the queue.
func (f *stepReader) decodeAll(messages []message) merge.Steps {
	const usualStepCount = 4
	lastReply := -1
	for i := range messages {
		if messages[i].role == "assistant" {
			lastReply = i
		}
	}
	steps := slices.Grow(f.held, usualStepCount*len(messages))
	var open []entry
	for i, e := range f.queue[:len(messages)] {
		if e.given == nil && f.run.isLive {
			e.given = progress{}
		}
		if i >= f.begun {
			f.reverts.markBefore(e, &steps)
		}
		// What a host that was killed left unfinished stays so once there is another reply.
		isFinal := !f.run.isLive || i < lastReply
		if m := &messages[i]; m.data != "" && !f.decode(m, e.given, isFinal, &steps) && f.run.isLive {
			open = append(open, e)
		}
	}
	f.queue, f.begun, f.held = f.queue[len(messages)-len(open):], len(open), nil
	copy(f.queue, open)
	return steps
}
