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

// A sessionReader reads one session of the store. The host updates a message in
// place, so each is read again until it is whole.
type sessionReader struct {
	decoder
	run *storedRun
	id  string

	queue  []entry         // the messages that are not whole
	begun  int             // how many at the front of the queue have been read before
	last   *entry          // only if not live: the last that was read
	listed map[string]bool // only if live
	latest int64           // the time of the last listed

	opening merge.Steps // given before any row is read
	held    merge.Steps // decoded, but waiting for another thread
	history *history    // only the lead has one
}

// An entry is a message that has been listed.
type entry struct {
	id           string
	key, created int64
	sequence     int64 // only in version 2
	given        progress
}

func (stored *storedRun) newReader(h header) *sessionReader {
	r := &sessionReader{run: stored, id: h.id, decoder: decoder{began: h.created}}
	if stored.isLive {
		r.listed = map[string]bool{}
	}
	return r
}

func (r *sessionReader) Next(size int) (_ []merge.Step, read int, err error) {
	if steps := r.opening; steps != nil {
		r.opening = nil
		return steps, 0, nil
	}
	var fresh []entry
	var messages []message
	hasMore := false
	err = r.run.db.Read(func(c *sqlite.Conn) {
		if r.run.isLive {
			fresh = r.list(c)
			messages, read = r.load(c, append(r.queue, fresh...), size)
		} else {
			fresh, messages, read, hasMore = r.loadOnce(c, size)
		}
		if r.history != nil {
			r.history.load(c, &r.run.layout, r.id)
		}
	})
	if err != nil {
		return nil, 0, err
	}
	r.enqueue(fresh)
	r.recent = r.run.recent.Load()
	steps := r.decodeAll(messages)
	isAtEnd := r.begun == len(r.queue) && !hasMore
	if isAtEnd && r.history != nil {
		r.history.addPending(&steps)
	}
	if at := slices.IndexFunc(steps, r.isEarly); at >= 0 {
		steps, r.held = steps[:at:at], steps[at:]
	}
	r.run.noteCalls(steps)
	if isAtEnd || r.held != nil {
		err = io.EOF
	}
	return steps, read, err
}

// isEarly reports whether a live step must be held until another thread has caught up.
func (r *sessionReader) isEarly(step merge.Step) bool {
	switch {
	case !r.run.isLive:
	case step.Kind == merge.Return || step.Kind == merge.Report: // an agent's end comes after its words
		return step.Status.IsFinal() && r.run.isYetToBeFound(step.Agent, r.id)
	case step.Kind == merge.Prompt && !r.isLead: // an agent's prompt comes after its call
		return !r.run.calls.take(r.id) && step.Time.UnixMilli() > r.recent
	}
	return false
}

// list returns the messages that have not been listed before.
func (r *sessionReader) list(c *sqlite.Conn) []entry {
	return slices.DeleteFunc(r.run.entries(c, r.id, r.latest-mostDelay), func(e entry) bool { return r.listed[e.id] })
}

func (r *sessionReader) enqueue(fresh []entry) {
	r.queue = append(r.queue, fresh...)
	if r.run.isLive {
		for _, e := range fresh {
			r.listed[e.id], r.latest = true, max(r.latest, e.created)
		}
	} else if len(fresh) > 0 {
		r.last = &fresh[len(fresh)-1]
	}
}

// loadOnce is list and load for a run that is not followed. No message is read twice
// then, so one query does for all, which is faster than one for each.
func (r *sessionReader) loadOnce(c *sqlite.Conn, size int) (entries []entry, messages []message, read int, hasMore bool) {
	for e, m := range r.run.messagesAfter(c, r.id, r.last) {
		if m.mayHavePartRows {
			m.parse() // Any other is parsed later, while the next reader has the store.
		}
		if len(messages) > 0 && read >= size && m.role == "assistant" {
			return entries, messages, read, true
		}
		if read += len(m.data); m.mayHavePartRows {
			read += r.run.addParts(c, &m, e.id)
		}
		entries, messages = append(entries, e), append(messages, m)
	}
	return entries, messages, read, false
}

// load reads the messages that were begun, and about size bytes of those after
// them. It stops only before a reply, since a prompt can belong inside the reply
// before it.
func (r *sessionReader) load(c *sqlite.Conn, queue []entry, size int) (messages []message, read int) {
	for i, e := range queue {
		m := r.run.message(c, e)
		if i > r.begun && read >= size && m.role == "assistant" {
			break
		}
		read += len(m.data) + r.run.addParts(c, &m, e.id)
		messages = append(messages, m)
	}
	return messages, read
}

// decodeAll returns the messages' new steps, and takes the whole messages out of the queue.
func (r *sessionReader) decodeAll(messages []message) merge.Steps {
	const usualStepCount = 4
	lastReply := -1
	for i := range messages {
		if messages[i].parse(); messages[i].role == "assistant" {
			lastReply = i
		}
	}
	steps := slices.Grow(r.held, usualStepCount*len(messages))
	if r.history != nil {
		r.history.addChanges(&steps)
	}
	var open []entry
	for i, e := range r.queue[:len(messages)] {
		if messages[i].data == "" {
			continue // it has been deleted
		}
		if e.given == nil && r.run.isLive {
			e.given = progress{}
		}
		if i >= r.begun && r.history != nil {
			r.history.begin(e, messages[i].role, &steps)
		}
		// What a host that was killed left unfinished stays so once there is another reply.
		isFinal, prompts := !r.run.isLive || i < lastReply, r.prompts
		if isWhole := r.decode(&messages[i], e.given, isFinal, &steps); !isWhole && r.run.isLive {
			open = append(open, e)
		}
		if r.history != nil {
			r.history.countPrompts(e.id, r.prompts-prompts)
		}
	}
	r.queue, r.begun, r.held = r.queue[len(messages)-len(open):], len(open), nil
	copy(r.queue, open)
	return steps
}
