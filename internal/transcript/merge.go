package transcript

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/agenthue/agenthue/internal/yamlfile"
)

// A source is one file of a session.
type source struct {
	path   string
	agent  *agent // nil for the lead's
	lines  *lineReader
	file   *os.File // a child's, while it has unread lines
	next   *record
	ahead  *prefetched // until it is used up
	awake  bool
	isOver bool
}

// A merger interleaves a session's files by time. It keeps each file's own
// order, since timestamps can be absent or step backwards.
type merger struct {
	out     *emitter
	parse   func(string) *record
	catalog *catalog
	final   bool
	byPath  map[string]*source
	awake   []*source // those that may have lines
	prefetcher
}

// attach starts reading the files of an agent, and reports whether there are any.
func (m *merger) attach(a *agent, id string) bool {
	if m.catalog.has(id) {
		for _, file := range m.catalog.byKey[m.catalog.key(id)] {
			if !file.taken {
				file.taken, file.prompt = true, ""
				src := &source{path: file.path, agent: a, lines: &lineReader{final: m.final}}
				if file.ahead != nil {
					src.ahead, src.lines, file.ahead = file.ahead, &file.ahead.lines, nil
					m.pending--
				}
				m.topUp(m.parse, m.final)
				a.sources, m.byPath[file.path] = append(a.sources, src), src
				m.wake(src)
			}
		}
	}
	return len(a.sources) > 0
}

func (m *merger) wake(src *source) {
	if !src.awake && !src.isOver {
		src.awake, m.awake = true, append(m.awake, src)
	}
}

// peek is the source's next record, or nil for now.
func (m *merger) peek(src *source) *record {
	if src.next != nil || !src.awake || m.out.err != nil {
		return src.next
	}
	if src.ahead != nil && m.takePrefetched(src) {
		return src.next
	}
	err := m.reopen(src)
	if err == nil {
		src.next, err = src.lines.nextRecord(m.parse, func(line int, cause string) { m.out.sink.Damaged(src.path, line, cause) })
	}
	switch {
	case err == nil:
		return src.next
	case errors.Is(err, io.EOF):
	case src.agent == nil:
		m.out.err = err
	default:
		m.out.sink.Damaged(src.path, src.lines.number+1, yamlfile.Wrap(src.path, err).Cause.Error())
		delete(m.byPath, src.path)
		src.agent.sources = slices.DeleteFunc(slices.Clone(src.agent.sources), func(s *source) bool { return s == src })
	}
	m.rest(src)
	return nil
}

// takePrefetched reports whether the file itself need not be read now.
func (m *merger) takePrefetched(src *source) bool {
	ahead := src.ahead
	ahead.done.Wait()
	for len(ahead.parsed) > 0 {
		first := ahead.parsed[0]
		if ahead.parsed, src.next = ahead.parsed[1:], first.record; src.next != nil {
			return true
		}
		m.out.sink.Damaged(src.path, first.line, first.cause)
	}
	src.ahead, ahead.parsed = nil, nil
	src.isOver = ahead.atEnd && m.final
	src.awake = !src.isOver
	return src.isOver
}

func (m *merger) reopen(src *source) (err error) {
	if src.agent == nil || src.file != nil {
		return nil
	}
	if src.file, err = os.Open(src.path); err != nil {
		return err
	}
	if src.lines.from = src.file; len(src.lines.partial) == 0 {
		src.lines.partial = m.buffer()
	}
	_, err = src.file.Seek(src.lines.offset, io.SeekStart)
	return err
}

// rest lets go of a file at its end: a run can have thousands.
func (m *merger) rest(src *source) {
	if src.awake = false; src.file != nil {
		_ = src.file.Close()
		m.recycle(src.lines)
		src.file, src.isOver = nil, m.final
	}
}

// step applies the earliest record, and reports whether there was one.
func (m *merger) step(apply func(*record, *source)) bool {
	var first *source
	for _, src := range m.awake {
		// Children win a tie, so that an answer comes before the news of it.
		if r := m.peek(src); r != nil && (first == nil || r.at.Before(first.next.at) || first.agent == nil && r.at.Equal(first.next.at)) {
			first = src
		}
	}
	m.awake = slices.DeleteFunc(m.awake, func(src *source) bool { return !src.awake })
	if first != nil {
		apply(first.take(), first)
	}
	return first != nil && m.out.err == nil
}

func (src *source) take() (r *record) {
	r, src.next = src.next, nil
	return r
}

// drain applies what an agent did before its end was reported, whatever the
// clocks say. It stops where the agent is given something new to do.
func (m *merger) drain(a *agent, apply func(*record, *source)) {
	for _, src := range a.sources {
		m.wake(src)
		for r := m.peek(src); r != nil && (r.role != "user" || len(r.texts) == 0 || !a.answered); r = m.peek(src) {
			apply(src.take(), src)
		}
	}
}

func (m *merger) close() {
	for _, src := range m.awake {
		m.rest(src)
	}
}

// catchUp applies all that has been written, ending with files that no call claimed.
func (s *session) catchUp() {
	for c := s.files.catalog; s.out.err == nil; {
		for s.files.step(s.apply) {
		}
		if c == nil {
			return
		}
		ready := slices.IndexFunc(c.arrivals, func(f *childFile) bool { return f.taken || !s.isWorthWaitingFor(f) })
		if ready < 0 {
			return
		}
		file := c.arrivals[ready]
		copy(c.arrivals[1:], c.arrivals[:ready])
		if c.arrivals = c.arrivals[1:]; !file.taken {
			s.owner(c.describe(file.id))
		}
	}
}

// notice prepares to read what changed; "" means that anything may have.
func (s *session) notice(changed string) {
	c := s.files.catalog
	if c == nil {
		return
	}
	if changed == "" {
		for _, src := range s.files.byPath {
			if !src.agent.status.isFinal() {
				s.files.wake(src)
			}
		}
		c.scan()
		return
	}
	changed, _ = filepath.Abs(changed)
	if src := s.files.byPath[changed]; src != nil {
		s.files.wake(src)
	} else if extension := filepath.Ext(changed); !c.seen[changed] && changed != c.lead && (extension == "" || extension == ".jsonl" || extension == ".output") {
		c.scan()
	}
}
